"""Stage 6: building things to sell to warlords and pirates, where the rules make that pay."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ledger.bots.arms import dealers_room
from ledger.bots.planner.plan import Plan, up_to
from ledger.game.ruleset import GAS_SUITS, money
from ledger.orders.forms import BuildUnits, BuildWeapons, SellArms, Thing
from ledger.rules.economy.arms import strongest_gas


class Sale(NamedTuple):
    gain: float
    dealer: str
    thing: Thing
    pays: int
    silos: int = 0
    """A warlord buys a missile only with a silo."""


def trade_income(plan: Plan, kind: str) -> float:
    """What selling a weapon, turn after turn, should earn once it is researched."""
    situation, weapon = plan.situation, plan.rules.weapons[kind]
    if (margin := _margin(plan, kind)) <= 0:
        return 0
    demand = sum(dealers_room(plan.view, area, kind) for area in situation.dealers) / (
        1 + len(situation.rivals)
    )
    each_turn = 0.7 * plan.storage() / max(1, weapon.minerals)
    if plan.rules.options.limit_arms_sales:
        each_turn = min(each_turn, weapon.neutral.limit or each_turn)
    if most := plan.rules.neutrals.largest_sale:  # In about half the turns, a card sells for more.
        return margin * min(each_turn, most) * (situation.turns_left - 1) / 2
    turns = situation.turns_left - plan.rules.options.limit_arms_sales
    return margin * min(2 * demand, each_turn * turns)


def _dealers(plan: Plan) -> tuple[list[str], list[str]]:
    """The dealers that the bot can count on this turn, and those that others may supply first.

    A dealer soon has all that he wants, so sellers who spread out waste fewer orders.
    """
    situation, playing = plan.situation, plan.view.playing()
    seat = playing.index(plan.power) + situation.turn
    ours: list[str] = []
    others: list[str] = []
    for number, area in enumerate(situation.dealers):
        if area not in plan.struck:
            (ours if number % len(playing) == seat % len(playing) else others).append(area)
    others.sort(key=plan.rng.fixed)
    weighed = plan.some_of(ours + others)
    return [a for a in ours if a in weighed], [a for a in others if a in weighed]


def trade_arms(plan: Plan, kept: Mapping[str, int], base: str) -> None:
    """`kept` is how many of each weapon the bot wants for itself."""
    if not plan.situation.dealers:
        return
    ours, others = _dealers(plan)
    if plan.rules.options.limit_arms_sales:
        _sell_old_stock(plan, kept, ours + others[:2])
        for order in plan.orders(SellArms):
            if (kind := order.thing.name) in kept:
                count = min(kept[kind] - plan.has(kind), order.thing.count, _buildable(plan, kind))
                build_weapon(plan, kind, count, "To replace what is sold.")
        _build_for_next_turn(plan, kept, base)
        return
    supplied = set()
    for kind in _weapons_by_margin(plan):
        supplied |= _build_and_sell_weapons(plan, kind, kept.get(kind, 0), ours, others, base)
    for area in ours if base and plan.situation.turn >= plan.rules.turn.first_research else ():
        if area not in supplied:
            _build_and_sell_sites(plan, area, base)
    for sale in _card_sales(plan, ours):
        _sell(plan, sale)


def _weapons_by_margin(plan: Plan) -> list[str]:
    weapons, known = plan.rules.weapons, plan.view.public.seats[plan.power].researched
    kinds = [k for k in weapons if weapons[k].neutral.pays and (k in known or plan.has(k))]
    return sorted(kinds, key=lambda kind: -_margin(plan, kind) / max(1, weapons[kind].minerals))


def _margin(plan: Plan, kind: str) -> float:
    weapon = plan.rules.weapons[kind]
    return weapon.neutral.pays - weapon.price - weapon.minerals * plan.values.market["minerals"]


def _buildable(plan: Plan, kind: str) -> int:
    weapon = plan.rules.weapons[kind]
    if kind not in plan.view.public.seats[plan.power].researched or _margin(plan, kind) <= 0:
        return 0
    most = min(plan.room(kind), plan.budget() // max(1, weapon.price))
    if weapon.role == "satellite" and (site := plan.rules.site_for(weapon.role)):
        most = min(most, plan.sites(site) - plan.satellites_built)
    return max(0, min(most, plan.has("minerals") // weapon.minerals) if weapon.minerals else most)


def _silos_due(plan: Plan, area: str, kind: str, count: int) -> int:
    silo = plan.rules.site_for("missile")
    if not silo or plan.rules.weapons[kind].role != "missile":
        return 0
    return min(count, dealers_room(plan.view, area, silo))


def build_weapon(plan: Plan, kind: str, count: int, reason: str, gain: float = 0) -> None:
    weapon = plan.rules.weapons[kind]
    if count > 0 and plan.spend(count * weapon.price, {"minerals": count * weapon.minerals}):
        plan.add(BuildWeapons(up_to({kind: count})), reason, gain)
        plan.receive(kind, count)
        plan.satellites_built += count * (weapon.role == "satellite")


def _build_silos(plan: Plan, count: int, base: str) -> bool:
    silo = plan.rules.site_for("missile")
    if not (silo and base and count > 0 and plan.spend(count * plan.rules.units[silo].price)):
        return count <= 0
    plan.add(BuildUnits(up_to({silo: count}), base), "A warlord buys a missile only with a silo.")
    return True


def _build_and_sell_weapons(
    plan: Plan, kind: str, kept: int, ours: list[str], others: list[str], base: str
) -> set[str]:
    """Returns the dealers who were sold silos with them."""
    supplied = set()
    for area in [*sorted(ours, key=lambda a: _is_unsafe_buyer(plan, a)), *others]:
        spare = max(0, plan.has(kind) - kept)
        wanted = dealers_room(plan.view, area, kind)
        count = min(wanted, spare + _buildable(plan, kind))
        if not count or (area in others and wanted < count + 2 and count < plan.storage()):
            continue
        silos = _silos_due(plan, area, kind, count)
        cost = (count - spare) * plan.rules.weapons[kind].price
        plan.cash -= cost  # The weapons come before their silos.
        has_silos = _build_silos(plan, silos, base)
        plan.cash += cost
        if has_silos:
            build_weapon(plan, kind, count - spare, "To sell at a profit.")
            gain = count * max(_margin(plan, kind), 1)
            _sell(plan, _weapon_sale(plan, area, kind, count, silos)._replace(gain=gain))
            supplied |= {area} if silos else set()
    return supplied


def _is_unsafe_buyer(plan: Plan, area: str) -> bool:
    """A neighbour with missiles could never be attacked again."""
    return any(link in plan.forces for link in plan.situation.board.links(area))


def _weapon_sale(plan: Plan, area: str, kind: str, count: int, silos: int) -> Sale:
    weapon, silo = plan.rules.weapons[kind], plan.rules.site_for("missile")
    pays = count * weapon.neutral.pays + (
        silos * plan.rules.units[silo].neutral.pays if silo else 0
    )
    gain = pays - count * plan.values.at_detente(weapon.price)
    return Sale(gain, area, Thing("weapon", kind, count, up_to=True), pays, silos)


def _build_and_sell_sites(plan: Plan, area: str, base: str) -> None:
    for kind in plan.situation.kinds("site"):
        unit = plan.rules.units[kind]
        count = min(dealers_room(plan.view, area, kind), plan.budget() // max(1, unit.price))
        gain = count * (unit.neutral.pays - unit.price)
        if gain > 0 and not unit.limit and plan.spend(count * unit.price):
            plan.add(BuildUnits(up_to({kind: count}), base), "To sell at a profit.")
            thing = Thing("unit", kind, count, origin=base, up_to=True)
            _sell(plan, Sale(gain, area, thing, count * unit.neutral.pays))


def _card_sales(plan: Plan, dealers: list[str]) -> Iterator[Sale]:
    """Each spare card goes to a different dealer who wants it."""
    situation, cards = plan.situation, plan.rules.cards
    gases = situation.cards(*GAS_SUITS)
    free = [area for area in dealers if not _is_unsafe_buyer(plan, area)]
    for name in [
        *situation.cards("antidote"),
        *gases[bool(situation.turns_left and plan.struck) :],
    ]:
        gain = cards[name].neutral.pays - plan.rules.detente.card
        for area in free if gain > 0 else ():
            held = strongest_gas(plan.view, area)
            weaker = name in gases and held and cards[name].points <= cards[held].points
            if not weaker and name not in situation.public.arsenals.get(area, {}):
                free.remove(area)
                yield Sale(gain, area, Thing("card", name), cards[name].neutral.pays)
                break


def _sell(plan: Plan, sale: Sale) -> None:
    order = SellArms(sale.thing, plan.situation.holder(sale.dealer), sale.dealer)
    plan.add(order, f"He pays {money(sale.pays)}.", sale.gain)
    plan.cash += sale.pays
    if sale.thing.sort == "weapon":
        plan.spend(items={sale.thing.name: min(sale.thing.count, plan.has(sale.thing.name))})


def _sell_old_stock(plan: Plan, kept: Mapping[str, int], dealers: list[str]) -> None:
    """Where only one sale a turn is allowed, make the largest."""
    silo = plan.rules.site_for("missile")
    silos = plan.situation.owned.get(silo, 0) if silo else 0
    sells_cards = plan.situation.turns_left < 2 or not plan.values.arms_margin
    sales = list(_card_sales(plan, dealers)) if sells_cards else []
    for kind in _weapons_by_margin(plan):
        old = min(plan.has(kind), plan.view.stock(plan.power, kind))
        # What is sold can be replaced at once, if building it pays.
        spare = min(old, plan.has(kind) - kept.get(kind, 0) + _buildable(plan, kind))
        for area in dealers:
            count = min(spare, dealers_room(plan.view, area, kind))
            count = min(count, silos) if _silos_due(plan, area, kind, count) > silos else count
            if count > 0:
                sale = _weapon_sale(plan, area, kind, count, _silos_due(plan, area, kind, count))
                is_spare = plan.has(kind) - count >= kept.get(kind, 0)
                gain = sale.gain if is_spare else count * _margin(plan, kind)
                sales.append(sale._replace(gain=gain * (1 - dealers.index(area) / 50)))
    if sales and not plan.orders(SellArms):
        sale = max(sales, key=lambda sale: sale.gain)
        _sell(plan, sale)
        plan.sites_built[silo or ""] = plan.sites_built.get(silo or "", 0) - sale.silos


def _build_for_next_turn(plan: Plan, kept: Mapping[str, int], base: str) -> None:
    situation = plan.situation
    for kind in _weapons_by_margin(plan)[:1] if situation.turns_left else ():
        rooms = sorted(
            (dealers_room(plan.view, area, kind) for area in situation.dealers), reverse=True
        )
        wanted = max(
            rooms[min(len(rooms) - 1, 2)], kept.get(kind, 0) * bool(plan.values.arms_margin)
        )
        count = min(wanted - plan.has(kind), _buildable(plan, kind))
        build_weapon(
            plan, kind, count, "To sell next turn, at a profit.", count * _margin(plan, kind)
        )
        pirates = [a for a in situation.dealers if not situation.board.is_land(a)]
        scarce = sum(dealers_room(plan.view, a, kind) >= plan.has(kind) for a in pirates) < 2 * len(
            situation.rivals
        )
        silo = plan.rules.site_for(plan.rules.weapons[kind].role)
        if silo and scarce and _margin(plan, kind) > 0 and kind in situation.missile_kinds:
            _build_silos(plan, plan.has(kind) - plan.sites(silo), base)
