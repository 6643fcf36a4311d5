"""The store: every game's events, snapshots and secrets, on SQLite or PostgreSQL."""

import hmac
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, Self, cast

from sqlalchemy import Connection, Update, bindparam, select
from sqlalchemy.exc import IntegrityError

from ledger.game.events import Event, PressSent, RoundOpened, SecretRevealed
from ledger.game.state import REFEREE, State
from ledger.store import tables
from ledger.store.application import GamesApplication, voids
from ledger.store.chain import Record
from ledger.store.databases import schema
from ledger.store.databases.copying import copy_rows
from ledger.store.databases.database import Database, Query
from ledger.store.databases.files import new_backup
from ledger.store.databases.target import connect
from ledger.store.mapper import Entry, Snapshot, read_event, read_pages
from ledger.store.recorder import PAGE
from ledger.store.voids import is_void, live_ranges
from ledger.util.errors import LedgerError, NotFound, StoreError, suggest

_LINES_A_SNAPSHOT = 40
_BY_FOLDED_NAME = select(tables.games.c.name).where(tables.games.c.folded == bindparam("folded"))
_IMPORTED_VIEW = select(tables.games.c.imported_view).filter_by(name=bindparam("game"))
_SECRETS = select(*tables.games.c["secret", "private_key"]).filter_by(name=bindparam("game"))


def wants_snapshot(event: Event) -> bool:
    """A snapshot is kept at the start of each turn and at the game's end, and in a long stage."""
    if isinstance(event, RoundOpened) and event.lines:
        return not event.lines % _LINES_A_SNAPSHOT
    if isinstance(event, RoundOpened):
        return event.first_stage == 1 and not event.stage and not event.asked
    return isinstance(event, SecretRevealed)


