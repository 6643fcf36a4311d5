"""Stage 6: arms deals with warlords and pirates."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.accounts import Counts, Transfers, arsenal, at, earn, hand, move, pay
from ledger.game.ruleset import GAS_SUITS, PriceList, Ruleset
from ledger.game.state import State
from ledger.orders.forms import BuyArms, Lot, SellArms, Thing
from ledger.rules.economy.building import need_pieces, need_site
from ledger.rules.forces.movement import unload_for
from ledger.rules.forces.territory import largest_force, need_entry, occupy, strongest_homes
from ledger.rules.requirements import (
    fit,
    muster,
    need_card,
    need_cash,
    need_room,
    need_stock,
    totals,
)
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table
from ledger.util.phrases import counted

_RULE = "neutrals.deals"


class _Deal(NamedTuple):
    items: Counts
    amount: int
    transfers: Transfers  # Of the goods alone.
    area: str  # Where the power's pieces leave from or arrive, if they are on the board.


def _prices(rules: Ruleset, thing: Thing) -> PriceList:
    if thing.sort == "card":
        return rules.cards[thing.name].neutral
    return rules.piece(thing.name).neutral if thing.sort in ("unit", "weapon") else PriceList()


def _need_dealer(state: State, order: SellArms | BuyArms) -> str:
    """Check that the neutral is there, and return the account in which he keeps such goods."""
    if order.neutral not in state.occupants(order.area):
        raise Lapse(f"no {order.neutral} holds {order.area}", _RULE)
    if order.thing.sort != "unit":
        return arsenal(order.area)
    if not state.rules.board.is_land(order.area):
        raise Lapse("pirates deal in no vehicles or sites", _RULE)
    return at(order.area, order.neutral)


def _largest_deal(thing: Thing, held: int, plan: Callable[[Thing], _Deal]) -> _Deal:
    """The deal as ordered or, with `up to`, the largest that works out of what the seller holds."""
    count = max(1, min(thing.count, held)) if thing.up_to else thing.count
    lots = (Lot(thing.name, count, thing.up_to),)
    return fit(lots, totals(lots), lambda some: plan(replace(thing, count=some[thing.name])))[1]


def sell_arms(table: Table, power: str, order: SellArms) -> None:
    store = _need_dealer(table.state, order)
    held = _held(table.state, power, order.thing.name)
    deal = _largest_deal(order.thing, held, lambda thing: _sale(table, power, order, thing, store))
    table.tally["sold arms", power] += 1
    if deal.area:
        unload_for(table, power, deal.area, deal.items)
    transfers = deal.transfers + earn(power, deal.amount)
    table.emit(
        ev.ArmsSold(power, order.neutral, order.area, deal.items, deal.amount, transfers=transfers),
        _RULE,
    )


def _held(state: State, power: str, name: str) -> int:
    """How many of a card, weapon or piece a power has."""
    if name in state.rules.cards:
        return state.private[power].hand.get(name, 0)
    return state.stock(power, name) + state.owned(power, name)


def _sale(table: Table, power: str, order: SellArms, thing: Thing, store: str) -> _Deal:
    state, prices = table.state, _prices(table.rules, thing)
    if not prices.pays:
        raise Lapse(f"no {order.neutral} buys {thing.name}", _RULE)
    if prices.limit and _owned(state, order, store) + thing.count > prices.limit:
        raise Lapse(f"he may own {table.rules.count(thing.name, prices.limit)}", _RULE)
    if 0 < (most := table.rules.neutrals.largest_sale) < thing.count:
        reason = f"a sale to a neutral is of {counted(most, 'piece')} at most"
        raise Lapse(reason, "postal.arms-sales")
    items, amount, origin = {thing.name: thing.count}, prices.pays * thing.count, ""
    silos: Transfers = ()
    if thing.sort == "card":
        _need_wanted_card(state, power, thing, order.area)
        source = hand(power)
    elif thing.sort == "unit":
        origin = thing.origin or largest_force(state, power, thing.name)
        if not origin:
            raise Lapse(f"you have no {table.rules.units[thing.name].plural}", "order.means")
        muster(state, (Lot(thing.name, thing.count),), state.pieces(origin, power), f"in {origin}")
        source = at(origin, power)
    else:
        need_stock(state, power, items)
        source, silos = power, _silos_with(state, power, order, thing)
    transfers = move(items, source, store) + silos
    for silo in silos:
        items[silo.item] = items.get(silo.item, 0) + silo.count
        amount += table.rules.units[silo.item].neutral.pays * silo.count
    _need_sale_within_limits(table, power, items)
    return _Deal(items, amount, transfers, origin)


def _owned(state: State, order: SellArms, store: str) -> int:
    """How many of the thing on offer the neutral has, disabled vehicles included."""
    accounts = [store]
    if Correction.NEUTRAL_LIMIT_COUNTS_DISABLED.applies(state):
        accounts.append(at(order.area, order.neutral, "disabled"))
    return sum(state.balance(account).get(order.thing.name, 0) for account in accounts)


def _need_wanted_card(state: State, power: str, thing: Thing, area: str) -> None:
    need_card(state, power, thing.name)
    cards, held = state.rules.cards, state.public.arsenals.get(area, {})
    if thing.name in held or thing.count > 1:
        raise Lapse(f"he wants no second {thing.name}", "neutrals.cards")
    best = strongest_gas(state, area)
    offered = cards[thing.name]
    if offered.suit in GAS_SUITS and best and offered.points <= cards[best].points:
        raise Lapse(f"he buys only what is stronger than his {best}", "neutrals.cards")


def strongest_gas(state: State, area: str) -> str:
    return best_gas(state.rules, state.public.arsenals.get(area, {}))


def best_gas(rules: Ruleset, held: Counts) -> str:
    """The most points; between equals chemwar, which has no antidote."""
    cards = [name for name in held if name in rules.cards and rules.cards[name].suit in GAS_SUITS]
    return max(
        sorted(cards),
        key=lambda name: (rules.cards[name].points, rules.cards[name].suit == "chemwar"),
        default="",
    )


def _silos_with(state: State, power: str, order: SellArms, thing: Thing) -> Transfers:
    """A warlord takes a missile only with a silo, until he has all that he may own."""
    rules = state.rules
    kind = rules.site_for("missile")
    if not kind or rules.weapons[thing.name].role != "missile" or order.neutral != "warlord":
        return ()
    store = at(order.area, order.neutral)
    due = min(thing.count, rules.units[kind].neutral.limit - state.balance(store).get(kind, 0))
    transfers: Transfers = ()
    for area in [thing.origin] if thing.origin else state.areas_of(power):
        count = max(0, min(due, state.pieces(area, power).get(kind, 0)))
        transfers += move({kind: count}, at(area, power), store)
        due -= count
    if due > 0:
        raise Lapse(
            f"a warlord buys a missile only with a {kind}, and you are short of them", _RULE
        )
    return transfers


def _need_sale_within_limits(table: Table, power: str, items: Counts) -> None:
    if not table.rules.options.limit_arms_sales:
        return
    state, rule = table.state, "postal.arms-sales"
    if table.tally["sold arms", power]:
        raise Lapse("one sale to neutrals is allowed a turn", rule)
    for name, count in items.items():
        if _held(state, power, name) - table.tally["built", power, name] < count:
            raise Lapse("what was built this turn cannot be sold to neutrals", rule)


def buy_arms(table: Table, power: str, order: BuyArms) -> None:
    state, store = table.state, _need_dealer(table.state, order)
    held = state.balance(store).get(order.thing.name, 0)
    deal = _largest_deal(
        order.thing, held, lambda some: _purchase(state, power, order, some, store)
    )
    transfers = deal.transfers + pay(power, deal.amount)
    event = ev.ArmsBought(
        power, order.neutral, order.area, deal.items, deal.amount, transfers=transfers
    )
    table.emit(event, _RULE)
    if deal.area and power in state.occupants(deal.area):
        occupy(table, power, deal.area)


def _purchase(state: State, power: str, order: BuyArms, thing: Thing, store: str) -> _Deal:
    prices = _prices(state.rules, thing)
    if not prices.charges:
        raise Lapse(f"no {order.neutral} sells {thing.name}", _RULE)
    if (held := state.balance(store).get(thing.name, 0)) < thing.count:
        raise Lapse(f"he owns {state.rules.count(thing.name, held)}", _RULE)
    amount, items, area = prices.charges * thing.count, {thing.name: thing.count}, ""
    need_cash(state, power, amount)
    if thing.sort == "unit":
        area = thing.destination or largest_force(state, power)
        area = area or next(iter(strongest_homes(state, power)), "")
        if state.public.control.get(area) != power:
            raise Lapse("it must be delivered to a territory that you hold", _RULE)
        need_entry(state, power, area)
        if state.rules.units[thing.name].branch == "site":
            need_site(state, power, thing.name, area)
        need_pieces(state, power, thing.name, thing.count)
        sink = at(area, power)
    elif thing.sort == "weapon":
        need_room(state, power, thing.name, thing.count)
        sink = power
    else:
        sink = hand(power)
    return _Deal(items, amount, move(items, store, sink), area)
