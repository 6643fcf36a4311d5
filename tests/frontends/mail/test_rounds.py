from datetime import timedelta

import pytest

from ledger.audit import audit_file
from ledger.frontends.mail.runner import run_once
from ledger.service import rulings
from ledger.util.errors import LedgerError
from tests.frontends.mail.club import (
    GAME_MASTER,
    PLAYERS,
    files_of,
    subjects,
    text_of,
    words_of,
    written,
)

ANN, BOB, CY = PLAYERS.values()


def to_all(subject):
    return {address: [f"[winter] {subject}"] for address in PLAYERS.values()}


def test_a_round_resolves_once_all_are_in_and_have_cooled_off(club):
    club.all_pass()
    club.wait(minutes=59)
    club.run()
    assert club.status.turn == 2
    club.wait(minutes=1)
    drawn = club.context.writer.drawn
    boxes = club.run()
    assert club.status.turn == 3
    assert club.context.writer.drawn == drawn + 1
    for power, address in PLAYERS.items():
        (report,) = boxes[address]
        assert report["References"] == club.welcome[address][0]["Message-ID"]
        assert f"orders winter {power} turn 3 key {club.keys[power]}" in text_of(report)
        assert [key in text_of(report) for key in club.keys.values()].count(True) == 1
        assert "YOUR-KEY" not in text_of(report)
        assert len(files_of(report)) == 2
    assert club.run() == {}


@pytest.mark.parametrize(("line", "hours"), [("wait", 72), ("dispute e3: That is not so", 48)])
def test_a_wait_holds_the_round_to_its_deadline_and_a_dispute_for_two_days(club, line, hours):
    club.all_pass()
    assert club.send("usa", line).accepted
    club.wait(hours=hours - 1)
    assert (GAME_MASTER in club.run()) == line.startswith("dispute")
    assert club.status.turn == 2
    club.wait(hours=1)
    club.run()
    assert club.status.turn == 3


def test_a_ruling_that_answers_a_dispute_lifts_its_hold(club):
    club.all_pass()
    club.send("usa", "dispute e3: That is not so")
    assert club.status.holding == ["referee"]
    club.run()
    rulings.rule(club.ledger, "winter", ["dismiss"], "It is so", ["e3"])
    assert club.status.holding == []
    letters = club.run()
    [own], [other] = letters[PLAYERS["usa"]], letters[PLAYERS["ussr"]]
    assert "Your dispute is answered" in own["Subject"]
    assert 'This answers your dispute of e3: "That is not so"' in words_of(own)
    assert "your dispute" not in words_of(other)


def test_a_refused_correction_starts_the_cooling_off_again(club):
    club.all_pass()
    club.wait(minutes=50)
    club.send("usa", "borow 1000")
    club.wait(minutes=50)
    club.run()
    assert club.status.turn == 2


def test_arrival_decides_and_not_the_date_or_the_time_of_reading(club):
    deadline = club.now + timedelta(hours=72)
    club.wait(hours=80)
    in_time = deadline - timedelta(seconds=1)
    assert club.send("usa", "borrow 1000", arrived=in_time, Date="1 Jan 2030 00:00 +0000").filed
    late = club.send("ussr", "borrow 1000", arrived=deadline, Date="1 Jan 2020 00:00 +0000")
    assert "after the deadline" in late.errors[0].message
    assert club.send("china", "press to all: late, but only press").filed
    club.run()
    assert club.events("RoundClosed")[-1].missed == ("ussr", "china")
    assert "stale" in club.send("ussr", "borrow 1000").errors[0].message


def test_orders_must_name_their_turn(club):
    raw = written(ANN, club.packet("usa", "borrow 1000").replace("turn 2 ", ""))
    assert "names no turn" in club.deliver(raw).errors[0].message
    assert club.deliver(raw.replace(b"borrow 1000", b"status")).accepted


