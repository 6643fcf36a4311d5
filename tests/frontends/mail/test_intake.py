import json
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

import cli
from ledger.frontends.mail.incoming import intake
from ledger.service.filing.submissions import with_outlook
from ledger.service.office import outbox
from ledger.store.office.mail_tables import memos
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
SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.usefixtures("sketched_maps")
def test_the_samples_file_their_packet_with_no_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = CliRunner(env={"SUPREMACY_DB": None, "SUPREMACY_MAIL": None}).invoke
    made = run(cli.main, f"new winter --player usa={ANN} --player ussr={BOB} --json")
    key = json.loads(made.stdout)["keys"]["usa"].encode()
    expected = (SAMPLES / "packet.txt").read_text(encoding="utf-8").splitlines()
    samples = sorted(SAMPLES.glob("*.eml"))
    assert len(samples) == 21
    for sample in samples:
        raw = sample.read_bytes().replace(b"THE-KEY", key)
        result = run(cli.main, "mail receive --json", input=raw)
        receipt, ignored = json.loads(result.stdout), sample.name.startswith("ignore-")
        assert receipt["orders"] == ([] if ignored else expected), sample.name
        assert (receipt["accepted"], result.exit_code) == (not ignored, ignored)
    # A welcome, and one answer to each.
    assert len(list(tmp_path.glob(f"outbox/{ANN}-*.eml"))) == 22


def test_a_receipt_goes_to_the_registered_address_in_the_senders_thread(club):
    raw = written("ann@work.example", club.packet("usa", "BORROW 2bn"), Reply_To="eve@example.org")
    assert club.deliver(raw).filed
    ((recipient, (reply,)),) = club.mail().items()
    assert recipient == ANN
    assert reply["In-Reply-To"].encode() in raw
    assert (reply["Subject"], reply["Auto-Submitted"]) == ("Re: My orders", "auto-replied")
    assert "borrow 2000" in text_of(reply)
    assert club.events("PacketCommitted")[0].commitment in text_of(reply)
    assert list(files_of(reply).values()) == [club.ledger.checkpoint("winter").encode()]


def test_a_receipt_warns_only_of_ones_own_units(club):
    club.start("spring", {"usa": ANN, "ussr": BOB}, position=None)
    receipt = club.ledger.file_orders("spring", "pass", power="usa")
    assert not [warning for warning in receipt.warnings if "unpaid" in warning.message]


def test_a_message_delivered_twice_has_one_effect_and_one_reply(club_on_each_database):
    club = club_on_each_database
    lines = "borrow 2000", "borow 2000", "status"
    messages = [written(ANN, club.packet("usa", line)) for line in lines]
    receipts = [club.deliver(raw) for raw in messages]
    club.send("usa", "borrow 1000")
    length = club.status.events
    assert [club.deliver(b"Received: by another route\n" + raw) for raw in messages] == receipts
    assert (club.status.events, club.filed("usa")) == (length, ["borrow 1000"])
    assert len(club.mail()[ANN]) == len(messages) + 1


def test_an_edited_message_that_keeps_its_id_is_not_taken_for_a_duplicate(club):
    raw = written(ANN, club.packet("usa", "borrow 2000"))
    club.deliver(raw)
    club.deliver(raw.replace(b"2000", b"3000"))
    assert club.filed("usa") == ["borrow 3000"]


def test_a_wrong_key_changes_and_reveals_nothing(club):
    length, key = club.status.events, club.keys["usa"]
    headers = [
        "orders winter usa turn 2 key not-the-right-key",
        f"orders winter usa turn 2 key {club.keys['ussr']}",
        f"orders winter atlantis turn 2 key {key}",
        f"orders summer usa turn 2 key {key}",
        "orders winter usa turn 2",
    ]
    receipts = [club.deliver(written("eve@example.org", f"{h}\nresign\nend")) for h in headers]
    assert all(receipt == receipts[0] for receipt in receipts)
    assert not receipts[0].accepted
    assert (club.status.events, club.mail()) == (length, {})


