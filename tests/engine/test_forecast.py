"""The figures that a player is shown, against what then happens."""

from statistics import fmean

import pytest

from benchmarks.forecast.games import PEOPLE, play
from benchmarks.forecast.scoring import Figure, compare, score
from ledger.bots import suggest
from ledger.engine import odds
from ledger.engine.choices import Planner, fill_form, preview_draft
from ledger.engine.forecast.market import MarketForecast
from ledger.engine.forecast.rivals import history_of
from ledger.engine.receipts import add_outlook
from ledger.game import events as ev
from ledger.game.presets import PRESETS
from projections.panels.market import market, market_as_played
from projections.text.position_grids import market_grid
from projections.text.teaching.examples import own_examples
from tests.games import FINE_MARKET, Game

PAIR = ("usa", "ussr")
ATTACK = "attack Western Canada from Alaska"
FORCES = {
    "Alaska": {"usa": {"armies": 5}},
    "Western Canada": {"warlord": {"armies": 3}},
    "Eastern USA": {"usa": {"armies": 4}},
    "Eastern Canada": {"ussr": {"armies": 1}},
    "Russia": {"ussr": {"armies": 1}},
}


def front(usa=None, ussr=None, **terms):
    stocks = {"cash": 9000, "grain": 8, "oil": 8, "minerals": 8, "companies": []}
    powers = {"usa": stocks | (usa or {}), "ussr": stocks | (ussr or {})}
    position = {"turn": 2, "forces": FORCES, "powers": powers}
    return Game(players=PAIR, position=position, expansions="warlords", **terms)


def plan(game, text, power="usa"):
    view = game.state.view(power)
    return Planner(view, power, text, MarketForecast(view, power, history_of(game.events)))


def last_line(game, text):
    return preview_draft(plan(game, text)).lines[-1]


def files(**packets):
    return lambda game, power: packets.get(power, "pass")


def test_outcomes_lie_in_the_range_shown_and_the_middle_is_fair():
    person = PEOPLE["Sells all three, then buys"]
    games = [play("campaign", person, seed, turns=6) for seed in (1, 2, 3)]
    found = [f for game in games for each in game.rounds() for f in compare(each, game.power)]
    trades = score([figure for figure in found if isinstance(figure, Figure)])
    assert trades.orders > 50
    # So few turns leave more chance in the mean error than the 24 games of `make bench` do.
    assert trades.inside >= 0.8 and abs(trades.signed_error) < 0.1 and trades.width < 0.5


@pytest.mark.parametrize("preset", PRESETS)
def test_with_no_rival_at_the_market_every_figure_is_exact(preset):
    game = front(rules=preset)
    game.state.public.seats["ussr"].resigned = True
    text = "sell 3 oil\nsell 2 oil\nsell 1 grain\nbuy 2 oil\n"
    form, _ = fill_form(plan(game, text), "buy", {"resource": "oil", "count": 3})
    shown = preview_draft(plan(game, form.text))
    game.play_round(files(usa=form.text))
    trades = sorted(game.of_type(ev.ResourceSold, ev.ResourceBought), key=lambda e: e.cause)
    amounts = [trade.count * trade.price for trade in trades]
    assert [(e.low, e.middle, e.high) for e in (line.estimate for line in shown.lines)] == [
        (amount,) * 3 for amount in amounts
    ]
    assert form.cost["cash"] == amounts[-1]
    end = shown.stages[-1]
    assert end.cash == end.cash_low == end.cash_high == game.state.cash("usa")


def test_a_forecast_reads_no_packet_or_secret_of_a_rival():
    def receipt(rival_packet, **secrets):
        game = front(ussr=secrets, rules=FINE_MARKET)
        game.file("ussr", rival_packet)
        filing = game.file("usa", "sell 6 oil\nprospect oil\nbuy 2 grain")
        forecast = MarketForecast(game.state, "usa", history_of(game.events))
        add_outlook(filing.receipt, game.state, filing.packet, forecast)
        return filing.receipt.estimates, filing.receipt.preview

    estimates, stages = receipt("pass")
    assert len(estimates) == 3 and all(each.low < each.high for each in estimates)
    assert receipt("sell 8 oil", cash=0, companies=["Alaska oil"]) == (estimates, stages)


def test_a_rival_who_has_been_selling_is_expected_to_sell_again():
    def middle(rival_packet):
        game = front(ussr={"oil": 12}, rules=FINE_MARKET)
        for _ in range(2):
            game.play_round(files(ussr=rival_packet))
        game.state.public.stocks["ussr"]["oil"] = 8
        return last_line(game, "sell 6 oil").estimate.middle

    assert middle("sell 6 oil") < middle("pass") <= 6 * 475


def test_a_limit_that_may_not_be_met_shows_in_the_range():
    game = Game(rules=FINE_MARKET, level="normal")
    game.play_round()
    likely = last_line(game, "sell 3 oil").estimate.middle // 3
    limited = last_line(game, f"sell 3 oil min {likely}").estimate
    assert limited.low == 0 and limited.middle >= 3 * likely and "limit is met" in limited.text