def test_a_refusal_near_the_deadline_holds_the_round_once(club):
    club.send("usa", "borow 1000")
    club.wait(hours=71)
    club.send("ussr", "borrow 1000", turn=1)
    club.send("ussr", "check", "borow 1000")
    assert club.events("DeadlineMoved") == []
    club.all_pass()
    club.send("usa", "borow 1000")
    assert club.status.deadline == (club.now + timedelta(hours=12)).isoformat()
    club.wait(hours=11)
    club.run()
    assert club.status.turn == 2
    club.send("ussr", "borow 1000")
    club.wait(hours=1)
    club.run()
    assert (club.status.turn, len(club.events("DeadlineMoved"))) == (3, 1)


def test_a_mended_packet_ends_the_grace(club):
    club.wait(hours=71)
    club.send("usa", "borow 1000")
    club.all_pass()
    club.wait(hours=1)
    club.run()
    assert club.status.turn == 3


def test_only_those_yet_to_file_are_reminded_and_only_once(club):
    club.send("usa", "pass")
    club.wait(hours=47)
    assert set(club.run()) == {ANN}
    club.wait(hours=1)
    reminder = ["[winter] Reminder: your orders are due for turn 2"]
    assert subjects(club.run()) == {BOB: reminder, CY: reminder}
    assert club.run() == {}


def test_a_short_round_has_no_reminder_on_the_heels_of_its_report(club):
    club.start("spring", deadline="12h")
    assert [len(box) for box in club.welcome.values()] == [1, 1, 1]
    club.wait(hours=6)
    assert "Reminder" in club.run()[ANN][0]["Subject"]


def test_silence_is_reported_and_the_second_miss_reaches_the_game_master(club):
    told = []
    for turn in (2, 3, 4):
        club.send("usa", "wait", "pass", turn=turn)
        club.send("ussr", "pass", turn=turn)
        club.wait(hours=72)
        boxes = club.run()
        assert "No orders came from you" in words_of(boxes[CY][0])
        told.append(subjects(boxes).get(GAME_MASTER))
    assert told == [None, ["[winter] China has missed 2 deadlines in a row"], None]


def test_extending_pausing_and_resuming(club):
    start = club.now
    club.ledger.extend("winter", "1d")
    assert club.status.deadline == (start + timedelta(days=4)).isoformat()
    assert subjects(club.run()) == to_all("A new deadline")
    club.ledger.pause("winter")
    assert subjects(club.run()) == to_all("The game is paused")
    with pytest.raises(LedgerError, match="Resume it first"):
        club.ledger.extend("winter", "1d")
    club.wait(days=10)
    club.all_pass()
    club.wait(days=10)
    club.run()
    club.ledger.resume("winter")
    assert (club.status.turn, club.status.paused) == (2, False)
    assert club.status.deadline == (start + timedelta(days=23)).isoformat()


def test_what_is_done_at_the_command_line_is_mailed_once(club):
    ledger = club.ledger
    ledger.file_orders("winter", "press to ussr: psst", power="usa")
    assert subjects(club.run()) == {to: ["[winter] Press from USA"] for to in (ANN, BOB)}
    ledger.advance("winter", force=True)
    assert subjects(club.run())[ANN] == ["[winter] Report for USA, turn 2"]
    rulings.rewind(ledger, "winter", 2, "A slip")
    assert subjects(club.run()) == to_all("The game has been rewound")
    rulings.rule(ledger, "winter", "give usa 500 cash", "Owed")
    club.wait(days=9)
    assert subjects(club.run()) == to_all("A ruling by the game master")
    assert club.status.turn == 2  # The game master runs it again, when the corrections are made.
    ledger.advance("winter")
    assert subjects(club.run())[ANN] == ["[winter] Report for USA, turn 2"]
    assert club.run() == {}


def test_a_reopened_round_comes_with_a_template_and_no_second_report(club):
    club.ledger.advance("winter", force=True)
    club.run()
    rulings.rewind(club.ledger, "winter", 2, "A slip", reopen=True)
    (letter,) = club.run()[ANN]
    assert f"orders winter usa turn 2 key {club.keys['usa']}" in text_of(letter)


