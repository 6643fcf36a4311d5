"""Transcripts: what they play, how they may be typed, and what refuses them."""

import pytest

from ledger import LedgerError
from ledger.game import events as ev
from ledger.service import rulings
from ledger.service.recording import commands
from ledger.store.selection import select_events
from projections.table.view import table_view
from tests.service.games import events
from tests.table.games import (
    ATTACK,
    FRONT,
    armies,
    assert_sound,
    position,
    record,
    refusal,
    start,
)

TIDY = """\
turn 2
stage 3
usa: sell 2 oil
stage 4
usa: attack W. Canada from Alaska; dice usa 1 2, ussr 2 2
usa: attack W. Canada from Alaska; dice usa 6 6, ussr 6 6
undo
stage 6
usa: research neutron bomb site Alaska; cards 3
stage 7
ussr: prospect oil; cards 2, Iran oil
"""
LOOSE = """\
# Tuesday
Turn two, Stage 3 (Sell)\r
 - U.S.A. :  Sell two oil.

STAGE 4:
1. United States attack western canada from alaska, dice: US 1+2 and Soviet Union 2, 2
Stage\u00a06
usa: research neutron bombs site Alaska
  ; Cards: three, nuke.   # at last
stage 7;
Soviet Union\uff1a prospect oil; card 2 and iran oil
"""


@pytest.fixture
def club(ledger):
    start(ledger)
    return ledger


def test_a_transcript_is_played_by_the_rules_however_it_is_typed(club):
    record(club, TIDY)
    state = club.state("club")
    # Salaries; 2 oil at 500; 3 cards at 200, a silo and a bomb.
    assert state.cash("usa") == 7000 - 60 + 1000 - 600 - 100 - 750
    assert state.cash("ussr") == 7000 - 50 - 400
    assert armies(club) == (5, 4)
    assert "Iran oil" in state.private["ussr"].companies
    assert [roll.dice for roll in events(club, ev.DiceRolled, "club")] == [(1, 2), (2, 2)]
    start(club, "loose")
    record(club, LOOSE, game="loose")
    assert position(club, "loose") == position(club)
    assert_sound(club)


def test_a_transcript_need_not_tell_of_fortuna(ledger):
    start(ledger, position=FRONT | {"expansions": "all"})
    warned = [line for line in record(ledger, TIDY).lines if line.warnings]
    assert [line.number for line in warned] == [2]
    assert "No Fortuna card is given for turn 2" in warned[0].warnings[0]
    assert armies(ledger) == (5, 4)
    quake = "fortuna earthquake Alaska; dice 1"
    record(ledger, "turn 3", "stage 1", quake, f"turn 5; {quake}", "turn 6; fortuna none")
    assert [event.turn for event in events(ledger, ev.FortunaTurned, "club")] == [3, 5]
    assert "Too many cards" in refusal(ledger, "fortuna calm year", "fortuna calm year")
    assert_sound(ledger, FRONT | {"expansions": "all"})


def test_a_transcript_need_not_tell_of_the_set_up(ledger):
    ledger.create_game("club", ["usa", "ussr"], pace="action", dice="table", rules="printed")
    assert "lacks the dice" in refusal(ledger, "setup; dice India 4")
    assert "it needs 13 oil" in refusal(ledger, "stage 3", "usa: sell 13 oil")
    first, *_ = record(ledger, "usa: borrow 1000", "stage 3", "usa: sell 1 oil").lines
    assert "the program has rolled them" in first.warnings[0]
    state = ledger.state("club")
    assert (state.debt("usa"), state.holder("India")) == (1000, "warlord")


def test_undo_in_a_file_takes_back_the_line_above_even_if_that_did_nothing(club):
    record(club, "stage 3", "usa: sell 1 oil", "stage 3", "undo")
    assert club.state("club").stock("usa", "oil") == 7


