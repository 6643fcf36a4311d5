"""Searching for the plan that does best against normal bots, by successive halving.

Every plan meets the same seeds. A win is too rare to steer by, so a near miss scores too.
"""

from collections.abc import Callable, Iterable
from functools import partial
from math import exp
from statistics import fmean
from typing import NamedTuple

from benchmarks.campaign.plans.catalogue import PLANS
from benchmarks.campaign.plans.playing import PLAYER
from benchmarks.tournaments import Run
from ledger.bots.tournament.game import Game

FIRST_SEED = 500
"""Apart from the seeds on which the result is measured."""
_FINALISTS = 3
_NEAR_MISS = 0.05
"""A power that ends this part of the winner's worth behind scores 1/e as much."""


class Trial(NamedTuple):
    won: bool
    score: float


def trials(run: Run, name: str) -> list[Trial]:
    return run.play(partial(_try_plan, name), PLAYER)


def _try_plan(name: str, game: Game) -> Trial:
    power = PLANS[name].play(game)
    ending = game.state.public.ending
    assert ending
    best = max(1, *ending.worth.values())
    odds = {each: exp((worth / best - 1) / _NEAR_MISS) for each, worth in ending.worth.items()}
    return Trial(power in ending.winners, odds[power] / sum(odds.values()))


def best_plan(run: Run, names: Iterable[str], report: Callable[[str], None]) -> str:
    """The first round has `run.games` for each plan. Each next has twice as many, for a third."""
    scores: dict[str, list[float]] = {name: [] for name in names}
    field, run = list(scores), run._replace(seed=FIRST_SEED)
    while True:
        for name in field:
            scores[name] += [trial.score for trial in trials(run, name)]
        field.sort(key=lambda name: -fmean(scores[name]))
        for name in field:
            report(f"{fmean(scores[name]):.2f} in {len(scores[name])} games: {name}")
        if len(field) <= _FINALISTS:
            return field[0]
        field = field[: max(_FINALISTS, len(field) // 3)]
        run = run._replace(seed=run.seed + 1, games=2 * run.games)
