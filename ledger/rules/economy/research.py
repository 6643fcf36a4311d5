"""Searching the Resource deck for weapons and companies; special weapons and tech."""

from collections.abc import Collection, Sequence

from ledger.game import events as ev
from ledger.game.accounts import BANK, move, pay, portfolio, vault
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.orders.forms import (
    BuildUnits,
    BuyArms,
    Order,
    Prospect,
    Research,
    ResearchSpecialWeapon,
    ResearchTech,
)
from ledger.orders.transcripts.forms import NOTHING_FOUND
from ledger.orders.transcripts.script import Need
from ledger.rules.decks import deal, resource_deck
from ledger.rules.economy import building
from ledger.rules.forces.territory import strongest_homes
from ledger.rules.order_queue import Item, conditions_hold
from ledger.rules.requirements import need_cash, need_expansion, need_turn
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Pick, Table
from ledger.util.phrases import counted


def reveal_agendas(table: Table, powers: Sequence[str], items: Sequence[Item]) -> None:
    for power in powers if table.turn >= table.rules.turn.first_research else ():
        weapons = tuple(
            item.order.weapon
            for item in items
            if item.power == power
            and isinstance(item.order, Research)
            and conditions_hold(table.state, item)
        )
        if weapons:
            table.emit(ev.AgendaRevealed(power, weapons), "build.agenda")


def launch_site_orders(state: State, items: Sequence[Item]) -> list[Item]:
    """The orders for a spaceport that stand above a `research` line, and so run before research."""
    site = state.rules.site_for("satellite")
    if not site or not Correction.SPACEPORT_BEFORE_RESEARCH.applies(state):
        return []
    last = {item.power: item.line for item in items if isinstance(item.order, Research)}
    return [i for i in items if i.line < last.get(i.power, 0) and _acquires(i.order, site)]


def _acquires(order: Order, kind: str) -> bool:
    if isinstance(order, BuildUnits):
        return any(lot.kind == kind for lot in order.units)
    return isinstance(order, BuyArms) and order.thing.name == kind


def research_weapon(table: Table, power: str, order: Research) -> None:
    state, kind, rule = table.state, order.weapon, "build.research"
    weapon = table.rules.weapons[kind]
    need_turn(state, table.rules.turn.first_research, "research")
    if kind in state.public.seats[power].researched:
        raise Lapse(f"you have already researched {weapon.plural}: build them", rule)
    if table.tally["gave up", power]:
        raise Lapse("stopping one search ends a turn's research", "build.agenda")
    site_area = _site_due(table, power, order)
    site_price = table.rules.units[weapon.site].price if site_area else 0
    building.need_launches(table, power, {kind: 1}, new_sites=bool(site_area))
    building.need_weapon_cost(state, power, {kind: 1}, site_price + table.rules.search.card_price)
    # A card is turned only while success could still be paid for.
    budget = state.cash(power) - weapon.price - site_price
    if not _search(table, power, kind, [weapon.card], budget, order.limit):
        table.tally["gave up", power] += 1
        return
    table.emit(ev.WeaponResearched(power, kind), rule)
    table.tally["researched", power, kind] += 1
    if site_area:
        building.record_units(table, power, site_area, {weapon.site: 1})
    building.record_weapons(table, power, {kind: 1})


def _site_due(table: Table, power: str, order: Research) -> str:
    """Where the site that comes with a first weapon goes, if one does."""
    state, kind = table.state, table.rules.weapons[order.weapon].site
    if not kind or 0 < table.rules.units[kind].limit <= state.owned(power, kind):
        return ""
    homes = [home for home in strongest_homes(state, power) if building.is_base(state, power, home)]
    if not order.site and not homes:
        raise Lapse(f"you have no home fit for the {kind}: name a `site`", "build.site")
    area = order.site or homes[0]
    building.need_site(state, power, kind, area)
    return area


def prospect(table: Table, power: str, order: Prospect) -> None:
    state = table.state
    need_cash(state, power, table.rules.search.card_price)
    wanted = {
        name
        for name, company in table.board.companies.items()
        if company.resource == order.resource
        and company.area not in state.public.nuked
        and state.public.control.get(company.area, power) == power
    }
    _search(table, power, order.resource, wanted, state.cash(power), order.limit)


