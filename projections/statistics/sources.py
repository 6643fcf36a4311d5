"""Loading a game's rows: from SQL for the referee, and from the events for any other viewer."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from msgspec.structs import replace
from sqlalchemy import select

from ledger.game.state import REFEREE
from ledger.service.reading.queries import LedgerReader
from ledger.store.store import Store
from ledger.util.errors import StoreError
from projections.read_models.runner import catch_up, replay
from projections.statistics.projection import STATISTICS, facts
from projections.statistics.tables import TABLES, Fact, Result

F = TypeVar("F", bound=Fact)


class Facts:
    """Rows by kind, in one order whatever their source and the database's collation."""

    def __init__(self, rows: Iterable[Fact]) -> None:
        self._rows: dict[type, list[Any]] = defaultdict(list)
        for row in sorted(rows, key=lambda r: (r.seq, [str(getattr(r, key)) for key in r.keys])):
            self._rows[type(row)].append(row)

    def __getitem__(self, kind: type[F]) -> list[F]:
        return self._rows[kind]


def load_facts(
    ledger: LedgerReader, game: str, viewer: str, kinds: Iterable[type[Fact]] = TABLES
) -> Facts:
    """At least the rows of these kinds, as far as the game has gone."""
    store = ledger.store
    if viewer == REFEREE:
        with suppress(StoreError):  # A read-only store cannot catch up, but can still be folded.
            catch_up(store, game, [STATISTICS])
            with store.reading():
                return Facts(row for kind in kinds for row in stored_facts(store, game, kind))
    return Facts(facts_from_events(ledger, game, viewer))


def final_results(facts: Facts) -> list[Result]:
    """Everyone loses a nuclear winter, so all share the last place, whatever they were worth."""
    rows = [row for row in facts[Result] if row.seq == facts[Result][-1].seq]
    return rows if any(row.won for row in rows) else [replace(r, place=len(rows)) for r in rows]


def stored_facts(store: Store, game: str, kind: type[F]) -> list[F]:
    table = TABLES[kind]
    query = select(*(table.c[name] for name in kind.__struct_fields__)).where(table.c.game == game)
    with store.reading() as connection:
        return [kind(*row) for row in connection.execute(query)]


def facts_from_events(ledger: LedgerReader, game: str, viewer: str) -> Iterator[Fact]:
    """Built from a viewer's own state and events, so it can hold nothing that they may not see."""
    for state, event in replay(ledger.store, game, viewer=viewer):
        yield from facts(state, event)
