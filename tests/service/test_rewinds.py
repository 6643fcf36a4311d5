from datetime import UTC, datetime

import pytest

from ledger import Ledger, LedgerError
from ledger.game import events as ev
from ledger.game.evolve import fold
from ledger.rules.war import engagement
from ledger.service.access import seats
from ledger.service.rulings import rewind, rule
from projections import registry
from projections.read_models.officers import careers
from tests.service.games import ATTACKS, dice, events, file, play, start, stop_at_question


def position(ledger, at=None):
    return ledger.position("winter", at) | {"event": 0}


def test_a_rerun_has_the_same_dice_and_the_same_result(database):
    with Ledger.open(database) as ledger:
        start(ledger)
        play(ledger, ATTACKS)
        rolled, result = dice(ledger), position(ledger)
        rewind(ledger, "winter", 2, "Checking.")
        assert position(ledger) == position(ledger, "start")
        assert not ledger.file_orders("winter", "pass", power="usa").accepted
        ledger.advance("winter")
        assert len(rolled) == 4
        assert (dice(ledger), position(ledger)) == (rolled, result)


def test_correcting_one_battle_leaves_the_dice_of_the_other_alone(winter):
    play(winter, ATTACKS)
    first, second = events(winter, ev.BattleFought)
    rewind(winter, "winter", 2, "Tanks are too strong.", [first.seq])
    rule(winter, "winter", "set units.tank.firepower=1", "Agreed.")
    winter.advance("winter")
    corrected, other = events(winter, ev.BattleFought)
    # 7 against 7 has lost the die for more firepower, so the stream after it would have shifted.
    assert (len(first.attacker_dice), len(corrected.attacker_dice)) == (2, 1)
    assert (other.attacker_dice, other.defender_dice) == (
        second.attacker_dice,
        second.defender_dice,
    )


def test_voided_events_stay_readable_and_leave_the_projections(winter, run):
    untouched = careers(winter, "winter")
    play(winter, ATTACKS)
    registry.catch_up(winter.store, "winter")
    assert careers(winter, "winter") != untouched
    battle = events(winter, ev.BattleFought)[0]
    outcome = rewind(winter, "winter", 2, "Lost mail.", reopen=True)
    play(winter)
    assert not events(winter, ev.BattleFought)
    assert battle in events(winter, ev.BattleFought, voided=True)
    assert careers(winter, "winter") == untouched
    assert f"e{outcome.event} has voided" in run("why", "winter", f"e{battle.seq}").stdout


def test_a_reopened_round_has_a_new_seed_and_deadline_and_its_packets_stand(ledger):
    ledger.clock = lambda: datetime(2030, 1, 1, tzinfo=UTC)
    start(ledger, deadline="48h")
    play(ledger, ATTACKS)
    rolled = dice(ledger)
    ledger.clock = lambda: datetime(2030, 2, 1, tzinfo=UTC)
    rewind(ledger, "winter", "2.1", "Lost mail.", reopen=True)
    status = ledger.status("winter")
    assert (status.waiting_for, status.deadline) == (["usa", "ussr"], "2030-02-03T00:00:00+00:00")
    assert len({event.seed_hash for event in events(ledger, ev.RoundOpened)}) == 2
    ledger.advance("winter", force=True)
    assert len(events(ledger, ev.BattleFought)) == 2
    assert dice(ledger) != rolled


def test_rewinds_nest(winter):
    play(winter, ATTACKS)
    rolled = dice(winter)
    play(winter, "borrow 1000")
    rewind(winter, "winter", 3, "One.")
    winter.advance("winter")
    rewind(winter, "winter", 3, "Two.", reopen=True)
    play(winter)
    rewind(winter, "winter", "start", "Three.")
    winter.advance("winter")
    assert [event.reason for event in events(winter, ev.Rewound)] == ["Three."]
    assert dice(winter) == rolled
    assert winter.state("winter") == fold(winter.history("winter"))


def test_a_round_that_waits_to_be_rerun_can_be_reopened_instead(winter):
    play(winter, ATTACKS)
    rewind(winter, "winter", 2, "One.")
    rewind(winter, "winter", 2, "Two.", reopen=True)
    play(winter)
    assert not dice(winter)


