"""A game master cheats, and the audit names the event."""

import pytest
from msgspec.structs import replace

from ledger.crypto import dice
from ledger.crypto.keys import Secrets, public_key
from ledger.game import events as ev
from ledger.game.accounts import BANK, Transfer, earn
from ledger.game.rulebook import amend
from ledger.game.state import Line

BOTH = ["referee", "public"]


@pytest.fixture
def roll(played):
    return played.all(ev.DiceRolled)[0]


@pytest.mark.parametrize("view", [*BOTH, "usa"])
def test_the_forger_alone_leaves_no_trace(played, caught, view):
    assert caught(played.events, view, played.notes.values()) is None


def test_an_edited_event(played, caught):
    lines, loan = played.lines(), played.all(ev.LoanTaken)[0]
    lines[loan.seq] = lines[loan.seq].replace(b",1000,", b",9000,")
    assert caught(lines) == (loan.seq, "chain")


def test_a_removed_event(played, caught, roll):
    lines = played.lines()
    del lines[roll.seq]
    assert caught(lines) == (roll.seq, "chain")


def test_swapped_events(played, caught):
    lines = played.lines()
    lines[20], lines[21] = lines[21], lines[20]
    assert caught(lines) == (20, "chain")


def test_an_added_event(played, caught, roll):
    lines = played.lines()
    lines.insert(roll.seq + 1, lines[roll.seq])
    assert caught(lines) == (roll.seq + 1, "chain")
    assert caught([*played.lines(), lines[-1]]) == (len(played.events) + 1, "file")


def test_events_removed_swapped_or_added_under_fresh_hashes(played, caught):
    loan = played.all(ev.LoanTaken)[0]
    before, (after, *rest) = played.events[: loan.seq - 1], played.events[loan.seq :]
    assert caught([*before, after, *rest]) == (loan.seq, "rules")
    assert caught([*before, after, loan, *rest]) == (loan.seq, "rules")
    assert caught([*before, loan, loan, after, *rest]) == (loan.seq + 1, "rules")


def test_a_cut_off_tail(played, caught, roll):
    turn_3, last = (event.seq for event in played.all(ev.RoundOpened)[-2:])
    assert caught(played.lines()[: turn_3 + 1]) == (turn_3 + 1, "chain")
    assert caught(played.events[: roll.seq]) == (roll.seq + 1, "procedure")
    # Cut between two commands and signed again, only a kept checkpoint shows it.
    assert caught(played.events[:turn_3]) is None
    assert caught(played.events[:turn_3], kept=[played.notes[last]]) == (turn_3 + 1, "checkpoint")


@pytest.mark.parametrize("view", BOTH)
def test_a_history_rewritten_with_all_hashes_redone(played, caught, view):
    press = played.all(ev.PressSent)[0]
    events = played.changed(press, text="I surrender")
    assert caught(events, view) is None
    first_after = min(seq for seq in played.notes if seq >= press.seq)
    assert caught(events, view, played.notes.values()) == (first_after, "checkpoint")


def test_a_history_rewritten_under_a_new_key(played, caught):
    secrets = Secrets(played.secrets.dice, bytes(32))
    events = played.changed(played.events[0], public_key=public_key(secrets.private_key).hex())
    assert caught(events, secrets=secrets) is None
    assert caught(events, kept=played.notes.values(), secrets=secrets) == (1, "checkpoint")


def test_a_signature_by_another_key(played, caught):
    assert caught(played.events, "usa", secrets=Secrets.fresh()) == (1, "checkpoint")


@pytest.mark.parametrize("view", BOTH)
def test_a_rerolled_die(played, caught, roll, view):
    faces = (roll.dice[0] % 6 + 1, *roll.dice[1:])
    assert caught(played.changed(roll, dice=faces), view) == (roll.seq, "dice")


@pytest.mark.parametrize("change", [{"number": 7}, {"source": "table"}, {"source": "hidden"}])
def test_a_die_taken_from_elsewhere(played, caught, roll, change):
    assert caught(played.changed(roll, **change), "public") == (roll.seq, "dice")


def test_a_public_die_hidden_from_the_players(played, caught, roll):
    events, next_roll = played.changed(roll, audience=()), played.all(ev.DiceRolled)[1]
    assert caught(events, "public") == (next_roll.seq, "dice")
    assert caught(events) == (roll.seq, "dice")


def test_a_hidden_die_or_card_is_caught_at_the_end(campaign, caught):
    roll = next(event for event in campaign.all(ev.DiceRolled) if event.source == "hidden")
    events = campaign.changed(roll, dice=tuple(face % 6 + 1 for face in roll.dice))
    assert caught(events, game=campaign) == (roll.seq, "dice")
    draw = campaign.all(ev.CardDrawn)[0]
    assert caught(campaign.changed(draw, card="nuke"), game=campaign) == (draw.seq, "rules")


def test_a_seed_or_secret_other_than_the_one_promised(played, campaign, caught):
    opened, seed = played.all(ev.RoundOpened)[0], played.all(ev.SeedRevealed)[0]
    assert caught(played.changed(seed, seed="00" * 32), "public") == (seed.seq, "seeds")
    assert caught(played.changed(opened, seed_hash=dice.digest(b""))) == (opened.seq, "seeds")
    last = campaign.events[-1]
    assert caught(campaign.changed(last, secret="00" * 32), game=campaign) == (last.seq, "seeds")


