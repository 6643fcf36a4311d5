"""Stage 5: marching, driving, flying, sailing and airlifts."""

from functools import partial
from typing import Literal

from ledger.game import events as ev
from ledger.game.accounts import BANK, Counts, at, common, minus, move, plus
from ledger.game.state import State
from ledger.orders.forms import Airlift, Lots, Move, Unload
from ledger.rules.forces import cargo as holds
from ledger.rules.forces.pacts import note_hostility
from ledger.rules.forces.routes import Route, airlift_oil, find_route, fuel_for
from ledger.rules.forces.territory import need_entry, need_ground_troops, occupy
from ledger.rules.requirements import fit, fit_by_halves, muster, need_stock
from ledger.rules.table import Lapse, Table

Purpose = Literal["move", "occupy", "reinforce", "help", "return"]


def move_units(table: Table, power: str, order: Move, purpose: Purpose = "move") -> None:
    state, origin, destination = table.state, order.origin, order.destination
    if origin == destination:
        raise Lapse("it starts and ends in the same area")
    there = state.units(origin, power)
    most = muster(state, order.units, there, f"in {origin}")
    _need_terrain(state, most, origin, destination)
    need_entry(state, power, destination)
    route = find_route(table, power, most, (origin, *order.via, destination))

    def plan(units: Counts) -> tuple[Counts, Counts]:
        fuel = fuel_for(state, power, units, route, _at_naval_rate(state, power, order, units))
        need_stock(state, power, fuel)
        cargo = _cargo_for(state, power, order, units)
        need_ground_troops(state, power, destination, units if order.stay_loaded else units | cargo)
        return cargo, fuel

    units, (cargo, fuel) = fit(order.units, most, plan)
    relocate(table, power, units, route, cargo, fuel, purpose)
    if order.stay_loaded and table.board.is_land(destination):
        _stay_loaded(table, power, destination, units, cargo)
    _move_in(table, power, destination)


def _at_naval_rate(state: State, power: str, order: Move, units: Counts) -> Counts:
    """The flyers of a move that carry cargo, where the rules let those pay as navies do."""
    rules = state.rules
    if rules.options.loaded_flyers_at_naval_rate and any(rules.units[k].flies for k in units):
        return holds.flyers_needed(rules, units, _cargo_for(state, power, order, units))[0]
    return {}


def _need_terrain(state: State, units: Counts, origin: str, destination: str) -> None:
    ashore = [state.rules.board.is_land(area) for area in (origin, destination)]
    navies = [state.rules.units[kind].branch == "navy" for kind in units]
    if any(navies) and not all(navies):
        raise Lapse("name what navies take along after `carrying`", "move.cargo")
    if any(navies) and any(ashore):
        raise Lapse("navies stay at sea: land their cargo with a move of its own", "move.cargo")
    if not any(navies) and not any(ashore):
        raise Lapse("land units cross the sea only as a navy's cargo", "move.cargo")


def _cargo_for(state: State, power: str, order: Move, units: Counts) -> Counts:
    """What goes along, once it is known to fit at both ends."""
    rules, origin = state.rules, order.origin
    sailing = rules.units[next(iter(units))].branch == "navy"
    if order.cargo:
        there = minus(holds.aboard(state, origin, power), units)
        most = muster(state, order.cargo, there, f"in {origin}")
        cargo = fit_by_halves(order.cargo, most, partial(holds.need_room_aboard, rules, units))
    else:
        if sailing:
            cargo = holds.must_sail_with(state, origin, power, units)
        else:
            cargo = _still_loaded(state, power, origin, units)
        holds.need_room_aboard(rules, units, cargo)
    if sailing:
        staying = minus(state.units(origin, power, "navy"), units)
        left = minus(holds.aboard(state, origin, power), cargo)
        if holds.overflow(rules, left, holds.capacity(rules, staying)):
            raise Lapse(f"it would leave {rules.counts(left)} without room aboard", "move.cargo")
    elif not rules.board.is_land(order.destination):
        fleet = state.units(order.destination, power, "navy")
        if not fleet:
            raise Lapse(f"you have no navy to board in {order.destination}", "move.cargo")
        boarding = plus(holds.aboard(state, order.destination, power), plus(units, cargo))
        holds.need_room_aboard(rules, fleet, boarding)
    return cargo


