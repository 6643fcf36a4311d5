"""Small neural networks that score each power from its features and from the others'."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Layers = Mapping[str, Array]


class Chances(NamedTuple):
    """Each adds up to 1 over the powers at a table."""

    winning: float
    standing: float
    """A share of the win in which near misses have a part. It takes fewer games to learn."""


def layers_from(weights: Mapping[str, Sequence[Sequence[Sequence[float]]]]) -> Layers:
    """Each layer is a stack of matrices, one for each network."""
    return {name: np.array(matrix) for name, matrix in weights.items()}


def outputs(layers: Layers, rows: Array, playing: Array) -> Array:
    """Each power's scores for winning and for standing, then the estimates that only the fit uses.

    `rows` is by power and feature, and `playing` is a column of ones and zeros. Either these or
    the layers may come in a stack. Only operators are used here, so the fit can differentiate it.
    """
    own = _squareplus(rows @ layers["features"] + layers["first bias"]) * playing
    rivals = (own.sum(axis=-2, keepdims=True) - own) / _others(playing)
    mixed = _squareplus(own @ layers["own"] + rivals @ layers["rivals"] + layers["second bias"])
    return mixed @ layers["mixed"] + rows @ layers["direct"] + layers["last bias"]


def chances(layers: Layers, rows: Sequence[Sequence[float]]) -> list[Chances]:
    """The mean, over the networks, of a softmax over the scores of the powers at one table."""
    scores = outputs(layers, np.array(rows, float), np.ones((len(rows), 1)))
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    mean = (odds / odds.sum(axis=1, keepdims=True)).mean(axis=0)
    # Processors differ in the last digits of a matrix product, and a seed must repeat anywhere.
    return [Chances(*[float(f"{chance:.8g}") for chance in own]) for own in mean.tolist()]


def _others(playing: Array) -> Array:
    count: Array = np.maximum(1, playing.sum(axis=-2, keepdims=True) - 1)
    return count


def _squareplus(values: Array) -> Array:
    """A smooth `max(0, x)`, so that a small move in the game is a small move in the chances."""
    return (values + (values * values + 1) ** 0.5) / 2
