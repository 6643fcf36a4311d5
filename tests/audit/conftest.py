import shutil

import pytest

from ledger import Ledger
from tests.audit import games


@pytest.fixture(scope="session")
def played(tmp_path_factory):
    """Two turns of a war that is still going on. Tests only read it."""
    return games.Played(tmp_path_factory.mktemp("war"), games.play_war)


@pytest.fixture(scope="session")
def corrected(tmp_path_factory):
    """An honest game with questions, rulings and rewinds, ended by a ruling."""
    return games.Played(tmp_path_factory.mktemp("corrected"), games.play_with_corrections)


@pytest.fixture(scope="session")
def campaign(tmp_path_factory):
    """Bots from the set-up to Détente, with every expansion."""
    return games.Played(tmp_path_factory.mktemp("campaign"), games.play_campaign)


@pytest.fixture
def ledger(played, tmp_path):
    """A store of the war that a test may change."""
    shutil.copy(played.store, tmp_path / "copy.db")
    with Ledger.open(tmp_path / "copy.db") as ledger:
        yield ledger
