"""A store and exports that release b619e56 made. `b619e56/record.py` says how."""

import json
from datetime import datetime
from pathlib import Path

import msgspec
import pytest

from ledger import Ledger
from ledger.audit import audit_file, audit_game
from ledger.audit.importing import import_game
from ledger.game.presets import as_released
from ledger.game.rulebook import edition_of, load_rules, settings
from ledger.service.access import seats
from ledger.service.access.identity import Identity
from ledger.service.rulings import amendments, rule
from ledger.service.starting import rematches
from projections.story import game_story
from tests.compatibility.release import recorded
from tests.compatibility.test_releases import lost, unpacked
from tests.frontends.web.clients import Caller, Web
from tests.relay import Clock, running_relay
from tests.terminal import supremacy

RELEASE = Path(__file__).parent / "b619e56"
EXPECTED = json.loads(recorded(RELEASE, "expected.json"))
TOKENS = EXPECTED["tokens"]


@pytest.fixture
def clock():
    return Clock(datetime.fromisoformat(EXPECTED["recorded_at"]))


@pytest.fixture
def ledger(tmp_path, clock):
    with Ledger.open(unpacked(RELEASE, "store.db", tmp_path), clock=clock) as opened:
        yield opened


def assert_as_recorded(ledger, game):
    shown = json.loads(msgspec.json.encode(ledger.position(game)))
    assert not list(lost(EXPECTED["positions"][game], shown))
    assert audit_game(ledger, game).verdict == "passed"


def assert_plays_to_the_end(ledger, game, clock, event_type):
    """`event_type` shows that what was filed with the release has been played."""
    with running_relay(clock) as relay:
        if ledger.terms(game).beacon:
            ledger.change_relay(game, relay.url)
        status = ledger.status(game)
        while not status.ending:
            clock.wait(hours=2)
            status = ledger.advance(game, force=True)
    assert event_type in {event.type for event in ledger.history(game)}
    assert audit_game(ledger, game).verdict == "passed"


@pytest.mark.parametrize("game", EXPECTED["status"])
def test_the_store_shows_what_it_showed_and_passes_its_audit(ledger, game, tmp_path):
    assert_as_recorded(ledger, game)
    status = supremacy("status", game, "--json", db=tmp_path / "store.db", status=0).stdout
    assert not list(lost(EXPECTED["status"][game], json.loads(status)))


def test_the_upgrade_leaves_a_snapshot_for_each_turn(ledger):
    played = {event.turn for event in ledger.history("finished") if event.type == "TurnEnded"}
    assert {state.public.turn for state in ledger.store.snapshots("finished")} == played


@pytest.mark.parametrize("game", ["question", "disputed", "grace", "locked"])
def test_a_game_in_mid_turn_plays_on(ledger, game, clock):
    assert_plays_to_the_end(ledger, game, clock, "AttackDeclared")


@pytest.mark.parametrize(
    ("game", "event_type", "database"),
    [
        ("finished", "AttackDeclared", "postgresql"),
        ("question", "BattleFought", "sqlite"),
        ("locked", "AttackDeclared", "postgresql"),
        ("drafts", "LoanTaken", "sqlite"),
    ],
    indirect=["database"],
)
def test_an_export_imports_and_plays_on(game, event_type, database, clock, tmp_path):
    with Ledger.open(database, clock=clock) as ledger:
        import_game(ledger, unpacked(RELEASE, f"{game}.jsonl", tmp_path))
        assert_as_recorded(ledger, game)
        assert_plays_to_the_end(ledger, game, clock, event_type)


def test_a_players_export_passes(tmp_path):
    assert audit_file(unpacked(RELEASE, "proposal-usa.jsonl", tmp_path)).verdict == "passed"


def test_a_finished_export_passes_with_a_players_receipt(tmp_path):
    audit = audit_file(unpacked(RELEASE, "finished.jsonl", tmp_path), [EXPECTED["receipt"]])
    assert audit.verdict == "passed"
    assert "The packet on a receipt that you gave was played (1)." in audit.proved


def test_an_open_proposal_is_carried_with_its_address(ledger):
    [proposal] = ledger.status("proposal").proposals
    for power in ("ussr", "china"):
        ledger.vote(Identity("proposal", power), proposal.seq, agrees=True)
    assert seats.players(ledger.store, "proposal")["china"].address == "new@example.org"
    assert audit_game(ledger, "proposal").verdict == "passed"


