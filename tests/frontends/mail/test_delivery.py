"""What the referee does when mail is refused, bounces or cannot go out, and how much it sends."""

from contextlib import contextmanager
from datetime import datetime, timedelta

import pytest

from ledger.frontends.mail.outgoing import sending
from ledger.frontends.mail.outgoing.player_messages import LETTERS_AN_HOUR
from ledger.frontends.mail.runner import run_once
from ledger.frontends.mail.transport.connection import Refused, Unavailable
from ledger.service.office import deliveries, outbox
from ledger.service.reading.queries import LedgerReader
from ledger.store.store import Store
from tests.frontends.mail.club import GAME_MASTER, PLAYERS, subjects, text_of, words_of

ANN, BOB, CY = PLAYERS.values()


class Server:
    """Stands between the runner and the outbox folder, and fails as it is told to."""

    def __init__(self, monkeypatch):
        self.down, self.refusals, self.tried = False, {}, []
        open_sender = sending.open_sender

        @contextmanager
        def opened(settings):
            if self.down:
                raise Unavailable("The SMTP server refused the connection.")
            with open_sender(settings) as send:
                yield lambda to, raw: self._send(send, to, raw)

        monkeypatch.setattr(sending, "open_sender", opened)

    def _send(self, send, to, raw):
        self.tried.append(to)
        if to in self.refusals:
            raise self.refusals[to]
        send(to, raw)


@pytest.fixture
def server(club, monkeypatch):
    return Server(monkeypatch)


def run_with_faults(club):
    faults = list(run_once(club.context).faults)
    club.context.summary.faults.clear()
    return faults


def time_left(club):
    return datetime.fromisoformat(club.status.deadline) - club.now


def bounce(recipient, message_id):
    return f"""From: MAILER-DAEMON@example.org
Message-ID: <bounce@example.org>
Content-Type: multipart/report; report-type=delivery-status; boundary=b

--b
Content-Type: message/delivery-status

Reporting-MTA: dns; example.org

Final-Recipient: rfc822; {recipient}
Action: failed
Status: 5.1.1
Diagnostic-Code: smtp; 550 No such user

--b
Content-Type: text/rfc822-headers

Message-ID: {message_id}

--b--
""".encode()


def test_a_packet_full_of_press_makes_one_letter_for_each_reader(club):
    assert club.send("usa", *(f"press to all: line {n}" for n in range(480))).filed
    boxes = club.mail()
    assert {to: len(box) for to, box in boxes.items()} == {ANN: 1, BOB: 1, CY: 1}
    assert all(f"line {n}" in text_of(boxes[BOB][0]) for n in (0, 479))


def test_press_over_the_hourly_limit_comes_later_in_one_letter(club):
    for number in range(LETTERS_AN_HOUR + 5):
        club.send("usa", f"press to ussr: note {number}")
    assert len(club.mail()[BOB]) == LETTERS_AN_HOUR
    club.wait(minutes=61)
    (digest,) = club.run()[BOB]
    assert all(f"note {LETTERS_AN_HOUR + n}" in text_of(digest) for n in range(5))


def test_no_letter_is_written_or_sent_while_the_store_is_locked(club, server, monkeypatch):
    store, write, unlocked = club.ledger.store, club.context.writer.write, []

    def checked_write(*letter):
        unlocked.append(store._database._thread.transaction is None)
        return write(*letter)

    monkeypatch.setattr(club.context.writer, "write", checked_write)
    club.send("usa", "borrow 1000", "status", "press to all: hi")
    club.wait(hours=72)
    club.run()
    assert unlocked == [True] * 6  # A receipt, press for two, and three reports.


def test_an_idle_run_loads_no_game(club, monkeypatch):
    club.start("spring")
    club.run()
    monkeypatch.setattr(Store, "state", None)
    monkeypatch.setattr(LedgerReader, "creation", None)
    club.wait(hours=47)
    assert club.run() == {}


def test_changed_settings_wake_a_sleeping_game(club):
    club.all_pass()
    club.run()
    club.run()
    club.configure(cooling_off=timedelta())
    club.run()
    assert club.status.turn == 3


def test_the_clock_waits_for_a_report_that_cannot_go_out(club, server):
    server.down = True
    club.wait(hours=72)
    assert run_with_faults(club)
    club.wait(hours=100)
    run_with_faults(club)
    assert (club.status.turn, club.status.paused) == (3, True)
    assert club.send("usa", "borrow 1000", turn=3).filed
    server.down = False
    club.wait(hours=100)
    assert subjects(club.run())[BOB] == [
        "[winter] A new deadline",
        "[winter] Report for USSR, turn 2",
    ]
    assert (club.status.turn, club.status.paused) == (3, False)
    assert time_left(club) == timedelta(hours=72)


