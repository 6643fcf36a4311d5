"""With nothing changed, every round of every kind of game comes out as it did."""

from pathlib import Path
from random import Random

import pytest

from ledger import Ledger
from ledger.service.rulings import rewind, rule
from tests.compatibility.test_releases import unpacked
from tests.relay import Clock, running_relay
from tests.service.games import ATTACKS, POSITION, file, play, start, stop_at_question
from tests.whatif.games import rounds_without_a_difference, verdict

BOTS = dict.fromkeys(("usa", "ussr", "china"), "bot:normal")


def answer(ledger, value):
    question = ledger.status("winter").question
    file(ledger, question.power, f"answer e{question.seq} {value}")
    return ledger.advance("winter")


@pytest.mark.parametrize(("pace", "rounds"), [("turn", 1 + 2), ("stage", 1 + 2 * 6)])
def test_a_game_of_bots_from_its_set_up_to_its_end(ledger, pace, rounds):
    ledger.create_game("winter", BOTS, pace=pace, turns=2, seed=3, rules="printed")
    while not ledger.advance("winter").ending:
        pass
    assert rounds_without_a_difference(ledger, "winter") == rounds


def test_a_round_with_a_question_before_and_after_its_answer(winter):
    stop_at_question(winter)
    assert rounds_without_a_difference(winter, "winter") == 1
    assert "only as far as it has got" in verdict(winter).notes[0]
    rule(winter, "winter", "fortuna earthquake in Alaska", "Drawn at the table")
    answer(winter, "resist")
    assert rounds_without_a_difference(winter, "winter") == 2


def test_a_round_that_was_rewound_and_run_again_under_another_rule(winter):
    play(winter, ATTACKS)
    rewind(winter, "winter", 2, "The salary was wrong")
    rule(winter, "winter", "set units.tank.salary=0", "As agreed")
    winter.advance("winter")
    assert rounds_without_a_difference(winter, "winter") == 1


def test_table_dice_at_every_question(ledger):
    start(ledger, position=POSITION, dice="table")
    status, random, asked = play(ledger, ATTACKS), Random(1), 0
    while question := status.question:
        asked += 1
        assert verdict(ledger).changes == []
        dice = " ".join(random.choices("123456", k=question.count))
        status = answer(ledger, dice if question.kind == "dice" else question.options[0])
    assert rounds_without_a_difference(ledger, "winter") == 1 + asked > 4


def test_beacon_dice(tmp_path):
    clock = Clock()
    with Ledger.open(tmp_path / "store.db", clock=clock) as ledger, running_relay(clock) as relay:
        start(ledger, dice="beacon", beacon=relay.url)
        play(ledger, ATTACKS)
        clock.wait(seconds=63)
        ledger.advance("winter")
        assert rounds_without_a_difference(ledger, "winter") == 1


@pytest.mark.parametrize("release", ["7f3ce3a", "b619e56"])
def test_the_games_of_a_release(release, tmp_path):
    folder = Path(__file__).parents[1] / "compatibility" / release
    with Ledger.open(unpacked(folder, "store.db", tmp_path)) as ledger:
        games = [game for game in ledger.games() if not ledger.confined_to(game)]
        assert sum(rounds_without_a_difference(ledger, game) for game in games) >= 3