def _search(
    table: Table, power: str, target: str, wanted: Collection[str], budget: int, limit: int | None
) -> bool:
    """Turn cards until a wanted one shows. A prospector turns his in secret, and keeps it."""
    price, prospecting = table.rules.search.card_price, target not in table.rules.weapons
    rule = "market.prospecting" if prospecting else "build.research"
    if limit is not None and limit < price:
        raise Lapse(f"one card costs {money(price)}, which is over your limit", rule)
    budget = budget if limit is None else min(budget, limit)
    table.emit(ev.SearchBegun(power, target), rule)
    deck = resource_deck(table.state)
    most = budget // price if price else len(deck)
    told = _told_search(table, power, target, deck, wanted, most)
    turned, found = told or _turn_cards(table, power, deck, wanted, most, prospecting)
    cost = turned * price
    kept = move({found: 1}, BANK, portfolio(power)) if found and prospecting else ()
    audience = (power,) if prospecting else None
    transfers = pay(power, cost) + kept
    table.emit(
        ev.SearchEnded(power, target, turned, cost, found, audience=audience, transfers=transfers),
        rule,
    )
    return bool(found)


def _turn_cards(
    table: Table, power: str, deck: list[str], wanted: Collection[str], most: int, hidden: bool
) -> tuple[int, str]:
    names = [*table.board.companies, *table.rules.search.cards]
    turned, found = 0, ""
    while not found and turned < most:
        card = table.draw(power, "resource", deck, hidden=hidden, names=names, hoped=wanted)
        if card is None:
            break
        deck.remove(card)
        turned += 1
        found = card if card in wanted else ""
    return turned, found


def _told_search(
    table: Table, power: str, target: str, deck: list[str], wanted: Collection[str], most: int
) -> tuple[int, str] | None:
    """A table tells only how many cards were turned, and what was found."""
    script, rule = table.script, "table.lines"
    if not (script and table.hidden_from_recorder) or (script.roll and not script.has_cards):
        return None
    prospecting, left = target not in table.rules.weapons, [c for c in deck if c in wanted]
    if not (turned := script.take_count()):
        script.note(_search_need(power, prospecting, left))
        return 0, ""
    found = script.take(table.board.companies) if prospecting else next(iter(wanted))
    found = "" if script.take([NOTHING_FOUND]) and not prospecting else found
    if found and found not in deck:
        raise Lapse(f"{found} is not in the Resource deck", rule)
    if found and found not in wanted:
        raise Lapse(
            f"{found} is no {target} company in reach, so it would not end the search", rule
        )
    if turned > most:
        raise Lapse(f"the cash and the limit allow {counted(most, 'card')}, not {turned}", rule)
    if turned - bool(found) > len(deck) - len(left):
        raise Lapse(f"the deck holds only {len(deck) - len(left)} cards that miss", rule)
    if found:
        table.note_draw(power, "resource", Pick(found, "table"), hidden=prospecting)
    return turned, found


def _search_need(power: str, prospecting: bool, left: list[str]) -> Need:
    prompt = f"How many cards were turned{', and which company was found' * prospecting}?"
    found = tuple(left) if prospecting else ()
    forms = (f"3, {found[0]}" if found else "3", f"3, {NOTHING_FOUND}")
    return Need("search", power, prompt, "cards", (*found, NOTHING_FOUND), forms)


def research_special_weapon(table: Table, power: str, order: ResearchSpecialWeapon) -> None:
    need_expansion(table.state, "unconventional")
    price, rule = table.rules.special_weapons.draw_price, "weapons.draw"
    _need_first_this_turn(table, power, "special weapon", price, rule)
    deal(table, power, "weapons", rule, cost=price)


def research_tech(table: Table, power: str, order: ResearchTech) -> None:
    need_expansion(table.state, "high-tech")
    tech, level = table.rules.tech, table.state.tech(power) + 1
    if level > tech.limit:
        raise Lapse(f"level {tech.limit} is the highest", "tech.research")
    _need_first_this_turn(table, power, "tech", tech.price, "tech.research")
    transfers = pay(power, tech.price) + move({"tech": 1}, BANK, vault(power))
    event = ev.TechRaised(power, level, tech.price, audience=(power,), transfers=transfers)
    table.emit(event, "tech.research")


def _need_first_this_turn(table: Table, power: str, what: str, price: int, rule: str) -> None:
    need_turn(table.state, table.rules.turn.first_research, "research")
    if table.tally["researched", power, what]:
        raise Lapse(f"{what} research is allowed once a turn", rule)
    need_cash(table.state, power, price)
    table.tally["researched", power, what] += 1
