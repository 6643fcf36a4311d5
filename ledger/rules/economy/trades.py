"""Handing over the two sides of a trade."""

from collections.abc import Sequence

from ledger.game import events as ev
from ledger.game.accounts import BANK, Counts, Transfers, at, hand, move, portfolio, vault
from ledger.game.state import State
from ledger.orders.forms import Lot, Thing, Trade
from ledger.rules.economy.building import need_pieces
from ledger.rules.forces.movement import unload_for
from ledger.rules.forces.territory import (
    closure,
    largest_force,
    occupy,
    strongest_homes,
)
from ledger.rules.personnel import prisoners
from ledger.rules.requirements import muster, need_card, need_cash, need_stock
from ledger.rules.table import Lapse, Table, only
from ledger.rules.valuation import counting_windfalls

_RULE = "market.trades"
PROPERTY_RULE = "deals.property"
PRIVATE_ACCOUNTS = {"cash": vault, "card": hand, "company": portfolio}


def stage_of(order: Trade) -> int | None:
    """The stage at whose opening a deal is settled. None means the first at which it can be."""
    sorts = {thing.sort for thing in order.give + order.get}
    if sorts & {"weapon", "unit", "card"}:
        return 6
    return order.stage if "prisoner" in sorts else 3


def terms(things: Sequence[Thing]) -> Counts:
    """One side of a deal, as a count for each name."""
    counts: Counts = {}
    for thing in things:
        counts[thing.name] = counts.get(thing.name, 0) + thing.count
    return counts


def acceptance(power: str, order: Trade) -> Trade:
    """The order with which the partner would accept a power's offer."""
    return Trade(power, order.get, order.give, order.stage, order.on_capture)


def no_deal(state: State, partner: str) -> Lapse:
    # One reason for both, so that an offer cannot probe the other's cash or cards.
    name = state.rules.name(partner)
    return Lapse(f"{name} filed no matching order, or could not deliver", "market.no-deal")


def need_able(state: State, power: str, order: Trade, other: Trade) -> None:
    """Whether a power can give what its order gives."""
    sorts = {thing.name: thing.sort for thing in order.give}
    for name, count in terms(order.give).items():
        if sorts[name] == "cash":
            need_cash(state, power, count)
        elif sorts[name] == "card":
            need_card(state, power, name)
            if state.rules.cards[name].deck == "services":
                raise Lapse("services cards cannot be traded", _RULE)
            if state.private[power].hand[name] < count:
                raise Lapse(f"you do not hold {count} of {name}", _RULE)
        elif sorts[name] == "prisoner":
            if state.public.officers[name].captor != power:
                raise Lapse(f"{name} is not your prisoner", "officers.exchange")
        elif sorts[name] == "unit":
            _delivery(state, power, name, count, order, other)
        elif sorts[name] == "company":
            if state.private[power].companies.get(name, 0) < count:
                raise Lapse(f"you do not own {name}", PROPERTY_RULE)
        elif sorts[name] == "territory":
            _need_to_cede(state, power, name)
        else:
            need_stock(state, power, {name: count})


def _need_to_cede(state: State, power: str, area: str) -> None:
    if state.public.control.get(area) != power:
        raise Lapse(f"you do not control {area}", PROPERTY_RULE)
    if state.occupants(area):
        raise Lapse(f"there are units in {area}: it must be empty", PROPERTY_RULE)
    if state.opening_turn(area):
        raise Lapse(f"{area} has lain waste since a neutron bomb", PROPERTY_RULE)


def _delivery(
    state: State, power: str, kind: str, count: int, order: Trade, other: Trade
) -> tuple[str, str]:
    """From where and to where vehicles go. Each side's choice of its own area wins."""
    if state.rules.units[kind].branch != "vehicle":
        raise Lapse("of the pieces on the board, only vehicles can be traded", _RULE)
    named = [thing for thing in (*order.give, *other.get) if thing.name == kind]
    origin = next((t.origin for t in named if t.origin), largest_force(state, power, kind))
    destination = next((t.destination for t in reversed(named) if t.destination), "")
    ceded = terms(order.get)
    destination = destination or _default_destination(state, order.partner, ceded)
    there = state.units(origin, power) if origin else {}
    muster(state, (Lot(kind, count),), there, f"in {origin}" if origin else "deal")
    if destination in ceded or not can_receive(state, order.partner, destination):
        raise Lapse("the buyer does not hold a territory to deliver to", _RULE)
    if not _may_own(state, order.partner, kind, count):
        raise Lapse(f"the buyer would have too many {state.rules.units[kind].plural}", _RULE)
    return origin, destination


def can_receive(state: State, buyer: str, area: str) -> bool:
    held = state.public.control.get(area) == buyer and not state.rivals_in(area, buyer)
    return held and not closure(state, buyer, area)


def has_room(state: State, buyer: str, kind: str, count: int) -> bool:
    return _may_own(state, buyer, kind, count) and bool(_default_destination(state, buyer, {}))


def _may_own(state: State, buyer: str, kind: str, count: int) -> bool:
    try:
        need_pieces(state, buyer, kind, count)
    except Lapse:
        return False
    return True


def _default_destination(state: State, buyer: str, ceded: Counts) -> str:
    areas = (largest_force(state, buyer), *strongest_homes(state, buyer))
    return next((a for a in areas if a not in ceded and can_receive(state, buyer, a)), "")


def exchange(
    table: Table, power: str, order: Trade, other: Trade, deal: int = 0, *, was_owed: bool = False
) -> None:
    """Both sides change hands at once. `other` is the partner's order."""
    with counting_windfalls(table, power, order.partner, with_yields=True):
        _hand_over(table, power, order, other, deal, was_owed)


def _hand_over(
    table: Table, power: str, order: Trade, other: Trade, deal: int, was_owed: bool
) -> None:
    state, partner = table.state, order.partner
    sides = ((power, order, other), (partner, other, order))
    transfers: Transfers = ()
    arrivals = []
    for giver, gives, takes in sides:
        sorts = {thing.name: thing.sort for thing in gives.give}
        for name, count in terms(gives.give).items():
            if sorts[name] == "unit":
                origin, destination = _delivery(state, giver, name, count, gives, takes)
                unload_for(table, giver, origin, {name: count})
                transfers += move({name: count}, at(origin, giver), at(destination, gives.partner))
                arrivals.append((gives.partner, destination))
            elif sorts[name] not in ("prisoner", "territory"):
                transfers += _transfers_of(state, giver, gives, sorts[name], name, count)
    gave, got, audience = terms(order.give), terms(order.get), only(power, partner)
    kind, rule = (ev.DealPaid, "deals.debts") if was_owed else (ev.TradeSettled, _RULE)
    table.emit(kind(power, partner, gave, got, deal, audience=audience, transfers=transfers), rule)
    for _, gives, _ in sides:
        for name in sorted({thing.name for thing in gives.give if thing.sort == "prisoner"}):
            prisoners.hand_over(table, name, gives.partner)
        for area in (thing.name for thing in gives.give if thing.sort == "territory"):
            occupy(table, gives.partner, area, PROPERTY_RULE)
    for buyer, area in arrivals:
        occupy(table, buyer, area)


def _transfers_of(
    state: State, giver: str, order: Trade, sort: str, name: str, count: int
) -> Transfers:
    taker = order.partner
    if account := PRIVATE_ACCOUNTS.get(sort):
        return move({name: count}, account(giver), account(taker))
    stored = min(count, state.room(taker, name) + terms(order.get).get(name, 0))
    return move({name: stored}, giver, taker) + move({name: count - stored}, giver, BANK)
