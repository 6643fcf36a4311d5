"""A receipt calls an order doomed only if it must lapse, and otherwise says what it depends on."""

import re

import pytest

from ledger.engine.receipts import add_outlook
from tests.games import FINE_MARKET, Game

FORCES = {
    "Alaska": {"usa": {"armies": 4, "tanks": 1}},
    "Western USA": {"usa": {"armies": 2}},
    "Eastern USA": {"usa": {"armies": 1}},
    "Western Canada": {"warlord": {"armies": 1}},
    "Eastern Canada": {"ussr": {"armies": 1}},
    "Russia": {"ussr": {"armies": 1}},
}
USA = {
    "cash": 2000,
    "grain": 6,
    "oil": 6,
    "minerals": 6,
    "cards": ["saboteur 5"],
    "companies": ["Alaska oil"],
}
COUP, ATTACK = "coup Western Canada", "attack Western Canada from Alaska"
MARCH = "move 1 army from Western USA to Western Canada"


def warnings(packet, usa=None, played=0, **terms):
    """Those on the USA's receipt, once `played` rounds have passed."""
    powers = {"usa": USA | (usa or {}), "ussr": {"officers": {"Orlov": {"post": "Russia"}}}}
    position = {"turn": 2, "forces": FORCES, "powers": powers}
    game = Game(players=("usa", "ussr"), position=position, **terms)
    for _ in range(played):
        game.play_round(lambda game, power: "pass")
    filing = game.file("usa", packet)
    add_outlook(filing.receipt, game.state, filing.packet)
    return filing.receipt.warnings


def verdicts(*args, **terms):
    """By line: `doomed`, or what the order depends on."""
    pattern = re.compile(r"`.*` (?:looks (doomed): |depends on (.*)\. It may lapse because )")
    found = {w.line: pattern.match(w.message) for w in warnings(*args, **terms)}
    return {line: match[1] or match[2] for line, match in found.items()}


@pytest.mark.parametrize(
    ("packet", "cause"),
    [
        ("buy 1 oil max 1", "what rivals sell or buy"),
        ("buy 5 grain", "what rivals sell or buy"),
        ("if oil price <= 10: buy 1 oil", "what happens before it"),
        ("if ussr holds Alaska: build 1 army in Western USA", "what happens before it"),
        ("sell 6 minerals min 500\nbuild 1 army in Alaska", "what rivals sell or buy"),
        (f"{COUP}\n{ATTACK}", "how your coup turns out"),
        (f"{COUP}\nsell 1 tank to warlord Western Canada", "how your coup turns out"),
        (f"{COUP}\nbuild 1 army in Western Canada", "how your coup turns out"),
        (
            f"{ATTACK} with 1 army\nattack Western Canada from Western USA",
            "how your attacks turn out",
        ),
        (f"{ATTACK} with 1 army\n{MARCH}", "how your attacks turn out"),
        ("research nuke\nbuild 9 armies in Alaska", "what your searches cost"),
        ("prospect oil\nbuy 1 grain", "what your searches cost"),
        (
            "trade with ussr give 2 oil get 3000\nbuild 30 silos in Alaska",
            "whether your trades are made",
        ),
        (
            "trade with ussr give 1500 get 1 oil\nbuild 9 silos in Alaska",
            "whether your trades are made",
        ),
        ("trade with ussr give Orlov get 500 on capture", "who is taken prisoner"),
        ("spy on ussr for cash", "the card that you draw"),
        (
            "research special weapon\nsell anthrax to warlord Western Canada",
            "the card that you draw",
        ),
        ("move 1 army from Eastern USA to Eastern Canada", "what rivals' forces do"),
        ("attack Eastern USA from Alaska with 1 army by air", "what rivals' forces do"),
        ("repair Alaska oil", "what is damaged this turn"),
        ("repair 1 tank in Alaska", "what is damaged this turn"),
        (
            "trade with ussr give nothing get 12 minerals\nif minerals > 11: buy 1 oil max 1",
            "several things going your way",
        ),
    ],
)
def test_an_open_outcome_names_what_it_depends_on(packet, cause):
    assert verdicts(packet) == {len(packet.splitlines()): cause}


@pytest.mark.parametrize(
    "packet",
    [
        "sell 2 oil min 600",  # Nobody buys before Stage 7.
        "if oil price >= 600: sell 2 oil",
        "if cash > 50000: build 1 army in Alaska",
        "sell 7 grain",
        "buy 7 grain",
        "build 30 silos in Alaska",
        "build 1 nuke",
        "move 9 armies from Alaska to Western USA",
        "attack Russia from Alaska",
        f"{ATTACK} using nerve gas",
        "spy on ussr for cash at stage 1",  # The card is drawn after the missions.
        "repair Iran oil",
        f"{COUP}\nbuild 1 army in Iran",
        f"{ATTACK}\nattack Western Canada from Western USA",  # The lowest roll clears it.
        "sell 6 minerals\nbuild 1 army in Alaska",
        "sell 1 oil\nmove 1 army from Western USA to Midwest USA\nresearch tech\nbuy 1 oil max 400",
    ],
)
def test_what_must_lapse_is_doomed(packet):
    assert verdicts(packet) == {len(packet.splitlines()): "doomed"}


@pytest.mark.parametrize(
    "packet",
    [
        "sell 2 oil min 500\nbuy 2 oil max 400",
        f"{ATTACK}\nbuild 1 army in Western USA",
        f"{ATTACK}\nif I hold Western Canada: build 1 army in Western Canada",
        "research nuke max 400\nbuild 1 army in Alaska",
    ],
)
def test_orders_that_need_no_luck_draw_no_warning(packet):
    assert verdicts(packet) == {}


def test_a_price_limit_is_doomed_once_the_selling_is_over():
    assert verdicts("buy 2 oil max 400", pace="stage", played=2) == {1: "doomed"}


def test_a_price_limit_is_doomed_below_what_rivals_can_sell_down_to():
    # One rival's 12 oil lower the price from 500 to 380, and buyers pay 10 more.
    assert verdicts("buy 1 oil max 390", rules=FINE_MARKET) == {1: "what rivals sell or buy"}
    assert verdicts("buy 1 oil max 380", rules=FINE_MARKET) == {1: "doomed"}


def test_an_order_that_needs_bad_luck_and_a_lower_price_is_not_doomed():
    # Only the fallback attack, by spending a set, makes room for the oil.
    found = verdicts(f"{COUP}\n{ATTACK} with 1 army\nbuy 1 oil max 1", {"oil": 12})
    assert found[3] == "several things going your way"


def test_the_reason_given_is_the_one_that_no_lower_price_removes():
    (warning,) = warnings("buy 1 oil max 400", {"oil": 12})
    assert "looks doomed: your supply center has room for 0 oil more" in warning.message


def test_a_warning_says_that_its_price_is_an_estimate():
    for line, usa in [("sell 1 oil min 1000", {"oil": 3}), ("buy 8 oil", {"oil": 0})]:
        (warning,) = warnings(line, usa)
        assert "(the price is an estimate)" in warning.message
    (warning,) = warnings("sell 9 oil", {"oil": 0})
    assert "estimate" not in warning.message


def test_a_rolled_repair_may_be_cheap_enough():
    usa = {"cash": 400, "damaged": ["Alaska oil"]}
    assert verdicts("repair Alaska oil", usa) == {1: "what your repairs cost"}
