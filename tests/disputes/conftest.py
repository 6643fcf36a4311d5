import pytest
from click.testing import CliRunner

import cli
from ledger import Ledger
from tests.disputes.games import start


@pytest.fixture
def ledger(tmp_path):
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

    def run(*words, status=0, input=None):
        env = {"SUPREMACY_DB": str(tmp_path / "store.db")}
        result = CliRunner().invoke(cli.main, words, input, env, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run
