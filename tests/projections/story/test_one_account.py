"""A figure that stands in two places is the same in both, over whole games under each preset."""

from collections import Counter
from itertools import pairwise

import pytest

from ledger.game import events as ev
from ledger.game.evolve import begin, evolve
from ledger.game.presets import PRESETS
from projections.statistics.projection import facts
from projections.statistics.sources import Facts
from projections.statistics.summary import summarise
from projections.statistics.tables import Loss
from projections.story.chances import percent
from tests.games import shared_game
from tests.projections.story.cases import read_case, shared_builder, story_of


class Account:
    def __init__(self, preset):
        self.game = shared_game(preset)
        self.builder = shared_builder(preset)
        self.story = self.builder.story("demo")
        state, rows = begin(self.game.events[0]), []
        for event in self.game.events:
            evolve(state, event)
            rows += facts(state, event)
        self.facts = Facts(rows)
        self.stats = summarise("demo", "referee", state, self.facts, word=[])


@pytest.fixture(scope="module", params=PRESETS)
def account(request):
    return Account(request.param)


def totals(bookings):
    found = Counter()
    for _, power, amount in bookings:
        found[power] += amount
    return found


def source(story, name):
    return Counter({power: worth.sources[name] for power, worth in story.worth.items()})


def test_trading_profit_is_the_same_in_the_story_the_statistics_and_the_chart(account):
    profits = Counter({row.power: row.profit for row in account.stats.trading})
    assert any(profits.values())
    assert profits == source(account.story, "market") == totals(account.builder.trading_gains())
    # The other sources are booked apart from it, so this sum checks the profit itself.
    for worth in account.story.worth.values():
        assert sum(worth.sources.values()) == worth.total


def test_the_chart_of_the_arms_trade_ends_at_the_story_s_figure(account):
    assert totals(account.builder.arms_gains()) == source(account.story, "arms_trade")


def test_luck_in_battle_is_the_same_in_the_story_and_the_statistics(account):
    told = {row.power: row.money for row in account.story.luck if row.kind == "battles"}
    counted = {row.owner: row.luck for row in account.stats.battles if row.owner in told}
    assert told and told == pytest.approx(counted, abs=0.5)


def test_an_officer_s_battles_are_those_that_he_commanded(account):
    commands = Counter(event.officer for event in account.game.of_type(ev.OfficerCommanded))
    assert commands == Counter({row.officer: row.battles for row in account.stats.careers})
    won = Counter({row.owner: row.won for row in account.stats.battles})
    assert all(row.victories <= min(row.battles, won[row.power]) for row in account.stats.careers)


def test_a_turning_point_is_a_move_of_the_chart(account):
    chart = {each.turn: each.powers for each in account.story.chart}
    assert account.story.turning_points
    for point in account.story.turning_points:
        start, end = chart[point.turn - 1][point.power], chart[point.turn][point.power]
        assert (point.before, point.after) == (start, end)
        assert point.text.endswith(f"from {percent(start)} to {percent(end)}.")


def test_the_recap_s_biggest_swing_is_the_chart_s(account):
    moves = [
        (abs(b.powers[p] - a.powers[p]), b.turn, a.powers[p], b.powers[p])
        for a, b in pairwise(account.story.chart)
        for p in a.powers
    ]
    _, turn, start, end = max(moves)
    [told] = [sentence for sentence in account.story.recap if "biggest swing" in sentence]
    assert f"in turn {turn}," in told and f"{percent(start)} to {percent(end)}" in told


def test_what_powers_lost_to_each_other_agrees_with_the_statistics(account):
    rules, powers = account.game.state.rules, account.story.names
    falls = {event.power for event in account.game.of_type(ev.PowerEliminated)}
    counted = Counter()
    for row in account.facts[Loss]:
        if row.owner != row.enemy and {row.owner, row.enemy} <= powers.keys():
            counted[row.owner, row.enemy, row.kind] += row.count
    told = Counter(
        {
            (each.giver, each.taker, item): count
            for each in account.story.dealings
            for item, count in each.items.items()
            if each.how == "lost" and (item in rules.units or item in rules.weapons)
        }
    )
    assert told
    # The spoils of an elimination are no losses in the statistics.
    assert {key[0] for key in told - counted} <= falls and not counted - told


def deal(give, get):
    sides = {"usa": f"trade with ussr {give}", "ussr": f"trade with usa {get}"}
    story = story_of({"players": ["usa", "ussr"], "stages": [3], "orders": sides})
    assert all(len(each.events) == 1 for each in story.dealings)
    return {(each.giver, each.how, each.what, each.value) for each in story.dealings}


def test_a_deal_is_told_from_each_side():
    assert deal("give 2 oil get 700", "give 700 get 2 oil") == {
        ("usa", "sold", "2 oil", 2 * 500),
        ("ussr", "paid", "$700M", 700),
    }
    assert deal("give 900 get nothing", "give nothing get 900") == {("usa", "gave", "$900M", 900)}


def test_what_a_nuke_destroys_is_lost_to_its_firer():
    case = read_case("base-nuke-gets-through")
    [loss] = story_of(case).dealings
    assert (loss.giver, loss.how, loss.taker) == ("ussr", "lost", "usa")
    assert "Kola" in loss.items