class Store:
    """Safe to share between threads. Only `has_game` and `find_game` ignore a name's case.

    An `upto` beyond a game's last event means its last event.
    """

    def __init__(self, database: Database, upgrade: schema.Upgrade | None = None) -> None:
        self.name = database.name
        """The path or URL, with no password."""
        self.upgrade = upgrade
        """What opening did to a store of an older release, if it was one."""
        self._database = database
        self._app = GamesApplication(database)
        self._recorder = self._app.recorder

    @classmethod
    def open(cls, target: str | Path, *, create: bool) -> Self:
        database = connect(target, create=create)
        try:
            store = cls(database, schema.make_current(database, create=create))
            if store.upgrade:
                store._renew_snapshots()
        except BaseException:
            database.close()
            raise
        return store

    def _renew_snapshots(self) -> None:
        """Those of an earlier release are ignored, so every lookup would replay its whole game."""
        for game in self.games():
            with suppress(LedgerError):  # A damaged game must not keep the others shut.
                self.rebuild_snapshots(game)

    def close(self) -> None:
        self._app.close()
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def revision(self) -> str:
        return schema.head_revision()

    def backup(self, path: str | Path) -> None:
        """Copy one moment of the whole store to a new SQLite file. Writers need not stop."""
        with new_backup(Path(path)) as temporary:
            self._database.copy_to(temporary)

    @classmethod
    def restore(cls, backup: str | Path, target: str | Path) -> list[str]:
        """Fill a store that has no games from a backup, whole or not at all. Returns the games."""
        with (
            cls.open(backup, create=False) as source,
            cls.open(target, create=True) as store,
            store.writing() as sink,
        ):
            store._database.lock_schema(sink)
            if store.games():
                raise StoreError(f"{store.name} already has games. Restore into a new store.")
            with source.reading() as original:
                copy_rows(original, sink)
            return store.games()

    def reading(self) -> AbstractContextManager[Connection]:
        """All reads inside see one moment. `writing` may not start inside it."""
        return self._database.reading()

    def writing(self, game: str | None = None) -> AbstractContextManager[Connection]:
        """One transaction that holds the game's lock. An inner one that raises is undone alone."""
        return self._database.writing(game)

    def rows(self, query: Query, **values: object) -> Sequence[Any]:
        """The quickest way to run a query that was built once. It converts no column's value."""
        return self._database.rows(query, values)

    def change(self, update: Update, **values: object) -> int:
        """As `rows`, for an update inside `writing`. Returns how many rows it changed."""
        return self._database.change(update, values)

    @property
    def in_transaction(self) -> bool:
        return self._database.in_transaction

    def add_game(self, name: str, secret: bytes | None, private_key: bytes | None) -> None:
        if not name or not name.isprintable():
            raise LedgerError(f"A game cannot be called {name!r}.")
        row = {
            "name": name,
            "folded": name.casefold(),
            "secret": secret,
            "private_key": private_key,
        }
        with self.writing() as connection:
            try:
                connection.execute(tables.games.insert(), row)
            except IntegrityError:
                raise LedgerError(f"There is already a game called {name}.") from None

    def games(self) -> list[str]:
        with self.reading() as connection:
            return sorted(connection.scalars(select(tables.games.c.name)), key=str.casefold)

    def has_game(self, name: str) -> bool:
        return self._stored_name(name) is not None

    def find_game(self, name: str) -> str:
        """The game's name as it is stored."""
        if found := self._stored_name(name):
            return found
        raise self._no_game(name)

    def secrets(self, game: str) -> tuple[bytes | None, bytes | None]:
        """The dice secret and the private key."""
        for secret, private_key in self.rows(_SECRETS, game=game):
            return secret, private_key
        raise self._no_game(game)

    def imported_view(self, game: str) -> str:
        """Whose export a finished game was imported from. Empty for a game that is played here."""
        with self.reading() as connection:
            return connection.scalar(_IMPORTED_VIEW, {"game": game}) or ""

    def append(
        self, game: str, events: Sequence[Event], salt: Callable[[int], bytes], state: State
    ) -> None:
        """Add the game's next events. `state` is the referee's, after the last of them."""
        entries = [Entry(game, event.seq, event, self._salt(game, event, salt)) for event in events]
        with self.writing(game):
            self._check_next(game, events)
            self._app.events.put(entries)
            for event in filter(wants_snapshot, events):
                self._snapshot(
                    game, state if state.seq == event.seq else self.state(game, event.seq)
                )

    def append_records(self, game: str, records: Iterable[Record]) -> None:
        """Add records just as they are, all or none. `rebuild_snapshots` should follow."""
        stream = iter(records)
        with self.writing(game):
            while batch := list(islice(stream, PAGE)):
                self._check_next(game, batch)
                self._recorder.insert_records(game, batch)

    def head(self, game: str, upto: int | None = None) -> tuple[int, bytes]:
        """The chain's length and its hash."""
        length, head = self._recorder.head(game, upto)
        if not length and self._stored_name(game) != game:
            raise self._no_game(game)
        return length, head

    def records(self, game: str, after: int = 0, upto: int | None = None) -> Iterator[Record]:
        """The stored events, voided or not, as they stood when this was called."""
        span = range(max(after, 0) + 1, self.head(game, upto)[0] + 1)
        return self._recorder.select_records(game, span)

    def history(
        self,
        game: str,
        upto: int | None = None,
        viewer: str = REFEREE,
        *,
        after: int = 0,
        voided: bool = False,
    ) -> Iterator[Event]:
        """The events that a viewer may see, as they stood when this was called."""
        with self.reading():
            last = self.head(game, upto)[0]
            skipped = [] if voided else voids(self._recorder, game, last)
        events = self._events(game, live_ranges(skipped, max(after, 0), last))
        return events if viewer == REFEREE else (e for e in events if e.visible_to(viewer))

    def voids(self, game: str, upto: int | None = None) -> list[range]:
        with self.reading():
            return voids(self._recorder, game, self.head(game, upto)[0])

    def event(self, game: str, seq: int) -> Event:
        """One event, voided or not."""
        if (data := self._recorder.select_raw(game, seq)) is not None:
            return read_event(game, seq, None, data)
        raise NotFound(f"{game} has no event e{seq}. Its last is e{self.head(game)[0]}.")

    def find(
        self, game: str, type: str, *, turn: int | None = None, stage: int | None = None
    ) -> list[int]:
        """The numbers of the live events of one type, in order."""
        with self.reading():
            skipped = self.voids(game)
            found = self._recorder.select_numbers(game, type, turn=turn, stage=stage)
        return [seq for seq in found if not is_void(seq, skipped)]

    def state(self, game: str, upto: int | None = None) -> State:
        """The referee's state, which the caller may change. Later rewinds do not count."""
        with self.reading():
            last = self.head(game, upto)[0]
            if not last:
                raise NotFound(f"{game} has no position before its first event.")
            return self._app.state(game, last)

    def snapshots(self, game: str) -> Iterator[State]:
        """In order, those that a rewind has voided included."""
        seq = 0
        while found := next(self._app.snapshots.get(game, gt=seq, limit=1), None):
            seq = found.originator_version
            yield cast(Snapshot, found).state

    def rebuild_snapshots(self, game: str) -> None:
        with self.writing(game) as connection:
            connection.execute(tables.snapshots.delete().filter_by(game=game))
            for event in filter(wants_snapshot, self.history(game, voided=True)):
                self._snapshot(game, self.state(game, event.seq))

    def _stored_name(self, name: str) -> str | None:
        if not name.isprintable():  # No game has such a name, and a driver may refuse it.
            return None
        return next(
            (found for (found,) in self.rows(_BY_FOLDED_NAME, folded=name.casefold())), None
        )

    def _salt(self, game: str, event: Event, salt: Callable[[int], bytes]) -> bytes | None:
        if event.audience is None:
            return None
        # The dice secret is revealed at the end, and a known salt lets anyone test a guess.
        if isinstance(event, PressSent) and (private_key := self.secrets(game)[1]):
            return hmac.digest(private_key, f"press salt {event.seq}".encode(), "sha256")
        return salt(event.seq)

    def _snapshot(self, game: str, state: State) -> None:
        self._app.snapshots.put([Snapshot(game, state.seq, state)])

    def _events(self, game: str, spans: list[range]) -> Iterator[Event]:
        pages = (page for span in spans for page in self._recorder.select_raw_pages(game, span))
        return read_pages(game, pages)

    def _check_next(self, game: str, items: Sequence[Event | Record]) -> None:
        for due, item in enumerate(items, self.head(game)[0] + 1):
            if item.seq != due:
                raise StoreError(f"The next event of {game} must be e{due}, not e{item.seq}.")

    def _no_game(self, name: str) -> NotFound:
        return NotFound(f"There is no game called {name}.{suggest(name, self.games())}")
