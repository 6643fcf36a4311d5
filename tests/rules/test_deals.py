"""Which acts break a pact, which deals are impossible, and an offer's life between rounds."""

import tomllib

import pytest

from ledger.audit.checks.deals import DealCheck
from ledger.audit.findings import Fault
from ledger.engine.cases import try_case
from ledger.engine.filing import file_packet
from ledger.engine.receipts import add_outlook
from ledger.game import events as ev
from ledger.positions.writing import position_of
from ledger.rules.deals.terms import MOST_DEALS
from tests.games import NOW, Game

ARMED = tomllib.loads("""
players = ["usa", "ussr"]
expansions = "all"
stages = [4, 5]
deals.e900 = { power = "usa", terms = "pact with ussr until turn 5 forfeit 1000" }
forces.Alaska.usa = { armies = 1, planes = 1, silos = 1 }
forces."Western Canada".ussr = { armies = 1, silos = 1 }
forces."Eastern USA".usa = { armies = 1 }
control."Eastern Canada" = "ussr"
powers.ussr = { l_stars = 1, officers.Orlov = { defense = 3, post = "Western Canada" } }
[powers.usa]
nukes = 1
l_stars = 1
cards = ["spy 2", "saboteur 2", "assassin 3/1", "cloud burst"]
""")
OFFER, MATCH = "trade with ussr give 2 oil get 900", "trade with usa give 900 get 2 oil"


@pytest.mark.parametrize(
    ("line", "ours", "theirs", "act"),
    [
        ("bomb Western Canada from Alaska target silos", [1], [], "raid"),
        ("launch 1 nuke at Western Canada", [], [1], "missiles"),
        ("duel l-star against ussr l-star", [1], [1], "duel"),
        ("envirowar cloud burst on Western Canada target armies", [1], [], "envirowar"),
        ("move 1 army from Eastern USA to Eastern Canada", [], [], "occupation"),
        ("spy on ussr for cash", [1], [6, 1], "spy"),
        ("spy on ussr for cash", [6, 6], [1], None),
        ("sabotage ussr oil", [6, 1], [], "saboteur"),
        ("sabotage ussr oil", [6, 6], [], None),
        ("assassinate Orlov in Western Canada", [1], [6], "assassin"),
        ("assassinate Orlov in Western Canada", [6], [1], None),
        ("assassinate Orlov in Kola", [], [], None),
    ],
)
def test_what_breaks_a_pact_is_warned_of_and_recorded(line, ours, theirs, act):
    trial = try_case(ARMED | {"orders": {"usa": line}, "dice": {"usa": ours, "ussr": theirs}})
    assert (trial.problems, trial.position["failed"]["usa"]) == ([], [])
    breaches = [event for event in trial.events if isinstance(event, ev.PactBroken)]
    assert [(each.act, each.audience) for each in breaches] == [(act, None)] * bool(act)
    assert trial.state.cash("ussr") == 7000 + 1000 * bool(act)
    warnings = str(Game(players=(), position=ARMED).file("usa", line).receipt.warnings)
    assert "would break your pact e900 with USSR" in warnings


def start(**terms):
    return Game(players=("usa", "ussr", "china"), position={"expansions": []}, **terms)


def offer(game, line=OFFER):
    return next(e.seq for e in game.file("usa", line).events if isinstance(e, ev.OfferMade))


def receipt_for(game, power, text):
    state = game.state.copy()
    filing = file_packet(state, b"", power, text, NOW)
    add_outlook(filing.receipt, state, filing.packet)
    return filing.receipt


def refusal(game, power, text):
    return " ".join(error.message for error in receipt_for(game, power, text).errors)