def _still_loaded(state: State, power: str, area: str, units: Counts) -> Counts:
    """The cargo of the loaded flyers among some units. Empty flyers leave before loaded ones."""
    flyers, cargo = holds.load_of(state, area, power)
    if not flyers:
        return {}
    staying = minus(state.units(area, power), units)
    room = holds.capacity(state.rules, common(flyers, staying))
    return holds.overflow(state.rules, common(cargo, staying), room)


def _stay_loaded(table: Table, power: str, area: str, units: Counts, cargo: Counts) -> None:
    flyers, flown = holds.flyers_needed(table.rules, units, cargo)
    if load := flown | flyers:
        load = plus(table.state.public.loads.get(area, {}).get(power, {}), load)
        table.emit(ev.LoadChanged(power, area, load), "move.loaded-flyers")


def relocate(
    table: Table,
    power: str,
    units: Counts,
    route: Route,
    cargo: Counts,
    fuel: Counts,
    purpose: Purpose,
) -> None:
    """Record a move that is known to be legal."""
    going = plus(units, cargo)
    unload_for(table, power, route[0], going)
    transfers = move(going, at(route[0], power), at(route[-1], power)) + move(fuel, power, BANK)
    rule = "battle.moving-in" if purpose == "occupy" else "move.cost"
    table.emit(ev.UnitsMoved(power, units, route, cargo, fuel, purpose, transfers=transfers), rule)


def unload_for(table: Table, power: str, area: str, going: Counts) -> None:
    """Flyers put their cargo down when any of them, or of it, is needed elsewhere."""
    load = table.state.public.loads.get(area, {}).get(power)
    if load and minus(load, minus(table.state.units(area, power), going)):
        holds.unload(table, area, power)


def airlift(table: Table, power: str, order: Airlift) -> None:
    state, origin, destination = table.state, order.origin, order.destination
    if origin == destination:
        raise Lapse("it starts and ends in the same area")
    if not (table.board.is_land(origin) and table.board.is_land(destination)):
        raise Lapse("an airlift goes from one territory to another", "move.airlift")
    most = muster(state, order.units, state.units(origin, power), f"in {origin}")
    need_entry(state, power, destination)

    def plan(units: Counts) -> int:
        oil = airlift_oil(state, power, units)
        need_ground_troops(state, power, destination, units)
        need_stock(state, power, {"oil": oil})
        return oil

    units, oil = fit(order.units, most, plan)
    unload_for(table, power, origin, units)
    transfers = move(units, at(origin, power), at(destination, power))
    transfers += move({"oil": oil}, power, BANK)
    event = ev.UnitsAirlifted(power, units, origin, destination, oil, transfers=transfers)
    table.emit(event, "move.airlift")
    _move_in(table, power, destination)


def unload(table: Table, power: str, order: Unload) -> None:
    if power not in table.state.public.loads.get(order.area, {}):
        raise Lapse(f"you have no loaded flyers in {order.area}", "move.loaded-flyers")
    holds.unload(table, order.area, power)


def send(
    table: Table, power: str, lots: Lots, origin: str, to: str, by_air: bool, purpose: Purpose
) -> None:
    """Move out of turn, at the usual cost. If that cannot be done, the power is told why."""
    try:
        if by_air or not _went_overland(table, power, Move(lots, origin, to), purpose):
            airlift(table, power, Airlift(lots, origin, to))
    except Lapse as lapse:
        table.note_lapse(power, f"sending units from {origin} to {to}", lapse)


def _went_overland(table: Table, power: str, order: Move, purpose: Purpose) -> bool:
    """False where no way is open between two territories, which leaves the air."""
    try:
        move_units(table, power, order, purpose)
    except Lapse as lapse:
        by_land = table.board.is_land(order.origin) and table.board.is_land(order.destination)
        if lapse.rule == "move.passage" and by_land:
            return False
        raise
    return True


def _move_in(table: Table, power: str, area: str) -> None:
    if (previous := table.state.public.control.get(area, power)) != power:
        note_hostility(table, power, previous, "occupation", area)
    occupy(table, power, area)
