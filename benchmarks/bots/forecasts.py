"""How good the chances of winning are, on games that the evaluation was not fitted on."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random
from statistics import fmean, quantiles
from typing import NamedTuple

from benchmarks.bots.positions import Position
from ledger.bots import chances_after_turn
from ledger.rules.valuation import worth

_BANDS = 5
_RESAMPLES = 1000


class Forecast(NamedTuple):
    """About one power that is still playing at a turn's end."""

    turn: int
    rank: int
    chance: float
    won: bool


class Skill(NamedTuple):
    """Brier scores, and by what part the evaluation's is the lower."""

    ours: float
    by_rank: float
    gain: float
    interval: tuple[float, float]

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.ours:.3f} against {self.by_rank:.3f}: {self.gain:.1%} better "
            f"({100 * low:.1f} to {high:.1%})"
        )


def forecasts_of(positions: Sequence[Position], viewer: str) -> list[Forecast]:
    found = []
    for state, record, winner in positions:
        if state.public.stage == 7:
            chances = chances_after_turn(state.view(viewer), record)
            ranked = sorted(state.playing(), key=lambda power: -worth(state, power))
            for rank, power in enumerate(ranked):
                turn, won = state.public.turn, power == winner
                found.append(Forecast(turn, rank, chances[power], won))
    return found


def skill(games: Sequence[Sequence[Forecast]]) -> Skill:
    """The rival forecast is how often each rank at each turn won these very games.

    No forecast from rank and turn alone can score better on them.
    """
    outcomes = defaultdict(list)
    for forecast in (forecast for game in games for forecast in game):
        outcomes[forecast.turn, forecast.rank].append(forecast.won)
    rate = {key: fmean(won) for key, won in outcomes.items()}
    ours = [sum((f.chance - f.won) ** 2 for f in game) for game in games]
    theirs = [sum((rate[f.turn, f.rank] - f.won) ** 2 for f in game) for game in games]

    def gain(chosen: Sequence[int]) -> float:
        return 1 - sum(ours[i] for i in chosen) / sum(theirs[i] for i in chosen)

    rng, every = Random(1), range(len(games))
    cuts = quantiles((gain(rng.choices(every, k=len(games))) for _ in range(_RESAMPLES)), n=40)
    turns = sum(len({f.turn for f in game}) for game in games)
    interval = cuts[0], cuts[-1]
    return Skill(sum(ours) / turns, sum(theirs) / turns, gain(every), interval)


def calibration(games: Sequence[Sequence[Forecast]]) -> list[tuple[int, float]]:
    """For each equal band of chances: its forecasts, and how far the wins exceeded them."""
    bands = defaultdict(list)
    for forecast in (forecast for game in games for forecast in game):
        band = min(_BANDS - 1, int(forecast.chance * _BANDS))
        bands[band].append(forecast.won - forecast.chance)
    return [(len(bands[band]), fmean(bands[band])) for band in sorted(bands)]
