"""Cards and officers that the recorder learns of only as they are played, and sealed dice."""

import pytest

from ledger.game import events as ev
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
    assert "Kellaway's offense and defense" in refusal(club, led)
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


def test_an_antidote_may_first_be_seen_when_fortuna_strikes(ledger):
    powers = {"ussr": {"cards": ["unseen weapons"]}}
    start(ledger, position=SECRETS | {"expansions": "all", "powers": powers})
    assert "Which Fortuna card" in refusal(ledger, "stage 3")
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
    assert not ledger.record("club", f"{line}\nusa: sell 1 oil").accepted
    assert record_line(ledger, "club", line).line.need.kind == "choice"
    [shown] = events(ledger, ev.ChanceShown, "club", viewer="public")
    record(ledger, line, "undo", line)
    rolls = [
        (roll.roller, roll.dice) for roll in events(ledger, ev.DiceRolled, "club", voided=True)
    ]
    assert rolls == [*shown.rolls] * 2
    assert_sound(ledger, SECRETS | {"powers": {}})
