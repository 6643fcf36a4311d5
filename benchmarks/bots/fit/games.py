"""The games that the evaluation is fitted on."""

from collections.abc import Iterator
from typing import NamedTuple

from benchmarks.bots.fit.examples import Examples, examples_of
from benchmarks.bots.fit.varying import play_varied
from benchmarks.bots.positions import play_for_positions
from benchmarks.tournaments import USUAL_TABLE, Run, Table
from ledger.bots.tournament.game import Game
from ledger.game.presets import PRESETS

SEED = 1000
"""The benchmarks play lower seeds, so that they test on games that the fit has not seen."""
_USUAL_GAMES = {"printed": 800, "campaign": 800}
_VARIED_GAMES = {"printed": 700, "campaign": 4500}
_OTHER_TABLES = (
    Table(2, "all", 12),
    Table(3, "all", 6),
    Table(4, "all", 16),
    Table(5, "all", 8),
    Table(2, "none", 8),
    Table(4, "none", 16),
    Table(6, "none", 12),
    Table(4, "neutron", 12),
    Table(5, "warlords", 12),
    Table(3, "unconventional", 12),
)
"""A network that saw only one table could say anything of others."""
_GAMES_AT_OTHER_TABLES = 20
_GIFT_SEED, _GIFT_GAMES = 2000, 6


class Series(NamedTuple):
    preset: str
    run: Run
    varied: bool = False

    def play(self, game: Game) -> Examples | None:
        positions = play_for_positions(game, play_varied if self.varied else Game.play)
        return examples_of(positions, game.state, self.preset, self.varied) if positions else None


def all_series(share: float = 1) -> Iterator[Series]:
    """`share` is the part of each series to play."""

    def part(games: int) -> int:
        return max(1, round(share * games))

    for preset in PRESETS:
        yield Series(preset, Run(preset, part(_USUAL_GAMES[preset]), SEED))
        yield Series(preset, Run(preset, part(_VARIED_GAMES[preset]), SEED + 1), varied=True)
        for seed, table in enumerate(_OTHER_TABLES, SEED + 2):
            yield Series(preset, Run(preset, part(_GAMES_AT_OTHER_TABLES), seed, table=table))


def gift_runs() -> Iterator[tuple[str, Run]]:
    """Each with its preset."""
    for preset in PRESETS:
        for seed, table in enumerate((USUAL_TABLE, *_OTHER_TABLES), _GIFT_SEED):
            yield preset, Run(preset, _GIFT_GAMES, seed, table=table)
