"""One line at a time: what it lacks, the prompt that asks for it, and a repeated request."""

import pytest

from ledger.orders import vocabulary
from ledger.orders.transcripts.completion import completions
from ledger.service.recording.commands import Seen, check_line, record_line
from tests.table.games import ATTACK, armies, record, start


@pytest.fixture
def club(ledger):
    start(ledger)
    record(ledger, "stage 4")
    return ledger


def test_the_prompt_asks_only_for_what_it_lacks(club, run):
    typed = [
        *(ATTACK, "resist", "1 9", "1 2 3", "", "no"),
        *(ATTACK, "3 3", "1 1"),
        f"{ATTACK}; dice usa 1 1, ussr 1 1",
    ]
    said = run("record", "club", input="\n".join(typed)).output
    assert said.count("Pay a set?") == 2
    assert "USA rolls 2 dice, then USSR rolls 1 die: 1 9\n'9' will not do as a die" in said
    assert "USSR rolls 2 dice for the defense of Western Canada: 1 1" in said
    assert said.count("USA rolls 1+2 = 3: 1 army destroyed") == 1
    assert said.index("USA rolls 1+2 = 3") < said.index("Counterattack?")
    assert armies(club) == (5, 2)
    assert "Not recorded" in run("record", "club", input=f"{ATTACK}\n", status=1).output


def test_an_answer_may_be_short_or_be_the_dice(club, run):
    typed = [ATTACK, "maybe", "n", "1 2 3", "undo", ATTACK, "usa 3 3, ussr 1 1"]
    said = run("record", "club", input="\n".join(typed)).output
    assert said.count("Pay a set?") == 3
    assert "USA rolls 2 dice, then USSR rolls 1 die: 1 2 3" in said
    assert armies(club) == (6, 3)


def test_a_late_answer_falls_to_the_roll_that_was_asked_about(club):
    line = f"{ATTACK} times 2; dice 1 1 1 1; ussr reinforce none; ussr counterattack none"
    need = check_line(club, "club", line).line.need
    assert (need.decision, need.options) == ("defend", ("pay", "resist"))
    need = check_line(club, "club", f"{line}; {need.clause} resist").line.need
    assert [(throw.roller, throw.count) for throw in need.throws] == [("usa", 2), ("ussr", 1)]


def test_a_repeated_request_doubles_nothing_and_undo_names_its_line(club):
    line = f"{ATTACK}; dice 1 2 1 1"
    first, again, other = (
        record_line(club, "club", line, asks=False, request_id=name) for name in "aab"
    )
    assert first == again
    assert armies(club) == (6, 3)
    for seen in (0, first.line.first):
        assert "no longer the last" in record_line(club, "club", "undo", seen=Seen(seen)).line.error
    for _ in range(2):
        undone = record_line(club, "club", "undo", request_id="c", seen=Seen(other.line.first))
        assert undone.line.undone
    assert armies(club) == (6, 4)


def test_completion_finishes_powers_verbs_and_names_of_several_words(club):
    words = vocabulary(club.state("club"))
    assert completions("uss", words) == [("ussr: ", 3)]
    assert completions("usa: att", words) == [("attack", 3)]
    assert completions("usa: attack western c", words) == [("Western Canada", 9)]
    assert completions("re", words, ("pay", "resist")) == [("resist", 2)]


def test_before_the_set_up_no_command_shows_a_position_of_zeros(ledger, run):
    start(ledger, position=None, players=["usa", "ussr"])
    for command in (["show", "club"], ["detente", "club"], ["report", "club", "usa"]):
        said = " ".join(run(*command).output.split())
        assert "record the line `setup`" in said
        assert "$0M" not in said
    record(ledger, "setup; roll")
    assert "$7,000M" in run("show", "club").output