def test_the_end_of_the_game_is_foretold(ledger):
    start(ledger, position=FRONT | {"expansions": "all"}, dice="sealed", turns=2)
    assert [commands.ends_game(ledger, "club", f"turn {n}") for n in (2, 3)] == [False, True]
    held = commands.record(ledger, "club", "stage 3\nturn 3", may_end=False)
    assert (held.accepted, held.ends_game, held.errors[0].line) == (False, True, 2)
    assert ledger.state("club").public.stage == 0


def test_a_fork_in_mid_stage_and_a_file_of_rules_are_written_out(club, run, tmp_path):
    record(club, "stage 6", "usa: build 1 army in Alaska")
    rulings.fork(club, "club", "branch")
    (house := tmp_path / "house.toml").write_text(
        "[units.army]\nprice = 150\n[options]\nsam = true\n[market]\ntrack = "
        f"{[*club.state('club').rules.market.track, 2000]}"
    )
    rulings.rule(club, "branch", ["set", str(house)], "House rules")
    house.unlink()
    record(club, "usa: build 2 armies in Alaska", game="branch")
    written = run("transcript", "branch").output
    run(*written.splitlines()[1].split()[2:])
    record(club, written, game="copy")
    assert position(club, "copy") == position(club, "branch")
    assert club.state("copy").cash("usa") == 7000 - 60 - 100 - 2 * 150


def test_each_error_names_its_line_and_cause(club):
    battle = "stage 4", f"{ATTACK}; dice usa 1 2"
    cases = {
        battle: "Too few dice: USSR rolls 2 dice for the defense of Western Canada",
        (battle[0], f"{battle[1]}, ussr 2 2 2"): "Too many dice for USSR",
        (battle[0], f"{battle[1]}, ussr 2 7"): "'7' will not do as a die",
        (battle[0], f"{battle[1]}, ussr 22"): "'22' will not do as a die",
        (battle[0], f"{battle[1]}, ussr 2 2; usa defend resist"): "USA has no 'defend'",
        (battle[0], f"{battle[1]}, ussr 2 2; ussr counterattack Kola from Russia"): "not hold Kola",
        ("stage 3", "usa: sell 9 oil"): "you have 8 oil",
        ("stage 3", "usa: sell 1 oil; cards 2"): "Too many cards",
        ("stage 3", "usa: buy 1 oil"): "Write 'stage 7' first",
        ("stage 4", "usa: sell 1 oil"): "Stage 3, which is over",
        ("stage 4", "stage 3"): "Stage 3 of turn 2 is over",
        ("stage 7", "usa: prospect oil; cards 2, Burma grain"): "no oil company",
        ("stage 7", "usa: prospect oil max 400; cards 3, Iran oil"): "allow 2 cards, not 3",
        ("stage 7", *["usa: prospect oil; cards 1, Iran oil"] * 2): "not in the Resource deck",
        ("stage 6", "usa: research nuke"): "How many cards",
        ("china: pass",): "China is not in this game",
        ("usa: press to all: Hello",): "no use at a table",
        ("turn 13",): "To end it, write 'turn 13' in turn 12",
        ("turn 12", "turn 13", "undo"): "Line 2 ends the game",
        (battle[0], f"{battle[1]}; ussr defend maybe"): "'pay', 'resist' or 'default'",
        (battle[0], f"{battle[1]}; ussr"): "Expected a kind of choice",
        (battle[0], f"{battle[1]}; ussr: sell 1 oil"): "A line holds one order",
        ("rule replace usa person",): "for the game master",
        ("undo",): "no line to take back",
    }
    for lines, cause in cases.items():
        assert cause in refusal(club, *lines)
    errors = club.record("club", "usa: sell 1 oil\nstag 3\n\nusa: sel 2 oil").errors
    assert [error.line for error in errors] == [1, 2, 4]


def test_the_limits_of_a_stage_and_a_turn_outlast_a_command(club):
    record(club, "stage 3", "usa: sell 1 oil", "stage 4", f"{ATTACK}; dice 1 1 1 1", "stage 6")
    for _ in range(3):  # One set of supplies builds three units.
        record(club, "usa: build 1 army in Alaska")
    assert club.state("club").stock("usa", "grain") == 8 - 1 - 1
    rulings.fork(club, "club", "branch")
    record(club, "usa: build 1 army in Alaska", game="branch")
    assert club.state("branch").stock("usa", "grain") == 8 - 1 - 2
    assert "a power plays 3 stages" in refusal(club, "stage 7", "usa: buy 1 oil")


