"""Fitting the network's layers to examples, by gradient descent."""

from collections.abc import Sequence
from math import cos, pi, sqrt

import autograd.numpy as anp
import numpy as np
from autograd import grad
from autograd.misc.optimizers import adam

from benchmarks.bots.fit.examples import Examples
from benchmarks.bots.fit.gifts import Gifts
from ledger.bots.evaluation.network import Array, Chances, Layers, outputs

_EPOCHS = 12
_WIDTHS = 64, 32
_BATCH = 256
_FIRST_STEP = 0.004
_GUESSED_SHARE = 0.25
_TRUST_IN_OUTCOME = 0.7
"""The lambda of TD(lambda). One winner is a noisy label for all of a game's positions, so each
position is also pulled towards the forecast of the next."""
_SCORE_WEIGHTS = np.array([1, 4], np.float32)
"""For winning and for standing, whose labels are far less noisy."""
_SCORES = len(Chances._fields)
"""The outputs after these are the prospects."""
_PROSPECTS_WEIGHT = 0.12
_INPUT_PENALTY = 0.0002
"""On the length of each input's weights, so that inputs which tell little drop out."""
_GIFTS_A_BATCH = 32
_GIFTS_WEIGHT = 0.3
_LEAST_GAIN = 1.5
"""In log odds, from a gift of the leader's whole worth. Games teach several times as much."""
_CHUNK = 4096


def train(games: Sequence[Examples], gifts: Sequence[Gifts], seed: int) -> Layers:
    """The same games and seed give the same layers, to within a processor's rounding."""
    trainer = _Trainer(games, gifts, seed)
    for epoch in range(_EPOCHS):
        step = _FIRST_STEP * (1 + cos(pi * (epoch + 0.5) / _EPOCHS)) / 2
        trainer.run_epoch(step, _TRUST_IN_OUTCOME if epoch else 1)
    return trainer.layers_for_raw_inputs()