@pytest.mark.parametrize(("minutes", "hours_left"), [(30 * 60, 72), (10, 72 - 1 / 6)])
def test_an_outage_before_the_deadline_is_made_up_unless_it_was_brief(
    club, server, minutes, hours_left
):
    server.down = True
    club.wait(hours=72)
    run_with_faults(club)
    server.down = False
    club.wait(minutes=minutes)
    club.run()
    assert time_left(club) == timedelta(hours=hours_left)


def test_the_end_of_an_outage_does_not_end_the_game_masters_own_pause(club, server):
    server.down = True
    club.wait(hours=72)
    run_with_faults(club)
    club.ledger.pause("winter")
    server.down = False
    club.wait(hours=100)
    club.run()
    assert club.status.paused


def test_a_round_whose_reports_are_only_queued_after_its_deadline_starts_again(club):
    club.ledger.advance("winter", force=True)
    club.wait(hours=80)
    club.run()
    assert (club.status.turn, time_left(club)) == (3, timedelta(hours=72))


def test_one_full_mailbox_does_not_stop_the_clock(club, server):
    server.refusals[BOB] = Refused("452 Mailbox full", permanent=False)
    for _ in range(2):
        club.wait(hours=72)
        run_with_faults(club)
    assert club.status.turn == 4


def test_a_permanent_refusal_is_told_once_marked_and_not_retried(club, server, run):
    server.refusals[BOB] = Refused("550 No such user", permanent=True)
    for text in ("one", "two"):
        club.send("usa", f"press to ussr: {text}")
        run_with_faults(club)
        club.wait(hours=7)
    (notice,) = club.run()[GAME_MASTER]
    assert "550 No such user" in words_of(notice)
    assert server.tried.count(BOB) == 2
    (mark,) = deliveries.failures_in(club.ledger.store, "winter")
    assert (mark.power, mark.recipient) == ("ussr", BOB)
    assert f"ussr {BOB} 550 No such user" in " ".join(run("status", "winter").stdout.split())
    club.ledger.reissue_key("winter", "ussr", "bob@example.net")
    assert len(club.run()["bob@example.net"]) == 3
    assert deliveries.failures_in(club.ledger.store, "winter") == []


def test_a_letter_that_may_have_arrived_is_not_sent_for_ever(club, server):
    server.refusals[BOB] = Refused("No answer", permanent=False, unconfirmed=True)
    club.send("usa", "press to ussr: hello")
    for _ in range(6):
        run_with_faults(club)
        club.wait(hours=1)
    assert server.tried.count(BOB) == 3


def test_a_bounce_is_told_once_and_marked(club_on_each_database):
    club = club_on_each_database
    for _ in range(2):
        club.deliver(bounce("forwarded@example.net", club.welcome[BOB][0]["Message-ID"]))
    (notice,) = club.mail()[GAME_MASTER]
    assert notice["Subject"] == "[winter] Mail does not reach USSR"
    (mark,) = deliveries.failures_in(club.ledger.store, "winter")
    assert "No such user" in mark.reason


def test_a_bounce_of_a_letter_that_we_never_sent_is_ignored(club):
    club.deliver(bounce(BOB, "<forged@example.org>"))
    assert (club.mail(), deliveries.failures_in(club.ledger.store, "winter")) == ({}, [])


def test_a_mark_goes_once_a_later_letter_has_not_bounced(club):
    club.ledger.pause("winter")
    club.deliver(bounce(BOB, club.welcome[BOB][0]["Message-ID"]))
    for days, marks in ((1, 1), (1, 1), (5, 0)):
        club.wait(days=days)
        club.send("usa", f"press to ussr: {club.now:%d}")
        club.mail()
        assert len(deliveries.failures_in(club.ledger.store, "winter")) == marks


def test_each_map_has_a_content_id_of_its_own(club):
    ids = set()
    for (letter,) in club.welcome.values():
        (content_id,) = [part["Content-ID"] for part in letter.walk() if part["Content-ID"]]
        assert f'src="cid:{content_id.strip("<>")}"' in text_of(letter, "html")
        ids.add(content_id)
    assert len(ids) == 3 and all("@" in content_id for content_id in ids)


def test_a_refusal_echoes_no_control_codes(club):
    club.send("usa", "borow \x1b[2J 1000")
    reply = club.reply_to("usa")
    assert "\x1b" not in text_of(reply) + text_of(reply, "html")


def test_a_new_key_is_not_mailed_to_the_old_address(club):
    club.send("usa", "borow 1000")
    club.ledger.reissue_key("winter", "usa", "di@example.org")
    sending.send_queued(club.context)
    assert [mail.recipient for mail in outbox.queued(club.ledger.store)] == [ANN]
    assert set(club.run()) == {"di@example.org"}
