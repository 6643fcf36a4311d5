"""The planner's quick estimate of an attack, against the exact odds."""

from random import Random

import pytest

from ledger.bots.planner.battles import Side, battles_under, units_of
from ledger.engine import odds
from ledger.game.rulebook import load_rules

RULES = load_rules("all", "printed")


def in_words(side, units):
    words = [RULES.counts(units), f"tech {side.tech}", f"officer {side.officer}"]
    return ", ".join([*words, *["1 l-star"] * side.satellites, *filter(None, [side.card])])


def both_chances(attacker, ours, defender, theirs, most_rolls=4):
    battles = battles_under(RULES)
    found = battles.estimate(
        battles.sides(attacker, defender), units_of(ours), units_of(theirs), most_rolls
    )
    sides = f"{in_words(attacker, ours)}, times {found.times} against {in_words(defender, theirs)}"
    exact = odds.answer(RULES, sides).whole["no_counterattack"]
    assert not exact.samples
    return found, exact


def test_an_apc_cannot_fire_back_at_a_helicopter():
    """The helicopter has two dice and an edge of 1, and needs 8 points: 21 throws of the 36."""
    found, _ = both_chances(Side(1), {"helicopter": 1}, Side(2), {"apc": 1}, most_rolls=1)
    assert found.chance == pytest.approx(21 / 36)
    assert not any(found.losses.values())


def random_side(random, dice):
    vehicles = random.sample(["tank", "apc", "helicopter", "plane"], random.choice([0, 1, 1, 2]))
    units = {"army": random.randint(1, 4)} | dict.fromkeys(vehicles, 1)
    tech, satellites, officer = (random.choice([0, 0, most]) for most in (2, 1, 3))
    return Side(dice, tech, satellites, officer, random.choice(["", "", "mustard gas"])), units


@pytest.mark.parametrize("seed", range(1, 17))
def test_the_estimate_is_within_five_points_of_the_exact_chance(seed):
    random = Random(seed)
    found, exact = both_chances(*random_side(random, 1), *random_side(random, 2))
    assert found.chance == pytest.approx(exact.takes, abs=0.05)
    assert found.rolls == pytest.approx(exact.rolls, abs=0.1)
