import pytest

from ledger import Ledger
from tests.faults.processes import Child, start_context
from tests.faults.script import Twin


@pytest.fixture(scope="session")
def context():
    return start_context()


@pytest.fixture
def start(context, database):
    """Starts a `Child`. None outlives its test, nor therefore the test's database."""
    children = []

    def started(job, *arguments):
        children.append(Child(context, job, *arguments))
        return children[-1]

    yield started
    for child in children:
        child.kill()


@pytest.fixture(scope="session")
def twin(tmp_path_factory):
    with Ledger.open(tmp_path_factory.mktemp("twin") / "twin.db") as ledger:
        yield Twin(ledger)
