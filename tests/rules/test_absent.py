"""Pieces that the sheets mention and the game lacks."""

import pytest

from ledger.game.rulebook import load_rules
from ledger.orders import OrderError, Vocabulary, parse_order
from tests.rules import POWERS, play

WORDS = Vocabulary(load_rules("all", "printed"), POWERS)


@pytest.mark.parametrize(
    ("order", "piece"),
    [
        ("build 1 aircraft carrier in Barkley Sound", "aircraft carrier"),
        ("move 2 boomers from Barkley Sound to North Pacific", "missile submarine"),
        ("sabotage ussr missile cruisers", "missile cruiser"),
        ("attack Kola from Scandinavia with 1 stealth bomber", "stealth bomber"),
        ("standing target IFVs", "infantry fighting vehicle"),
    ],
)
def test_an_order_for_an_absent_piece_says_that_it_is_absent(order, piece):
    with pytest.raises(OrderError, match=f"The {piece} is absent"):
        parse_order(order, WORDS)


def test_a_rules_file_can_bring_one_in_and_an_apc_cannot_fire_on_it():
    bomber = {"plural": "stealth bombers", "price": 900, "flies": True}
    trial = play(
        rules={"units": {"stealth bomber": bomber}},
        forces={"Alaska": {"usa": {"apcs": 1}}, "Western Canada": {"ussr": {"stealth_bombers": 1}}},
        orders={"usa": "attack Western Canada from Alaska target stealth bombers"},
    )
    assert [event.rule for event in trial.events if event.type == "OrderLapsed"] == [
        "battle.ground-vehicles"
    ]
