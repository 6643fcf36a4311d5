"""One game as arrays: the network's inputs at each position, and what it should have foreseen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.bots.positions import Position
from benchmarks.tournaments import USUAL_TABLE
from ledger.bots.evaluation.features import Features
from ledger.bots.evaluation.model import inputs
from ledger.bots.evaluation.network import Array
from ledger.game.state import PUBLIC, State
from ledger.rules.valuation import worth

_POSITIONS_AHEAD = (2, 5, 1000)
"""The next turn, a little later, and the end."""
_STANDING_SPREAD = 0.12
"""A power that ends this part of the winner's worth behind has 1/e of his standing."""


class Examples(NamedTuple):
    """The arrays are by position and seat. Empty seats hold zeros."""

    names: tuple[str, ...]
    known: Array
    """The inputs, as the referee has them."""
    guessed: Array
    """The same, from one player's view or the public's."""
    playing: Array
    results: Array
    """Whether it won, and its standing: a share of the win that near misses have a part in."""
    prospects: Array
    """Worth and survival, later on. A game has one winner, but these teach something each turn."""


def examples_of(positions: Sequence[Position], end: State, preset: str, varied: bool) -> Examples:
    seats, known, guessed = end.terms.players, [], []
    for state, record, _ in positions:
        viewer = (PUBLIC, seats[state.seq // 2 % len(seats)])[state.seq % 2]
        known.append(inputs(state, None, preset, varied))
        guessed.append(inputs(state.view(viewer), record, preset, varied))
    names = tuple(next(iter(known[0].values())))

    fortunes = [_fortunes(state) for state in (*(position.state for position in positions), end)]
    prospects = [
        np.hstack([fortunes[min(len(positions), now + ahead)] for ahead in _POSITIONS_AHEAD])
        for now in range(len(positions))
    ]
    playing = padded([[[power in table] for power in seats] for table in known])
    won = padded([[[power == position.winner] for power in seats] for position in positions])
    later = padded(prospects)
    odds = np.exp((later[..., -2:-1].astype(np.float32) - 1) / _STANDING_SPREAD) * playing
    results = np.concatenate([won, odds / odds.sum(axis=1, keepdims=True)], axis=-1)
    return Examples(names, by_seat(known, seats), by_seat(guessed, seats), playing, results, later)


def _fortunes(state: State) -> list[tuple[float, float]]:
    """Each seat's worth as a part of the leader's, and whether it still has an unbombed home."""
    public = state.public
    worths = {power: max(0, worth(state, power)) for power in state.terms.players}
    empty = {area for area, cloud in public.fallout.items() if not cloud.occupied}

    def is_standing(power: str) -> bool:
        homes = [home for home in state.rules.board.homes(power) if home not in empty]
        return any(public.control.get(home) == power for home in homes)

    return [(own / max(1, *worths.values()), is_standing(p)) for p, own in worths.items()]


def by_seat(tables: Sequence[dict[str, Features]], seats: Sequence[str]) -> Array:
    absent = dict.fromkeys(next(iter(tables[0].values())), 0.0)
    return padded(
        [[list(table.get(power, absent).values()) for power in seats] for table in tables]
    )


def padded(rows: object) -> Array:
    """Half precision keeps ten thousand games within a gigabyte."""
    found = np.array(rows, np.float16)
    return np.pad(found, ((0, 0), (0, USUAL_TABLE.powers - found.shape[1]), (0, 0)))