def test_a_finished_game_that_still_withholds_events(campaign, caught):
    first = next(event for event in campaign.events if not event.visible_to("usa"))
    assert caught(campaign.events, "usa", game=campaign) == (first.seq, "audience")


def test_an_officers_rating_changed_in_secret(played, caught, roll):
    end = len(played.events)
    rated = ev.OfficerRated("usa", "Grant", 6, 6, "Alaska", audience=("usa",))
    for view in ("referee", "usa"):
        assert caught(played.extended(rated), view) == (end + 1, "procedure")
    cited = replace(rated, cause=end + 1)
    cover = ev.RulingMade("change nothing", "No fault.", rule="ruling.dismissal")
    assert caught(played.extended(cover, cited)) == (end + 2, "procedure")
    ruling = replace(cover, rule="ruling.officers")
    assert caught(played.extended(ruling, cited)) is None
    assert caught(played.extended(replace(ruling, audience=()), cited)) == (end + 1, "audience")
    assert caught(played.extended(ruling, replace(cited, audience=()))) == (end + 2, "audience")
    in_battle = [*played.events[: roll.seq], rated, *played.events[roll.seq :]]
    assert caught(in_battle) == (roll.seq + 1, "rules")


@pytest.mark.parametrize("view", BOTH)
def test_a_dropped_packet(played, caught, view):
    closed = played.all(ev.RoundClosed)[0]
    events = played.changed(
        closed, commitments={"usa": closed.commitments["usa"]}, missed=("ussr",)
    )
    assert caught(events, view) == (closed.seq, "packets")


def test_a_packet_struck_from_the_record_contradicts_its_receipt(played, caught):
    filed = played.all(ev.PacketFiled)[-1]
    receipt = played.notes[filed.seq + 1]
    assert caught(played.events[: filed.seq - 1], kept=[receipt]) == (filed.seq, "checkpoint")


@pytest.mark.parametrize(
    "change", [{"lines": ()}, {"lines": (Line(1, 2, "pass"),)}, {"salt": "00"}, {"turns": (2, 3)}]
)
def test_orders_other_than_the_player_wrote(played, caught, change):
    filed = played.all(ev.PacketFiled)[0]
    assert caught(played.changed(filed, **change), "usa") == (filed.seq, "packets")


def test_a_packet_rewritten_behind_its_commitment(played, caught):
    filed = played.all(ev.PacketFiled)[0]
    events = played.changed(filed, text="borrow 1000", lines=(Line(1, 2, "borrow 1000"),))
    assert caught(events) == (filed.seq, "packets")


def test_an_answer_other_than_the_player_gave(corrected, caught):
    answer = corrected.all(ev.AnswerFiled)[0]
    events = corrected.changed(answer, value="resist")
    assert caught(events, game=corrected) == (answer.seq, "packets")


def test_a_casualty_against_the_rules(played, caught):
    battle = played.all(ev.BattleFought)[0]
    extra = Transfer("army", 1, "Western Canada/ussr", BANK)
    events = played.changed(battle, transfers=(*battle.transfers, extra))
    assert caught(events) == (battle.seq, "rules")


def test_cheating_in_a_round_that_was_resumed_or_later_voided(corrected, caught):
    battles = corrected.all(ev.BattleFought)
    assert len(battles) > 4
    for battle in battles:
        events = corrected.changed(battle, transfers=(*battle.transfers, *earn("usa", 1)))
        assert caught(events, game=corrected) == (battle.seq, "rules")


@pytest.mark.parametrize(
    ("transfer", "audience", "check"),
    [
        (Transfer("oil", 99, "usa", BANK), None, "books"),
        (Transfer("army", 2**40, BANK, "Alaska/usa"), None, "books"),
        (Transfer("oil", -1, BANK, "usa"), None, "books"),
        (Transfer("army", 1, BANK, "Atlantis/usa"), None, "books"),
        (Transfer("army", 1, BANK, "Alaska/usa"), ("usa",), "audience"),
        (Transfer("cash", 1, "ussr.vault", "usa.vault"), ("usa",), "audience"),
    ],
)
def test_even_a_ruling_keeps_the_books(played, caught, transfer, audience, check):
    end, ruling = len(played.events), ev.RulingMade("adjust", "Because.", rule="ruling.holdings")
    effect = ev.HoldingsAdjusted("usa", cause=end + 1, audience=audience, transfers=(transfer,))
    assert caught(played.extended(ruling, effect)) == (end + 2, check)


def test_things_slipped_in_between_rounds(played, caught):
    due = len(played.events) + 1
    gift = ev.PressSent("usa", "all", "hello", transfers=earn("usa", 5000))
    assert caught(played.extended(gift)) == (due, "books")
    assert caught(played.extended(played.events[-1]), "public") == (due, "procedure")
    assert caught(played.extended(ev.Rewound(30, "rerun", "Why not."))) == (due, "procedure")


def test_a_ruling_that_misstates_a_rule_or_the_score(corrected, caught):
    change, ended = corrected.all(ev.RulesChanged)[0], corrected.all(ev.GameEnded)[0]
    rules = amend(change.rules, {"turn": {"bids": 5}})
    assert caught(corrected.changed(change, rules=rules), game=corrected) == (change.seq, "rules")
    events = corrected.changed(change, market={"oil": 0})
    assert caught(events, game=corrected) == (change.seq, "rules")
    events = corrected.changed(ended, ending=replace(ended.ending, winners=()))
    assert caught(events, game=corrected) == (ended.seq, "rules")
