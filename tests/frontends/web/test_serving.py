"""`serve`, `play` and `links`, as they are run."""

import json
import re
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from email import message_from_bytes, policy
from itertools import count
from random import Random

import httpx
import pytest

from ledger import Ledger
from ledger.game import events as ev
from ledger.service.access import links
from tests.faults.sizes import size
from tests.frontends.web.clients import Web
from tests.frontends.web.processes import running, wait_until
from tests.games import SMALL_WORLD
from tests.service.games import events, file
from tests.support import on_postgresql, on_sqlite
from tests.terminal import supremacy

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It sends POSIX signals.")
POWERS = ("usa", "ussr")


@pytest.fixture
def ledger(database):
    with Ledger.open(database) as opened:
        yield opened


def tokens(ledger):
    return {power: links.token_for(ledger.store, "winter", power) for power in POWERS}


@on_sqlite
def test_mail_carries_a_link_that_plays_a_turn_and_the_log_does_not(ledger, database, tmp_path):
    players = {"usa": "ann@example.org", "ussr": None}
    ledger.create_game("winter", players, rules=SMALL_WORLD, position={"turn": 2})
    file(ledger, "ussr", "pass")

    def letters():
        files = sorted((tmp_path / "outbox").rglob("*.eml"))
        found = (message_from_bytes(path.read_bytes(), policy=policy.default) for path in files)
        return [letter.get_body(("plain",)).get_content() for letter in found]

    with running(tmp_path, database, "serve", "--url", "https://games.example.org/") as server:
        welcome = " ".join(wait_until(letters))
        token = re.search(r"https://games\.example\.org/games/winter/usa#(\w+)", welcome)[1]
        with server.client(token) as usa:
            assert usa.post("orders", json={"text": "borrow 1000"}).json()["filed"]
            wait_until(lambda: usa.get("draft").json()["turn"] == 3)
            # A costly read, which only a real server makes in a process of its own.
            assert [each["turn"] for each in usa.get("story").json()["chances"]] == [2]
        log = server.stop(signal.SIGTERM)
    assert (server.process.returncode, len(log.splitlines())) == (0, 2), log
    assert not re.search("[0-9a-f]{40}", log)
    assert token not in links.without_tokens(welcome)  # A letter with no address is logged.


def send_press_until_it_fails(client, first, answered):
    with client:
        for number in count(first):
            body, headers = {"to": "all", "text": str(number)}, {"Idempotency-Key": str(number)}
            try:
                client.post("press", json=body, headers=headers).raise_for_status()
            except httpx.TransportError:
                return
            answered.append(str(number))


@on_sqlite
def test_a_killed_server_loses_nothing_that_it_acknowledged(winter, database, tmp_path):
    random, token, answered = Random(1), tokens(winter)["usa"], []
    for _ in range(size(1, 30)):
        with running(tmp_path, database, "serve") as server, ThreadPoolExecutor() as pool:
            # It starts by sending again what the last server never answered.
            first = len(answered)
            sender = pool.submit(send_press_until_it_fails, server.client(token), first, answered)
            enough = first + random.randint(1, 4)
            wait_until(lambda: len(answered) >= enough or sender.done())  # noqa: B023
            server.kill()
            sender.result()
        stored = [press.text for press in events(winter, ev.PressSent)]
        assert stored in (answered, [*answered, str(len(answered))])
    last = str(len(answered))  # Whether or not it was stored, sending it again leaves one copy.
    Web(winter).bearer(token).post("press", headers={"Idempotency-Key": last}, to="all", text=last)
    assert [press.text for press in events(winter, ev.PressSent)] == [*answered, last]
    supremacy("audit", "winter", db=database, status=0)


@on_postgresql
def test_several_processes_play_each_round_once(winter, database, tmp_path):
    def play_turns(power):
        with server.client(tokens(winter)[power]) as seat:
            seat.headers["Connection"] = "close"  # So that the requests spread over the workers.
            for turn in (2, 3, 4):
                wait_until(lambda turn=turn: winter.status("winter").turn == turn)
                assert seat.get("draft").json()["turn"] == turn
                assert seat.post("orders", json={"text": "pass", "turn": turn}).json()["filed"]

    with running(tmp_path, database, "serve", "--workers", "2") as server:
        with ThreadPoolExecutor() as pool:
            list(pool.map(play_turns, POWERS))
        wait_until(lambda: winter.status("winter").turn == 5)
        assert "Traceback" not in server.stop(signal.SIGTERM)
    assert [closed.turn for closed in events(winter, ev.RoundClosed)] == [2, 3, 4]
    supremacy("audit", "winter", db=database, status=0)


class TestPlay:
    @pytest.fixture
    def play(self, run, monkeypatch):
        """The command up to the point at which it serves."""
        monkeypatch.setattr("ledger.frontends.web.server.Server.run", lambda *_: None)
        return lambda *words, **options: run("play", "--no-browser", "--port", 0, *words, **options)

    def test_it_starts_a_campaign_and_later_goes_on_with_it(self, play, tmp_path):
        first = play("--players", 2, "--level", "easy", "--power", "China").output
        token = re.search(r"/games/solo/china#(\w+)", first)[1]
        assert token in play().output
        assert "/games/solo-2/usa#" in play("--players", 2).output
        with Ledger.open(tmp_path / "store.db") as ledger:
            assert links.role_of(ledger.store, "solo", token) == "china"
            seats = ledger.state("solo").public.seats
            assert {power: seat.level for power, seat in seats.items() if seat.bot} == {
                "usa": "easy"
            }

    @pytest.mark.parametrize("words", [("--players", 1), ("--power", "mars"), ("--turns", -1)])
    def test_bad_terms_start_no_game(self, play, run, words):
        play(*words, status=1)
        assert "solo" not in run("games").output


def test_a_port_that_is_taken_is_refused_in_words(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = run("serve", "--port", taken.getsockname()[1], status=1).output
    assert "--port" in refusal


@on_sqlite
def test_links_stay_the_same_until_one_is_replaced(winter, run):
    def listed(*words):
        return json.loads(run("links", "winter", "--json", *words).stdout)

    first = listed("--url", "https://example.org")
    assert first["links"]["usa"] == f"https://example.org/games/winter/usa#{first['tokens']['usa']}"
    assert listed()["tokens"] == first["tokens"] == tokens(winter)
    replaced = listed("--replace", "Soviet Union")["tokens"]
    assert [replaced[power] == first["tokens"][power] for power in POWERS] == [True, False]
    run("links", "winter", "--url", "example.org/path", status=1)
