"""Eliminating powers, and ending the game."""

from typing import Literal, NoReturn

from ledger.game import events as ev
from ledger.game.accounts import BANK, PIECE_BOOKS, Transfers, at, hand, move, portfolio, vault
from ledger.game.state import Ending, State
from ledger.rules.personnel import officers, prisoners
from ledger.rules.table import GameOver, Table, only
from ledger.rules.valuation import counting_windfalls, leaders, worth

EliminationCause = Literal["conquered", "nuked", "bankrupt", "overrun", "nuclear winter"]


def ending(
    state: State, how: Literal["detente", "conquest", "nuclear winter", "ruling"]
) -> ev.GameEnded:
    winners = () if how == "nuclear winter" else leaders(state)
    return ev.GameEnded(Ending(how, winners, {p: worth(state, p) for p in state.terms.players}))


def end_game(table: Table, how: Literal["detente", "conquest", "nuclear winter"]) -> NoReturn:
    table.emit(ending(table.state, how), f"ending.{how.replace(' ', '-')}")
    raise GameOver


def check_winter(table: Table, firer: str) -> None:
    if len(table.state.public.nuked) < table.rules.strategic.winter_clouds:
        return
    if not table.rules.options.winter_loses_alone:
        end_game(table, "nuclear winter")
    if firer in table.state.playing():
        eliminate(table, firer, "nuclear winter")
    for power in _powers_without_homes(table.state):
        eliminate(table, power, "nuked")
    end_game(table, "detente")


def _powers_without_homes(state: State) -> list[str]:
    control, homes = state.public.control, state.rules.board.homes
    return [power for power in state.playing() if power not in map(control.get, homes(power))]


def check_homes(
    table: Table, powers: list[str], how: EliminationCause, conqueror: str = ""
) -> None:
    """Eliminate those of the powers that control no home territory any more."""
    fallen = [power for power in _powers_without_homes(table.state) if power in powers]
    for power in fallen:
        with counting_windfalls(table, conqueror):
            eliminate(table, power, how, conqueror)
    if fallen:
        check_last_power(table)


def check_last_power(table: Table) -> None:
    if len(table.state.playing()) < 2:
        end_game(table, "conquest")


def eliminate(table: Table, power: str, how: EliminationCause, conqueror: str = "") -> None:
    state = table.state
    extra = table.rules.market.conquest_storage if conqueror else 0
    pieces = _stock_transfers(state, power, conqueror, extra)
    for book in PIECE_BOOKS:
        for area in state.areas_of(power, book):
            account = at(area, power, book)
            sink = at(area, conqueror, book) if conqueror else BANK
            pieces += move(state.balance(account), account, sink)
    for area in state.areas_of(power, "loads"):
        table.emit(ev.LoadChanged(power, area, {}), "ending.elimination")
    garrisoned = set(state.areas_of(power))
    table.emit(
        ev.PowerEliminated(power, how, conqueror, extra, transfers=pieces), "ending.elimination"
    )
    for deal in state.deals(power):
        ended = ev.DealEnded(*deal.parties, deal.seq, "elimination", audience=deal.audience)
        table.emit(ended, "deals.endings")
    for area in state.territories(power):
        new_holder = conqueror if area in garrisoned else ""
        table.emit(ev.ControlChanged(area, new_holder, power), "territory.control")
    secrets = _private_transfers(state, power, conqueror)
    spoils = ev.SpoilsTaken(power, conqueror, audience=only(power, conqueror), transfers=secrets)
    table.emit(spoils, "ending.spoils")
    # A conqueror learns what he takes, and no more.
    rest = move(state.private[power].vault, vault(power), BANK)
    if rest:
        table.emit(ev.SpoilsTaken(power, "", audience=(power,), transfers=rest), "ending.spoils")
    for surname, officer in list(state.public.officers.items()):
        if officer.captor == power:
            prisoners.hand_over(table, surname, conqueror or officer.power)
    officers.retire_with_power(table, power)


def _stock_transfers(state: State, power: str, conqueror: str, extra_storage: int) -> Transfers:
    transfers: Transfers = ()
    for item, count in state.public.stocks[power].items():
        if item != "cards":
            kept = min(count, state.room(conqueror, item) + extra_storage) if conqueror else 0
            transfers += move({item: kept}, power, conqueror)
            transfers += move({item: count - kept}, power, BANK)
    return transfers


def _private_transfers(state: State, power: str, conqueror: str) -> Transfers:
    private = state.private[power]
    books = (
        (vault, {"cash": state.cash(power)}),
        (portfolio, private.companies),
        (hand, private.hand),
    )
    return tuple(
        transfer
        for account, items in books
        for transfer in move(items, account(power), account(conqueror) if conqueror else BANK)
    )
