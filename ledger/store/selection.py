"""Reading the events of some types, without decoding those that lie between them."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar, cast

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Select,
    and_,
    bindparam,
    func,
    literal,
    literal_column,
    select,
    true,
)

from ledger.game.events import Event
from ledger.game.state import REFEREE
from ledger.store.mapper import read_event
from ledger.store.store import Store
from ledger.store.tables import events
from ledger.store.voids import is_void

E = TypeVar("E", bound=Event)
Condition = ColumnElement[bool]


def select_events(
    store: Store,
    game: str,
    kind: type[E] | Sequence[type[E]],
    *where: Condition,
    last: int | None = None,
    voided: bool = False,
) -> list[E]:
    """The live events that meet the conditions, in order; or only the `last` few."""
    kinds = [kind] if isinstance(kind, type) else kind
    with store.reading() as connection:
        live = [] if voided else _live(store, game)
        query = select(*events.c["seq", "type", "data"]).where(_of(game, *kinds), *live, *where)
        # Adding 0 keeps the database from walking the whole game in order of number.
        rows = connection.execute(query.order_by((events.c.seq + 0).desc()).limit(last)).all()
    return [cast(E, read_event(game, *row)) for row in reversed(rows)]


def select_by_audience(
    store: Store, game: str, kind: type[E], *where: Condition, last: int
) -> list[E]:
    """The `last` few live events of each audience, all in order."""
    age = func.row_number().over(partition_by=events.c.audience, order_by=events.c.seq.desc())
    with store.reading() as connection:
        chosen = _of(game, kind), *_live(store, game), *where
        aged = select(events.c.seq, age.label("age")).where(*chosen).subquery()
        query = select(*events.c["seq", "type", "data"]).where(
            events.c.game == game, events.c.seq.in_(select(aged.c.seq).where(aged.c.age <= last))
        )
        rows = connection.execute(query.order_by(events.c.seq + 0)).all()
    return [cast(E, read_event(game, *row)) for row in rows]


def select_since(
    store: Store, game: str, kinds: Sequence[type[E]], turn: int, seq: int = 0
) -> list[E]:
    """The live events from a turn on, and after `seq`. Its query is built only once."""
    with store.reading():
        voids = store.voids(game)
        rows = store.rows(_since(tuple(kinds)), game=game, turn=turn, seq=seq)
    return [
        cast(E, read_event(game, *row)) for row in rows if not (voids and is_void(row[0], voids))
    ]


@cache
def _since(kinds: tuple[type[Event], ...]) -> "Select[*tuple[Any, ...]]":
    return (
        select(*events.c["seq", "type", "data"])
        .where(events.c.game == bindparam("game"), events.c.turn >= bindparam("turn"))
        .where(events.c.type.in_([literal(kind.__name__) for kind in kinds]))
        .where(events.c.seq + 0 > bindparam("seq"))
        .order_by(events.c.seq + 0)
    )


def has_any(store: Store, game: str, *kinds: type[Event]) -> bool:
    """Voided events count too."""
    return bool(store.rows(_any_of(kinds), game=game))


@cache
def _any_of(kinds: tuple[type[Event], ...]) -> "Select[*tuple[Any, ...]]":
    named = events.c.type.in_([literal(kind.__name__) for kind in kinds])
    return select(events.c.seq).where(events.c.game == bindparam("game"), named).limit(1)


def volume(
    store: Store, game: str, kinds: Sequence[type[Event]], *where: Condition
) -> tuple[int, int]:
    """How many such events are stored, and their bytes."""
    query = select(func.count(), func.coalesce(func.sum(func.length(events.c.data)), 0))
    with store.reading() as connection:
        count, size = connection.execute(query.where(_of(game, *kinds), *where)).one()
    return count, size


def after(seq: int) -> Condition:
    return events.c.seq > seq


def before(seq: int) -> Condition:
    return events.c.seq < seq


def in_turn(turn: int) -> Condition:
    return events.c.turn == turn


def addressed_to(*audiences: tuple[str, ...] | None) -> Condition:
    """Events with exactly one of these audiences."""
    secret = events.c.audience.in_([",".join(each) for each in audiences if each is not None])
    return secret | events.c.audience.is_(None) if None in audiences else secret


def visible_to(viewer: str) -> Condition:
    """As `Event.visible_to`."""
    if viewer == REFEREE:
        return true()
    names = "," + events.c.audience + ","
    return events.c.audience.is_(None) | (func.replace(names, f",{viewer},", "") != names)


def _live(store: Store, game: str) -> list[Condition]:
    voids = store.voids(game)
    return [literal_column(_outside(voids), Boolean)] if voids else []


def _outside(voids: Sequence[range]) -> str:
    """A binary search, since each undo at a table adds a void, and SQL limits a clause's depth."""
    if len(voids) == 1:
        return f"(seq NOT BETWEEN {voids[0].start:d} AND {voids[0].stop - 1:d})"
    half = len(voids) // 2
    earlier, later = _outside(voids[:half]), _outside(voids[half:])
    return f"(CASE WHEN seq < {voids[half].start:d} THEN {earlier} ELSE {later} END)"


def _of(game: str, *kinds: type[Event]) -> Condition:
    return and_(events.c.game == game, events.c.type.in_([kind.__name__ for kind in kinds]))
