from functools import partial

import pytest

from tests.disputes.games import start
from tests.terminal import supremacy


@pytest.fixture
def winter(ledger):
    """A ledger whose game `winter` waits for the orders of turn 2."""
    start(ledger)
    return ledger


@pytest.fixture
def run(tmp_path):
    """Run a command on the same store, check its exit status, and return its result."""
    return partial(supremacy, db=tmp_path / "store.db", status=0)
