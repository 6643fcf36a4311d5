"""The `eventsourcing` library's own tests of a recorder, run on ours."""

from contextlib import closing
from uuid import uuid4

import pytest
from eventsourcing.tests import persistence as contract

from ledger.store import tables
from ledger.store.databases import schema
from ledger.store.databases.target import connect
from ledger.store.recorder import ChainRecorder, TableRecorder


class OnEachDatabase:
    """pytest cannot parametrise a TestCase, so this runs its methods from a plain test."""

    def __init__(self, recorder):
        super().__init__()
        self.recorder = recorder

    def create_recorder(self):
        return self.recorder

    def new_originator_id(self):
        return str(uuid4())


def cases(suite):
    return pytest.mark.parametrize("case", [name for name in dir(suite) if name.startswith("test")])


def run(suite, case, recorder):
    getattr(type("Suite", (OnEachDatabase, suite), {})(recorder), case)()


@pytest.fixture
def migrated(empty_store):
    with closing(connect(empty_store, create=True)) as opened:
        schema.make_current(opened, create=True)
        yield opened


@cases(contract.AggregateRecorderTestCase)
def test_snapshot_recorder(migrated, case):
    run(contract.AggregateRecorderTestCase, case, TableRecorder(migrated, tables.snapshots))


@cases(contract.ApplicationRecorderTestCase)
def test_event_recorder(migrated, case):
    run(contract.ApplicationRecorderTestCase, case, ChainRecorder(migrated))