def test_a_seat_passes_to_a_new_player_and_then_to_a_bot(club):
    key = rulings.rule(club.ledger, "winter", "replace china di@example.org", "Cy has left").key
    boxes = club.run()
    assert CY not in boxes
    assert {to for to, box in boxes.items() if any(key in text_of(m) for m in box)} == {
        "di@example.org"
    }
    rulings.rule(club.ledger, "winter", "replace china bot", "So has Di")
    assert set(club.run()) == {ANN, BOB}


def test_an_unanswered_question_gets_its_default_at_the_deadline(club):
    club.all_pass()
    club.send("usa", "attack Western Canada from Alaska")
    club.send("ussr", "standing defend ask")
    club.mail()
    club.wait(hours=1)
    boxes = subjects(club.run())
    assert boxes[BOB] == ["[winter] Turn 2: a question for you"]
    assert boxes[ANN] == boxes[CY] == ["[winter] Turn 2 waits for USSR"]
    club.wait(hours=72)
    assert "You did not answer" in words_of(club.run()[BOB][0])
    assert club.status.turn == 3


def test_a_report_that_cannot_be_written_stops_its_own_clock_and_no_other_game(club, monkeypatch):
    club.start("autumn")
    write = club.context.writer.write
    monkeypatch.setattr(
        club.context.writer,
        "write",
        lambda to, *rest: write(to, *rest) if to.game == "winter" else 1 / 0,
    )
    club.wait(hours=72)
    summary = run_once(club.context)
    assert summary.sent == 3
    assert [fault.split(":")[0] for fault in summary.faults] == ["autumn"]
    club.wait(hours=72)
    assert run_once(club.context).resolved == ["winter, turn 3"]
    assert club.ledger.status("autumn").paused


def test_a_game_with_no_addresses_is_left_to_its_game_master(club):
    club.start("table", ["usa", "ussr", "china"])
    club.wait(hours=72)
    club.run()
    assert club.ledger.status("table").turn == 2


def test_the_referees_own_dice_are_asked_of_the_game_master(club):
    club.start("table", position=None, dice="table", expansions="warlords")
    assert club.ledger.status("table").waiting_for == ["referee"]
    (question,) = club.welcome[GAME_MASTER]
    assert f"answer e{club.ledger.status('table').question.seq}" in text_of(question)
    assert all(key not in text_of(question) for key in club.keys.values())


def test_at_stage_pace_each_round_has_its_report(club):
    club.start("slow", pace="stage")
    club.ledger.advance("slow", force=True)
    (report,) = club.run()[ANN]
    assert "Your orders for turn 2, from Stage 3" in text_of(report)


def test_a_players_mailed_export_passes_the_audit(club, tmp_path):
    club.all_pass()
    club.send("ussr", "dispute e3: That is not so")
    club.ledger.extend("winter", "1h")
    club.wait(hours=73)
    club.run()
    club.send("usa", "export")
    (tmp_path / "usa.jsonl").write_bytes(files_of(club.reply_to("usa"))["winter-usa.jsonl"])
    audit = audit_file(tmp_path / "usa.jsonl")
    assert (club.status.turn, audit.view, audit.verdict) == (3, "usa", "passed")


def test_others_hear_that_an_answer_is_awaited_but_not_the_question(club):
    club.send("usa", "attack Western Canada from Alaska")
    club.send("ussr", "standing defend ask")
    club.wait(hours=72)
    club.run()
    club.send("china", "status")
    told = words_of(club.reply_to("china"))
    assert "stopped in Stage 4" in told
    assert "Waiting for an answer from USSR" in told
    assert "Western Canada" not in told
    club.send("ussr", f"answer e{club.status.question.seq} resist")
    assert "Play goes on now" in words_of(club.reply_to("ussr"))