def test_links_drafts_and_press_are_as_they_were_left(ledger, clock):
    bob = Web(ledger).bearer(TOKENS["drafts"]["ussr"], "drafts")
    assert bob.get("draft")["text"] == "sell 2 oil"
    threads = {thread["with"]: thread["messages"] for thread in bob.get("press")["threads"]}
    assert [message["text"] for message in threads["usa"]] == ["Shall we talk?"]
    assert [power["player"] for power in bob.get("seat")["powers"]] == ["Annabel", "Roberto", ""]
    assert_plays_to_the_end(ledger, "drafts", clock, "LoanTaken")


def test_an_open_lobby_takes_another_player_and_starts(ledger):
    web, tokens = Web(ledger), TOKENS["gathering"]
    Caller(web.site, "/api/lobbies/gathering", tokens["invitation"]).post("members", name="Cy")
    started = Caller(web.site, "/api/lobbies/gathering", tokens["link"]).post("start")
    drawn = {seat["name"]: seat["power"] for seat in started["draw"]}
    assert sorted(drawn) == ["Annabel", "Cy", "Roberto"]
    assert web.bearer(tokens["usa"], "gathering").get("seat")["role"] == drawn["Annabel"]
    assert audit_game(ledger, "gathering").verdict == "passed"
    assert_has_the_released_campaign(ledger.creation("gathering").rules, ledger)


def assert_has_the_released_campaign(rules, ledger):
    """The game `drafts` began with it."""
    released = ledger.creation("drafts").rules
    for section in ("start", "market", "detente", "units", "weapons", "cards"):
        assert getattr(rules, section) == getattr(released, section)
    assert rules.options.pooled_market and rules.options.limit_arms_sales


def test_bots_play_its_campaign_on_and_the_story_is_told(ledger, clock):
    rules = ledger.state("drafts").rules
    assert edition_of(rules).title == "the campaign rules of an earlier release"
    assert "GM" not in {setting.source for setting in settings(rules)}
    shown = EXPECTED["positions"]["drafts"]
    bots = {"usa": "bot:easy", "ussr": "bot:normal", "china": "bot:normal"}
    ledger.create_game("on", bots, position=shown, turns=4, seed=1)
    assert_has_the_released_campaign(ledger.state("on").rules, ledger)
    rule(ledger, "drafts", "replace ussr bot:normal", "Roberto has left.")
    for game, deed in (("drafts", "UnitsBuilt"), ("on", "BattleFought")):
        assert_plays_to_the_end(ledger, game, clock, deed)
        story, [winner] = game_story(ledger, game), ledger.status(game).ending.winners
        assert "under the campaign rules" in story.forecast.note
        assert story.recap[0].startswith(f"{rules.name(winner)} won")
        assert all(
            sum(each.powers.values()) == pytest.approx(1, abs=0.01) for each in story.chances
        )
    rematches.begin(ledger, "drafts", "again")
    assert ledger.state("again").rules == rules


def test_a_ruling_brings_its_campaign_up_to_date(ledger):
    rule(ledger, "drafts", "set campaign", "Agreed.")
    assert edition_of(ledger.state("drafts").rules).title == "the campaign rules"
    assert audit_game(ledger, "drafts").verdict == "passed"


def test_its_default_was_the_printed_rules_and_a_position_keeps_them(ledger):
    assert (
        edition_of(ledger.state("grace").rules).title == "the printed rules of an earlier release"
    )
    ledger.create_game("on", position=EXPECTED["positions"]["grace"])
    assert ledger.state("on").rules == load_rules("all", "printed")


def test_a_proposal_that_names_the_campaign_means_that_of_its_release(ledger, monkeypatch):
    with monkeypatch.context() as release:
        read = amendments._read_changes
        release.setattr(amendments, "_read_changes", lambda words: as_released(read(words)))
        release.setattr(amendments, "for_keeping", lambda _, words: words)
        made = rule(ledger, "proposal", "set preset=campaign", "Agreed.")
    for power in ("ussr", "china"):
        ledger.vote(Identity("proposal", power), made.event, agrees=True)
    assert_has_the_released_campaign(ledger.state("proposal").rules, ledger)
    assert audit_game(ledger.for_players(), "proposal").verdict == "passed"


def test_a_new_proposal_that_names_the_campaign_means_todays(ledger):
    made = rule(ledger, "proposal", "set preset=campaign", "Agreed.")
    for power in ("ussr", "china"):
        ledger.vote(Identity("proposal", power), made.event, agrees=True)
    assert ledger.state("proposal").rules == load_rules("all", "campaign")
    assert audit_game(ledger.for_players(), "proposal").verdict == "passed"


def test_a_game_that_it_finished_takes_an_appeal(ledger):
    ledger.dispute(Identity("finished", "china"), 2, "Not so")
    rule(ledger, "finished", "result winner usa", "Upheld", [2])
    assert ledger.status("finished").ending.winners == ("usa",)
    assert audit_game(ledger, "finished").verdict == "passed"
