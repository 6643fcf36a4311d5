"""A store in one SQLite file."""

import os
import sqlite3
import stat
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

from sqlalchemy import ClauseElement, Connection, QueuePool, Update, create_engine
from sqlalchemy.dialects.sqlite import dialect
from sqlalchemy.exc import DBAPIError

from ledger.store.databases import database
from ledger.store.databases.files import new_backup, unused_name
from ledger.util.atomic_files import OWNER_ONLY
from ledger.util.errors import NotFound, StoreError

WAL_LIMIT = 4_000_000
"""Bytes of write-ahead log, beyond which it is copied into the store."""
_FULL_SYNC = "fullfsync = ON"  # On macOS, a plain fsync leaves a commit in the disk's own cache.
_SETTINGS = (
    "synchronous = FULL",
    _FULL_SYNC,
    "foreign_keys = ON",
    "wal_autocheckpoint = 0",  # See `after_commit`.
    f"journal_size_limit = {WAL_LIMIT}",
)
_SMALLEST_DATABASE = 512
_NO_DATABASE = "the file is not a database"
_CAUSES = {
    sqlite3.SQLITE_BUSY: database.BUSY,
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened. Check its permissions and its folder's",
    sqlite3.SQLITE_CORRUPT: "the file is damaged. Restore it from a backup",
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk failed to read or write. Check that it has room",
    sqlite3.SQLITE_NOTADB: _NO_DATABASE,
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only",
}


class SQLite(database.Database):
    def __init__(self, path: Path, *, create: bool) -> None:
        _check_file(path, create=create)
        _make_wal_files_writable(path)
        self._path = path.absolute()
        self._wal = Path(f"{path.resolve()}-wal")
        engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool,
            max_overflow=-1,
            hide_parameters=True,
        )
        super().__init__(engine, str(path))

    def _connect(self, *, wait: bool = True) -> sqlite3.Connection:
        location = self._path.as_posix()
        root = "" if location.startswith("/") else "/"
        connection = sqlite3.connect(
            # In this mode SQLite never makes a missing file.
            f"file://{root}{quote(location, safe='/:', errors='surrogateescape')}?mode=rw",
            uri=True,
            timeout=database.LOCK_WAIT_SECONDS if wait else 0,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            for setting in _SETTINGS:
                connection.execute(f"PRAGMA {setting}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def fetch(
        self, connection: Connection, query: database.Query, values: Mapping[str, Any]
    ) -> Sequence[Any]:
        sql, fixed = _compiled(query)
        return _execute(connection, sql, {**fixed, **values})

    def update(self, connection: Connection, update: Update, values: Mapping[str, Any]) -> int:
        sql, fixed = _compiled(update)
        before = _driver(connection).total_changes
        _execute(connection, sql, {**fixed, **values})
        return _driver(connection).total_changes - before

    def run(self, connection: Connection, sql: str) -> None:
        _execute(connection, sql, {})

    def prepare(self, *, new: bool) -> None:
        if new:
            with suppress(OSError):  # Some file systems have no permissions.
                self._path.chmod(OWNER_ONLY)
        # SQLite's own wait for a lock does not cover a change of journal.
        give_up = time.monotonic() + database.LOCK_WAIT_SECONDS
        while error := self._use_wal():
            if _code(error) == sqlite3.SQLITE_READONLY:
                return  # A read-only backup can still be read.
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise self.failure(error)
            time.sleep(0.02)

    def _use_wal(self) -> sqlite3.Error | None:
        try:
            with closing(self._connect()) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
        except sqlite3.Error as error:
            return error
        return None

    def begin(self, connection: Connection, *, writes: bool) -> None:
        connection.begin()  # This sends nothing, but has SQLAlchemy end the transaction.
        if connection.info.get("writes") != writes:  # `info` stays with the pooled connection.
            self.run(connection, f"PRAGMA query_only = {not writes}")
            connection.info["writes"] = writes
        self.run(connection, "BEGIN IMMEDIATE" if writes else "BEGIN")

    def after_commit(self) -> None:
        """Checkpoint a long log, while holding the write lock.

        Before SQLite 3.51.3, a checkpoint that overlaps another connection's commit can lose that
        commit (https://sqlite.org/wal.html#walresetbug), and SQLite's automatic checkpoints take
        no write lock. Any failure here is harmless: the next commit tries again.
        """
        with suppress(OSError, sqlite3.Error):
            if self._wal.stat().st_size > WAL_LIMIT:
                with closing(self._connect(wait=False)) as lock, closing(self._connect()) as other:
                    lock.execute("BEGIN IMMEDIATE")
                    other.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def is_intact(self, connection: Connection) -> bool:
        return _driver(connection).in_transaction

    def lock_game(self, connection: Connection, game: str) -> None:
        """A writer already holds the whole file."""

    def lock_schema(self, connection: Connection) -> None:
        """A writer already holds the whole file."""

    def table_names(self, connection: Connection) -> list[str]:
        query = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view')"
        return list(connection.exec_driver_sql(query).scalars())

    def explain(self, cause: BaseException) -> str:
        return _CAUSES.get(_code(cause), str(cause))

    def copy_to(self, path: Path) -> None:
        try:
            with closing(self._connect()) as source, closing(sqlite3.connect(path)) as copy:
                copy.execute(f"PRAGMA {_FULL_SYNC}")
                source.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")  # So that it is one file.
        except sqlite3.Error as error:
            raise StoreError(f"Cannot back up {self.name}: {self.explain(error)}.") from error

    def back_up_before_upgrade(self, revision: str) -> Path:
        path = unused_name(Path(f"{self._path}.{revision}"), ".bak")
        with new_backup(path) as temporary:
            self.copy_to(temporary)
        return path


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


def _execute(connection: Connection, sql: str, values: Mapping[str, Any]) -> list[Any]:
    """SQLite answers a small query in a fraction of the time that SQLAlchemy takes to ask it."""
    try:
        return _driver(connection).execute(sql, values).fetchall()
    except sqlite3.Error as error:
        raise DBAPIError(sql, None, error) from error


@lru_cache(maxsize=64)
def _compiled(query: ClauseElement) -> tuple[str, dict[str, Any]]:
    """Its SQL, and the values that are part of it, such as a limit."""
    compiled = query.compile(dialect=dialect(paramstyle="named"))
    fixed = {name: value for name, value in compiled.params.items() if value is not None}
    return str(compiled), fixed


def _code(error: BaseException) -> int:
    """SQLite's primary result code, without the extended part."""
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _make_wal_files_writable(path: Path) -> None:
    """Reading a read-only store leaves read-only files beside it, which would stop all writing."""
    for ending in ("-wal", "-shm"):
        with suppress(OSError):
            wal_file = Path(f"{path.resolve()}{ending}")
            if os.access(path, os.W_OK) and not os.access(wal_file, os.W_OK):
                wal_file.chmod(stat.S_IMODE(path.stat().st_mode))


def _check_file(path: Path, *, create: bool) -> None:
    try:
        if not path.exists():
            if not create:
                raise NotFound(
                    f"There is no store at {path}. Start a game, or name another with --db."
                )
            with suppress(FileExistsError):
                path.touch(OWNER_ONLY, exist_ok=False)
        # SQLite would take a file of one byte for an empty database, and write over it.
        if not path.is_file() or 0 < path.stat().st_size < _SMALLEST_DATABASE:
            cause = "it is a folder" if path.is_dir() else _NO_DATABASE
            raise StoreError(f"Cannot use the store {path}: {cause}.")
    except OSError as error:
        raise StoreError(f"Cannot use the store {path}: {error.strerror}.") from None
