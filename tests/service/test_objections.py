"""The time in which a host's only rival may object runs only while they can be told, and answer."""

from datetime import datetime, timedelta

import pytest

from ledger import Ledger
from ledger.audit import audit_game
from ledger.game import events as ev
from ledger.service.clock import heartbeat
from ledger.service.office import outbox
from ledger.service.rulings import rule
from ledger.service.scheduler import MailRead, ServerScheduler
from tests.relay import Clock
from tests.service.games import events, scheduled
from tests.service.test_hosting import GAME, assert_passes_audit, start, submit, vote


@pytest.fixture
def ledger(tmp_path):
    with Ledger.open(tmp_path / "store.db", clock=Clock()) as opened:
        start(opened, {"usa": None, "ussr": "bob@example.org"})
        rule(opened, GAME, "relink ussr", "Lost.")
        yield opened


def announce(ledger):
    outbox.set_mailed(ledger.store, GAME, ledger.store.head(GAME)[0])
    scheduled(ledger)


def time_left(ledger):
    [proposal] = ledger.status(GAME).proposals
    return round((datetime.fromisoformat(proposal.until) - ledger.clock()) / timedelta(hours=1))


def test_the_time_for_which_the_server_was_stopped_is_given_back(ledger):
    announce(ledger)
    ledger.clock.wait(hours=10)
    heartbeat.beat(ledger.store, ledger.clock(), stopping=True)
    ledger.clock.wait(hours=60)
    list(ServerScheduler(ledger).run())
    assert time_left(ledger) == 38
    ledger.clock.wait(hours=38)
    scheduled(ledger)
    assert [each.outcome for each in events(ledger, ev.ProposalSettled)] == ["carried"]
    assert_passes_audit(ledger)


def test_a_proposal_that_was_never_mailed_is_not_carried(ledger):
    scheduled(ledger)
    ledger.clock.wait(hours=49)
    scheduled(ledger)
    assert time_left(ledger) == 48


def test_a_proposal_waits_while_its_voters_mail_is_held_up(ledger, monkeypatch):
    announce(ledger)
    held = outbox.Blocked("ussr", ledger.clock(), has_failed=True)
    monkeypatch.setattr(outbox, "blocked", lambda *_: [held])
    ledger.clock.wait(hours=49)
    scheduled(ledger)
    assert time_left(ledger) == 48


def test_a_proposal_waits_for_the_mailbox_which_may_hold_an_objection(ledger):
    announce(ledger)
    last_look = ledger.clock()
    ledger.clock.wait(hours=49)
    scheduled(ledger, mail_read=MailRead(last_look, last_look))
    assert not events(ledger, ev.ProposalSettled)
    ledger.clock.wait(seconds=5)
    scheduled(ledger, mail_read=MailRead(ledger.clock(), ledger.clock()))
    assert events(ledger, ev.ProposalSettled)


def test_a_rival_who_files_is_no_longer_silent_and_must_agree(ledger):
    announce(ledger)
    submit(ledger, "ussr", "pass")
    ledger.clock.wait(hours=49)
    scheduled(ledger)
    assert not events(ledger, ev.ProposalSettled)
    assert vote(ledger, "ussr").endswith("That carries it.")
    assert_passes_audit(ledger)


def test_the_audit_fails_a_time_to_object_that_is_cut_short(ledger):
    [proposal] = ledger.status(GAME).proposals
    with ledger.transaction(GAME) as transaction:
        shortened = ev.ProposalExtended(proposal.seq, proposal.action, ledger.clock().isoformat())
        transaction.record(shortened, "ruling.proposals")
    assert audit_game(ledger, GAME).verdict == "failed"
