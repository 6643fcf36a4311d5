"""The tournament command, as a user runs it."""

import json
from collections import Counter
from pathlib import Path

import pytest

from ledger.bots.tournament.entrants import parse_entrant
from ledger.bots.tournament.results import wilson_interval
from ledger.bots.tournament.schedule import Tournament

EXAMPLES = Path(__file__).parents[2] / "examples"


def tournament(run, *seats, options="--games 2 --turns 3 --jobs 1", **keywords):
    words = [word for seat in seats for word in ("--seat", seat)]
    return run("tournament", *words, *options.split(), **keywords)


def test_every_entrant_plays_every_power_equally_often():
    event = Tournament([parse_entrant(name) for name in ("hard", "easy", "pass")], games=6)
    seated = Counter((p, e.name) for number in range(1, 7) for p, e in event.seats(number).items())
    assert list(seated.values()) == [2] * 9


def test_the_interval_is_wilsons():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


def test_a_seed_gives_the_same_results_on_any_number_of_cores(run):
    def results(options):
        options += " --games 4 --turns 3 --json"
        return json.loads(tournament(run, "normal", "easy", "easy", options=options).stdout)

    alone = results("--jobs 1")
    assert alone == results("--jobs 2") != results("--jobs 1 --seed 2")
    assert [(row["name"], row["seats"]) for row in alone["entrants"]] == [
        ("normal", 1),
        ("easy", 2),
    ]
    assert sum(row["wins"] for row in alone["entrants"]) + alone["draws"] == alone["games"] == 4


@pytest.mark.parametrize("rules", ["--rules printed", ""])
def test_normal_beats_easy_and_the_blind_scripts(run, rules):
    scripts = [f"script:{path}" for path in sorted((EXAMPLES / "scripts").glob("*.txt"))]
    options = f"--games 2 --jobs 1 --json {rules}"
    table = json.loads(tournament(run, "normal", "easy", *scripts, options=options).stdout)
    assert table["entrants"][0]["wins"] == 2


def test_the_example_bot_is_short_and_its_game_can_be_stored_and_audited(run):
    example = EXAMPLES / "my_bot.py"
    assert len(example.read_text(encoding="utf-8").splitlines()) < 40
    seats, options = (f"python:{example}:play", "easy"), "--games 2 --turns 4 --jobs 1 --json"
    table = json.loads(tournament(run, *seats, options=options).stdout)
    saved = json.loads(tournament(run, *seats, options=f"{options} --save 2").stdout)
    assert saved["result"] == table["results"][1]
    run("audit", saved["game"])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("return None", "must return a string"),
        ("return 'sel 3 oil'", "was refused"),
        ("return str(view.cash('usa') + view.cash('ussr'))", "KeyError"),
    ],
)
def test_a_faulty_bot_is_named_with_its_fault(run, tmp_path, monkeypatch, body, message):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / f"{tmp_path.name}.py").write_text(f"def play(view, power):\n    {body}\n")
    result = tournament(run, f"python:{tmp_path.name}:play", "pass", status=1)
    assert message in result.stderr
    assert "turn 1" in result.stderr


@pytest.mark.parametrize(
    ("seats", "message"),
    [
        (["normal"], "seats 2 to 8"),
        (["norml", "easy"], "normal"),
        (["script:nowhere.txt", "easy"], "nowhere.txt"),
        (["python:nowhere:play", "easy"], "Cannot import nowhere"),
    ],
)
def test_bad_entrants_are_refused(run, seats, message):
    assert message in tournament(run, *seats, status=1).stderr


def test_blank_lines_after_a_script_make_no_other_entrant(tmp_path):
    def script(text):
        (tmp_path / "s.txt").write_text(text, encoding="utf-8")
        return parse_entrant(f"script:{tmp_path / 's.txt'}")

    assert script("sell 1 oil\n\n\n") == script("sell 1 oil")
