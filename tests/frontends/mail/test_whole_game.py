"""A game through `serve`, by page and by mail, while the referee fails in two ways."""

import re
import signal
import sys
from datetime import UTC, datetime, timedelta

import pytest

from ledger.game import events as ev
from ledger.service.access import links
from ledger.service.clock import timing
from tests.frontends.mail.club import BORDER, text_of, written
from tests.frontends.mail.provider import running_provider
from tests.frontends.web.processes import running, wait_until
from tests.games import SMALL_WORLD
from tests.service.games import events

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It sends POSIX signals.")
REFEREE, BOB = "referee@example.org", "bob@example.org"
PLAYERS = {"usa": None, "ussr": BOB, "china": "bot:easy"}


def let_the_deadline_pass(ledger):
    """An hour's round is cut short, so that no step of the test races a clock."""
    deadline = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=2)
    with ledger.transaction("winter") as transaction:
        timing.move_deadline(transaction, deadline, "The hour is nearly up.")
    wait_until(lambda: datetime.now(UTC) > deadline)


def test_no_packet_and_no_turn_is_lost(ledger, run, post_office, tmp_path):
    ledger.create_game(
        "winter", PLAYERS, rules=SMALL_WORLD, position=BORDER, deadline="1h", turns=4
    )
    token = links.token_for(ledger.store, "winter", "usa")
    serve = tmp_path, ledger.store.name, "serve", "--every", "1"

    def header_for(turn):
        letters = (text_of(letter) for letter in provider.taken if letter["To"] == BOB)
        return re.search(rf"orders winter ussr turn {turn} key [\w-]+", " ".join(letters))

    def on_the_page(turn):
        with server.client(token) as usa:
            assert usa.post("orders", json={"text": "borrow 1000", "turn": turn}).json()["filed"]

    def by_mail(turn):
        header = wait_until(lambda: header_for(turn))[0]
        post_office.send(BOB, REFEREE, written(BOB, f"{header}\nborrow 1000\nend"))

    with running_provider() as provider:
        settings = post_office.settings_file(tmp_path, REFEREE, cooling_off="0s")
        smtp = f'[smtp]\nhost = "127.0.0.1"\nport = {provider.port}\nsecurity = "plain"\nuser = ""'
        settings.write_text(settings.read_text().partition("[smtp]")[0] + smtp)
        with running(*serve) as server:
            wait_until(lambda: header_for(2))
            server.kill()
        let_the_deadline_pass(ledger)
        by_mail(2)
        with running(*serve) as server:
            wait_until(lambda: "[winter] A new deadline" in provider.subjects(BOB))
            wait_until(lambda: "ussr" in ledger.status("winter").filed)
            provider.refusals["DATA"] = "550 5.4.5 Daily user sending limit exceeded"
            on_the_page(2)
            wait_until(lambda: any("Report" in m.subject for m in ledger.unsent_mail("winter")))
            let_the_deadline_pass(ledger)
            wait_until(lambda: ledger.status("winter").paused)
            on_the_page(3)
            provider.refusals.clear()
            by_mail(3)
            by_mail(4)
            on_the_page(4)
            wait_until(lambda: "the last" in provider.subjects(BOB)[-1])
            log = server.stop(signal.SIGTERM)
    assert "sending limit exceeded" in log and "Traceback" not in log
    assert [(e.turn, e.missed) for e in events(ledger, ev.RoundClosed)] == [
        (t, ()) for t in (2, 3, 4)
    ]
    loans = sorted((e.turn, e.power) for e in events(ledger, ev.LoanTaken) if e.power != "china")
    assert loans == [(turn, power) for turn in (2, 3, 4) for power in ("usa", "ussr")]
    outages = [e.outage for e in events(ledger, ev.DeadlineMoved, viewer="public") if e.outage]
    assert [outage.cause for outage in outages if outage.until] == ["server", "mail"]
    run("audit", "winter")
