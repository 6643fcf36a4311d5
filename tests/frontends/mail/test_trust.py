"""What the mail tells players of the game master, the dice and a host who plays."""

import pytest

from ledger import LedgerError
from ledger.audit import audit_game
from ledger.frontends.mail import runner
from ledger.service.filing.submissions import Submission
from ledger.service.rulings import rule
from tests.frontends.mail.club import (
    BORDER,
    PLAYERS,
    Club,
    files_of,
    quoted,
    subjects,
    text_of,
    words_of,
    written,
)
from tests.relay import running_relay
from tests.terminal import supremacy

ANN, BOB, CY = PLAYERS.values()
SECRET = "borrow 4000"


@pytest.fixture
def empty(tmp_path):
    club = Club(tmp_path / "store.db", tmp_path)
    with club.ledger:
        yield club


@pytest.fixture
def relay(empty):
    with running_relay(lambda: empty.now) as running:
        yield running


@pytest.fixture
def locked(empty, relay):
    empty.start(dice="beacon", beacon=relay.url)
    empty.all_pass()
    empty.mail()
    empty.wait(hours=1)
    empty.notices = empty.run()
    return empty


@pytest.fixture
def hosted(empty):
    """Ann hosts. The others learn their keys as players do."""
    empty.start(play_as="usa")
    for power, address in PLAYERS.items():
        empty.keys[power] = words_of(empty.welcome[address][0]).split("key is ")[1].split(".")[0]
    return empty


def saved(letter, path, arrived=None):
    received = f"Received: by example.org; {arrived:%a, %d %b %Y %T %z}\r\n" if arrived else ""
    path.write_bytes(received.encode() + bytes(letter))
    return path


def test_a_packet_that_the_game_master_enters_is_mailed_reported_and_audited(club, tmp_path):
    club.send("usa", "borrow 1000")
    receipt = saved(club.reply_to("usa"), tmp_path / "receipt.eml")
    club.ledger.file_orders("winter", "borrow 2000", power="usa")
    boxes = club.run()
    assert subjects(boxes) == {ANN: ["[winter] Orders were entered for you"]}
    assert "without your key" in words_of(boxes[ANN][0])
    assert "2 borrow 2000" in words_of(boxes[ANN][0])
    club.ledger.advance("winter", force=True)
    reports = {address: words_of(box[0]) for address, box in club.run().items()}
    assert "Orders were entered for you" in reports[ANN]
    assert "The game master enters USA's orders" in reports[BOB]
    assert "Dice: sealed." in reports[BOB] and "borrow 2000" not in reports[BOB]
    audit = audit_game(club.ledger, "winter", [receipt])
    assert "The game master entered that one." in " ".join(audit.warnings)


def test_so_is_what_is_entered_with_the_key_and_press_in_a_players_name(club):
    club.ledger.submit("winter", Submission(channel="terminal", text=club.packet("usa", "pass")))
    assert "entered a packet with your key" in words_of(club.run()[ANN][0])
    club.ledger.file_orders("winter", "press to ussr: I surrender", power="usa")
    assert club.run().keys() == {ANN, BOB}


def test_a_new_player_is_told_what_they_inherit(club):
    club.send("ussr", "standing defend resist")
    club.ledger.advance("winter", force=True)
    club.send("ussr", SECRET, turn=3)
    club.run()
    rule(club.ledger, "winter", ["replace", "ussr", "dee@example.org"], "Bob has left")
    letters = {str(letter["Subject"]): letter for letter in club.run()["dee@example.org"]}
    welcome = words_of(letters["[winter] Welcome: you take over USSR"])
    assert f"3 {SECRET}" in welcome and "defend resist" in welcome


def test_who_has_filed_ahead_is_not_reminded(club):
    club.send("usa", "pass", "turn 3", "borrow 1000")
    club.ledger.advance("winter", force=True)
    club.run()
    club.wait(hours=49)
    assert club.run().keys() == {BOB, CY}


def test_a_locked_round_is_announced_and_played_when_its_value_is_due(locked, relay, tmp_path):
    (lock,) = locked.events("PacketsLocked")
    assert subjects(locked.notices) == {
        address: ["[winter] Turn 2: the packets are locked"] for address in PLAYERS.values()
    }
    (notice,) = locked.notices[BOB]
    for fact in (*lock.commitments.values(), f"round {lock.beacon_round} of the beacon"):
        assert fact in words_of(notice)
    assert list(files_of(notice)) == [f"checkpoint-winter-e{lock.seq}.txt"]
    sent_at = locked.now
    assert runner._seconds_to_wait(locked.context, 300) == 60
    locked.wait(seconds=59)
    assert locked.run() == {}
    assert f"/public/{lock.beacon_round}" not in relay.asked
    locked.wait(seconds=1)
    assert "Dice: beacon" in words_of(locked.run()[BOB][0])
    assert locked.status.turn == 3
    in_time = audit_game(locked.ledger, "winter", [saved(notice, tmp_path / "a.eml", sent_at)])
    locked.wait(minutes=5)
    too_late = audit_game(locked.ledger, "winter", [saved(notice, tmp_path / "b.eml", locked.now)])
    assert len(too_late.warnings) == len(in_time.warnings) + 1


def test_a_notice_of_locking_goes_ahead_of_other_games_mail(empty, relay, monkeypatch):
    empty.start(dice="beacon", beacon=relay.url)
    empty.ledger.create_game(
        "autumn", {"usa": "dee@example.org", "ussr": None}, position=None, rules="printed"
    )
    empty.ledger.advance("winter", force=True)
    sent = []
    monkeypatch.setattr(
        "ledger.frontends.mail.transport.sender._write_file", lambda _, to, raw: sent.append(to)
    )
    empty.run()
    assert sent == [CY, ANN, BOB, "dee@example.org"]


