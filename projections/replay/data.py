"""All that the page's scripts are given."""

from collections.abc import Sequence

from msgspec import Struct

from ledger.game.state import State
from projections.atlas import Atlas
from projections.replay import log
from projections.replay.charts import Chart
from projections.replay.tracks import CareerEntry, Track, TrackRecorder
from projections.text.log import Entry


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


def replay_data(
    now: State,
    viewer: str,
    entries: Sequence[Entry],
    atlas: Atlas,
    recorder: TrackRecorder,
    charts: list[Chart],
) -> Replay:
    return Replay(
        last=now.seq,
        viewer=viewer,
        powers=now.terms.players,
        atlas=atlas,
        officers={name: f"{each.rank} {each.name}" for name, each in now.public.officers.items()},
        lines=log.lines(entries),
        keywords=log.events_by_keywords(entries),
        stops=list(log.stops(entries)),
        voids=list(log.voided_stretches(entries)),
        careers=recorder.careers,
        charts=charts,
        tracks=recorder.tracks,
    )
