"""Remake the evaluation's weights from self-play: `python -m benchmarks.bots.fit`."""

import re
from collections.abc import Mapping, Sequence
from functools import partial

import click
import msgspec

from benchmarks.bots.fit.examples import Examples
from benchmarks.bots.fit.games import all_series, gift_runs
from benchmarks.bots.fit.gifts import Gifts, gifts_in
from benchmarks.bots.fit.training import train
from benchmarks.tournaments import USUAL_TABLE
from ledger.bots.evaluation.model import WEIGHTS_FILE, Model, Weights
from ledger.frontends.cli.progress import progress_bar
from ledger.game.presets import PRESETS, preset_settings

_NETWORKS = 4
"""Each starts from its own seed. Their mean forecasts better than any one of them."""


def fit(played: Mapping[str, Sequence[Examples]], gifts: Sequence[Gifts]) -> Weights:
    """`played` is by preset."""
    games = [game for series in played.values() for game in series]
    networks = []
    with progress_bar("Fitting") as progress:
        for seed in range(_NETWORKS):
            networks.append(train(games, gifts, seed))
            progress(len(networks), _NETWORKS)
    powers, _, turns = USUAL_TABLE
    return Weights(
        [
            Model(preset, preset_settings(preset), len(series), powers, turns)
            for preset, series in played.items()
        ],
        list(games[0].names),
        {name: [layers[name].round(4).tolist() for layers in networks] for name in networks[0]},
    )


def as_json(weights: Weights) -> str:
    """A matrix has one row to a line."""
    text = msgspec.json.format(msgspec.json.encode(weights).decode())
    return re.sub(r"\[[-+.,\de\s]+\]", lambda row: "".join(row[0].split()), text) + "\n"


@click.command()
@click.option(
    "--share",
    type=click.FloatRange(min=0, min_open=True),
    default=1.0,
    show_default=True,
    help="Multiplies the number of games.",
)
@click.option("--jobs", type=click.IntRange(min=1), help="Games at once.  [default: all cores]")
def main(share: float, jobs: int | None) -> None:
    """Play the games, fit the network to them, and rewrite weights.json."""
    played: dict[str, list[Examples]] = {preset: [] for preset in PRESETS}
    for series in all_series(share):
        games = series.run._replace(jobs=jobs).play(series.play)
        played[series.preset] += [game for game in games if game]
    gifts: list[Gifts] = []
    for preset, run in gift_runs():
        gifts += run._replace(jobs=jobs).play(partial(gifts_in, preset))
    WEIGHTS_FILE.write_text(as_json(fit(played, gifts)), encoding="utf-8")
    print(f"Wrote {WEIGHTS_FILE}.")


if __name__ == "__main__":
    main()
