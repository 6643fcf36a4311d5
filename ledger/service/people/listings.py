"""A line about each game, from which the lists of games are drawn without reading any game.

Every command that changes a game writes its line, and its place in each list.
"""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, select

from ledger.engine.seating import may_decline
from ledger.engine.status import missing
from ledger.engine.voting import open_proposals
from ledger.game.events import Event, GameCreated, PacketCommitted, PressSent
from ledger.game.state import State
from ledger.store.office.web_tables import listings
from ledger.store.selection import select_events
from ledger.store.store import Store
from ledger.store.tables import seats

# A list is sorted by urgency: first its band, and within that a Unix time. 0 is a missing line.
_BAND = 2**40
_PRESSING, _RUNNING, _OVER = _BAND, 2 * _BAND, 3 * _BAND
_LONG_AGO = "2000-01-01T00:00:00+00:00"
"""A seeded game records no times."""


class Listing(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """It holds only what is public."""

    names: dict[str, str]
    """Of the powers."""
    turn: int
    turn_limit: int
    deadline: str = ""
    paused: bool = False
    awaited: tuple[str, ...] = ()
    """The people, by power, who have yet to file or to answer."""
    behind: tuple[str, ...] = ()
    """Those who missed the last deadline, and have not filed since."""
    voters: tuple[str, ...] = ()
    """Those who have yet to vote on a proposal."""
    away: tuple[str, ...] = ()
    out: tuple[str, ...] = ()
    winners: tuple[str, ...] | None = None
    """None until the game is over."""
    host: str = ""
    may_decline: tuple[str, ...] = ()


read = msgspec.json.Decoder(Listing).decode

_LINE = (
    listings.update()
    .filter_by(game=bindparam("listed"))
    .values(urgency=bindparam("place"), data=bindparam("line"))
)
_SEAT = seats.update().filter_by(game=bindparam("listed"), power=bindparam("seat"))
_PLACE = _SEAT.values(urgency=bindparam("place"))
_ONE_UNREAD = _SEAT.values(unread=seats.c.unread + 1)
_STORED = (
    select(*listings.c["urgency", "data"], *seats.c["power", "urgency"])
    .outerjoin(seats, seats.c.game == listings.c.game)
    .where(listings.c.game == bindparam("game"))
)


def listing_of(state: State) -> Listing:
    public, wait = state.public, state.public.round
    names = {power: state.rules.name(power) for power in public.seats}
    listing = Listing(
        names=names,
        turn=public.turn,
        turn_limit=state.terms.turn_limit,
        host=state.terms.host,
    )
    if public.ending:
        return msgspec.structs.replace(listing, winners=public.ending.winners)
    people = [power for power in state.playing() if not public.seats[power].has_bot]
    proposals = open_proposals(state).values()
    return msgspec.structs.replace(
        listing,
        deadline="" if wait.paused else wait.deadline,
        paused=wait.paused,
        awaited=tuple(power for power in missing(state) if power in people),
        behind=tuple(
            power
            for power in people
            if (seat := public.seats[power]).misses
            and not (power in wait.filed or seat.resigned or seat.away)
        ),
        voters=tuple(
            p for p in people if any(p in each.voters and p not in each.votes for each in proposals)
        ),
        may_decline=tuple(power for power in people if may_decline(state, power)),
        away=tuple(state.absences()),
        out=tuple(power for power in names if not state.is_playing(power)),
    )


def update(store: Store, game: str, state: State, now: datetime) -> None:
    """Call it, and `count_press`, under the game's lock."""
    listing = listing_of(state)
    due = (
        int(datetime.fromisoformat(listing.deadline).timestamp()) if listing.deadline else _BAND - 1
    )

    def urgency(is_pressing: bool) -> int:
        if listing.winners is not None:
            return _OVER + _BAND - int(now.timestamp())
        return (_PRESSING if is_pressing else _RUNNING) + due

    place, line = urgency(bool(listing.behind)), msgspec.json.encode(listing).decode()
    stored = store.rows(_STORED, game=game)
    if not stored:
        with store.writing(game) as connection:
            connection.execute(listings.insert(), {"game": game, "urgency": place, "data": line})
    elif tuple(stored[0][:2]) == (place, line):
        return
    else:
        store.change(_LINE, listed=game, place=place, line=line)
    wanted = {*listing.awaited, *listing.behind, *listing.voters} - {*listing.away}
    places = {power: earlier for *_, power, earlier in stored}
    for power in listing.names:
        if (place := urgency(power in wanted)) != places.get(power):
            store.change(_PLACE, listed=game, seat=power, place=place)


def rebuild(store: Store, game: str) -> None:
    """From its events. An ending has no time of its own, so the last packet's stands for it."""
    with store.writing(game) as connection:
        connection.execute(listings.delete().filter_by(game=game))
        update(
            store,
            game,
            store.state(game),
            datetime.fromisoformat(last_moved(store, game) or _LONG_AGO),
        )


def last_moved(store: Store, game: str) -> str:
    """When a game's last packet was filed, or else when it began."""
    created = store.event(game, 1)
    assert isinstance(created, GameCreated)
    filed = select_events(store, game, PacketCommitted, last=1)
    return max([created.created_at, *(event.filed_at for event in filed)])


def set_aside(store: Store, game: str) -> None:
    """List a game that cannot be read, after all the others."""
    line, last = msgspec.json.encode(Listing(names={}, turn=0, turn_limit=0)), _OVER + _BAND
    with store.writing(game) as connection:
        store.change(_LINE, listed=game, place=last, line=line.decode())
        connection.execute(seats.update().filter_by(game=game).values(urgency=last))


def count_press(store: Store, game: str, state: State, events: Sequence[Event]) -> None:
    for press in (event for event in events if isinstance(event, PressSent)):
        for power in state.people():
            if power != press.power and press.visible_to(power):
                store.change(_ONE_UNREAD, listed=game, seat=power)


def mark_press_read(store: Store, game: str, power: str) -> None:
    with store.writing(game) as connection:
        connection.execute(_SEAT.values(unread=0), {"listed": game, "seat": power})
