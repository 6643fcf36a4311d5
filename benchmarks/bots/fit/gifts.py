"""Positions before and after a gift of cash, which must raise the receiver's chances.

Games alone do not teach that, since bots who sit on their cash are mostly those with little land.
"""

from math import pow
from typing import NamedTuple

import numpy as np

from benchmarks.bots.fit.examples import by_seat, padded
from benchmarks.bots.positions import play_for_positions
from ledger.bots.evaluation.model import inputs
from ledger.bots.evaluation.network import Array
from ledger.bots.randomness import RandomStream
from ledger.bots.tournament.game import Game
from ledger.game.state import State
from ledger.rules.valuation import worth

_GIFTS_A_POSITION = 3
_SMALLEST, _LARGEST = 500, 60_000


class Gifts(NamedTuple):
    """The arrays are by gift and seat."""

    before: Array
    after: Array
    playing: Array
    sizes: Array
    """For the receiver, the gift as a part of the leader's worth. For the others, 0."""


def gifts_in(preset: str, game: Game) -> Gifts:
    """A game may begin from any position, so its start is also tried in each later turn."""
    rng, start = RandomStream(b"gifts", game.seed), game.state.copy()
    states = [position.state for position in play_for_positions(game)]
    for turn in range(1, start.terms.turn_limit + 1):
        states.append(later := start.copy())
        later.public.turn = turn
    gifts = [_gift(state, preset, rng) for state in states for _ in range(_GIFTS_A_POSITION)]
    return Gifts(*map(np.concatenate, zip(*gifts, strict=True)))


def _gift(position: State, preset: str, rng: RandomStream) -> Gifts:
    def some_money() -> int:
        return round(_SMALLEST * pow(_LARGEST / _SMALLEST, rng.fraction()))

    state, varied = position.copy(), rng.chance(0.5)
    receiver, seats = rng.pick(state.playing()), state.terms.players
    vault, gift = state.private[receiver].vault, some_money()
    vault["cash"] = max(0, state.cash(receiver) + rng.pick((-1, 0, 0, 1)) * some_money())
    before = inputs(state, None, preset, varied)
    vault["cash"] += gift
    after = inputs(state, None, preset, varied)
    size = gift / max(gift, *[worth(state, power) for power in seats])
    return Gifts(
        by_seat([before], seats),
        by_seat([after], seats),
        padded([[[power in before] for power in seats]]),
        padded([[[size * (power == receiver)] for power in seats]]),
    )
