"""The set-up, and the free vehicles that come with turn 1's orders."""

from collections.abc import Sequence

from ledger.game import events as ev
from ledger.game.accounts import BANK, at, earn, move, portfolio
from ledger.game.ruleset import SERVICE_SUITS
from ledger.orders.forms import Place
from ledger.rules.decks import deal
from ledger.rules.economy.market import reset_prices
from ledger.rules.order_queue import Item, carry_out
from ledger.rules.personnel import officers
from ledger.rules.requirements import sets
from ledger.rules.table import Lapse, Table


def set_up(table: Table) -> None:
    rules, players = table.rules, table.state.terms.players
    reset_prices(table, "setup.powers")
    for power in players:
        _set_up_power(table, power)
    if rules.uses("warlords"):
        _place_neutrals(table)
    if rules.uses("unconventional"):
        for power in players:
            officers.commission(table, power)
            for suit in SERVICE_SUITS:
                deal(table, power, "services", "services.draw", suit)


def _set_up_power(table: Table, power: str) -> None:
    start, homes = table.rules.start, table.board.homes(power)
    cash = start.cash_of(power, table.state.terms.players)
    transfers = earn(power, cash) + move(sets(start.supplies), BANK, power)
    for home in homes:
        transfers += move({"army": start.armies}, BANK, at(home, power))
        transfers += move(dict.fromkeys(table.board.companies_in(home), 1), BANK, portfolio(power))
    table.emit(ev.PowerSetUp(power, tuple(homes), transfers=transfers), "setup.powers")


def _place_neutrals(table: Table) -> None:
    board, each = table.board, table.rules.neutrals.dice
    land = [area for area in board.territories if area not in table.state.public.control]
    seas = [name for name, area in board.areas.items() if area.pirates]
    for owner, kind, areas in (("warlord", "army", land), ("pirate", "navy", seas)):
        for area in areas:
            if table.script:
                table.script.roll_for(area)
            units = {kind: sum(table.roll(owner, each, f"the {owner} of {area}"))}
            transfers = move(units, BANK, at(area, owner))
            table.emit(ev.NeutralPlaced(owner, area, units, transfers=transfers), "neutrals.setup")


def place_free_units(table: Table, items: Sequence[Item]) -> None:
    for item in items:
        carry_out(table, item, place)
    if not table.state.public.free_units_due:
        return
    for kind, unit in table.rules.units.items():
        if unit.free_at_setup and table.rules.in_play(kind):
            for power in table.state.playing():
                if not table.tally["placed", power, kind]:
                    place(table, power, Place(kind, table.board.homes(power)[0]))


def place(table: Table, power: str, order: Place) -> None:
    rule = "setup.free-unit"
    if table.turn != 1 or table.stage or not table.rules.units[order.kind].free_at_setup:
        raise Lapse(f"a free {order.kind} is not to be had now", rule)
    if table.tally["placed", power, order.kind]:
        raise Lapse(f"you have already placed or declined your free {order.kind}", rule)
    if order.area:
        if table.state.public.control.get(order.area) != power:
            raise Lapse(f"you do not hold {order.area}", rule)
        transfers = move({order.kind: 1}, BANK, at(order.area, power))
        table.emit(ev.FreeUnitPlaced(power, order.area, order.kind, transfers=transfers), rule)
    table.tally["placed", power, order.kind] += 1
