"""Keeping a projection's tables up to date. All of them can be rebuilt from the events."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, Delete, Table, Text, bindparam, delete, insert, select

from ledger.game.events import Event, GameCreated
from ledger.game.evolve import begin, evolve
from ledger.game.state import REFEREE, State
from ledger.service.reading.queries import LedgerReader
from ledger.store.store import Store
from ledger.store.voids import is_void
from ledger.util.errors import StoreError
from projections.read_models.tables import checkpoints

Row = tuple[Table, dict[str, Any]]
_BATCH = 2000
_STRETCH = 1000
_KEY = {"game": bindparam("game", type_=Text), "projection": bindparam("projection", type_=Text)}
_CHECKPOINT = select(checkpoints.c.seq).filter_by(**_KEY)
_DELETE_CHECKPOINT = delete(checkpoints).filter_by(**_KEY)


class Projection(NamedTuple):
    """A fold from events to rows. Each of its tables has the columns `game` and `seq`.

    Rows are only ever added, and follow from one event and the state just after it. So catching
    up from any checkpoint, and building from nothing, give the same tables.
    """

    name: str
    tables: tuple[Table, ...]
    rows: Callable[[State, Event], Iterable[Row]]
    """The rows for one event, without `game` and `seq`."""


def replay(
    store: Store, game: str, upto: int | None = None, viewer: str = REFEREE, after: int = 0
) -> Iterator[tuple[State, Event]]:
    """Each event that a viewer may see, with their view just after it, which changes in place."""
    state = store.state(game, after).view(viewer) if after else None
    for event in store.history(game, upto, viewer, after=after):
        if isinstance(event, GameCreated):
            state = begin(event).view(viewer)
        assert state is not None
        evolve(state, event)
        yield state, event


def read_rows(
    ledger: LedgerReader, game: str, projection: Projection, table: Table, upto: int, viewer: str
) -> list[dict[str, Any]]:
    """A table's rows up to an event: from SQL for the referee, else by the fold in memory."""
    store, sight = ledger.store, ledger.sight(game, viewer).of_play
    if sight == REFEREE and not is_void(upto, store.voids(game)):
        with suppress(StoreError):  # A read-only store cannot catch up, but can still be folded.
            catch_up(store, game, [projection])
            query = select(table).where(table.c.game == game, table.c.seq <= upto)
            with store.reading() as connection:
                found = connection.execute(query.order_by(*table.primary_key)).mappings()
                return [dict(row) for row in found]
    return [
        {"game": game, "seq": event.seq, **row}
        for state, event in replay(store, game, upto, sight)
        for into, row in projection.rows(state, event)
        if into is table
    ]


def catch_up(store: Store, game: str, projections: Sequence[Projection]) -> None:
    """A stretch of events at a time. The rows are worked out before the lock is taken."""
    head = store.head(game)[0]
    while True:
        with store.reading() as connection:
            stretch = _next_stretch(store, connection, game, projections, head)
        if stretch is None:
            return
        with store.writing(game) as connection:
            _store_stretch(connection, game, stretch)


def rebuild(store: Store, game: str, projections: Sequence[Projection]) -> None:
    with store.writing(game) as connection:
        for projection in projections:
            _move_checkpoint(connection, game, projection, 0)
        catch_up(store, game, projections)


def _checkpoint(connection: Connection, game: str, projection: Projection) -> int:
    return connection.scalar(_CHECKPOINT, {"game": game, "projection": projection.name}) or 0


@cache
def _deletion_from(table: Table) -> Delete:
    return delete(table).where(table.c.game == bindparam("game"), table.c.seq > bindparam("seq"))


def _delete_rows_after(connection: Connection, game: str, projection: Projection, seq: int) -> None:
    for table in projection.tables:
        connection.execute(_deletion_from(table), {"game": game, "seq": seq})


def _move_checkpoint(connection: Connection, game: str, projection: Projection, seq: int) -> None:
    key = {"game": game, "projection": projection.name}
    connection.execute(_DELETE_CHECKPOINT, key)
    connection.execute(insert(checkpoints), {**key, "seq": seq})


class _Stretch(NamedTuple):
    checkpoints: dict[Projection, int]
    kept: dict[Projection, int]
    """The last event whose rows stay. A rewind takes back the rows of what it voided."""
    rows: dict[Table, list[dict[str, Any]]]
    end: int


def _next_stretch(
    store: Store, connection: Connection, game: str, projections: Sequence[Projection], head: int
) -> _Stretch | None:
    behind = {p: seq for p in projections if (seq := _checkpoint(connection, game, p)) < head}
    if not behind:
        return None
    end = min(head, min(behind.values()) + _STRETCH)
    behind, voids = {p: seq for p, seq in behind.items() if seq < end}, store.voids(game, end)
    kept = {
        projection: min([seq, *(void.start - 1 for void in voids if void.stop > seq)])
        for projection, seq in behind.items()
    }
    rows: dict[Table, list[dict[str, Any]]] = defaultdict(list)
    for now, event in replay(store, game, end, after=min(kept.values())):
        for projection in behind:
            for table, row in projection.rows(now, event) if event.seq > kept[projection] else ():
                rows[table].append({"game": game, "seq": event.seq, **row})
    return _Stretch(behind, kept, rows, end)


def _store_stretch(connection: Connection, game: str, stretch: _Stretch) -> None:
    if any(_checkpoint(connection, game, p) != seq for p, seq in stretch.checkpoints.items()):
        return  # Another process has got there first.
    for projection, seq in stretch.kept.items():
        _delete_rows_after(connection, game, projection, seq)
        _move_checkpoint(connection, game, projection, stretch.end)
    for table, rows in stretch.rows.items():
        connection.execute(insert(table), rows)


def faults(store: Store, game: str, projections: Sequence[Projection]) -> Iterator[tuple[int, str]]:
    """Where the stored rows differ from a replay: the event, and what was found and expected."""
    catch_up(store, game, projections)
    with store.reading() as connection:
        upto = min(_checkpoint(connection, game, projection) for projection in projections)
        tables = [table for projection in projections for table in projection.tables]
        expected: dict[Table, list[dict[str, Any]]] = defaultdict(list)
        checked = 0
        for state, event in replay(store, game, upto):
            for projection in projections:
                for table, row in projection.rows(state, event):
                    expected[table].append({"game": game, "seq": event.seq, **row})
            if event.seq - checked >= _BATCH or event.seq == upto:
                for table in tables:
                    span = select(table).where(
                        table.c.game == game, table.c.seq > checked, table.c.seq <= event.seq
                    )
                    stored = [dict(row) for row in connection.execute(span).mappings()]
                    yield from _differences(table, stored, expected.pop(table, []))
                checked = event.seq


def _differences(
    table: Table, stored: list[dict[str, Any]], expected: list[dict[str, Any]]
) -> Iterator[tuple[int, str]]:
    def keyed(rows: list[dict[str, Any]]) -> dict[tuple[Any, ...], dict[str, Any]]:
        key = ["seq", *(column.name for column in table.primary_key)]
        return {tuple(row[name] for name in key): row for row in rows}

    found, wanted = keyed(stored), keyed(expected)
    for key in sorted(found.keys() | wanted.keys()):
        if found.get(key) != wanted.get(key):
            yield (
                key[0],
                f"{table.name} holds {found.get(key)}, but the events give {wanted.get(key)}",
            )