def test_forgeries_earn_a_few_hints_and_leave_the_players_allowance_alone(club):
    club.configure(rate_limit=2)
    for _ in range(6):
        club.deliver(written(ANN, "orders winter usa turn 2 key not-the-right-key\nresign\nend"))
    hints = club.mail()[ANN]
    assert len(hints) == 3
    assert club.keys["usa"] not in text_of(hints[0])
    assert club.send("usa", "borrow 1000").filed


def test_mail_over_the_rate_limit_is_refused_with_one_notice(club):
    club.configure(rate_limit=2)
    filed = [club.send("usa", f"borrow {n}000").filed for n in range(1, 6)]
    assert filed == [True, True, False, False, False]
    assert subjects(club.mail())[ANN] == [*["Re: My orders"] * 2, "[winter] Too much mail"]
    assert club.send("ussr", "pass").filed
    club.wait(minutes=61)
    assert club.send("usa", "pass").filed


def test_an_oversized_message_is_refused_with_its_limit(club):
    raw = written(ANN, club.packet("usa", "pass")) + b"x" * 5_000_000
    assert not club.deliver(raw).accepted
    assert "limit of 5 MB" in words_of(club.reply_to("usa"))


def test_a_seeded_game_takes_and_sends_no_mail(club):
    club.start("spring", seed=1)
    raw = written("eve@example.org", club.packet("usa", "pass").replace("winter", "spring"))
    assert not club.deliver(raw).accepted
    assert club.welcome == club.mail() == {}


def test_keys_reach_no_event_subject_memo_or_export(club):
    key = club.keys["usa"]
    lines = [f"borrow 1000 # {key}", "", f"press to all: {key.upper()}", "", f"dispute e1: {key}"]
    raw = written(ANN, club.packet("usa", *lines, "", "export"), subject=f"key {key}")
    assert club.deliver(raw.replace(b"Message-ID: <", f"Message-ID: <{key}".encode())).filed
    club.send("usa", f"borow {key}")
    with club.ledger.store.reading() as connection:
        remembered = connection.execute(memos.select()).all()
    store = club.ledger.store
    kept = repr([list(store.records("winter")), outbox.queued(store), remembered])
    boxes = club.mail()
    (export,) = [files for m in boxes[ANN] if (files := files_of(m).get("winter-usa.jsonl"))]
    others = [text_of(message) for to in (BOB, GAME_MASTER) for message in boxes[to]]
    assert key not in "".join([kept, export.decode(), *others]).lower()
    assert outbox.queued(store) == []


def test_requests_and_press_leave_filed_orders_alone(club):
    club.send("usa", "borrow 2000")
    club.send("ussr", "borrow 7000")
    club.mail()
    requests = ["Status.", "help", "report", "why usa cash", "why ussr cash", "export"]
    club.send("usa", *requests, "odds attack Western Canada from Alaska", "press to ussr: hello")
    assert club.filed("usa") == ["borrow 2000"]
    reply = club.reply_to("usa")
    for told in (
        "orders from China",
        "2 borrow 2000",
        "Orders, one a line",
        "Outcomes",
        "$7,000M",
    ):
        assert told in words_of(reply)
    assert "borrow 7000" not in words_of(reply) + files_of(reply)["winter-usa.jsonl"].decode()


def test_check_previews_and_files_nothing(club):
    length = club.status.events
    receipt = club.send("usa", "check", "borrow 2000", "press to all: hi", "", "dispute e1: no")
    assert (receipt.accepted, receipt.filed, club.status.events) == (True, False, length)
    assert "Checked, and not filed" in words_of(club.reply_to("usa"))


def test_a_request_does_not_swallow_a_mistyped_order_under_it(club):
    receipt = club.send("usa", "why usa cash", "borow 2000", "pass")
    assert [error.line for error in receipt.errors] == [3]


def test_filing_ahead_works_by_mail(club):
    assert club.send("usa", "borrow 1000", "turn 3", "repay 1000").filed
    assert (club.filed("usa"), club.filed("usa", 3)) == (["borrow 1000"], ["repay 1000"])