def test_a_failing_relay_is_reported_and_loses_nothing(locked, relay):
    relay.answer = lambda _: (500, "down")
    locked.wait(days=4)
    (fault,) = runner.run_once(locked.context).faults
    assert fault.startswith("winter waits for the beacon.")
    relay.answer = None
    assert locked.run().keys() == set(PLAYERS.values())
    assert (locked.status.turn, locked.events("DeadlineMoved")) == (3, [])


def test_a_beacon_set_up_is_followed_by_a_first_packet(empty, relay):
    empty.start(dice="beacon", beacon=relay.url, position=None)
    (welcome,) = empty.welcome[ANN]
    assert f"round {empty.status.beacon.round} of the beacon" in words_of(welcome)
    empty.wait(seconds=60)
    (report,) = empty.run()[ANN]
    text = text_of(report)
    assert ", up $" not in text  # The set-up is no gain.
    packet = text[text.index("\norders winter") : text.index("\nend\n") + 4]
    assert empty.deliver(written(ANN, packet)).filed


def test_a_game_with_no_addresses_is_played_once_locked_but_never_locked(empty, relay):
    players = dict.fromkeys(PLAYERS)
    empty.start(players=players, dice="beacon", beacon=relay.url, position=BORDER)
    empty.wait(days=4)
    empty.run()
    assert empty.status.beacon is None
    empty.ledger.advance("winter")
    empty.run()
    empty.wait(seconds=60)
    empty.run()
    assert empty.status.turn == 3


def test_a_playing_hosts_rivals_get_their_own_view(hosted):
    assert "The host plays USA" in words_of(hosted.welcome[BOB][0])
    hosted.send("ussr", SECRET, "why ussr cash", "suggest", "export")
    reply = hosted.reply_to("ussr")
    assert "You play usa" not in words_of(reply) and "winter-ussr.jsonl" in files_of(reply)
    hosted.wait(hours=72)
    reports = {address: words_of(box[0]) for address, box in hosted.run().items()}
    assert "$4,000M debt" in reports[BOB] and "4,000" not in reports[ANN]


@pytest.mark.usefixtures("sketched_maps")
def test_a_playing_hosts_commands_show_nothing_of_others(hosted, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hosted.ledger.pause("winter")  # The commands run on the real clock.

    def run(*words, input=None):
        return supremacy(*words, db=hosted.ledger.store.name, input=input).output

    for options in ([], ["--json"]):
        for line in (SECRET, "borow 4000"):
            raw = written(BOB, hosted.packet("ussr", line))
            shown = run("mail", "receive", *options, input=raw)
            assert "is told the rest" in shown and "4000" not in shown
    assert "unseal" in run("report", "winter", "ussr")
    assert "is not shown" in run("mail", "key", "winter", "ussr")
    assert run("mail", "key", "winter", "ussr", "--json").split() == ["{", '"keys":', "{}", "}"]


def test_an_error_shows_a_playing_host_nothing(hosted, monkeypatch):
    def fail(*_):
        raise LedgerError(f"Cannot {SECRET}")

    monkeypatch.setattr("ledger.service.filing.submissions.submit", fail)
    hosted.send("ussr", SECRET)
    (fault,) = hosted.context.summary.faults
    hosted.context.summary.faults.clear()
    letters = [words_of(letter) for box in hosted.mail().values() for letter in box]
    assert "withheld" in fault and SECRET not in " ".join([fault, *letters])


def test_a_proposal_is_voted_on_by_mail(hosted):
    hosted.send("china", "pass")  # A silent player's vote would not be waited for.
    hosted.mail()
    number = rule(hosted.ledger, "winter", ["replace", "china", "dee@example.org"], "Gone").event
    boxes = hosted.run()
    assert boxes.keys() == {BOB, CY}
    assert "would go to dee@example.org" in words_of(boxes[BOB][0])
    hosted.deliver(written(BOB, f"Is this right?\n\n{quoted(boxes[BOB][0])}"))
    hosted.send("ussr", f"agree e{number}", "borow 1000")
    hosted.send("ussr", f"agree e{number}", f"object e{number}")
    hosted.send("ussr", f"agree e{number}", "check")
    hosted.deliver(written(BOB, f"agree e{number}"))
    assert hosted.events("VoteCast") == []
    hosted.mail()
    hosted.deliver(written(BOB, f"I agree to e{number}.\n\n{quoted(boxes[BOB][0])}"))
    assert "needs 1 more vote" in words_of(hosted.reply_to("ussr"))
    hosted.send("usa", f"agree e{number}")
    assert "has no vote" in words_of(hosted.reply_to("usa"))
    hosted.send("china", f"agree e{number}")
    told = subjects(hosted.mail())
    assert f"[winter] Proposal e{number} is carried" in told[ANN]
    assert "[winter] Welcome: you take over China" in told["dee@example.org"]


def test_orders_and_a_vote_that_closes_the_round_go_in_one_packet(hosted):
    hosted.ledger.advance("winter", force=True)
    number = hosted.status.proposals[0].seq
    hosted.send("china", f"agree e{number}")
    hosted.send("ussr", f"agree e{number}", SECRET)
    assert hosted.status.turn == 3
    assert any("$4,000M debt" in words_of(letter) for letter in hosted.mail()[BOB])


def test_unsealing_is_mailed_to_all(hosted):
    hosted.ledger.unseal("winter", "To find a fault")
    boxes = hosted.run()
    assert boxes.keys() == set(PLAYERS.values())
    assert "To find a fault" in words_of(boxes[CY][0]) and files_of(boxes[CY][0])
