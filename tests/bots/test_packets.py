"""Whatever the game, a bot's packet is accepted. `Game.file` fails on any that is not."""

import pytest

from ledger.bots import write_packet
from ledger.game import events as ev
from ledger.game.ruleset import EXPANSIONS
from ledger.game.state import REFEREE
from tests.bots.tables import midgame
from tests.games import SIX, Game, play

ISLANDS = {
    "replace": True,
    "areas": {
        "Upper Ness": {"terrain": "land", "home": "usa", "links": ["Gap"], "companies": {"oil": 9}},
        "Lower Ness": {"terrain": "land", "home": "ussr", "links": ["Gap", "Moor"]},
        "Moor": {"terrain": "land", "companies": {"grain": 4}},
        "Gap": {"terrain": "light", "links": ["Deep"]},
        "Deep": {"terrain": "dark"},
        "Rock": {"terrain": "land"},
    },
}
HOUSE_RULES = {
    "campaign": "campaign",
    "another board": {"board": ISLANDS},
    "paupers": {"start": {"cash": 0, "supplies": 0, "armies": 0}, "money": {"debt_limit": 0}},
    "giants": {
        "start": {"cash": 1_000_000, "supplies": 100, "armies": 1000},
        "market": {"storage": 100, "track": [500, 1_000_000]},
        "money": {"loan_step": 1_000_000, "debt_limit": 1_000_000},
        "search": {"card_price": 300_000},
    },
    "all free": {
        "search": {"card_price": 0},
        "money": {"company_salary": 0, "loan_step": 1},
        "market": {"track": [1], "start": 1},
        "units": {"army": {"price": 0, "per_set": 0, "salary": 0, "firepower": 0}},
    },
    "hordes": {"units": {"army": {"price": 1, "per_set": 1000, "salary": 0}}},
    "rooted": {"units": {"army": {"move": [], "airlift": [], "places": 0}, "navy": {"holds": 0}}},
    "new units": {
        "turn": {"bids": 1, "first_attack": 1},
        "units": {
            "zeppelin": {"plural": "zeppelins", "price": 50, "firepower": 9, "flies": True},
            "marine": {"plural": "marines", "price": 9, "branch": "army", "airborne": True},
        },
    },
}


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_bots_play_by_house_rules(name):
    game = play(2, SIX[:2], rules=HOUSE_RULES[name], turns=8)
    assert game.state.public.turn == 8


@pytest.mark.parametrize("name", HOUSE_RULES)
@pytest.mark.usefixtures("short_search")
def test_the_stronger_bots_play_by_house_rules_too(name):
    """The hard bot takes one seat in turn 2, when there may be battles to think about."""

    def author(game, power):
        hard = (game.state.public.turn, power) == (2, "usa")
        return write_packet(game.state, power, b"seed", level="hard" if hard else "normal")

    game = play(2, SIX[:2], author, rules=HOUSE_RULES[name], turns=6)
    assert game.state.public.turn == 6 or game.state.public.ending.how == "conquest"


@pytest.mark.parametrize("expansions", ["none", *EXPANSIONS])
@pytest.mark.parametrize(
    ("level", "rules", "powers"), [("easy", None, SIX[1:4]), ("normal", "campaign", SIX)]
)
def test_bots_build_and_fight_with_any_expansion(expansions, level, rules, powers):
    def builds_and_fights(seed):
        game = Game(seed, powers, level=level, rules=rules, expansions=expansions)
        while not game.over:
            game.play_round()
            if game.of_type(ev.UnitsBuilt) and game.of_type(ev.BattleFought):
                return True
        return False

    # With no warlords to fight, the odd game stays at peace.
    assert builds_and_fights(3) or builds_and_fights(4)


@pytest.mark.parametrize("level", ["easy", "normal"])
def test_at_stage_pace_bots_order_only_what_is_still_to_come(level):
    game = play(6, SIX[1:5], level=level, pace="stage", turns=5)
    assert {bids.stage for bids in game.of_type(ev.BidsShown)} == {3, 4, 5, 6, 7}
    assert not [e for e in game.of_type(ev.OrderLapsed) if e.rule in ("turn.stages", "turn.bids")]
    said = [(e.turn, e.power) for e in game.of_type(ev.PressSent)]
    assert len(said) == len(set(said))


def test_bots_roll_and_draw_at_a_table():
    game = play(1, SIX[:2], dice="table", turns=2, expansions="unconventional,fortuna")
    questions = game.of_type(ev.QuestionAsked)
    assert {question.kind for question in questions} == {"dice", "card"}
    assert {question.power for question in questions} == {*SIX[:2], REFEREE}
    assert len({roll.dice for roll in game.of_type(ev.DiceRolled)}) > 6


def test_a_bot_answers_for_a_seat_that_asks_and_then_stops_asking():
    game = Game(1, ("ussr", "europe"), expansions="none")
    game.play_round(lambda _, power: "standing defend ask\nstanding surplus ask in Kola")
    orders = {"europe": "attack Kola from Scandinavia", "ussr": "pass"}
    game.play_round(lambda _, power: orders[power])
    assert game.state.open_question().power == "ussr"
    while game.state.open_question():
        game.play_round()
    assert game.of_type(ev.BattleFought)
    game.play_round()
    assert "ask" not in game.state.private["ussr"].standing.values()


def test_a_packet_follows_from_the_view_and_the_seed_alone():
    state = midgame().state
    before = state.copy()
    for power in SIX:
        packet = write_packet(state.view(power), power, b"seed")
        assert write_packet(state, power, b"seed") == packet
        assert len({write_packet(state.view(power), power, bytes([n])) for n in range(5)}) > 1
    assert state == before
