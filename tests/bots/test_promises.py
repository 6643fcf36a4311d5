"""Loans and pacts with a bot: which it makes, and how it keeps them."""

from collections import Counter

import pytest

from ledger.game import events as ev
from ledger.game.board import RESOURCES
from ledger.game.rulebook import load_rules
from ledger.game.state import Absence
from ledger.util.conversion import merge
from tests.bots.tables import Table
from tests.games import FINE_MARKET, SIX, Game

TURN_3 = {"turn": 3}
LOAN = "trade with usa give 1100 on turn 5 get 1000"
PACT = "pact with usa until turn 6"
BORDER = {
    "turn": 5,
    "powers": {
        "usa": {"l_stars": 12, "grain": 8, "oil": 8, "minerals": 8, "cards": ["saboteur 4"]},
        "ussr": {"companies": ["Iran oil", "Iraq oil"]},
    },
    "forces": {
        "Arabia": {"usa": {"armies": 9, "tanks": 2}},
        "Iraq": {"ussr": {"armies": 1}},
        **{home: {"ussr": {"armies": 9}} for home in ("Russia", "Kola", "Kazakh")},
    },
    "control": {"Arabia": "usa", "Iraq": "ussr", "Iran": "ussr"},
}


def standing(terms):
    return {"deals": {"e900": {"power": "ussr", "terms": terms}}}


def answer(offer, position=TURN_3, **terms):
    table = Table(position, **terms)
    table.file("ussr", offer)
    return table.answers()[-1]


def play(table, turns):
    for _ in range(turns):
        for person in ("ussr", "china"):
            table.file(person, "pass")
        table.play_turn()


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.usefixtures("short_search")
def test_a_loan_and_a_pact_are_accepted_and_made(level):
    table = Table(TURN_3, level, expansions="none")
    table.file("ussr", f"{LOAN}\n{PACT}")
    table.play_turn()
    assert [made.agreed.kind for made in table.of_type(ev.DealMade)] == ["pact", "trade"]
    assert table.of_type(ev.TradeSettled)[0].got == {"cash": 1000}


@pytest.mark.parametrize(
    ("offer", "reason"),
    [
        ("trade with usa give 1000 on turn 5 get 1000", "Add $50M"),
        ("trade with usa give 90000 on turn 5 get 2000", "at most $1,250M of credit"),
        ("trade with usa give 9000 on turn 12 get 100", "no credit beyond turn 7"),
        ("trade with usa give 100, 9000 on turn 5 get 2000 on turn 4", "at most $1,250M"),
        ("trade with usa give 9000 on turn 5 get 3 oil, 3 grain, 3 minerals", "at most $1,250M"),
        ("trade with usa give 1 nuke on turn 4 get 10", "Only money and supplies"),
        ("trade with usa give 1000 get 1010 on turn 5", "worth more to me"),
        ("trade with usa give 7000 get 6000 on turn 5", "will not owe so much"),
        ("trade with usa give 7000 get 9 oil on turn 5", "not be sure of so much oil"),
        ("trade with usa give 7000 get Alaska oil", "land or companies"),
        ("pact with usa until turn 9", "only until turn 6"),
        ("pact with usa until turn 5 except Alaska", "must cover Alaska"),
        ("pact with usa until turn 5 forfeit 50000", "at most $10,000M"),
        ("pact with usa until turn 5 secret", "only in public"),
        (f"if oil > 1: {PACT}", "leave you free"),
    ],
)
def test_poor_terms_are_declined_with_the_cause(offer, reason):
    said = answer(offer)
    assert said.startswith("I decline")
    assert reason in said


def test_loans_count_together_against_the_credit_that_a_bot_gives():
    assert "at most $250M" in answer(f"{LOAN}\ntrade with usa give 600 on turn 5 get 500")


def test_near_the_end_a_bot_gives_no_credit_and_wants_a_forfeit():
    late = {"turn": 10}
    assert "no credit" in answer("trade with usa give 9000 on turn 11 get 100", late)
    assert "forfeit of $3,000M" in answer("pact with usa until turn 11", late)
    assert answer("pact with usa until turn 11 forfeit 3000", late).startswith("I accept")
    assert "only until turn 11" in answer("pact with usa until turn 12 forfeit 3000", late)
    assert "last turn" in answer("pact with usa until turn 12 forfeit 3000", {"turn": 12})


def test_whoever_asks_every_bot_for_a_pact_at_once_gets_no_more_than_a_bot_would():
    game = Game(1, SIX[:4], level="normal", position={"turn": 1}, expansions="none")
    game.state.public.seats["usa"].bot = False
    game.file("usa", "\n".join(f"pact with {bot} until turn 3" for bot in SIX[1:4]))
    game.play_round()
    assert len(game.state.deals("usa")) == 1


def test_a_bot_that_stands_in_for_a_person_swaps_but_promises_nothing():
    table = Table(TURN_3)
    seat = table.state.public.seats["usa"]
    seat.bot, seat.away = False, Absence(1, "2030-02-01", "bot")
    table.file("ussr", f"{LOAN}\n{PACT}\ntrade with usa give 3000 get 1 oil")
    assert ["only stand in" in said for said in table.answers()] == [True, True, False]
    assert table.answers()[-1].startswith("I accept")


