"""Where the host plays: replacing a silent player, and giving a lost link back."""

import pytest

from ledger import Ledger, LedgerError
from ledger.audit import audit_game
from ledger.engine import voting
from ledger.game import events as ev
from ledger.service.access import invitations, links, seats
from ledger.service.office import outbox
from ledger.service.rulings import rule
from ledger.service.starting import link_lists, newcomers
from ledger.service.starting.lobbies import WrongToken
from tests.relay import Clock
from tests.service.games import events, scheduled
from tests.service.test_hosting import GAME, PLAYERS, assert_passes_audit, play, start, submit, vote

THREE = {power: PLAYERS[power] for power in ("usa", "ussr", "china")}
TWO = {power: PLAYERS[power] for power in ("usa", "ussr")}


@pytest.fixture
def ledger(tmp_path):
    with Ledger.open(tmp_path / "store.db", clock=Clock()) as opened:
        yield opened


def invited(ledger):
    return invitations.open_invitations(ledger.store, GAME, ledger.state(GAME))


def outcomes(ledger):
    return [settled.outcome for settled in events(ledger, ev.ProposalSettled)]


def test_a_silent_player_is_not_waited_for_and_the_newcomer_gets_a_link(ledger):
    start(ledger, THREE)
    old = links.token_for(ledger.store, GAME, "china")
    assert rule(ledger, GAME, "replace China with Person", "Silent.").key == ""
    assert invited(ledger) == {}
    assert vote(ledger, "ussr").endswith("That carries it.")
    token = invited(ledger)["china"]
    assert [links.role_of(ledger.store, GAME, each) for each in (old, token)] == [None, None]
    _, own, di = newcomers.accept(ledger, GAME, token, "Di")
    assert links.role_of(ledger.store, GAME, own) == "china"
    assert seats.players(ledger.store, GAME)["china"] == seats.Player(None, 1, di.id, claimed=True)
    assert di.name == "Di"
    assert [used.power for used in events(ledger, ev.InvitationUsed, viewer="public")] == ["china"]
    assert own not in repr(link_lists.links_of(ledger, GAME, "http://localhost"))
    with pytest.raises(WrongToken):
        newcomers.accept(ledger, GAME, token, "Ed")
    assert_passes_audit(ledger)


def test_a_player_who_objects_or_has_filed_is_not_silent(ledger):
    start(ledger, THREE)
    rule(ledger, GAME, "replace china bot", "Silent.")
    assert vote(ledger, "china", agrees=False).endswith("That rejects it.")
    submit(ledger, "china", "pass")
    rule(ledger, GAME, "replace china bot", "Too strong.")
    assert "needs 1 more vote" in vote(ledger, "ussr")
    assert_passes_audit(ledger)


@pytest.mark.parametrize("ruling", ["replace ussr person", "relink ussr"])
def test_the_hosts_only_rival_has_two_days_to_object(ledger, ruling):
    start(ledger, TWO)
    outbox.set_mailed(ledger.store, GAME, 10_000)  # Every letter goes out at once.
    assert rule(ledger, GAME, ruling, "No word.").proposal
    ledger.clock.wait(hours=47)
    scheduled(ledger)
    assert (outcomes(ledger), invited(ledger)) == ([], {})
    vote(ledger, "ussr", agrees=False)
    rule(ledger, GAME, ruling, "Still no word.")
    scheduled(ledger)
    ledger.clock.wait(hours=48)
    scheduled(ledger)
    assert (outcomes(ledger), list(invited(ledger))) == (["rejected", "carried"], ["ussr"])
    assert_passes_audit(ledger)


def test_an_only_rival_who_has_missed_a_deadline_is_replaced_at_once(ledger):
    start(ledger, TWO, deadline="1h")
    ledger.clock.wait(hours=2)
    assert ledger.advance(GAME).turn == 3
    assert not rule(ledger, GAME, "replace ussr bot", "Silent.").proposal
    assert ledger.state(GAME).public.seats["ussr"].bot
    assert_passes_audit(ledger)


def test_a_lost_link_works_until_the_invitation_is_used(ledger, run):
    start(ledger, THREE)
    old = links.token_for(ledger.store, GAME, "china")
    rule(ledger, GAME, "relink china", "Lost.")
    vote(ledger, "ussr")
    token = invited(ledger)["china"]
    assert f"/invitation/{GAME}#{token}" in run("links", GAME).stdout
    assert links.role_of(ledger.store, GAME, old) == "china"
    newcomers.accept(ledger, GAME, token, "Cy")
    assert links.role_of(ledger.store, GAME, old) is None
    assert_passes_audit(ledger)


@pytest.mark.parametrize("then", ["a new link", "replace china bot", "end"])
def test_an_unused_invitation_is_withdrawn(ledger, then):
    start(ledger, THREE)
    rule(ledger, GAME, "relink china", "Lost.")
    vote(ledger, "ussr")
    token = invited(ledger)["china"]
    if then == "a new link":
        link_lists.replace_link(ledger.store, GAME, "china")
    else:
        rule(ledger, GAME, then, "Agreed.")
        vote(ledger, "china")
        vote(ledger, "ussr")
    with pytest.raises(WrongToken):
        newcomers.find(ledger, GAME, token)


def test_a_proposal_lapses_in_public_even_when_another_forces_the_round(ledger):
    start(ledger, THREE)
    first = rule(ledger, GAME, "give usa 500 cash", "A refund.").event
    play(ledger)
    second = rule(ledger, GAME, "give usa 500 cash", "A refund.").event
    ledger.advance(GAME, force=True)
    vote(ledger, "ussr")
    vote(ledger, "china")
    lapsed = events(ledger, ev.ProposalLapsed, viewer="public")
    assert ([each.proposal for each in lapsed], ledger.status(GAME).turn) == ([first, second], 4)
    assert_passes_audit(ledger)


def test_a_proposal_that_names_no_silent_voter_counts_everyone_as_it_used_to(ledger, monkeypatch):
    start(ledger, THREE)
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(voting, "silent_voter", lambda *_: "")
        rule(ledger, GAME, "replace china bot", "Silent.")
    assert "needs 1 more vote" in vote(ledger, "ussr")
    assert vote(ledger, "china").endswith("That carries it.")
    assert_passes_audit(ledger)


def test_the_audit_fails_a_voter_who_is_passed_over_without_cause(ledger, monkeypatch):
    start(ledger, THREE)
    with monkeypatch.context() as dishonest:
        dishonest.setattr(voting, "silent_voter", lambda *_: "china")
        rule(ledger, GAME, "give usa 500 cash", "A refund.")
    assert audit_game(ledger, GAME).verdict == "failed"


def test_the_audit_fails_an_invitation_that_nobody_agreed_to(ledger):
    start(ledger, THREE)
    invitations.invite(ledger.store, GAME, "china")
    newcomers.accept(ledger, GAME, invited(ledger)["china"], "Ann")
    assert audit_game(ledger, GAME).verdict == "failed"


def test_a_bot_has_no_link_to_lose(ledger):
    start(ledger)
    with pytest.raises(LedgerError, match="A bot plays Africa"):
        rule(ledger, GAME, "relink africa", "Lost.")
