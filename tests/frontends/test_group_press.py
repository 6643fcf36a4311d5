"""Press to several powers is one conversation, which only its members can read."""

import json
from textwrap import fill

import pytest
from msgspec.structs import replace

from ledger.audit.checks.procedure import _check_audience
from ledger.audit.findings import Fault
from ledger.game import events as ev
from ledger.service.commands import Ledger
from ledger.service.reading.press import conversations
from tests.frontends.mail.club import Club, words_of
from tests.frontends.web.clients import Web
from tests.service.games import events, file
from tests.terminal import supremacy

SEATS = {power: f"{power}@example.org" for power in ("usa", "ussr", "china", "europe")}
PLOT, ANSWER, ASIDE = "Shall we carve up Europe?", "Gladly.", "China is next."


@pytest.fixture
def club(tmp_path):
    """USA has written to USSR and China, and USSR has answered both, and then USA alone."""
    club = Club(tmp_path / "store.db", tmp_path)
    with club.ledger:
        club.start(players=SEATS, position={"turn": 2}, turns=2)
        file(club.ledger, "usa", f"borrow 1000\npress to Soviets and China: {PLOT}")
        club.first_letters = club.run()
        file(club.ledger, "ussr", f"press to china, usa, ussr: {ANSWER}\npress to usa: {ASIDE}")
        yield club


def test_each_front_end_shows_one_thread_and_how_to_answer_it(club):
    ledger, reply = club.ledger, "`press to usa, ussr: TEXT`"
    first, second, _ = events(ledger, ev.PressSent)
    assert (first.readers, second.readers) == (("ussr", "china"), ("china", "usa"))
    assert first.audience == second.audience == ("china", "usa", "ussr")

    letters = club.run()
    [opening], [letter] = (boxes["china@example.org"] for boxes in (club.first_letters, letters))
    assert opening["Subject"] == letter["Subject"] == "[winter] Press between China, USA and USSR"
    assert all(part in words_of(letter) for part in (PLOT, ANSWER, reply))
    assert ASIDE not in words_of(letter) and "europe@example.org" not in letters

    for command in (["press", "winter", "--as", "china"], ["report", "winter", "china"]):
        shown = " ".join(supremacy(*command, db=ledger.store.name).output.split())
        assert all(part in shown for part in ("Press with USA and USSR", PLOT, ANSWER, reply))
    chosen = ["press", "winter", "--as", "usa", "--with", "ussr", "--json"]
    [thread] = json.loads(supremacy(*chosen, db=ledger.store.name).output)["conversations"]
    assert [message["text"] for message in thread["messages"]] == [ASIDE]

    china = Web(ledger).seat("china")
    [group] = [thread for thread in china.get("press")["threads"] if thread["messages"]]
    group = china.post("press", to=group["with"], text="Count me in.")["threads"][-1]
    assert [message["from"] for message in group["messages"]] == ["usa", "ussr", "china"]


def test_an_outsider_reads_none_of_it_even_after_the_end(club, tmp_path):
    ledger, export = club.ledger, tmp_path / "x.jsonl"

    def shown_to(power):
        def run(*words):
            return supremacy(*words, "--as", power, db=ledger.store.name).output

        run("export", "winter", "-o", export, "--force")
        supremacy("audit", export, status=0)
        page = json.dumps([Web(ledger).seat(power).get(path) for path in ("press", "seat")])
        return [run("press", "winter"), run("log", "winter", "--json"), export.read_text(), page]

    assert not any(PLOT in text for text in shown_to("europe"))
    assert ledger.advance("winter", force=True).ending
    assert not any(PLOT in text for text in shown_to("europe"))
    assert all(PLOT in text and ASIDE not in text for text in shown_to("china"))
    supremacy("audit", "winter", db=ledger.store.name, status=0)


def test_the_audit_holds_a_message_to_its_readers():
    sent = ev.PressSent("usa", "ussr", PLOT, also=("china",), audience=("china", "usa", "ussr"))
    _check_audience(sent)
    for wrong in (("usa", "ussr"), None, ("china", "europe", "usa", "ussr")):
        with pytest.raises(Fault):
            _check_audience(replace(sent, audience=wrong))


def test_a_corrected_packet_does_not_repeat_it_and_all_stands_alone(club):
    ledger = club.ledger
    file(ledger, "usa", f"borrow 2000\npress to china, ussr: {PLOT}")
    refused = ledger.file_orders("winter", f"press to all, ussr: {PLOT}", power="usa")
    assert "not both" in refused.errors[0].message
    assert [press.text for press in events(ledger, ev.PressSent)] == [PLOT, ANSWER, ASIDE]


def test_wrapped_mail_keeps_a_group_and_a_condition_whole(club):
    reaction = (
        "if (ussr attacked me this turn or last or ussr defaulted on me this turn) and order 1 "
        "succeeded and ussr armies in Western Canada < 3: buy 1 oil"
    )
    words = "Let us three agree that nobody sells any oil at all before the fifth turn is over."
    lines = ("# the plan", "sell 1 oil", reaction, f"press to Soviet Union and China: {words}")
    receipt = club.send("usa", *(fill(line, 72) for line in lines))
    assert receipt.orders == ["sell 1 oil", reaction, f"press to ussr, china: {words}"]


def test_each_database_gives_the_last_messages_of_each_thread(empty_store):
    with Ledger.open(empty_store) as ledger:
        ledger.create_game(
            "winter", position={"players": [*SEATS], "expansions": []}, rules="printed"
        )
        readers = ("ussr, china", "ussr", "all", "china, ussr", "china", "ussr, china")
        file(ledger, "usa", "\n".join(f"press to {to}: {n}" for n, to in enumerate(readers)))

        def threads(before=None):
            found = conversations(ledger, "winter", "ussr", 2, before)
            return [([sent.text for sent in each.messages], each.has_earlier) for each in found]

        assert threads() == [(["1"], False), (["2"], False), (["3", "5"], True)]
        assert threads(events(ledger, ev.PressSent)[-1].seq)[-1] == (["0", "3"], False)
