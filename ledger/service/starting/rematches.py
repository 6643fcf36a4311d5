"""Another game with the people, terms and rules of one that is over. It starts at once."""

import re
from itertools import count
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ledger.crypto.keys import Secrets
from ledger.engine.draw import draw_seats
from ledger.engine.new_game import DEFAULT_LEVEL, GameSetup, check_name
from ledger.engine.seating import may_decline
from ledger.game import events as ev
from ledger.game.state import PUBLIC, State
from ledger.service import creation
from ledger.service.access import links, seats
from ledger.service.access.identity import Identity
from ledger.service.clock import absences
from ledger.service.commands import Ledger
from ledger.service.office import notice_targets
from ledger.service.people import directory
from ledger.service.rulings.players import RULE
from ledger.service.starting import lobbies
from ledger.store.office.server_settings import set_setting, setting
from ledger.store.store import Store
from ledger.util.errors import LedgerError

_LONGEST_STEM = 34


class Rematch(Struct, frozen=True):
    game: str
    roles: dict[str, str]
    """The new role of each who had one in the old game."""
    tokens: dict[str, str]
    """By new role, as they were issued. So a link that is replaced there stays void here."""


class Begun(NamedTuple):
    rematch: Rematch
    keys: dict[str, str]


def may_open(state: State, role: str) -> bool:
    return state.people() == [role] or links.is_host(state.terms, role)


def find(store: Store, game: str) -> Rematch | None:
    """The latest."""
    stored = setting(store, f"rematch of {game}")
    return msgspec.json.decode(stored, type=Rematch) if stored else None


def open_rematch(ledger: Ledger, game: str, role: str, *, rotate: bool = False) -> Rematch:
    """From a game's page. Asked again, it returns the same one."""
    if not may_open(ledger.current_state(game), role):
        raise LedgerError("Only the host can open the next game.")
    with ledger.store.writing(game):
        rematch = find(ledger.store, game)
        rematch = (
            rematch or begin(ledger, game, _next_name(ledger.store, game), rotate=rotate).rematch
        )
    ledger.let_bots_follow(rematch.game)
    return rematch


def begin(ledger: Ledger, game: str, name: str, *, rotate: bool = False) -> Begun:
    """The powers are drawn again or, with `rotate`, each player moves on to the next."""
    store, secrets = ledger.store, Secrets.fresh()
    game = store.find_game(game)
    state = ledger.current_state(game)
    if not state.public.ending:
        raise LedgerError(f"{game} is not over yet.")
    if lobbies.exists(store, check_name(name)):
        raise LedgerError(f"There is already a game called {name}. Choose another name.")
    with store.writing(game):
        players, powers = _returning(store, game, state), state.terms.players
        draw = () if rotate else draw_seats(secrets.dice, [()] * len(players), powers)
        moves = _moves(powers, list(players), draw)
        host = moves[state.terms.host] if state.terms.host in players else ""
        terms = replace(state.terms, seeded=False, parent="", host=host, rematch_of=game)
        levels = state.bot_levels()
        bots = {moves[p]: levels.get(p, DEFAULT_LEVEL) for p in powers if p not in players}
        setup = GameSetup(name, terms, state.rules, dict.fromkeys(powers), bots, draw=draw)
        seated = {moves[power]: player for power, player in players.items()}
        keys = creation.start_game(ledger, setup, secrets, seated).keys
        roles = {power: moves[power] for power in players} | {links.MASTER: links.MASTER}
        rematch = Rematch(name, roles, {r: links.token_for(store, name, r) for r in roles.values()})
        notice_targets.inherit(store, game, name, roles | {PUBLIC: PUBLIC})
        links.set_public(store, name, links.is_public(store, game))
        set_setting(store, f"rematch of {game}", msgspec.json.encode(rematch).decode())
    ledger.let_bots_follow(name)
    return Begun(rematch, keys)


def decline(ledger: Ledger, player: Identity) -> None:
    """A bot takes the seat, and the game counts in no record of theirs."""
    with ledger.transaction(player.game) as transaction:
        if not may_decline(transaction.state, player.power):
            raise LedgerError(
                "Only a rematch can be declined, while its first turn is open."
                " You can resign instead."
            )
        level = next(iter(transaction.state.bot_levels().values()), DEFAULT_LEVEL)
        if transaction.state.public.seats[player.power].away:
            absences.come_back(ledger, player)
        absences.vacate(transaction, player.power)
        seats.hand_over(ledger.store, player.game, player.power, seats.Player(None))
        transaction.record(ev.SeatDeclined(player.power, True, level), RULE)


def _returning(store: Store, game: str, state: State) -> dict[str, seats.Player]:
    """Those who held the seats at the end. A bot takes the place of anyone who is forgotten."""
    people, players = directory.seated_in(store, game), seats.players(store, game)
    returning = {
        power: players[power]._replace(key_version=0)
        for power, seat in state.public.seats.items()
        if (people[power].token if power in people else not seat.bot)
    }
    if state.terms.pace == "action":  # No bot plays at a table, so such a seat is left unnamed.
        return dict.fromkeys(state.terms.players, seats.Player(None)) | returning
    if not returning:
        raise LedgerError(f"Only bots are left in {game}, so there is nobody to play again.")
    return returning


def _moves(
    powers: tuple[str, ...], people: list[str], draw: tuple[ev.DrawnSeat, ...]
) -> dict[str, str]:
    """The new power for each old one. With no draw, it is the next."""
    if not draw:
        return dict(zip(powers, (*powers[1:], powers[0]), strict=True))
    drawn = {people[seat.number - 1]: seat.power for seat in draw}
    left = (power for power in powers if power not in drawn.values())
    return {power: drawn.get(power) or next(left) for power in powers}


def _next_name(store: Store, game: str) -> str:
    stem = re.sub(r"-[0-9]+$", "", game)[:_LONGEST_STEM]
    names = (f"{stem}-{number}" for number in count(2))
    return next(name for name in names if not (store.has_game(name) or lobbies.exists(store, name)))
