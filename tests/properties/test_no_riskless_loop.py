"""Under `campaign`, buying, building and selling within a turn never makes a power richer.

The one exception is the sale of one old piece to a neutral, at the price that the sheets print.

Wealth here counts a supply at the price that the market opened with, and a piece at its build
price. If that sum cannot rise, no set of orders can end with the same goods and more cash.
"""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.engine.cases import try_case
from ledger.game.board import RESOURCES
from ledger.game.rulebook import load_rules

RULES = load_rules("all", "campaign")
LAND_UNITS = [unit.plural for unit in RULES.units.values() if unit.branch != "navy"]
WEAPONS = [weapon.plural for weapon in RULES.weapons.values()]
DEALERS = ["warlord Iran", "warlord India", "pirate Java Sea", "pirate Timor Sea"]


def position(price=500, stock=12, held=2):
    return {
        "players": ["usa", "ussr"],
        "expansions": list(RULES.expansions),
        "market": dict.fromkeys(RESOURCES, price),
        "powers": {
            "usa": {
                "cash": 30_000,
                "researched": list(RULES.weapons),
                **dict.fromkeys(RESOURCES, stock),
                **dict.fromkeys(("nukes", "neutron_bombs", "l_stars", "k_sats"), held),
            }
        },
        "forces": {
            "Alaska": {"usa": dict.fromkeys(LAND_UNITS, held + 1)},
            "Iran": {"warlord": {"armies": 1, "tanks": 1}},
            "India": {"warlord": {"armies": 1}},
            "Java Sea": {"pirate": {"navies": 1}},
            "Timor Sea": {"pirate": {"navies": 1}},
        },
        "neutrals": {"Java Sea": {"nukes": 1}},
    }


def wealth(state, price):
    supplies = sum(state.stock("usa", resource) for resource in RESOURCES) * price
    units = sum(state.owned("usa", kind) * unit.price for kind, unit in RULES.units.items())
    weapons = sum(state.stock("usa", kind) * each.price for kind, each in RULES.weapons.items())
    return state.cash("usa") + supplies + units + weapons


def gain(rules, lines, price=500, **holdings):
    case = position(price, **holdings) | {"rules": rules}
    before = try_case(case | {"stages": []})
    after = try_case(case | {"stages": [3, 6, 7], "orders": {"usa": "\n".join(lines)}})
    assert after.problems == []
    return wealth(after.state, price) - wealth(before.state, price)


def mark_up(line):
    """Neutrals pay twice the build price. A silo goes with a missile that a warlord buys."""
    for piece in (*RULES.units.values(), *RULES.weapons.values()):
        if f" {piece.plural} to " in line:
            has_silo = getattr(piece, "role", "") == "missile" and "warlord" in line
            return piece.price + has_silo * RULES.units["silo"].price
    return 0


def forms(template, *choices):
    counts = st.integers(1, 12).map("up to {}".format)
    return st.builds(template.format, counts, *map(st.sampled_from, choices))


ORDERS = st.one_of(
    forms("sell {} {}", RESOURCES),
    forms("buy {} {}", RESOURCES),
    forms("build {} {} in Alaska", LAND_UNITS),
    forms("build {} {}", WEAPONS),
    forms("sell {} {} to {}", LAND_UNITS + WEAPONS, DEALERS),
    forms("buy {} {} from {}", ["tanks", *WEAPONS], DEALERS),
)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(
    lines=st.lists(ORDERS, min_size=1, max_size=12),
    price=st.sampled_from(RULES.market.track),
    stock=st.integers(0, 12),
    held=st.integers(0, 3),
)
def test_no_orders_make_a_power_richer_within_a_turn(lines, price, stock, held):
    assert gain("campaign", lines, price, stock=stock, held=held) <= max(map(mark_up, lines))


@pytest.mark.parametrize(
    ("lines", "printed", "pooled", "campaign"),
    [
        # 12 sold at 500 and bought back at 1; or at the averages of 170 and 128.
        (["sell 12 oil", "buy 12 oil"], 12 * 499, 12 * 42, 0),
        # Two bombs that cost 750 fetch 1,500 each.
        (["sell up to 2 neutron bombs to pirate Timor Sea"], 1500, 1500, 750),
    ],
)
def test_the_loops_of_the_other_rules_are_closed(lines, printed, pooled, campaign):
    rulesets = ("printed", {"options": {"pooled_market": True}}, "campaign")
    assert [gain(rules, lines) for rules in rulesets] == [printed, pooled, campaign]


def test_what_is_built_in_a_turn_cannot_be_sold_in_it():
    lines = ["build 1 neutron bomb", "sell 1 neutron bomb to pirate Timor Sea"]
    assert gain("campaign", lines, held=0) == -500  # The mineral is used up.
