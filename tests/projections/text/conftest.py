from functools import partial

import pytest

from ledger.game.rulebook import load_rules
from tests.terminal import supremacy


@pytest.fixture(scope="session")
def rules():
    return load_rules("all", "printed")


@pytest.fixture
def run(tmp_path):
    return partial(supremacy, db=tmp_path / "store.db")
