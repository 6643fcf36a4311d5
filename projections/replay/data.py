"""All that the page's scripts are given."""

from msgspec import Struct

from projections.atlas import Atlas
from projections.replay import log
from projections.replay.charts import Chart
from projections.replay.tracks import CareerEntry, Track


class Replay(Struct, frozen=True):
    last: int
    viewer: str
    powers: tuple[str, ...]
    atlas: Atlas
    officers: dict[str, str]
    """Each surname's rank and full name, for the search."""
    lines: list[log.Line]
    keywords: dict[str, list[int]]
    """Words that a search finds these events by, besides their text."""
    stops: list[log.Stop]
    voids: list[log.VoidedStretch]
    careers: dict[str, list[CareerEntry]]
    charts: list[Chart]
    tracks: dict[str, Track]
