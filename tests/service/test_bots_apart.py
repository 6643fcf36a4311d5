"""Bots think with no lock held, and slow work runs in other processes."""

import os
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing

import pytest

from ledger import Ledger, NotFound, bots
from ledger.game import events as ev
from ledger.service.rulings import rule
from ledger.service.workers import WorkerFault, Workers
from tests.service.games import events, file, scheduled, start
from tests.service.worker_job import work

GAME = "winter"
PLAYERS = {"usa": None, "ussr": "bot:easy"}


def while_they_think(monkeypatch, action):
    """Run `action` once, in the midst of the bots' first thoughts."""
    write, due = bots.write_due_packets, [action]
    monkeypatch.setattr(
        bots, "write_due_packets", lambda *given: [due and due.pop()(), write(*given)][1]
    )


def test_another_process_files_while_the_bots_think_and_gets_its_answer(ledger, monkeypatch):
    with Ledger.open(ledger.store.name) as other:
        other.waits_for_bots = False
        offer = "trade with ussr give 3000 get 1 oil"
        while_they_think(monkeypatch, lambda: file(other, "usa", offer))
        start(ledger, players=PLAYERS)
    assert ledger.status(GAME).waiting_for == []
    assert [press.text[:8] for press in events(ledger, ev.PressSent)] == ["I accept"]


def test_a_packet_is_not_filed_for_a_seat_that_has_changed_hands_meanwhile(ledger, monkeypatch):
    while_they_think(monkeypatch, lambda: rule(ledger, GAME, "replace ussr person", "Bob joins"))
    start(ledger, players=PLAYERS)
    assert events(ledger, ev.PacketFiled) == []


def test_two_processes_file_a_bots_packet_once(ledger, monkeypatch):
    while_they_think(monkeypatch, lambda: ledger.wait_for_bots(GAME))
    start(ledger, players=PLAYERS)
    assert len(events(ledger, ev.PacketFiled)) == 1


@pytest.mark.parametrize("close", [scheduled, lambda ledger: ledger.advance(GAME, force=True)])
def test_bots_that_a_killed_process_left_file_before_the_round_closes(ledger, close):
    ledger.waits_for_bots = False
    start(ledger, players=PLAYERS)
    file(ledger, "usa", "pass")
    assert ledger.status(GAME).waiting_for == ["ussr"]
    close(ledger)
    assert events(ledger, ev.RoundClosed)[0].missed == ()


@pytest.fixture
def workers():
    with closing(Workers(os.getpid, 1)) as started:
        yield started


def test_a_long_queue_in_one_lane_does_not_keep_another_waiting(workers):
    long = [workers.submit("winter", work, "") for _ in range(5)]
    process, at = workers.submit("spring", work, "").result()
    assert process != os.getpid()
    assert long[0].result()[1] < at < long[1].result()[1]


def test_a_refusal_crosses_whole_a_fault_without_its_words_and_a_dead_worker_is_replaced(workers):
    with pytest.raises(NotFound, match="No such thing"):
        workers.submit("", work, "refuse").result()
    with pytest.raises(WorkerFault, match="KeyError") as fault:
        workers.submit("", work, "fail").result()
    assert "secret" not in str(fault.value)
    with pytest.raises(BrokenProcessPool):
        workers.submit("", work, "die").result()
    assert workers.submit("", work, "").result()
