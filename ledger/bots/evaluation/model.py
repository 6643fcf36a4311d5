"""The fitted evaluation: its weights, the games behind them, and the chances that it gives."""

from collections.abc import Callable
from functools import cache, cached_property, partial
from math import exp
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from ledger.bots.evaluation.features import Features, features
from ledger.bots.guessing import guess_state
from ledger.bots.public_record import PublicRecord
from ledger.game.presets import PRESETS, on_printed
from ledger.game.rulebook import load_rules
from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.util.conversion import flatten

if TYPE_CHECKING:
    from ledger.bots.evaluation.network import Chances

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_WEIGHT_OF_WINNING = 0.3
"""In a search. The rest goes to the standing, which tells small steps apart better."""
_DOUBT_AT_THE_END = 0.03
"""How far the final worths of a simulation may be off, as a part of the best."""


class Model(msgspec.Struct, frozen=True, dict=True):
    """The bots' games under one preset that the weights were fitted on, and their usual table."""

    name: str
    overrides: dict[str, Any]
    """The preset as it stood when the games were played. Most had all expansions."""
    games: int
    powers: int
    turns: int

    @cached_property
    def rules(self) -> Ruleset:
        return load_rules("all", on_printed(self.overrides))

    def differences(self, rules: Ruleset) -> list[str]:
        """The keys of the settings in which some rules depart from those of the fit."""
        ours, theirs = (flatten(msgspec.to_builtins(each)) for each in (self.rules, rules))
        keys = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
        return sorted(keys, key=lambda key: (key != "expansions", key))


class Weights(msgspec.Struct, frozen=True):
    """What `weights.json` holds. The same networks serve every preset."""

    models: list[Model]
    inputs: list[str]
    layers: dict[str, list[list[list[float]]]]


@cache
def _weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Weights)


def model_for(rules: Ruleset) -> Model:
    """The model that was fitted on the most similar economy."""

    def likeness(model: Model) -> int:
        fitted = model.rules
        return (
            2 * (rules.options.pooled_market == fitted.options.pooled_market)
            + (rules.options.limit_arms_sales == fitted.options.limit_arms_sales)
            + (rules.market.track == fitted.market.track)
            + (rules.detente == fitted.detente)
        )

    return max(_weights().models, key=lambda model: (likeness(model), model.games))


def win_chances(view: State, record: PublicRecord | None = None) -> dict[str, float]:
    """Each power's chance of winning, from what one view shows.

    Secrets that the view lacks are guessed, and far better with the `record` of the game so far.
    Once the game has ended, its winners share a chance of 1.
    """
    chances = dict.fromkeys(view.terms.players, 0.0)
    if ending := view.public.ending:
        return chances | {power: 1 / len(ending.winners) for power in ending.winners}
    if not view.playing():
        return chances
    found = _evaluate(inputs(view, record, model_for(view.rules).name))
    return chances | {power: own.winning for power, own in found.items()}


def search_value(state: State, power: str, model: Model) -> float:
    """How well a power stands in a simulated world, which has no secrets to guess."""
    if not state.is_playing(power):
        return 0
    if ending := state.public.ending:
        if ending.how != "detente":
            return power in ending.winners
        # The rivals' worth was only sampled, so a near miss may be a win, and a narrow win a loss.
        best = max(ending.worth.values())
        spread = _DOUBT_AT_THE_END * max(best, state.rules.start.cash, 1)
        odds = {each: exp((own - best) / spread) for each, own in ending.worth.items()}
        return odds[power] / sum(odds.values())
    own = _evaluate(inputs(state, None, model.name, varied=True))[power]
    return _WEIGHT_OF_WINNING * own.winning + (1 - _WEIGHT_OF_WINNING) * own.standing


def inputs(
    view: State, record: PublicRecord | None, preset: str, varied: bool = False
) -> dict[str, Features]:
    """Each power's features, and the kind of game that the network should assume.

    `varied` is play that departs from the normal bot's. It tells causes from symptoms better: among
    normal bots, a large garrison only marks a power that is rich already.
    """
    kind = {f"{name} rules": name == preset for name in PRESETS} | {"varied play": varied}
    guessed = [power for power in view.terms.players if power not in view.private]
    rows = features(guess_state(view, record), guessed)
    return {power: row | kind for power, row in rows.items()}


def _evaluate(rows: dict[str, Features]) -> dict[str, "Chances"]:
    names = _weights().inputs
    table = [[row[name] for name in names] for row in rows.values()]
    return dict(zip(rows, _network()(table), strict=True))


@cache
def _network() -> Callable[[list[list[float]]], list["Chances"]]:
    # Most commands evaluate nothing, and should not wait for numpy to load.
    from ledger.bots.evaluation import network

    return partial(network.chances, network.layers_from(_weights().layers))