@pytest.mark.parametrize(
    ("line", "option", "cause"),
    [
        ("pact with usa until turn 5", "", "with yourself"),
        ("pact with ussr until turn 1", "", "turn 1 is past"),
        ("trade with ussr give 5 on turn 1 get nothing", "", "turn 1 is past"),
        ("trade with ussr give 5 on turn 13 get nothing", "", "ends with turn 12"),
        ("trade with ussr give Alaska get 5", "", "its own home"),
        ("trade with ussr give 5 get Barents Sea", "", "nobody can own"),
        ("trade with ussr give 2 armies get 5", "", "only vehicles"),
        ("trade with ussr give Iran, Iran on turn 4 get 5", "", "named twice"),
        ("pact with ussr until turn 5", "pacts", "without pacts"),
        ("trade with ussr give 5 on turn 3 get 4", "trades_over_time", "without trades over time"),
        ("trade with ussr give Iran oil get 4", "property_trades", "without trades of companies"),
        ("accept e7", "offers", "without answering offers"),
    ],
)
def test_an_impossible_deal_is_refused_with_its_cause(line, option, cause):
    assert cause in refusal(
        start(rules={"options": {option: False} if option else {}}), "usa", line
    )


@pytest.mark.parametrize(
    ("steps", "is_made"),
    [
        ([("ussr", "accept {}")], True),
        ([("ussr", "accept {}"), ("usa", "pass"), ("ussr", "pass")], True),
        ([("ussr", f"accept {{}}\n{MATCH}"), ("usa", f"{OFFER}\nwait")], True),
        ([("ussr", "if oil > 1: accept {}")], True),
        ([("ussr", "if oil > 9: accept {}")], False),
        ([("ussr", MATCH), ("usa", "pass")], False),
        ([("ussr", MATCH), ("usa", "pass"), ("usa", OFFER)], True),
        ([("ussr", MATCH), ("usa", "withdraw {}")], False),
        ([("usa", "withdraw {}"), ("ussr", "pass\naccept {}")], False),
        ([("usa", "withdraw {}"), ("usa", OFFER), ("ussr", MATCH)], True),
        ([("ussr", "decline {}"), ("usa", OFFER), ("ussr", "pass\naccept {}")], False),
        ([("ussr", "decline {}"), ("ussr", MATCH)], True),
        ([("china", "pass\naccept {}")], False),
        ([], False),
    ],
)
def test_an_offer_is_made_once_or_not_at_all(steps, is_made):
    game = start()
    number = offer(game)
    for power, text in steps:
        game.file(power, text.format(f"e{number}"))
    game.resolve()
    assert (game.state.cash("usa"), game.state.stock("ussr", "oil")) == (
        7000 + 900 * is_made,
        3 + 2 * is_made,
    )
    assert not any(private.deals for private in game.state.private.values())


def test_a_counter_offer_declines_the_first():
    game = start()
    first = offer(game)
    [*_, counter] = game.file(
        "ussr", f"trade with usa give 700 get 2 oil instead of e{first}"
    ).events
    assert "not an open offer" in refusal(game, "ussr", f"accept e{first}")
    assert "was declined" in receipt_for(game, "usa", OFFER).offers[0].note
    game.file("usa", f"accept e{counter.seq}")
    game.resolve()
    assert game.state.cash("usa") == 7700


def test_an_accepted_offer_keeps_its_condition():
    game = start()
    game.file("ussr", f"accept e{offer(game, f'if cash > 9000: {OFFER}')}")
    game.resolve()
    assert (game.state.cash("usa"), game.of_type(ev.DealEnded)[0].how) == (7000, "undeliverable")


def test_at_stage_pace_a_pact_binds_from_the_next_stage_and_a_repeated_line_does_nothing():
    game, line = start(pace="stage"), "pact with ussr until turn 2"
    number = offer(game, line)
    game.resolve()
    game.file("ussr", f"accept e{number}")
    game.resolve()
    assert [event.stage for event in game.of_type(ev.DealMade)] == [3]
    game.file("usa", line)
    while game.state.public.turn == 2:
        game.resolve()
    assert (len(game.of_type(ev.OfferMade)), game.of_type(ev.OrderLapsed)) == (1, [])
    assert [event.how for event in game.of_type(ev.DealEnded)] == ["kept"]


