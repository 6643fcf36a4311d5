"""The runner against real servers."""

import json
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace
from sqlalchemy import select

import cli
from ledger.frontends.mail.account.settings import load_settings
from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.letters import LetterWriter
from ledger.frontends.mail.outgoing import sending
from ledger.frontends.mail.runner import run_once
from ledger.service.commands import Ledger
from ledger.service.office import outbox
from projections.read_models.tables import checkpoints
from projections.registry import PROJECTIONS
from tests.frontends.mail.club import (
    BORDER,
    PLAYERS,
    files_of,
    text_of,
    words_of,
    written,
)
from tests.frontends.mail.servers import HOST
from tests.games import SMALL_WORLD
from tests.support import on_sqlite
from tests.terminal import supremacy

ANN, BOB, CY = PLAYERS.values()
REFEREE = "referee@example.org"


@pytest.fixture
def online(club_on_each_database, post_office, tmp_path):
    club = club_on_each_database
    club.context.settings = load_settings(post_office.settings_file(tmp_path, REFEREE))
    return club


def post(post_office, club, power, line, arrived=None):
    raw = written(PLAYERS[power], club.packet(power, line))
    post_office.deliver(REFEREE, raw, arrived or club.now)


@on_sqlite
def test_no_round_resolves_until_the_mailbox_is_read(online, post_office):
    club, settings = online, online.context.settings
    post(post_office, club, "usa", "borrow 1000", club.now + timedelta(hours=71))
    post(post_office, club, "ussr", "borrow 1000", club.now + timedelta(hours=73))
    club.wait(hours=80)
    club.configure(imap=replace(settings.imap, folder="Missing"))
    assert "No round resolves" in run_once(club.context).faults[0]
    assert club.status.turn == 2
    club.context.settings = settings
    assert run_once(club.context).resolved == ["winter, turn 2"]
    assert club.events("RoundClosed")[-1].missed == ("ussr", "china")
    assert run_once(club.context).received == 0


def test_a_refused_recipient_stays_queued_and_blocks_nobody(online, post_office):
    club, store = online, online.ledger.store
    post_office.refusals[BOB] = "450 Mailbox full"
    post(post_office, club, "usa", "press to all: hello")
    assert run_once(club.context).sent == 2
    (waiting,) = outbox.queued(store, "WINTER")
    assert (waiting.recipient, waiting.attempts) == (BOB, 1)
    assert "Mailbox full" in waiting.error
    assert "Mailbox full" in supremacy("status", "winter", db=store.name).stdout
    post_office.refusals.clear()
    assert run_once(club.context).sent == 1
    assert [len(post_office.inbox(address)) for address in PLAYERS.values()] == [1, 1, 1]
    assert outbox.queued(store) == []


def test_overlapping_runs_do_everything_once(online, post_office):
    club = online
    for power in PLAYERS:
        post(post_office, club, power, "borrow 1000")
    club.wait(hours=72)
    contexts = [
        MailContext(club.ledger, club.context.settings, club.context.writer) for _ in range(3)
    ]
    with ThreadPoolExecutor(3) as pool:
        summaries = list(pool.map(run_once, contexts))
    summaries.append(run_once(club.context))
    assert [fault for summary in summaries for fault in summary.faults] == []
    assert (len(club.events("LoanTaken")), club.status.turn) == (3, 3)
    assert [len(post_office.inbox(address)) for address in PLAYERS.values()] == [2, 2, 2]


