import pytest
from click.testing import CliRunner

import cli
from ledger.application import Ledger
from ledger.game.rulebook import load_rules


@pytest.fixture(scope="session")
def rules():
    return load_rules("all", {})


@pytest.fixture
def ledger(tmp_path):
    with Ledger.open(tmp_path / "store.db") as opened:
        yield opened


@pytest.fixture
def run(tmp_path):
    def invoke(*arguments):
        return CliRunner().invoke(cli.main, ["--db", str(tmp_path / "store.db"), *arguments])

    return invoke