def test_the_preview_counts_what_is_accepted_and_what_falls_due():
    game = start()
    number = offer(game, "trade with ussr give 2000 get 9500 on turn 3")
    accepting = receipt_for(game, "ussr", f"accept e{number}")
    assert accepting.preview[-1].cash == 9000
    assert accepting.due == [f"On turn 3 you owe USA $9,500M, under e{number}."]
    game.file("ussr", f"accept e{number}")
    game.resolve()
    assert [row.cash for row in receipt_for(game, "usa", "pass").preview[1:3]] == [5000, 14500]
    assert "would default" in str(receipt_for(game, "ussr", "pass").warnings)
    assert receipt_for(game, "ussr", "borrow 1000").warnings == []


def test_offers_from_others_do_not_use_up_the_limit():
    game = start()
    lines = [f"pact with ussr until turn 5 forfeit {n}00" for n in range(MOST_DEALS + 1)]
    game.file("usa", "\n".join(lines[1:]))
    assert "at most 100 offers" in refusal(game, "usa", f"turn 3\n{lines[0]}")
    assert refusal(game, "usa", "\n".join(lines[:-1])) == refusal(game, "ussr", MATCH) == ""


def test_a_position_loses_no_deal():
    game = start()
    made = game.file(
        "usa",
        "trade with ussr give 10 get 20 on turn 3, 30 on turn 4\n"
        "pact with ussr until turn 9 except Iran forfeit 100 secret\n"
        "pact with ussr until turn 8\n"
        "turn 5\npact with china until turn 6",
    ).events[2:]
    game.file("ussr", "\n".join(f"accept e{event.seq}" for event in made[:3]))
    game.resolve()
    game.resolve()
    shown = position_of(game.state)
    again = Game(players=(), position=shown)
    assert position_of(again.state)["deals"] == shown["deals"]
    assert len(shown["deals"]) == 4
    assert position_of(again.state.view("public"))["deals"].keys() == {f"e{made[2].seq}"}
    again.resolve()
    assert again.state.cash("usa") == 7000 - 10 + 20 + 30


def test_the_last_to_file_is_warned_that_an_offer_may_go_unanswered():
    game = start()
    for power in ("ussr", "china"):
        game.file(power, "pass")
    game.state.public.seats["ussr"].bot = False
    assert "before USSR can answer" in str(receipt_for(game, "usa", OFFER).warnings)
    assert receipt_for(game, "usa", f"{OFFER}\nwait").warnings == []


def test_nothing_changes_an_offer_once_its_round_is_locked():
    game = start()
    number = offer(game)
    game.state.public.round.beacon_round = 1
    assert "locked" in refusal(game, "ussr", f"accept e{number}")
    game.file("ussr", f"turn 3\n{MATCH} instead of e{number}")
    assert game.of_type(ev.OfferAnswered) == []
    with pytest.raises(Fault, match="takes no orders"):
        DealCheck().take(game.state, ev.OfferAnswered("ussr", "usa", number, "accepted"))


def test_a_borrower_may_default_in_the_turn_of_its_loan():
    game = start()
    number = offer(game, "trade with ussr give 2000 get 2400 on turn 3")
    game.file("ussr", f"accept e{number}\ndefault on e{number}")
    game.resolve()
    [default] = game.of_type(ev.DealDefaulted)
    assert (default.turn, default.owed, game.state.cash("ussr")) == (2, {"cash": 2400}, 9000)


def test_a_corrected_packet_may_repeat_its_acceptance():
    game = start()
    line = f"accept e{offer(game)}"
    game.file("ussr", line)
    for text in (line, f"{line}\nborrow 1000"):
        again = game.file("ussr", text).receipt
        assert not again.warnings and "already" in again.replies[0]
    assert len(game.of_type(ev.OfferAnswered)) == 1


def test_an_accepted_offer_is_not_said_to_be_dropped():
    game, other = start(), "pact with china until turn 4"
    number = offer(game, f"{OFFER}\n{other}")
    game.file("ussr", f"accept e{number}")
    assert game.file("usa", "pass").receipt.dropped == [other]
