"""A store, exports and a program that release 7f3ce3a made. `7f3ce3a/record.py` says how."""

import json
import runpy
from email import message_from_bytes, policy
from functools import partial
from pathlib import Path

import pytest

from tests.compatibility.release import recorded
from tests.compatibility.test_releases import lost, unpacked
from tests.terminal import supremacy

RELEASE = Path(__file__).parent / "7f3ce3a"
EXPECTED = json.loads(recorded(RELEASE, "expected.json"))
GAMES = ["finished", "question", "staged", "queued"]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Run a command on the release's store. Mail goes to the folder `outbox`."""
    monkeypatch.chdir(tmp_path)
    return partial(supremacy, db=unpacked(RELEASE, "store.db", tmp_path), status=0)


def as_json(result):
    return json.loads(result.stdout)


def file(run, game, power, lines, turn=2):
    header = f"orders {game} {power} turn {turn} key {EXPECTED['keys'][game][power]}"
    run("orders", game, "-", input=f"{header}\n{lines}\nend")


def assert_passes_audit(run, target, *options):
    audit = as_json(run("audit", target, "--json", *options))
    assert audit["verdict"] == "passed", audit


def assert_plays_to_the_end(run, game):
    status = as_json(run("status", game, "--json"))
    while not status["ending"]:
        if status["asked"]:
            file(run, game, status["asked"], f"answer e{status['question']['seq']} resist")
        else:  # The USA plays on by the packet that it filed with the release.
            file(run, game, "ussr", "pass", status["turn"])
        status = as_json(run("advance", game, "--force", "--json"))
    types = {json.loads(line)["type"] for line in run("log", game, "--json").stdout.splitlines()}
    assert {"AttackDeclared", "DiceRolled", "GameEnded"} <= types
    assert_passes_audit(run, game)


@pytest.mark.parametrize("game", GAMES)
def test_the_store_shows_what_it_showed_and_passes_its_audit(run, game):
    assert not list(lost(EXPECTED["positions"][game], as_json(run("show", game, "--json"))))
    assert not list(lost(EXPECTED["status"][game], as_json(run("status", game, "--json"))))
    assert_passes_audit(run, game)


@pytest.mark.parametrize("game", ["question", "staged"])
def test_a_game_stopped_in_mid_turn_plays_on(run, game):
    assert_plays_to_the_end(run, game)


@pytest.mark.usefixtures("sketched_maps")
def test_queued_mail_is_sent_once_and_the_game_plays_on(run, tmp_path):
    run("mail", "run", "--once")
    run("mail", "run", "--once")
    files = (tmp_path / "outbox").glob("*.eml")
    sent = [message_from_bytes(path.read_bytes(), policy=policy.default) for path in files]
    queued = EXPECTED["status"]["queued"]["unsent_mail"]
    assert sorted((m["To"], m["Subject"]) for m in sent) == sorted(
        (mail["recipient"], mail["subject"]) for mail in queued
    )
    bodies = {message["Subject"]: message.get_body(("plain",)).get_content() for message in sent}
    assert "Nothing personal." in bodies["[queued] Press from USA"]
    assert EXPECTED["keys"]["queued"]["usa"] in bodies["[queued] Report for USA, turn 2"]
    assert as_json(run("status", "queued", "--json"))["unsent_mail"] == []
    assert_plays_to_the_end(run, "queued")


@pytest.mark.parametrize(
    ("game", "database"),
    [("finished", "sqlite"), ("question", "postgresql")],
    indirect=["database"],
)
def test_an_export_imports(game, database, tmp_path):
    run = partial(supremacy, db=database, status=0)
    run("import", unpacked(RELEASE, f"{game}.jsonl", tmp_path))
    assert not list(lost(EXPECTED["positions"][game], as_json(run("show", game, "--json"))))
    if game == "question":
        assert_plays_to_the_end(run, game)


def test_a_players_export_passes_with_their_receipt(run, tmp_path):
    (tmp_path / "receipt.txt").write_text(EXPECTED["receipt"], encoding="utf-8")
    export = unpacked(RELEASE, "question-usa.jsonl", tmp_path)
    assert_passes_audit(run, export, "--checkpoint", "receipt.txt")


def test_a_program_prints_what_it_printed(tmp_path, capsys):
    runpy.run_path(str(RELEASE / "program.py"))["main"](tmp_path / "program.db", preset="printed")
    assert not list(lost(EXPECTED["program"], json.loads(capsys.readouterr().out)))
