import pytest

from ledger.store.store import Store
from tests.store.game_writer import GameWriter


@pytest.fixture
def store(empty_store):
    with Store.open(empty_store, create=True) as opened:
        yield opened


@pytest.fixture
def winter(store):
    """A game of one event, its creation."""
    return GameWriter.start(store, "winter")
