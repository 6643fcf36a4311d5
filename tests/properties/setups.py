"""The games that the properties are tested on."""

from functools import cache
from random import Random

from ledger.game.rulebook import load_rules
from ledger.game.ruleset import EXPANSIONS
from tests.games import play
from tests.odd_orders import odd_author

ARMS_RACE = {
    "start": {"cash": 40_000, "supplies": 12, "armies": 3},
    "search": {"card_price": 20},
    "turn": {"bids": 5},
}
"""Rules under which a short game gets to every weapon."""

_COMBINATIONS = [",".join(Random(n).sample(EXPANSIONS, 3 + n)) for n in range(4)]
SETUPS = ["none", *EXPANSIONS, "all", *_COMBINATIONS]
MIXED_SETUPS = ["none", "unconventional", "all", *_COMBINATIONS]
"""Enough for the engine and the store: the other set-ups add no kind of event or question."""
NEIGHBOURS = ("ussr", "europe", "china", "africa")


@cache
def sample_game(expansions):
    """A short, crowded game of bots and odd orders. Tests share it, and must not change it."""
    seed = SETUPS.index(expansions)
    terms = {"expansions": expansions, "rules": ARMS_RACE, "turns": 4, "name": f"game{seed}"}
    return play(seed, NEIGHBOURS, odd_author(seed, count=5), **terms)


def _harsh_rules(rules):
    """One home each, ruinous interest and an early winter, so that powers do go out."""
    lost = [home for power in rules.powers for home in rules.board.homes(power)[1:]]
    return ARMS_RACE | {
        "start": {"cash": 9000, "supplies": 12, "armies": 3},
        "money": {"interest_percent": 60},
        "strategic": {"winter_clouds": 4},
        "board": {"areas": {home: {"home": ""} for home in lost}},
    }


def random_terms(seed):
    """The arguments of a `Game`, with every choice that a game master has made at random."""
    random, rules = Random(seed), load_rules("all", "printed")
    options = {name: random.random() < 0.3 for name in rules.options.__struct_fields__}
    some = [name for name in EXPANSIONS if random.random() < 0.6]
    dice = "table" if random.random() < 0.04 else "sealed"
    return {
        "seed": seed,
        "players": random.sample(
            list(rules.powers), random.randint(2, 3 if dice == "table" else 8)
        ),
        "expansions": random.choice([["all"], some]),
        "rules": random.choice([{}, ARMS_RACE, ARMS_RACE, _harsh_rules(rules)])
        | {"options": options},
        "pace": random.choice(["turn", "turn", "turn", "stage"]),
        "dice": dice,
        "turns": 3 if dice == "table" else 8,
    }
