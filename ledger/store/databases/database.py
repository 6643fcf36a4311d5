"""Transactions: one at a time in each thread, with every failure turned into a `StoreError`."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from sqlalchemy import Connection, Engine, Select, Update
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError

from ledger.util.errors import StoreError

Query: TypeAlias = "Select[*tuple[Any, ...]]"
LOCK_WAIT_SECONDS = 30
BUSY = "another command has held it for too long. Try again when that one has finished"
_LOST = (
    "the connection was lost. A change was stored whole or not at all:"
    " when the database is back, see which with `supremacy status`"
)


@dataclass
class _Transaction:
    connection: Connection
    writes: bool
    failure: StoreError | None = None
    savepoints: int = 0


class _PerThread(threading.local):
    transaction: _Transaction | None = None


class Database(ABC):
    """What SQLite and PostgreSQL share. `name` is safe to show: it holds no password."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.name = name
        self._thread = _PerThread()

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction(writes=False)

    @contextmanager
    def writing(self, game: str | None = None) -> Iterator[Connection]:
        with self._transaction(writes=True) as connection:
            if game is not None:
                self.lock_game(connection, game)
            yield connection

    def rows(self, query: Query, values: Mapping[str, Any]) -> Sequence[Any]:
        """Run a query that was built once, and whose columns are integers, text or bytes."""
        with self.reading() as connection:
            return self.fetch(connection, query, values)

    def change(self, update: Update, values: Mapping[str, Any]) -> int:
        """As `rows`, inside `writing`. It returns how many rows it changed."""
        with self.reading() as connection:  # One statement needs no savepoint.
            return self.update(connection, update, values)

    @property
    def in_transaction(self) -> bool:
        """In this thread."""
        return self._thread.transaction is not None

    def close(self) -> None:
        self.engine.dispose()

    def failure(self, error: BaseException) -> StoreError:
        cause = error.orig if isinstance(error, DBAPIError) and error.orig else error
        lost = isinstance(error, DBAPIError) and error.connection_invalidated
        reason = _LOST if lost else self.explain(cause)
        return StoreError(f"Cannot use the store {self.name}: {reason}.")

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[Connection]:
        running = self._thread.transaction
        try:
            if running is None:
                yield from self._start(writes)
            else:
                yield from self._join(running, writes)
        except DBAPIError as error:
            failure = self.failure(error)
            if running and not (writes and isinstance(error, IntegrityError)):
                # The database may have ended the transaction itself. Should a caller catch this
                # and carry on, the rest of its command must not be committed alone.
                running.failure = failure
                running.connection.invalidate()
            raise failure from error

    def _start(self, writes: bool) -> Iterator[Connection]:
        connection = self.engine.connect()
        self._thread.transaction = running = _Transaction(connection, writes)
        try:
            self.begin(connection, writes=writes)
            yield connection
            if running.failure:
                raise running.failure
            if writes:
                self._commit(connection)
        except SQLAlchemyError:
            if running.failure:
                raise running.failure from None
            raise
        finally:
            self._thread.transaction = None
            with suppress(DBAPIError):  # A rollback fails only when there is nothing left to undo.
                connection.close()

    def _commit(self, connection: Connection) -> None:
        if connection.invalidated or not self.is_intact(connection):
            raise StoreError(f"Cannot use the store {self.name}: it abandoned the transaction.")
        connection.commit()
        self.after_commit()

    def _join(self, running: _Transaction, writes: bool) -> Iterator[Connection]:
        if running.failure:
            raise running.failure
        if not writes:
            yield running.connection
            return
        if not running.writes:
            raise RuntimeError("writing() cannot start inside reading()")
        # `begin_nested` would compile two statements each time, which costs more than most writes.
        running.savepoints += 1
        savepoint = f"SAVEPOINT part_{running.savepoints}"
        run = partial(self.run, running.connection)
        run(savepoint)
        try:
            yield running.connection
        except BaseException:
            if not running.failure:  # Else the whole transaction is lost already.
                with suppress(SQLAlchemyError):  # It must not hide the failure that caused it.
                    run(f"ROLLBACK TO {savepoint}")
            raise
        if running.failure:
            raise running.failure
        run(f"RELEASE {savepoint}")

    @abstractmethod
    def fetch(
        self, connection: Connection, query: Query, values: Mapping[str, Any]
    ) -> Sequence[Any]:
        """The driver's own tuples. Making each a `Row` costs a replay as much as fetching it."""

    def update(self, connection: Connection, update: Update, values: Mapping[str, Any]) -> int:
        return connection.execute(update, values).rowcount

    @abstractmethod
    def run(self, connection: Connection, sql: str) -> None:
        """Run a statement that takes no values and gives no rows."""

    @abstractmethod
    def prepare(self, *, new: bool) -> None:
        """Make lasting settings, once the database is known to be empty or a store."""

    @abstractmethod
    def begin(self, connection: Connection, *, writes: bool) -> None:
        """Start a transaction. One that only reads sees a single moment, and cannot write."""

    @abstractmethod
    def after_commit(self) -> None:
        """Do any housekeeping. It must not fail, since the change is already stored."""

    @abstractmethod
    def is_intact(self, connection: Connection) -> bool:
        """Whether a commit would keep all that was done since `begin`."""

    @abstractmethod
    def lock_game(self, connection: Connection, game: str) -> None:
        """Keep other writers off a game until the transaction ends."""

    @abstractmethod
    def lock_schema(self, connection: Connection) -> None:
        """Keep other migrations waiting until the transaction ends."""

    @abstractmethod
    def table_names(self, connection: Connection) -> list[str]:
        """The tables and views that exist."""

    @abstractmethod
    def explain(self, cause: BaseException) -> str:
        """A driver's error in plain words, on one line."""

    @abstractmethod
    def copy_to(self, path: Path) -> None:
        """Fill an empty file with a SQLite copy of one moment of the store."""

    @abstractmethod
    def back_up_before_upgrade(self, revision: str) -> Path:
        """Back up the store in its own database's form, under a new name."""