class _Trainer:
    def __init__(self, games: Sequence[Examples], gifts: Sequence[Gifts], seed: int) -> None:
        self.gifts = Gifts(*map(np.concatenate, zip(*gifts, strict=True)))
        self.rng = np.random.default_rng(seed)
        self.lengths = [len(game.known) for game in games]
        self.views = np.stack(
            [np.concatenate([g.known for g in games]), np.concatenate([g.guessed for g in games])]
        )
        self.playing = np.concatenate([game.playing for game in games], dtype=np.float32)
        self.results = np.concatenate([game.results for game in games], dtype=np.float32)
        self.prospects = np.concatenate([game.prospects for game in games], dtype=np.float32)
        some = self.rng.permutation(len(self.results))[: 8 * _CHUNK]
        sample = self.views[:, some][:, self.playing[some, :, 0] > 0].astype(float)
        self.mean = sample.mean(axis=(0, 1)).astype(np.float32)
        self.spread = np.maximum(0.01, sample.std(axis=(0, 1))).astype(np.float32)
        self.layers = self._first_layers()

    def _first_layers(self) -> Layers:
        inputs, (first, second), last = len(self.mean), _WIDTHS, _SCORES + self.prospects.shape[-1]

        def drawn(rows: int, columns: int, size: float) -> Array:
            return self.rng.normal(0, size / sqrt(rows), (rows, columns))

        return {
            "features": drawn(inputs, first, 0.7),
            "first bias": np.zeros((1, first)),
            "own": drawn(first, second, 0.7),
            "rivals": drawn(first, second, 0.2),
            "second bias": np.zeros((1, second)),
            "mixed": drawn(second, last, 0.2),
            "direct": np.zeros((inputs, last)),
            "last bias": np.zeros((1, last)),
        }

    def run_epoch(self, step: float, trust: float) -> None:
        targets, count = self._targets(trust), len(self.results)
        batches = np.array_split(self.rng.permutation(count), max(1, count // _BATCH))

        def slope(layers: Layers, number: int) -> Layers:
            batch = batches[number]
            views = (self.rng.random(len(batch)) < _GUESSED_SHARE).astype(int)
            rows = self._standardised(self.views[views, batch])
            labels = self.playing[batch], targets[batch], self.prospects[batch]
            found: Layers = grad(_loss)(_single(layers), rows, *labels, self._some_gifts())
            return found

        self.layers = adam(slope, self.layers, num_iters=len(batches), step_size=step)

    def _some_gifts(self) -> Gifts:
        chosen = self.rng.integers(len(self.gifts.sizes), size=_GIFTS_A_BATCH)
        before, after, playing, sizes = (part[chosen].astype(np.float32) for part in self.gifts)
        return Gifts(self._standardised(before), self._standardised(after), playing, sizes)

    def _standardised(self, rows: Array) -> Array:
        found: Array = (rows.astype(np.float32) - self.mean) / self.spread
        return found

    def _targets(self, trust: float) -> Array:
        """Each position's mix of the game's result and the referee's later forecasts."""
        layers, targets = _single(self.layers), self.results.copy()
        forecasts = np.empty_like(targets)
        for start in range(0, len(targets), _CHUNK):
            part = slice(start, start + _CHUNK)
            rows, playing = self._standardised(self.views[0, part]), self.playing[part]
            forecasts[part] = np.exp(_log_chances(outputs(layers, rows, playing), playing))
        lengths = np.array(self.lengths)
        ends = np.cumsum(lengths) - 1
        for back in range(1, lengths.max()):
            now = ends[lengths > back] - back
            targets[now] = trust * targets[now + 1] + (1 - trust) * forecasts[now + 1]
        return targets

    def layers_for_raw_inputs(self) -> Layers:
        """Standardising is linear, so it folds into the weights that read the inputs."""
        layers = dict(self.layers)
        for weights, bias in (("features", "first bias"), ("direct", "last bias")):
            layers[weights] = layers[weights] / self.spread[:, None]
            layers[bias] = layers[bias] - self.mean @ layers[weights]
        return layers | {
            name: layers[name][:, :_SCORES] for name in ("mixed", "direct", "last bias")
        }


def _single(layers: Layers) -> Layers:
    """Single precision is twice as fast."""
    return {name: matrix.astype(np.float32) for name, matrix in layers.items()}


def _log_chances(found: Array, playing: Array) -> Array:
    scores = found[..., :_SCORES] + 1e4 * (playing - 1)
    scores = scores - anp.max(scores, axis=1, keepdims=True)
    logs: Array = scores - anp.log(anp.sum(anp.exp(scores), axis=1, keepdims=True))
    return logs


def _shortfall(layers: Layers, gifts: Gifts) -> float:
    """By how much, on average, a gift fails to raise its receiver's odds as far as it must."""
    receiver = np.sign(gifts.sizes)

    def log_odds(rows: Array) -> Array:
        found = outputs(layers, rows, gifts.playing)
        own = anp.sum(found[..., :_SCORES] * receiver, axis=1)
        rivals = found[..., :_SCORES] + 1e4 * (gifts.playing - receiver - 1)
        best = anp.max(rivals, axis=1, keepdims=True)
        odds: Array = own - best[:, 0] - anp.log(anp.sum(anp.exp(rivals - best), axis=1))
        return odds

    gain = log_odds(gifts.after) - log_odds(gifts.before)
    mean: float = anp.mean(anp.maximum(0, _LEAST_GAIN * gifts.sizes.sum(axis=1) - gain))
    return mean


def _loss(
    layers: Layers, rows: Array, playing: Array, targets: Array, prospects: Array, gifts: Gifts
) -> float:
    found = outputs(layers, rows, playing)
    logs = _log_chances(found, playing)
    surprise = -anp.sum(targets * playing * _SCORE_WEIGHTS * logs)
    brier = anp.sum((anp.exp(logs) - targets) ** 2)
    logits = found[..., _SCORES:]
    missed = anp.sum(playing * (anp.logaddexp(0, logits) - prospects * logits))
    squares = anp.sum(layers["features"] ** 2, axis=1) + anp.sum(layers["direct"] ** 2, axis=1)
    penalty = _INPUT_PENALTY * anp.sum(anp.sqrt(squares + 1e-8))
    penalty += _GIFTS_WEIGHT * _shortfall(layers, gifts)
    loss: float = (surprise + brier + _PROSPECTS_WEIGHT * missed) / len(rows) + penalty
    return loss
