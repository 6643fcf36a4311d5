"""The chances of winning, and their fit."""

import msgspec
import pytest

from benchmarks.bots import forecasts
from benchmarks.bots.__main__ import FORECAST_SEED
from benchmarks.bots.fit.__main__ import as_json, fit
from benchmarks.bots.fit.examples import examples_of
from benchmarks.bots.fit.games import all_series, gift_runs
from benchmarks.bots.fit.gifts import gifts_in
from benchmarks.bots.forecasts import Forecast
from benchmarks.bots.positions import Position, play_for_positions
from benchmarks.tournaments import Run
from benchmarks.tournaments import Table as Size
from ledger.bots import PublicRecord, win_chances
from ledger.bots.evaluation import model_for, network
from ledger.bots.evaluation.model import WEIGHTS_FILE, Weights, inputs
from ledger.game.presets import PRESETS, preset_settings
from ledger.game.rulebook import load_rules
from tests.bots.tables import Table
from tests.games import play


def state(turn, lead, **terms):
    position = {"turn": turn, "powers": {"usa": {"cash": 7000 + lead}}}
    return Table(position, **terms).state


@pytest.mark.parametrize("rules", PRESETS)
def test_more_money_is_always_better_and_a_lead_counts_for_more_near_the_end(rules):
    def chance(turn, lead):
        return win_chances(state(turn, lead, rules=rules))["usa"]

    for turn in (1, 6, 12):
        assert chance(turn, -5000) < chance(turn, 0) < chance(turn, 5000) < chance(turn, 50_000)
    assert chance(12, 15_000) > max(0.8, chance(2, 15_000))


@pytest.mark.parametrize("rules", PRESETS)
def test_more_money_is_better_for_every_power_in_every_turn_of_a_game(rules):
    game = Run(rules, 1, 1, table=Size(4, "all", 6)).tournament().game(1)
    for position in play_for_positions(game)[1::2]:
        before = win_chances(position.state)
        for power in position.state.playing():
            richer = position.state.copy()
            richer.private[power].vault["cash"] = richer.cash(power) + 10_000
            assert win_chances(richer)[power] > before[power]


def test_a_view_gives_chances_that_ignore_what_it_cannot_see():
    poor, rich = state(8, 0), state(8, 50_000)
    for viewer in ("public", "ussr"):
        assert win_chances(poor.view(viewer)) == win_chances(rich.view(viewer))
        assert sum(win_chances(rich.view(viewer)).values()) == pytest.approx(1)


def test_the_winner_of_a_finished_game_is_certain():
    ended = play(1, ("usa", "ussr"), turns=2).state
    (winner,) = ended.public.ending.winners
    assert win_chances(ended.view("public"))[winner] == 1


@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_has_its_own_weights(name):
    assert model_for(load_rules("all", name)).name == name


def test_rules_of_no_preset_get_the_model_of_the_most_similar_economy():
    pooled = {"preset": "printed", "options": preset_settings("campaign")["options"]}
    assert model_for(load_rules("all", pooled)).name == "campaign"
    assert sum(win_chances(state(5, 0, rules=pooled)).values()) == pytest.approx(1)


def test_a_model_says_where_the_rules_depart_from_those_of_its_fit():
    rules = load_rules("none", {"preset": "campaign", "units": {"army": {"price": 150}}})
    assert model_for(rules).differences(rules) == ["expansions", "units.army.price"]


def test_the_weights_were_fitted_on_today_s_inputs_and_presets():
    weights = msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)
    assert sorted(weights.inputs) == sorted(inputs(state(1, 0), None, "printed")["usa"])
    for model in weights.models:
        assert model.differences(load_rules("all", model.name)) == []


def test_the_fit_finds_what_decides_its_games(monkeypatch):
    """Here it is the poorer power that always wins."""
    monkeypatch.setattr("benchmarks.bots.fit.__main__._NETWORKS", 2)
    monkeypatch.setattr("benchmarks.bots.fit.training._BATCH", 8)
    monkeypatch.setattr("benchmarks.bots.fit.training._GIFTS_WEIGHT", 0)
    rich, poor = state(10, 6000), state(10, -6000)

    def game(start, winner):
        return examples_of([Position(start, PublicRecord(), winner)], start, "printed", False)

    games = [game(rich, "ussr"), game(rich, "china"), *[game(poor, "usa")] * 2] * 8
    gifts = gifts_in("printed", Run("printed", 1, 1, table=Size(2, "none", 2)).tournament().game(1))
    written = as_json(fit({"printed": games}, [gifts]))
    layers = network.layers_from(msgspec.json.decode(written, type=Weights).layers)

    def chance(start):
        rows = inputs(start, None, "printed").values()
        return network.chances(layers, [list(row.values()) for row in rows])[0].winning

    assert chance(poor) > 0.8
    assert chance(rich) < 0.2


def test_every_series_of_the_fit_has_seeds_that_the_benchmarks_do_not_play():
    seeds = [(series.preset, series.run.seed) for series in all_series()]
    seeds += [(preset, run.seed) for preset, run in gift_runs()]
    assert len(set(seeds)) == len(seeds)
    assert FORECAST_SEED not in {seed for _, seed in seeds}


def test_the_brier_scores_of_a_worked_example():
    """The leader wins 3 games of 4, and is given 80% in those and 40% in the other."""

    def game(chance, won):
        return [Forecast(1, 0, chance, won), Forecast(1, 1, 1 - chance, not won)]

    games = [game(0.8, True)] * 3 + [game(0.4, False)]
    skill = forecasts.skill(games)
    assert skill.by_rank == pytest.approx((3 * 2 * 0.25**2 + 2 * 0.75**2) / 4)
    assert skill.ours == pytest.approx((3 * 2 * 0.2**2 + 2 * 0.4**2) / 4)
    assert forecasts.calibration(games)[-1] == (3, pytest.approx(0.2))