def test_a_search_is_priced_by_the_deck():
    game = front()
    rules = game.state.rules
    # The rival's companies are taken to be those of his home.
    board, held = rules.board, game.state.territories("ussr")
    theirs = [
        name for area in held for name in board.companies_in(area) if area != "Eastern Canada"
    ]
    deck = len(board.companies) - len(theirs) + sum(rules.search.cards.values())
    mean = rules.search.card_price * (deck + 1) / (rules.search.cards["nuke"] + 1)
    line = last_line(front(usa={"cash": 50_000}), "research nuke")
    assert line.estimate.middle == round(mean)
    assert line.cost["cash"] == round(mean) + rules.weapons["nuke"].price


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("clauses", ["", " times 3", " with 3 armies times 4", " until 2 lost"])
def test_an_attacks_chance_is_that_of_the_whole_order(preset, clauses):
    game = front(rules=preset)
    view = game.state.view("usa")
    played_out = odds.answer(view.rules, ATTACK + clauses, view, "usa").whole["no_counterattack"]
    assert last_line(game, ATTACK + clauses).odds.win == pytest.approx(played_out.takes, abs=0.005)


def test_an_attack_has_only_the_supplies_that_earlier_orders_leave():
    game = front()
    two_rolls = last_line(game, f"{ATTACK} times 2").odds
    short = last_line(game, f"sell 5 oil\nattack Eastern Canada from Eastern USA\n{ATTACK} times 5")
    assert short.odds.win == two_rolls.win and "pay for only 2 rolls" in short.odds.text
    assert last_line(game, f"sell 8 oil\n{ATTACK}").odds is None


def test_the_form_gives_the_odds_of_the_line_that_it_writes():
    game, values = front(), {"origin": "Alaska", "target": "Western Canada"}
    once, _ = fill_form(plan(game, ""), "attack", values)
    thrice, _ = fill_form(plan(game, ""), "attack", values | {"times": 3})
    (targets,) = (field.options for field in once.fields if field.name == "target")
    assert once.odds.win in [option.chance for option in targets]
    assert once.odds.win < thrice.odds.win == last_line(game, thrice.text).odds.win


def test_a_defender_with_nothing_in_store_may_still_pay_from_his_production():
    line, empty = "attack Eastern Canada from Eastern USA", {"grain": 0, "oil": 0, "minerals": 0}
    assert "pays a set" in last_line(front(ussr=empty), f"{line} with 2 armies").odds.text
    game = front(ussr=empty, pace="stage")
    game.play_round(files())
    assert "pays a set" not in last_line(game, f"{line} with 2 armies").odds.text


def test_a_suggestion_quotes_the_plans_own_figures():
    game = Game(rules=FINE_MARKET, level="normal")
    for _ in range(3):
        game.play_round()
    figures = []
    for power in game.state.playing():
        suggested = suggest(game.state, power, game.events)
        shown = preview_draft(plan(game, "\n".join(each.line for each in suggested), power))
        for line in shown.lines:
            reason = suggested[line.line - 1].reason
            figures += [line.estimate.text in reason] if line.estimate else []
            figures += [line.odds.summary in reason] if line.odds else []
    assert len(figures) > 5 and fmean(figures) == 1


@pytest.mark.parametrize("pace", ["turn", "stage"])
@pytest.mark.parametrize("rules", ["printed", FINE_MARKET])
def test_the_price_shown_is_where_the_next_trade_starts(rules, pace):
    game = front(rules=rules, pace=pace)
    game.play_round(files(usa="sell 3 oil"))
    while game.state.public.turn == 2:
        game.play_round(files(usa="sell 3 oil"))
    view = game.state.view("usa").copy()
    shown = {each.resource: each.price for each in market(view).prices}
    condition, _ = fill_form(plan(game, ""), "borrow", {"if_0": "price oil"})
    while game.state.public.turn == 3:
        game.play_round(files(usa="sell 1 oil"))
    first, second = game.of_type(ev.ResourceSold)
    assert shown["oil"] == second.price == condition.values["if_0_price"]
    assert f"${second.price}M" == market_grid(view).rows[0][1]
    assert market_as_played(view).prices[1].price == first.new_price
    assert own_examples(view, "usa")["sell"].endswith("min 250")


def test_once_the_selling_is_over_the_market_says_where_buying_starts():
    game = front(rules=FINE_MARKET, pace="stage")
    while game.state.public.round.first_stage < 7:
        game.play_round(files(usa="sell 3 oil"))
    oil, note = market(game.state).prices[1], market_grid(game.state).note
    game.play_round(files(usa="buy 1 oil"))
    (bought,) = game.of_type(ev.ResourceBought)
    assert (oil.price, oil.buying) == (470, bought.price) and f"${bought.price}M for oil" in note