def test_press_goes_at_once_to_its_readers_and_once_only(club):
    club.send("usa", "borrow 1000", "press to ussr: <b>peace</b> & oil")
    boxes = club.mail()
    assert set(boxes) == {ANN, BOB}
    assert "<b>peace</b> & oil" in text_of(boxes[BOB][0])
    assert "&lt;b&gt;peace&lt;/b&gt; &amp; oil" in text_of(boxes[BOB][0], "html")
    club.send("usa", "borrow 2000", "press to ussr: <b>peace</b> & oil", "press to all: hello")
    boxes = subjects(club.mail())
    assert boxes[BOB] == boxes[CY] == ["[winter] Press from USA to all"]


def test_a_trade_is_offered_with_a_line_that_matches_it(club):
    offer = "trade with ussr give 1 oil get 2 grain"
    assert not with_outlook(club.ledger, club.send("usa", offer)).offers[0].matched
    club.send("usa", offer, "borrow 1000")
    (letter,), (offered,) = club.mail()[BOB], club.events("OfferMade")
    assert f"`accept e{offered.seq}`" in " ".join(text_of(letter).split())
    (line,) = [line for line in text_of(letter).splitlines() if line.startswith("trade ")]
    assert line == "trade with usa give 2 grain get 1 oil"
    assert with_outlook(club.ledger, club.send("ussr", line)).offers[0].matched
    assert subjects(club.mail())[ANN] == [f"[winter] USSR accepts the offer e{offered.seq}"]


@pytest.mark.parametrize("line", ["dispute e99999: no", "dispute e3", "dispute: it is wrong"])
def test_an_unsound_dispute_refuses_the_packet(club, line):
    receipt = club.send("usa", "borrow 1000", line)
    assert "dispute e812: TEXT" in receipt.errors[0].message
    assert (club.filed("usa"), club.events("DisputeRaised")) == (None, [])


@pytest.mark.parametrize("mark", ["> ", ""])
@pytest.mark.parametrize("width", [200, 60])
def test_the_referees_own_mail_does_not_break_a_reply(club, mark, width):
    club.send("ussr", "trade with usa give 1 oil get 2 grain")
    for letter in (club.welcome[ANN][0], club.reply_to("usa")):
        lines = [
            piece for line in text_of(letter).split("\n") for piece in textwrap.wrap(line, width)
        ]
        earlier = "\n".join(mark + line for line in lines)
        parts = [club.packet("usa", "borrow 1000"), earlier]
        for ordered in (parts, parts[::-1]):
            receipt = club.deliver(written(ANN, "\n\n".join(ordered)))
            assert receipt.orders == ["borrow 1000"], receipt.errors
        assert not club.deliver(written(ANN, f"Thanks!\n\n{earlier}")).accepted


def test_a_reissued_key_replaces_the_old_one(club):
    _, key = club.ledger.reissue_key("winter", "USA", "ann@example.net")
    (letter,) = club.run()["ann@example.net"]
    assert f"orders winter usa turn 2 key {key}" in text_of(letter)
    assert not club.send("usa", "pass").accepted
    club.keys["usa"] = key
    assert club.send("usa", "pass").filed


def test_a_message_that_breaks_the_referee_files_nothing_and_is_not_retried(club, monkeypatch):
    raw = written(ANN, club.packet("usa", "borrow 1000"))
    monkeypatch.setattr(intake, "_reply", lambda *_: {}[club.keys["usa"]])
    assert not club.deliver(raw).accepted
    assert not club.deliver(raw).accepted
    (fault,) = club.context.summary.faults
    assert "KeyError" in fault and club.keys["usa"] not in fault
    club.context.summary.faults.clear()
    assert club.filed("usa") is None
    assert subjects(club.mail()) == {
        ANN: ["[winter] Nothing was filed"],
        GAME_MASTER: ["[winter] A message could not be handled"],
    }
