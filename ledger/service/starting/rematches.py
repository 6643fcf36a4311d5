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
from ledger.service.access.identity import AsFriend, Identity
from ledger.service.clock import absences, farewells
from ledger.service.commands import Ledger
from ledger.service.office import notice_targets
from ledger.service.people import directory
from ledger.service.reading.moments import find_player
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
        position, first_turn = _start_of(store, game)
        # Nobody is moved to a power that is out from the start.
        drawable = tuple(position.playing()) if position else powers
        movers = [power for power in players if power in drawable]
        draw = () if rotate else draw_seats(secrets.dice, [()] * len(movers), drawable)
        moves = {power: power for power in powers} | _moves(drawable, movers, draw)
        host = moves[state.terms.host] if state.terms.host in players else ""
        terms = replace(
            state.terms, seeded=False, parent="", host=host, rematch_of=game, decline_by=first_turn
        )
        levels = state.bot_levels()
        bots = {moves[p]: levels.get(p, DEFAULT_LEVEL) for p in powers if p not in players}
        setup = GameSetup(name, terms, state.rules, dict.fromkeys(powers), bots, position, draw)
        seated = {moves[power]: player for power, player in players.items()}
        keys = creation.start_game(ledger, setup, secrets, seated).keys
        roles = {power: moves[power] for power in players} | {links.MASTER: links.MASTER}
        rematch = Rematch(name, roles, {r: links.token_for(store, name, r) for r in roles.values()})
        notice_targets.inherit(store, game, name, roles | {PUBLIC: PUBLIC})
        links.set_public(store, name, links.is_public(store, game))
        set_setting(store, f"rematch of {game}", msgspec.json.encode(rematch).decode())
    ledger.let_bots_follow(name)
    return Begun(rematch, keys)


def decline(ledger: Ledger, player: Identity) -> ev.SeatDeclined:
    """A bot takes the seat, and the game counts in no record of theirs."""
    with ledger.transaction(player.game) as transaction:
        state, store, game = transaction.state, ledger.store, transaction.game
        power = find_player(state, player.power)
        is_for_rival = isinstance(player, absences.Organiser) and state.terms.host not in (
            "",
            power,
        )
        if is_for_rival or isinstance(player, AsFriend):
            raise LedgerError(f"Only the player of {state.rules.name(power)} can decline.")
        if not may_decline(state, power):
            raise LedgerError(
                "Only a rematch can be declined, while its first turn is open."
                " You can resign instead."
            )
        level = next(iter(state.bot_levels().values()), DEFAULT_LEVEL)
        if state.public.seats[power].away:
            absences.come_back(ledger, player)
        absences.vacate(transaction, power)
        said = f"You have declined {game}. A bot takes your seat, and your record is unchanged."
        farewells.send(transaction, said, seats.players(store, game)[power].address)
        seats.hand_over(store, game, power, seats.Player(None))
        transaction.record(declined := ev.SeatDeclined(power, True, level), RULE)
        return declined


def _start_of(store: Store, game: str) -> tuple[State | None, int]:
    """The position that a game began from, unless it began with the set-up, and its first turn."""
    if not store.find(game, "PositionSet"):
        return None, 1
    opened = store.event(game, store.find(game, "RoundOpened")[0])
    position = store.state(game, opened.seq - 1)
    for seat in position.public.seats.values():  # A fork's position tells of other players.
        seat.misses, seat.resigned = 0, False
    return position, opened.turn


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