def test_mail_sent_again_after_a_crash_is_the_same_file(club, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    club.send("usa", "pass")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(outbox, "remove", crash)
        sending.send_queued(club.context)
    club.wait(minutes=5)
    assert len(outbox.queued(club.ledger.store)) == len(club.mail()[ANN]) == 1


class Campaign:
    """The players know only what is in their inboxes."""

    def __init__(self, post_office, folder):
        self.post_office, self.folder = post_office, folder
        self.database = str(folder / "store.db")
        self.settings = post_office.settings_file(folder, REFEREE, cooling_off="0s")

    def command(self, *words):
        return supremacy(*words, db=self.database, status=0).stdout

    def run(self):
        return json.loads(
            self.command("mail", "run", "--once", "--json", "--settings", self.settings)
        )

    def run_after_the_deadline(self):
        later = datetime.now(UTC) + timedelta(hours=73)
        with Ledger.open(self.database, clock=lambda: later) as ledger:
            return run_once(MailContext(ledger, load_settings(self.settings), LetterWriter(ledger)))

    def run_and_kill_before_sending(self):
        """Its SMTP server never answers, and the runner is killed as soon as it calls."""
        with socket.create_server((HOST, 0)) as silent:
            silent.settimeout(120)
            port, text = self.post_office.smtp_ports["tls"], self.settings.read_text("utf-8")
            stalled = self.folder / "stalled.toml"
            stalled.write_text(text.replace(f"= {port}", f"= {silent.getsockname()[1]}"), "utf-8")
            words = ["mail", "run", "--once", "--db", self.database, "--settings", stalled]
            with subprocess.Popen([sys.executable, cli.__file__, *words]) as runner:
                try:
                    call, _ = silent.accept()
                finally:
                    runner.kill()
            call.close()
        assert runner.returncode

    def inbox(self, power):
        return self.post_office.inbox(PLAYERS[power])

    def reply(self, power, *lines):
        """Fill in the latest template, above the quoted mail that it came in."""
        headers = re.compile(r"(?m)^orders winter .*")
        letter = next(m for m in self.inbox(power)[::-1] if headers.search(text_of(m)))
        (header,) = headers.findall(text_of(letter))
        quoted = [f"> {line}" for line in text_of(letter).split("\n")]
        body = "\n".join([header, *lines, "end", "", *quoted])
        raw = written(PLAYERS[power], body, f"Re: {letter['Subject']}")
        self.post_office.send(PLAYERS[power], REFEREE, raw)
        return raw

    def events(self, type):
        lines = self.command("log", "winter", "--type", type, "--json").splitlines()
        return list(map(json.loads, lines))

    def status(self):
        return json.loads(self.command("status", "winter", "--json"))


def test_a_three_turn_campaign(post_office, tmp_path):
    game = Campaign(post_office, tmp_path)
    start = tmp_path / "start.json"
    start.write_text(json.dumps(BORDER | {"turn": 1}), encoding="utf-8")
    seats = [f"--player={power}={address}" for power, address in PLAYERS.items()]
    terms = ["--position", start, "--rules", SMALL_WORLD, "--turns", 3, "--deadline", "72h"]
    game.command("new", "winter", *seats, *terms)
    game.command("mail", "check", "--settings", game.settings)
    assert game.run()["sent"] == 3

    # Turn 1: a typing error, its correction, a duplicate, a wrong key, and a killed runner.
    game.reply("usa", "borow 2000")
    loan = game.reply("usa", "borrow 2000")
    game.reply("usa", "borrow 1000")
    post_office.send(ANN, REFEREE, loan)
    forged = "orders winter usa turn 1 key not-the-right-key\nresign\nend"
    post_office.send("eve@example.org", REFEREE, written("eve@example.org", forged))
    game.reply("ussr", "standing defend ask")
    game.reply("china", "pass")
    game.run_and_kill_before_sending()
    assert game.status()["turn"] == 2
    assert [len(game.inbox(power)) for power in PLAYERS] == [1, 1, 1]
    with Ledger.open(game.database) as ledger:
        assert outbox.queued(ledger.store, "winter")[-1].subject.endswith("USSR, turn 1")
    summary = game.run()
    assert (summary["received"], summary["resolved"], summary["sent"]) == (0, [], 5 + 3)
    assert "REFUSED" in game.inbox("usa")[1]["Subject"]
    assert "Dropped from your earlier packet borrow 2000" in words_of(game.inbox("usa")[3])
    assert "$1,000M debt" in words_of(game.inbox("usa")[4])
    assert post_office.inbox("eve@example.org") == []

    # Turn 2: an attack stops for the defender's answer.
    game.reply("usa", "attack Western Canada from Alaska")
    game.reply("ussr", "pass")
    game.reply("china", "pass")
    game.run()
    assert game.events("BattleFought") == []
    question = re.search(r"answer (e\d+)", text_of(game.inbox("ussr")[-1]))[1]
    assert question not in text_of(game.inbox("usa")[-1])
    game.reply("ussr", f"answer {question} resist")
    game.run()
    assert len(game.events("DefenderResisted")) == len(game.events("BattleFought")) == 1
    assert "Firepower" in text_of(game.inbox("china")[-1])

    # Turn 3: China misses the deadline.
    game.reply("usa", "repay 1000")
    game.reply("ussr", "pass")
    assert game.run()["resolved"] == []
    assert game.run_after_the_deadline().resolved == ["winter, turn 3"]
    assert "No orders came from you" in words_of(game.inbox("china")[-1])
    assert game.status()["ending"]["how"] == "detente"

    letters = [letter for power in PLAYERS for letter in game.inbox(power)]
    assert len({letter["Message-ID"] for letter in letters}) == len(letters)
    reports = [letter for letter in letters if letter["Subject"].startswith("[winter] Report")]
    assert [files_of(report)["map.png"][:4] for report in reports] == [b"\x89PNG"] * 9
    kept = {n: d for m in letters for n, d in files_of(m).items() if n.startswith("checkpoint")}
    assert len(kept) >= 10
    for name, data in kept.items():
        (tmp_path / name).write_bytes(data)
    options = [f"--checkpoint={tmp_path / name}" for name in kept]
    audit = json.loads(game.command("audit", "winter", "--json", *options))
    assert audit["verdict"] == "passed"
    assert any(f"{len(kept)} kept checkpoints" in line for line in audit["proved"])


@pytest.mark.usefixtures("sketched_maps")
def test_the_game_masters_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = CliRunner(env={"SUPREMACY_DB": None, "SUPREMACY_MAIL": None})

    def run(line, **options):
        return runner.invoke(cli.main, line, catch_exceptions=False, **options)

    assert run("mail receive --pipe", input="no store yet").exit_code == 75
    made = run(f"new winter --player usa={ANN} --player ussr=bot --deadline 72h --json")
    assert "Mail sent: 1" in run("mail run --once").stdout
    assert run("mail run --once").output == ""
    assert json.loads(run("mail pause Winter --json").stdout)["paused"]
    assert "paused already" in run("mail pause winter").stderr
    before = json.loads(run("mail resume winter --json").stdout)["deadline"]
    after = json.loads(run("mail extend winter 2d --json").stdout)["deadline"]
    assert datetime.fromisoformat(after) - datetime.fromisoformat(before) == timedelta(days=2)
    assert run("mail key winter usa --json").stdout != made.stdout
    for refused in ("key winter ussr", "key winter usa --address nobody", "extend winter soon"):
        assert run(f"mail {refused}").exit_code == 1
    piped = run("mail receive --pipe", input=b"\xff junk")
    assert (piped.exit_code, piped.output) == (0, "")
    assert len(list(Path("outbox").glob("*.eml"))) == 5


@pytest.mark.usefixtures("sketched_maps")
def test_a_run_brings_the_sql_tables_up_to_date(club, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    club.all_pass()
    monkeypatch.setattr("ledger.service.clock.timing.is_due", lambda *_: True)
    store = club.ledger.store
    result = supremacy("mail", "run", "--once", db=store.name)
    assert "Resolved a round" in result.stdout
    with store.reading() as connection:
        reached = dict(connection.execute(select(checkpoints.c["projection", "seq"])).all())
    assert reached == {projection.name: store.head("winter")[0] for projection in PROJECTIONS}


def test_without_once_the_runner_loops(club, tmp_path, monkeypatch):
    naps = []

    def nap(seconds):
        naps.append(seconds)
        if len(naps) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr("ledger.frontends.mail.runner.time.sleep", nap)
    settings = tmp_path / "empty.toml"
    settings.touch()
    club.ledger.pause("winter")
    words = ["mail", "run", "--every", "7", "--db", club.ledger.store.name, "--settings", settings]
    result = supremacy(*words)
    assert (naps, result.stdout.count("Mail sent: 3")) == ([7, 7, 7], 1)
