import gc
import os
from contextlib import contextmanager
from functools import partial
from uuid import uuid4

import pytest

from ledger import Ledger
from tests import schedule, stores
from tests.browsers import browser_of, close_browsers
from tests.service.games import start
from tests.support import unavailable, until_the_end
from tests.terminal import supremacy

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def pytest_configure():
    # By default, much of the run goes on looking for garbage among modules and collected tests.
    gc.set_threshold(10_000, 100)


def pytest_unconfigure():
    until_the_end.close()


def pytest_collection_finish():
    gc.freeze()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    workers = getattr(config, "workerinput", {}).get("workercount", 1)
    items[:] = schedule.in_order(items, workers)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(nextitem):
    try:
        return (yield)
    finally:
        if nextitem is None or not browser_of(nextitem):
            close_browsers()


@pytest.fixture(scope="session", autouse=True)
def shortcuts():
    with pytest.MonkeyPatch.context() as patch:
        for place, shortcut in stores.SHORTCUTS.items():
            patch.setattr(*place, shortcut)
        yield


@pytest.fixture
def no_shortcuts(monkeypatch):
    for place, original in stores.ORIGINALS.items():
        monkeypatch.setattr(*place, original)


@pytest.fixture
def sketched_maps(monkeypatch):
    """For letters whose map the test never looks at, since a real one takes half a second."""
    monkeypatch.setattr("ledger.frontends.mail.letters.LetterWriter.map", lambda *_: b"a sketch")


@pytest.fixture
def ledger(tmp_path):
    """An empty store on SQLite."""
    with Ledger.open(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture
def winter(ledger):
    """A ledger whose game `winter` waits for the orders of turn 2."""
    start(ledger)
    return ledger


@pytest.fixture
def run(tmp_path):
    """Run a command on the same store, check its exit status, and return its result."""
    return partial(supremacy, db=tmp_path / "store.db", status=0)


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The target of a store that does not exist yet, on each kind of database."""
    if request.param == "sqlite":
        return str(tmp_path / "store.db")
    return request.getfixturevalue("postgres_database")


@pytest.fixture
def empty_store(database):
    """As `database`, for a test that does not care whether the tables are there already."""
    return database


@pytest.fixture
def postgres_database(request, postgres_server):
    """The URL of an empty database. The driver takes the rest from the PG* variables."""
    template = "template0"
    if "empty_store" in request.fixturenames:
        template = request.getfixturevalue("postgres_template")
    with new_database(postgres_server, template) as name:
        yield f"postgresql:///{name}"


@pytest.fixture(scope="session")
def postgres_template(postgres_server):
    """The name of a store with no games. Copying it is quicker than making the tables again."""
    with new_database(postgres_server, "template0") as name:
        Ledger.open(f"postgresql:///{name}").close()
        yield name


@contextmanager
def new_database(server, template):
    name = f"supremacy_test_{uuid4().hex}"
    server.execute(f"CREATE DATABASE {name} ENCODING 'UTF8' LOCALE 'C' TEMPLATE {template}")
    try:
        yield name
    finally:
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def postgres_server():
    # A developer's PG* variables may well name a real server, so a distant one takes an opt-in.
    host = os.environ.get("PGHOSTADDR") or os.environ.get("PGHOST")
    is_local = host in LOOPBACK and "PGSERVICE" not in os.environ
    if not is_local and not os.environ.get("SUPREMACY_TEST_POSTGRES"):
        unavailable("no local PostgreSQL: use `pg_virtualenv -t`, or set SUPREMACY_TEST_POSTGRES")
    try:
        import psycopg
    except ImportError:
        unavailable("psycopg is not installed")
    with psycopg.connect(autocommit=True) as connection:
        yield connection
