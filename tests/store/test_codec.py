import subprocess
import sys

import pytest

from ledger.game import events as ev
from ledger.store import chain, codec
from ledger.store.store import Store
from tests.store.game_writer import created, income
from tests.support import ROOT


def test_an_event_reads_back_with_or_without_its_tag():
    for event in (created(), income(5, seq=9, turn=2)):
        data = codec.encode(event)
        assert codec.decode(data) == codec.decode(data, event.type) == event


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"[]",
        b'{"seq":1}',
        b'{"type":"os:system"}',
        b'{"type":"Event"}',
        b'{"type":"Resigned"}',
        b'{"type":"Resigned","power":"\xff"}',
        pytest.param(b'{"type":"TurnEnded","x":' + b"[" * 100_000, id="deep"),
    ],
)
def test_anything_else_is_refused(data):
    with pytest.raises(codec.UnreadableEvent):
        codec.decode(data)


def test_bytes_must_agree_with_their_stored_tag():
    with pytest.raises(codec.UnreadableEvent):
        codec.decode(b'{"type":"TurnEnded"}', "StageOpened")


def test_retired_shapes_are_upcast_step_by_step(monkeypatch):
    monkeypatch.setitem(codec.UPCASTERS, "Quit", lambda old: {**old, "type": "Left"})
    monkeypatch.setitem(
        codec.UPCASTERS, "Left", lambda old: {**old, "type": "Resigned", "power": old["who"]}
    )
    assert codec.decode(b'{"type":"Quit","seq":4,"who":"usa"}') == ev.Resigned(seq=4, power="usa")


@pytest.mark.parametrize("salt", [None, b"short"])
def test_a_secret_leaf_needs_a_whole_salt(salt):
    with pytest.raises(ValueError, match="32 bytes"):
        chain.leaf(b"{}", ("usa",), salt)


def test_an_auditor_needs_no_database_library_and_a_current_store_no_alembic(tmp_path):
    Store.open(tmp_path / "store.db", create=True).close()
    script = """
import sys
import ledger.store.chain, ledger.store.codec, ledger.store.voids
assert not {"sqlalchemy", "eventsourcing"} & set(sys.modules)
from ledger.store.store import Store
Store.open(sys.argv[1], create=False).close()
assert not {"alembic", "psycopg"} & set(sys.modules)
import ledger.service.reading.queries, projections.text.position_grids
assert "ledger.orders" not in sys.modules, "It would slow `show` by a tenth."
"""
    command = [sys.executable, "-c", script, tmp_path / "store.db"]
    assert subprocess.run(command, cwd=ROOT).returncode == 0
