"""Luck is what was got less what was to be expected, so over all the throws it comes to nothing."""

from itertools import product
from statistics import fmean

import pytest

from ledger.game.evolve import begin, evolve
from projections.story.luck import KINDS, LuckTracker, luck_table
from tests.projections.statistics.scripts import armies_killed
from tests.projections.story.cases import history_of, read_case, story_of

ANY = None
"""A die that takes each face in turn."""


def luck(case, kind):
    return {row.power: row for row in story_of(case).luck if row.kind == kind}


def luck_alone(case, kind):
    """As `luck`, without the cost of the rest of the story."""
    events = history_of(case)
    view = begin(events[0]).view("referee")
    tracker = LuckTracker(view)
    for event in events:
        tracker.record(event)
        evolve(view, event)
    rows = luck_table(tracker.outcomes, view.terms.players)
    return {row.power: row for row in rows if row.kind == kind}


def every_throw(dice):
    for faces in product(range(1, 7), repeat=sum(each.count(ANY) for each in dice.values())):
        left = iter(faces)
        yield {roller: [die or next(left) for die in each] for roller, each in dice.items()}


@pytest.mark.parametrize(
    ("name", "kind", "dice"),
    [
        ("base-nuke-gets-through", "interceptions", {"ussr": [ANY, ANY]}),
        ("neutron-duel-tie", "duels", {"usa": [ANY], "ussr": [ANY]}),
        ("neutron-strike", "neutron_strikes", {"usa": [ANY]}),
        ("vehicles-bombing", "bombing", {"usa": [ANY, ANY]}),
        ("unconventional-assassin-tie", "missions", {"usa": [ANY], "ussr": [ANY]}),
        ("unconventional-saboteur", "missions", {"usa": [ANY, ANY]}),
        ("warlords-coup", "missions", {"usa": [ANY, ANY]}),
        ("unconventional-harvest-wind", "envirowar", {"usa": [ANY]}),
    ],
)
def test_luck_averages_nothing_over_every_throw(name, kind, dice):
    case = read_case(name)
    tables = [luck_alone(case | {"dice": throw}, kind) for throw in every_throw(dice)]
    for power in tables[0]:
        rows = [table[power] for table in tables if power in table]
        assert fmean(row.got - row.expected for row in rows) == pytest.approx(0, abs=0.01)
        assert sum(row.money for row in rows) / len(tables) == pytest.approx(0, abs=0.5)
    assert any(row.money for table in tables for row in table.values())


def test_a_spy_is_not_expected_to_win_ties():
    rows = luck(read_case("unconventional/a-turned-spy-takes-orders"), "missions")
    # With 2 points he is turned when the other die is 2 or more above his: 4 + 3 + 2 + 1 throws.
    assert (rows["usa"].tries, rows["usa"].expected, rows["usa"].got) == (1, round(26 / 36, 2), 0)


def test_a_battle_is_weighed_by_the_value_of_both_sides_losses():
    rows = luck(read_case("base-conquest"), "battles")
    # Africa's one army dies to any throw but 1 and 1. Its own dice kill an army for each 3 points.
    expected = 100 * 35 / 36 - armies_killed(dice=2, armies=4)[0]
    assert (rows["usa"].expected, rows["usa"].got) == (round(expected, 2), 100)
    assert rows["usa"].money == -rows["africa"].money == round(100 - expected)


def test_a_missile_that_gets_through_costs_what_it_destroys():
    rows = luck(read_case("base-nuke-gets-through"), "interceptions")
    # Two L-stars each hit on 1 to 5. One of the two nukes got through.
    assert (rows["ussr"].tries, rows["ussr"].expected, rows["ussr"].got) == (2, 1.67, 1)
    assert rows["ussr"].money == -rows["usa"].money < 0


def test_selling_first_is_worth_half_of_what_selling_second_would_cost():
    rows = luck(read_case("base-first-seller-gets-the-price"), "order_of_play")
    assert (rows["ussr"].expected, rows["ussr"].got) == (0.5, 1)
    # The USA sold 3 oil at 400. Going first, it would have had 500.
    assert rows["usa"].money == -(3 * 500 - 3 * 400) / 2
    assert rows["ussr"].money > 0


def test_research_is_weighed_against_the_mean_search_of_the_deck():
    # Of the 65 cards, 3 are nukes: (65 + 1) / (3 + 1) cards on average, at 200 each.
    row = luck(read_case("base-first-nuke"), "research")["usa"]
    assert (row.expected, row.got, row.money) == (16.5, 3, 13.5 * 200)


def test_each_pip_of_an_earthquake_is_bad_luck():
    def cost(die):
        case = read_case("fortuna-earthquake-paid", dice={"referee": [die]})
        return luck(case, "fortuna")["usa"]

    assert cost(3).got == 1
    assert cost(3).money < 0
    assert cost(2).money - cost(3).money == 100


def test_a_whole_game_has_luck_of_the_common_kinds(bots_story):
    kinds = {row.kind for row in bots_story.luck}
    assert {"battles", "missions", "research", "cards", "fortuna", "order_of_play"} <= kinds
    assert kinds <= KINDS.keys()