def test_a_rewind_warns_of_what_it_voids_and_keeps_a_new_player(winter):
    rule(winter, "winter", "give usa 1 nuke", "Before.")
    play(winter)
    voided = rule(winter, "winter", "give ussr 1 nuke", "After.")
    file(winter, "usa", "borrow 1000")
    key = rule(winter, "winter", "replace ussr bot", "Silent.").key
    ruling, packets = rewind(winter, "winter", 2, "Checking.").warnings
    assert f"e{voided.event} (give USSR 1 nuke)" in ruling
    assert "by USA are void" in packets
    state = winter.state("winter")
    assert (state.stock("usa", "nuke"), state.stock("ussr", "nuke")) == (1, 0)
    assert state.public.seats["ussr"].bot
    assert seats.keys(winter.store, "winter")["ussr"] == key


@pytest.mark.parametrize(("reopen", "resisted"), [(False, 1), (True, 0)])
def test_a_questions_round_can_be_rewound(winter, reopen, resisted):
    question = stop_at_question(winter)
    opened = winter.status("winter").round
    file(winter, "ussr", f"answer e{question.seq} resist")
    winter.advance("winter")
    rewind(winter, "winter", f"e{opened}", "A slip.", reopen=reopen)
    assert (
        winter.file_orders("winter", f"answer e{question.seq} pay", power="ussr").accepted == reopen
    )
    assert winter.advance("winter").turn == 3
    assert len(events(winter, ev.DefenderResisted)) == resisted


def test_a_game_that_cannot_resume_is_mended_as_its_message_says(winter, monkeypatch):
    question = stop_at_question(winter)
    file(winter, "ussr", f"answer e{question.seq} pay")
    monkeypatch.setattr(engagement, "has_stock", lambda *_: False)  # Another release's rules.
    with pytest.raises(LedgerError, match="supremacy rewind"):
        winter.advance("winter")
    rewind(winter, "winter", 2, "Upgraded.")
    assert winter.advance("winter").turn == 3


def test_a_game_paced_by_stages_goes_back_one_stage(ledger):
    start(ledger, pace="stage")
    for _ in range(3):
        play(ledger, ATTACKS)
    rolled = dice(ledger)
    assert "Stage 4 of turn 2" in rewind(ledger, "winter", "2.4", "Checking.").action
    assert ledger.advance("winter").stage == 5
    assert dice(ledger) == rolled != []


@pytest.mark.parametrize(
    ("to", "message"),
    [
        ("3", "yet to be played"),
        ("9", "no round"),
        ("2.4", "start at 2.1"),
        ("e20", "the round that e6 opened"),
        ("soon", "not a round"),
    ],
)
def test_only_a_played_round_is_rewound(winter, run, to, message):
    play(winter, ATTACKS)
    assert message in run("rewind", "winter", "--to", to, "--reason", "x", status=1).stderr


def test_a_game_whose_secret_is_out_cannot_be_rewound(ledger):
    start(ledger, turns=2)
    play(ledger)
    with pytest.raises(LedgerError, match="secret is out"):
        rewind(ledger, "winter", 2, "Too late.")


def test_a_game_with_every_kind_of_correction_passes_its_audit(winter, run):
    question = stop_at_question(winter)
    opened = winter.status("winter").round
    file(winter, "ussr", f"answer e{question.seq} resist")
    winter.advance("winter")
    rule(winter, "winter", "replace usa bot", "Silent.")
    rewind(winter, "winter", f"e{opened}", "Mistyped.", reopen=True)
    winter.advance("winter", force=True)
    for ruling in ("give usa 9, spy 2, 1 army in Kola", "officer Orlov dead", "set tech.price=1"):
        rule(winter, "winter", ruling, "A slip.")
    rule(winter, "winter", "fortuna calm year", "Drawn at the club.")
    winter.advance("winter", force=True)
    rewind(winter, "winter", 3, "Checking.")
    run("fork", "winter", "maybe")
    rule(winter, "winter", "end", "Abandoned.")
    assert "PASSED" in run("audit", "winter").stdout
    assert "PASSED" in run("audit", "maybe").stdout
