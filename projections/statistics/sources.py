"""Where a game's rows come from: SQL for the referee, the same fold in memory for other eyes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from sqlalchemy import select

from ledger.archive import Archive
from ledger.game.evolve import begin, evolve
from ledger.store.store import Store
from projections.statistics.projection import facts
from projections.statistics.tables import TABLES, Fact

F = TypeVar("F", bound=Fact)


class Facts:
    """Rows by kind, in one order whatever their source and the database's collation."""

    def __init__(self, rows: Iterable[Fact]) -> None:
        self._rows: dict[type, list[Any]] = defaultdict(list)
        for row in sorted(rows, key=lambda r: (r.seq, [str(getattr(r, key)) for key in r.keys])):
            self._rows[type(row)].append(row)

    def __getitem__(self, kind: type[F]) -> list[F]:
        return self._rows[kind]


def stored(store: Store, game: str, kind: type[F]) -> list[F]:
    """One table's rows for a game, as far as the projection has caught up."""
    table = TABLES[kind]
    query = select(*(table.c[name] for name in kind.__struct_fields__)).where(table.c.game == game)
    with store.reading() as connection:
        return [kind(*row) for row in connection.execute(query)]


def folded(archive: Archive, game: str, viewer: str) -> Iterator[Fact]:
    """Built from a viewer's own state and events, so it can hold nothing that they may not see."""
    state = begin(archive.creation(game)).view(viewer)
    for event in archive.store.history(game, viewer=viewer):
        evolve(state, event)
        yield from facts(state, event)
