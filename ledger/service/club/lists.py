"""A person's games, and the organiser's list of them all. Each reads one page of an index."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal

import msgspec
from msgspec import Struct
from sqlalchemy import Select, bindparam, select

from ledger.service.people import claims, directory, listings
from ledger.service.people.directory import Person
from ledger.service.people.listings import Listing
from ledger.service.reading.queries import LedgerReader
from ledger.service.starting.lobbies import Lobby
from ledger.store.office import web_tables
from ledger.store.office.web_tables import lobbies, lobby_members
from ledger.store.tables import people, seats
from ledger.util.errors import LedgerError

PAGE = 20

Standing = Literal["orders", "vote", "waiting", "away", "out", "won", "over"]
"""The first two are what a game wants of its player."""


class OwnGame(Struct, frozen=True, gc=False):
    game: str
    power: str
    power_name: str
    standing: Standing
    turn: int
    turn_limit: int
    deadline: str
    paused: bool
    unread: int
    opens: bool
    """The person's link opens the seat."""
    barred: bool
    is_host: bool
    can_decline: bool


class ListedGame(Struct, frozen=True, gc=False):
    game: str
    turn: int
    turn_limit: int
    deadline: str
    paused: bool
    awaited: list[str]
    late: list[str]
    winners: list[str] | None
    host_plays: bool


class ListedLobby(Struct, frozen=True, gc=False):
    game: str
    members: int
    seats: int


class OwnGames(Struct, frozen=True):
    lobbies: list[ListedLobby]
    games: list[OwnGame]
    has_more: bool


class AllGames(Struct, frozen=True):
    lobbies: list[ListedLobby]
    games: list[ListedGame]
    has_more: bool


def _paged(query: Select[Any]) -> Select[Any]:
    return query.limit(PAGE + 1).offset(bindparam("skipped"))


_LINES = web_tables.listings
_OWN = _paged(
    select(seats.c.game, _LINES.c.data, *seats.c["power", "claimed", "barred", "unread"])
    .join(_LINES, _LINES.c.game == seats.c.game)
    .where(seats.c.person == bindparam("person"))
    .order_by(*seats.c["urgency", "game", "power"])
)
_ALL = _paged(select(*_LINES.c["game", "data"]).order_by(*_LINES.c["urgency", "game"]))
_OPEN = _paged(select(lobbies.c.data).filter_by(is_open=True).order_by(lobbies.c.folded))
_JOINED = _paged(
    select(lobbies.c.data)
    .join(lobby_members)
    .where(lobby_members.c.person == bindparam("person"))
    .order_by(lobby_members.c.lobby)
)
_NAMES = (
    select(*seats.c["game", "power"], *people.c["id", "name"])
    .join(people)
    .where(seats.c.game.in_(bindparam("games", expanding=True)))
)
_read_lobby = msgspec.json.Decoder(Lobby).decode


def games_of(ledger: LedgerReader, person: Person, page: int = 0) -> OwnGames:
    """Those that wait for them come first, then those in play, then those that ended last."""
    lines, joined = _read(ledger, _OWN, _JOINED, person=person.id, skipped=page * PAGE)
    games = [_own_game(game, listings.read(data), *seat) for game, data, *seat in lines[:PAGE]]
    return OwnGames(_lobbies(joined), games, max(len(lines), len(joined)) > PAGE)


def all_games(ledger: LedgerReader, page: int = 0) -> AllGames:
    """Those in which someone is behind come first, then the nearest deadlines."""
    lines, gathering = _read(ledger, _ALL, _OPEN, skipped=page * PAGE)
    found = {game: listings.read(data) for game, data in lines[:PAGE]}
    now = ledger.clock()
    late = {game: _late(listing, now) for game, listing in found.items()}
    with ledger.store.reading() as connection:
        rows = connection.execute(_NAMES, {"games": list(found)}).all()
    names = {(game, power): directory.title_of(*who) for game, power, *who in rows}

    def called(game: str, powers: Iterable[str]) -> list[str]:
        nations = found[game].names
        return [
            f"{names[game, power]} ({nations[power]})" if (game, power) in names else nations[power]
            for power in powers
        ]

    games = [
        ListedGame(
            game,
            each.turn,
            each.turn_limit,
            each.deadline,
            each.paused,
            called(game, (power for power in each.awaited if power not in late[game])),
            called(game, late[game]),
            None if each.winners is None else called(game, each.winners),
            bool(each.host),
        )
        for game, each in found.items()
    ]
    return AllGames(_lobbies(gathering), games, max(len(lines), len(gathering)) > PAGE)


def _read(
    ledger: LedgerReader, games: Select[Any], gathering: Select[Any], **values: int
) -> tuple[Sequence[Any], Sequence[Any]]:
    """The games of an earlier release get their lines when a list first comes to them."""
    store = ledger.store
    while True:
        with store.reading() as connection:
            lines = connection.execute(games, values).all()
            if all(line.data for line in lines):
                return lines, connection.execute(gathering, values).all()
        for game in {line.game for line in lines if not line.data}:
            try:
                listings.rebuild(store, game)
            except LedgerError:  # A damaged game must not hide the others.
                listings.set_aside(store, game)


def _lobbies(rows: Sequence[Any]) -> list[ListedLobby]:
    found = (_read_lobby(data) for (data,) in rows[:PAGE])
    return [ListedLobby(each.game, len(each.members), len(each.terms.powers)) for each in found]


def _late(listing: Listing, now: datetime) -> tuple[str, ...]:
    if listing.deadline and datetime.fromisoformat(listing.deadline) <= now:
        return tuple(dict.fromkeys(listing.behind + listing.awaited))
    return listing.behind


def _own_game(
    game: str, listing: Listing, power: str, claimed: bool, barred: bool, unread: int
) -> OwnGame:
    opens = claims.is_open(host_plays=bool(listing.host), claimed=claimed, barred=barred)
    return OwnGame(
        game,
        power,
        listing.names.get(power, power),
        _standing(listing, power),
        listing.turn,
        listing.turn_limit,
        listing.deadline,
        listing.paused,
        unread if opens else 0,  # Who gets private press is a secret of the seat.
        opens,
        barred,
        power == listing.host,
        opens and power in listing.may_decline,
    )


def _standing(listing: Listing, power: str) -> Standing:
    if listing.winners is not None:
        return "won" if power in listing.winners else "over"
    if power in listing.away:
        return "away"
    if power in listing.awaited or power in listing.behind:
        return "orders"
    if power in listing.voters:
        return "vote"
    return "out" if power in listing.out else "waiting"