def test_undo_is_appended_and_takes_back_one_typed_line_at_a_time(club):
    before = position(club)
    record(club, "stage 3", "usa: sell 2 oil")
    sold = position(club)
    record(club, "count usa 123 cash, 0 oil; reason Counted", "price grain 200", "turn 5 stage 3")
    assert club.state("club", at="2").cash("usa") == 123
    assert club.state("club").price("grain") == 200
    assert events(club, ev.RulingMade, "club")[0].reason == "Counted"
    length = club.status("club").events
    record(club, "undo", "undo", "undo")
    assert (position(club), club.status("club").events) == (sold, length + 3)
    record(club, "undo", "undo")
    assert position(club) == before
    record(club, "stage 4", "take ussr 2 armies in W. Canada")
    rulings.rule(club, "club", "give usa 1 army in Alaska", "Left out")
    assert armies(club) == (7, 3)
    assert_sound(club)


def test_one_line_records_both_sides_of_a_deal(club):
    record(club, "stage 3", "usa: sell 1 oil", "undo")
    record(club, "usa: trade with ussr give 1 oil, 1 grain get 400")
    record(club, "ussr: trade with usa give 400 get 1 grain, 1 oil")
    assert club.state("club").stock("ussr", "oil") == 4
    assert "USSR cannot" in refusal(club, "usa: trade with ussr give 1 oil get 9000")
    record(club, "usa: trade with ussr give 100 get 200 on turn 3", "turn 3")
    [loan] = club.state("club").deals()
    record(club, f"ussr: default on e{loan.seq}", "stage 4")
    assert club.state("club").cash("ussr") == 7000 - 50 - 400 + 100 - 50
    assert_sound(club)


def test_the_view_says_whose_go_it_is_and_keeps_secrets(club):
    record(club, "usa: borrow 2000")
    usa, _ = table_view(club, "club").powers
    assert (usa.dues.interest, usa.dues.total) == (100, 160)
    seen = table_view(club, "club", "public")
    assert [(each.cash, each.dues) for each in seen.powers] == [(None, None)] * 2
    assert [(line.text, line.outcome) for line in seen.lines] == [("", ["Stage 1: Pay."])]
    goes = []
    for line in ("stage 3", "ussr: sell 1 oil", "usa: sell 1 oil", "ussr: pass", "usa: pass"):
        record(club, line)
        goes.append(table_view(club, "club").go)
    assert goes == ["", "usa", "ussr", "usa", ""]


def test_what_belongs_to_packets_is_refused(club):
    assert "takes no packets" in club.file_orders("club", "pass", power="usa").errors[0].message
    refused = {
        "no rounds to wait for": lambda: club.advance("club", force=True),
        "cannot have bots": lambda: rulings.rule(club, "club", "replace usa bot", "Gone"),
        "cannot have a deadline": lambda: start(club, "timed", deadline="24h"),
        "played by packets": lambda: club.record("mailed", "stage 3"),
    }
    club.create_game("mailed", position=FRONT, rules="printed")
    for cause, command in refused.items():
        with pytest.raises(LedgerError, match=cause):
            command()


def test_a_thousand_undos_leave_the_lines_readable(club, monkeypatch):
    lines = record(club, "stage 3", "usa: sell 1 oil", "ussr: sell 1 oil", "usa: pass").lines
    voided = range(lines[2].first, lines[2].last + 1)
    later = [range(seq, seq + 2) for seq in range(1000, 5000, 3)]
    monkeypatch.setattr(club.store, "voids", lambda game: [voided, *later])
    live = select_events(club.store, "club", ev.LineEntered)
    assert [line.text for line in live] == ["stage 3", "usa: sell 1 oil", "usa: pass"]
