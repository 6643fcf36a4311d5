"""Statistics: events become rows (`projection`), rows become figures (`summary`, `all_games`),
and figures become tables (`text`), spreadsheets (`files`) and pictures (`plots`).

The functions below load on first use, so that keeping the tables level imports none of that.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from projections.statistics.all_games import all_games_statistics
    from projections.statistics.plots import charts
    from projections.statistics.summary import game_statistics
    from projections.statistics.text import statistics_blocks

__all__ = ["all_games_statistics", "charts", "game_statistics", "statistics_blocks"]
_HOMES = dict(zip(__all__, ("all_games", "plots", "summary", "text"), strict=True))


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