def test_easy_makes_no_promise_and_nobody_signs_with_their_only_rival():
    assert answer(LOAN, level="easy").startswith("I decline")
    assert answer(PACT, level="easy").startswith("I decline")
    assert "Only one of us" in answer(PACT, people=["ussr"])


@pytest.mark.parametrize(
    ("record", "reason"), [("breaches", "broke a pact in turn 2"), ("defaults", "defaulted")]
)
def test_whoever_broke_their_word_to_anyone_gets_no_credit_and_no_pact(record, reason):
    position = merge(TURN_3, {"powers": {"ussr": {record: [2]}}})
    assert reason in answer(LOAN, position)
    assert reason in answer(PACT, position)
    assert answer("trade with usa give 3000 get 1 oil", position).startswith("I accept")


def test_a_bot_that_is_cheated_deals_no_more_and_turns_on_the_cheat():
    richer = {"forces": {"Tibet": {"china": {"tanks": 30}}}}
    position = merge(
        merge(BORDER, richer), standing("trade with usa give 900 on turn 5 get nothing")
    )
    table = Table(position)
    assert not any("sabotage ussr" in line for line in table.let_the_bot_file())
    table = Table(merge(position, {"powers": {"usa": {"wronged": {"ussr": 4}}}}))
    lines = table.file("ussr", "trade with usa give 3000 get 1 oil")
    assert any("sabotage ussr" in line for line in lines)
    assert table.answers() == ["I decline. You broke your word to me."]


@pytest.mark.parametrize(("turn_of_breach", "is_hunted"), [(2, False), (3, True)])
def test_for_two_turns_a_bot_goes_after_whoever_broke_anyones_pact(turn_of_breach, is_hunted):
    richer = {"forces": {"Tibet": {"china": {"tanks": 30}}}}
    record = {"powers": {"ussr": {"breaches": [turn_of_breach]}}}
    lines = Table(merge(merge(BORDER, richer), record)).let_the_bot_file()
    assert any("sabotage ussr" in line for line in lines) == is_hunted


def test_a_bot_with_no_cash_borrows_from_the_bank_to_pay_what_falls_due():
    debts = "trade with usa give nothing get 2500 on turn 3, 2 oil on turn 3, 1500 on turn 5"
    table = Table(merge({"turn": 3, "powers": {"usa": {"cash": 0}}}, standing(debts)))
    play(table, 3)
    paid = [each.gave for each in table.of_type(ev.DealPaid)]
    assert paid == [{"cash": 2500, "oil": 2}, {"cash": 1500}]
    assert not table.of_type(ev.DefaultAnnounced)


def hostile(lines):
    return [line for line in lines if "attack Ira" in line or "sabotage ussr" in line]


def test_a_bot_drops_its_attack_when_it_signs_and_keeps_the_pact():
    table = Table(BORDER, rules=FINE_MARKET | {"detente": {"supply": 100, "territory": 1000}})
    assert hostile(table.let_the_bot_file()) or table.offers()
    assert not hostile(table.file("ussr", PACT))
    play(table, 2)
    assert [ended.how for ended in table.of_type(ev.DealEnded) if ended.turn == 6][:1] == ["kept"]
    assert not table.of_type(ev.PactBroken)


def test_a_bot_breaks_a_pact_to_take_a_rich_partners_last_home():
    lost = dict.fromkeys(("Siberia", "Yakutsk", "Buryatsk", "Kola", "Kazakh"), "china")
    position = {
        "turn": 10,
        "powers": {power: dict.fromkeys(RESOURCES, 12) for power in ("usa", "ussr")},
        "forces": {"Kola": {"usa": {"armies": 9}}, "Russia": {"ussr": {"armies": 1}}},
        "control": lost | {"Kola": "usa"},
    }
    table = Table(merge(position, standing("pact with usa until turn 11 forfeit 1000")))
    table.play_turn()
    assert [(each.power, each.area) for each in table.of_type(ev.PactBroken)] == [("usa", "Russia")]


@pytest.mark.parametrize("pace", ["turn", "stage"])
def test_bots_offer_each_other_pacts_and_loans_and_keep_them(pace):
    position = {"turn": 2, "powers": {"usa": {"cash": 20_000}, "ussr": {"cash": 0, "debt": 4000}}}
    board = load_rules().board
    position["forces"] = {home: {p: {"armies": 5}} for p in SIX[:3] for home in board.homes(p)}
    game = Game(1, SIX[:3], level="normal", position=position, pace=pace, expansions="none")
    while game.state.public.turn < 6:
        game.play_round()
    offers = game.of_type(ev.OfferMade)
    accepted = {answered.deal for answered in game.of_type(ev.OfferAnswered)}
    made = {each.agreed.seq: each.agreed for each in game.of_type(ev.DealMade)}
    assert made.keys() == accepted
    assert {deal.kind for deal in made.values()} == {"pact", "trade"}
    assert max(Counter((offer.power, offer.turn) for offer in offers).values()) <= 3
    assert game.of_type(ev.DealPaid)
    assert not game.of_type(ev.DefaultAnnounced, ev.PactBroken)
