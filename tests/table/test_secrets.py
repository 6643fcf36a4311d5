"""Cards and officers that the recorder learns of only as they are played, and sealed dice."""

import re

import pytest
from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.rulebook import load_rules
from ledger.service.recording.commands import check_line, record_line
from tests.service.games import events
from tests.table.games import ATTACK, SECRETS, armies, assert_sound, record, refusal, start


@pytest.fixture
def club(ledger):
    start(ledger, position=SECRETS)
    record(ledger, "stage 4")
    return ledger


def test_a_card_is_checked_against_what_is_still_possible(club):
    assert "Which spy card" in refusal(club, "usa: spy on ussr for cash; dice 1 1 1")
    assert "every copy" in refusal(club, "usa holds anthrax antidote")
    assert "does not hold cyanide" in refusal(club, "usa holds anthrax", "usa holds cyanide")
    record(club, f"{ATTACK} using nerve gas; ussr weapon phosgene; dice usa 1 1, ussr 1 2")
    assert armies(club) == (6 - (3 + 3) // 3, 5 - (2 + 5) // 3)
    usa = club.position("club")["powers"]["usa"]
    assert usa["cards"] == ["nerve gas", "unseen assassin", "unseen services", "unseen spy"]
    assert usa["hand_size"] == 4
    assert_sound(club, SECRETS)


def test_an_officer_is_known_where_he_appears_until_the_stage_ends(club):
    led = f"{ATTACK} led by Kellaway; ussr commander Orlov; dice usa 1 1, ussr 1 1"
    assert "What is Kellaway's offense?" in refusal(club, led)
    assert "no army or navy" in refusal(club, "Orlov 1/1 in Kola")
    record(club, "give ussr 1 army in Kola", f"{led}; Kellaway 4/2; Orlov 2/1")
    assert armies(club) == (6 - (2 + 1) // 3, 5 - (2 + 4) // 3)
    shot = "usa: assassinate Orlov in Kola with assassin 5/3"
    assert "seen in Western Canada" in refusal(club, f"{shot}; dice 6 1")
    record(club, "stage 5")
    assert "Is Orlov in Kola?" in refusal(club, shot)
    record(club, f"{shot}; Orlov elsewhere", "undo", f"{shot}; dice usa 6, ussr 1")
    assert club.state("club").public.officers["Orlov"].status == "dead"
    assert_sound(club, SECRETS)


def test_only_the_rating_that_counts_need_be_told(club, run):
    def kellaway():
        return club.position("club")["powers"]["usa"]["officers"]["Kellaway"]

    record(club, "usa: post Kellaway to Alaska")
    assert (kellaway()["post"], kellaway()["unseen"]) == ("Alaska", ["offense", "defense"])
    record(club, f"{ATTACK}; Kellaway offence 4; dice usa 1 1, ussr 1 1")
    assert armies(club) == (6, 5 - (2 + 4) // 3)
    assert (kellaway()["offense"], "defense" in kellaway()) == (4, False)
    assert re.search(r"Kellaway +4 +\?", run("officers", "club").output)
    start(club, "again", club.position("club"))
    assert club.state("again").private["usa"].officers == club.state("club").private["usa"].officers
    assert "offense is 4" in refusal(club, "Kellaway 3/2")
    record(club, "Kellaway 4/2", "officer Orlov defense 1")
    assert (kellaway()["defense"], "unseen" in kellaway()) == (2, False)
    assert_sound(club, SECRETS)


def test_an_antidote_may_first_be_seen_when_fortuna_strikes(ledger):
    powers = {"ussr": {"cards": ["unseen weapons"]}}
    start(ledger, position=SECRETS | {"expansions": "all", "powers": powers})
    assert "can be struck" in refusal(ledger, "fortuna anthrax in Kola")
    record(ledger, "fortuna anthrax in W. Canada; dice 3")
    assert armies(ledger) == (6, 2)
    record(ledger, "undo", "turn 2; cards anthrax, W. Canada; ussr antidote show")
    assert armies(ledger) == (6, 5)
    assert ledger.position("club")["powers"]["ussr"]["cards"] == ["anthrax antidote"]


def test_an_officer_may_die_unseen(club, run):
    run("record", "club", "-", input="officer Orlov dead")
    run("db", "rebuild")
    assert "Orlov is dead" in refusal(club, "Orlov 1/1 in Western Canada")
    assert_sound(club, SECRETS)


def test_sealed_dice_cannot_be_tried_unseen(ledger):
    start(ledger, position=SECRETS | {"powers": {}}, dice="sealed", seed=3)
    record(ledger, "stage 4")
    assert "leave out dice" in refusal(ledger, f"{ATTACK}; dice 6 6 1 1")
    line = f"{ATTACK}; ussr defend pay"
    checked = check_line(ledger, "club", line)
    assert checked.line.need is None
    assert not [event for event in checked.events if isinstance(event, ev.DiceRolled)]
    assert "Stage 3" in refusal(ledger, line, "usa: sell 1 oil")
    assert record_line(ledger, "club", line).line.need.kind == "choice"
    [shown] = events(ledger, ev.ChanceShown, "club", viewer="public")
    record(ledger, line, "undo", line)
    rolls = [
        (roll.roller, roll.dice) for roll in events(ledger, ev.DiceRolled, "club", voided=True)
    ]
    assert rolls == [*shown.rolls] * 2
    assert_sound(ledger, SECRETS | {"powers": {}})


def test_a_question_does_not_change_the_card_that_the_program_drew(ledger):
    rules = {
        "fortuna": {
            "deck": dict.fromkeys(load_rules("all", "printed").fortuna.deck, 0) | {"earthquake": 9}
        }
    }
    forces = {
        area: {"usa": {"armies": 1}} for area in load_rules("all", "printed").board.territories[:12]
    }
    at_random = {"players": ["usa", "ussr"], "expansions": ["fortuna"], "forces": forces}
    start(ledger, position=at_random | {"stage": 6, "rules": rules}, dice="sealed", seed=3)
    asked = record_line(ledger, "club", "turn 3 stage 3")
    assert asked.line.need.decision == "earthquake"
    stored = record_line(ledger, "club", "turn 3 stage 3; usa earthquake pay")
    first, second = (
        [replace(e, seq=0, cause=0) for e in attempt.events if isinstance(e, ev.Chance)]
        for attempt in (asked, stored)
    )
    assert first == second
