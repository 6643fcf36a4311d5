"""What the evaluation reads from a position."""

from math import isfinite

import pytest

from ledger.bots import win_chances
from ledger.bots.evaluation.fronts import Fronts
from ledger.bots.evaluation.holdings import Holdings
from ledger.bots.evaluation.income import Buyers
from ledger.bots.evaluation.threats import Threats
from tests.bots.tables import Table

CHINA = ("Manchuria", "Mongolia", "Nanling", "Shantung", "Tibet")


def state(position, **terms):
    return Table({"turn": 5} | position, **terms).state


def threat_to_china(position, turns_to_go=5):
    start = state(position)
    usa, ussr, china = (Holdings(start, power) for power in ("usa", "ussr", "china"))
    return Threats(start, dict.fromkeys((usa, ussr, china), 0), turns_to_go).by_pair[usa, china]


@pytest.mark.parametrize(
    ("rules", "gain"),
    [
        # A bomb sells for 1,500 and counts 375 if kept. An L-star sells for 2,000, and counts 500.
        (None, 4 * 1125 + 2 * 1500),
        ({"options": {"limit_arms_sales": True}}, 4 * 1125),
    ],
)
def test_weapons_are_worth_the_sales_that_the_rules_allow(rules, gain):
    position = {
        "powers": {"usa": {"neutron_bombs": 4, "l_stars": 2}},
        "forces": {"Iran": {"warlord": {"armies": 1}}},
    }
    start = state(position, rules=rules)
    assert Buyers(start).resale(Holdings(start, "usa")) == gain


def test_weapons_have_no_resale_to_a_dealer_who_has_all_that_he_wants():
    position = {
        "powers": {"usa": {"neutron_bombs": 4}},
        "forces": {"Iran": {"warlord": {"armies": 1}}},
        "neutrals": {"Iran": {"neutron_bombs": 12}},
    }
    start = state(position)
    assert Buyers(start).resale(Holdings(start, "usa")) == 0


@pytest.mark.parametrize(
    ("bombs", "silos", "armies", "l_stars", "can_strike"),
    [
        (5, 5, 6, 0, True),
        (4, 5, 6, 0, False),
        (5, 4, 6, 0, False),
        (5, 5, 4, 0, False),
        (5, 5, 6, 1, False),
        (6, 6, 6, 1, True),
    ],
)
def test_a_strike_needs_a_bomb_a_silo_and_an_army_for_each_of_five_homes(
    bombs, silos, armies, l_stars, can_strike
):
    position = {
        "powers": {"usa": {"neutron_bombs": bombs}, "china": {"l_stars": l_stars}},
        "forces": {"Alaska": {"usa": {"armies": armies, "silos": silos}}},
    }
    assert threat_to_china(position).strike == can_strike
    assert not threat_to_china(position, turns_to_go=1).strike


def test_bombed_homes_fall_only_to_a_firer_with_the_oil_to_fly_in():
    def occupation(oil, homes=CHINA):
        position = {
            "powers": {"usa": {"oil": oil, "companies": []}},
            "forces": {"Alaska": {"usa": {"armies": 9}}},
            "clouds": dict.fromkeys(homes, "neutron"),
            "fallout": {home: {"firer": "usa", "turn": 4} for home in homes},
        }
        return threat_to_china(position).occupation

    assert occupation(12) > 0.9
    assert occupation(4) < 0.1
    assert occupation(12, CHINA[1:]) == 0


def test_a_force_threatens_the_output_next_to_it_unless_the_garrison_is_larger():
    def prizes(attackers, garrison):
        forces = {"Alaska": {"usa": {"armies": garrison}}} if garrison else {}
        forces |= {"Western Canada": {"ussr": {"armies": attackers}}}
        start = state({"forces": forces, "powers": {"usa": {"companies": ["Alaska oil"]}}})
        usa, ussr = Holdings(start, "usa"), Holdings(start, "ussr")
        return Fronts(start, [usa, ussr]).prizes(usa), usa.yields["Alaska"]

    (open_land, output), (guarded, _), (unthreatened, _) = prizes(9, 0), prizes(9, 20), prizes(1, 0)
    assert open_land.threatened - guarded.threatened == pytest.approx(output, rel=0.02)
    assert open_land.unguarded - guarded.unguarded == output > 0
    assert unthreatened.threatened == 0


@pytest.mark.parametrize(
    "terms",
    [
        {"expansions": "none"},
        {"turns": 10_000},
        {"rules": {"start": {"cash": 0}}},
        {"rules": {"market": {"start": 1}}},
        {"people": ("ussr",)},
    ],
    ids=str,
)
@pytest.mark.parametrize("usa", [{"cash": 0, "debt": 12_000}, {"cash": 900_000_000}], ids=str)
def test_chances_add_up_far_from_the_games_of_the_fit(terms, usa):
    chances = win_chances(state({"powers": {"usa": usa}}, **terms))
    assert all(isfinite(chance) and chance >= 0 for chance in chances.values())
    assert sum(chances.values()) == pytest.approx(1)
