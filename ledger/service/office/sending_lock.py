"""The lock that lets one process at a time empty the outbox."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import func, select

from ledger.store.store import Store

_POSTGRES_LOCK = 0x6D61696C  # "mail"
_MAIN_FILE = "SELECT file FROM pragma_database_list WHERE name = 'main'"


@contextmanager
def sending_lock(store: Store) -> Iterator[bool]:
    """A lock that dies with its process, and that keeps no game waiting on a slow server."""
    with store.reading() as connection:
        engine = connection.engine
        on_file = engine.dialect.name == "sqlite"
        path = connection.exec_driver_sql(_MAIN_FILE).scalar() if on_file else ""
    if not on_file:
        with engine.connect() as own:
            own.detach()  # So that closing it ends the session, and with that the lock.
            yield bool(own.scalar(select(func.pg_try_advisory_lock(_POSTGRES_LOCK))))
        return
    # An empty SQLite file is a file lock that works alike on every system.
    with closing(sqlite3.connect(f"{path}-sending", timeout=0, isolation_level=None)) as lock:
        yield _try_lock(lock)


def _try_lock(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
