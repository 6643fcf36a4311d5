import pytest

from ledger.service.commands import Ledger
from tests.projections.statistics.scripts import border_war


@pytest.fixture(scope="session")
def war_file(tmp_path_factory):
    """The finished border war, for tests that only read."""
    path = tmp_path_factory.mktemp("statistics") / "war.db"
    with Ledger.open(path) as opened:
        border_war(opened)
    return path


@pytest.fixture
def war(war_file):
    with Ledger.open(war_file) as opened:
        yield opened


@pytest.fixture(scope="session")
def campaign(tmp_path_factory):
    """Six bots, four turns into a game with every expansion."""
    powers = dict.fromkeys(
        ("usa", "ussr", "europe", "china", "africa", "south america"), "bot:easy"
    )
    with Ledger.open(tmp_path_factory.mktemp("statistics") / "campaign.db") as opened:
        opened.create_game("g", powers, seed=1, rules="printed")
        while opened.state("g").public.turn < 5:
            opened.advance("g")
        yield opened
