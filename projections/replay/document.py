"""Packing a game, as one viewer saw it, into one HTML file."""

import base64
import gzip
import hashlib
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec
from jinja2 import Environment, StrictUndefined, Template
from msgspec import Struct

from ledger.game.evolve import begin
from ledger.game.state import PUBLIC, REFEREE, State
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.sight import Sight
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.util.saving import save, suffix_of
from projections.atlas import atlas
from projections.bundle import page_script, page_style
from projections.maps import Painter
from projections.maps.colours import owner_styles
from projections.maps.scene_builder import scene_of
from projections.replay import log
from projections.replay.charts import page_charts
from projections.replay.data import Replay
from projections.replay.tracks import TrackRecorder
from projections.statistics.sources import load_facts
from projections.statistics.summary import summarise
from projections.statistics.text import statistics_blocks
from projections.story import StoryBuilder
from projections.story import text as story_text
from projections.text.deals.history import deals_of
from projections.text.grids import Grid
from projections.text.log import Entry, Selection, select

_PAGE = Path(__file__).with_name("page")
_PHONE_CHARACTERS = 46


class ReplayPage(Struct, frozen=True):
    html: str
    policy: str
    """The page's content security policy, for a server to send as a header too."""
    holds_all_secrets: bool
    """Of a game that is still being played."""


def write_replay(
    ledger: LedgerReader, game: str, path: str | Path, viewer: str = WIDEST_VIEW
) -> bool:
    """Write the page. True if it holds all the secrets of a game that is still being played."""
    suffix_of(path, ".html", ".htm")
    game = ledger.store.find_game(game)
    page = render_replay(ledger, game, ledger.sight_for_file(game, viewer).viewer)
    save(path, page.html.encode("utf-8"))
    return page.holds_all_secrets


def render_replay(
    ledger: LedgerReader,
    game: str,
    viewer: str = WIDEST_VIEW,
    *,
    dispute_url: str = "",
    back_url: str = "",
) -> ReplayPage:
    """With `dispute_url`, each event links to it, with its number in place of `{seq}`."""
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        sight, last = ledger.sight(game, viewer), ledger.store.head(game)[0]
        selection = Selection(upto=f"e{last}", viewer=sight.viewer, voided=True)
        entries = list(select(ledger, game, selection))
        now = ledger.state(game, f"e{last}", sight.viewer)
    viewer = sight.of_play
    events = [entry.event for entry in entries if not entry.voided]
    painter, styles = _painter(now, entries), owner_styles(scene_of("", now, []).powers)
    recorder = TrackRecorder(begin(ledger.creation(game)).view(viewer), painter)
    recorder.record(events)
    builder = StoryBuilder(events, viewer)
    story, facts = builder.story(game), load_facts(ledger, game, viewer)
    charts = page_charts(now, styles, facts, story, builder, recorder.prices)
    word = deals_of(events, now).record
    headline, *tables = statistics_blocks(summarise(game, viewer, now, facts, word))
    replay = Replay(
        last=now.seq,
        viewer=viewer,
        powers=now.terms.players,
        atlas=atlas(now, painter),
        officers={name: f"{each.rank} {each.name}" for name, each in now.public.officers.items()},
        lines=log.lines(entries),
        keywords=log.events_by_keywords(entries),
        stops=list(log.stops(entries)),
        voids=list(log.voided_stretches(entries)),
        careers=recorder.careers,
        charts=charts,
        tracks=recorder.tracks,
    )
    html = _template().render(
        game=game,
        audience=_audience(now, sight),
        board=painter.bare(painter.overlay(scene_of(game, now, recorder.arrows))),
        headline=headline,
        story=story,
        warning=story_text.secrecy_warning(story),
        story_tables=[story_text.worth_grid(story), story_text.luck_grid(story)],
        tables=[
            story_text.betrayals_grid(story),
            story_text.dealings_grid(story),
            story_text.luck_detail_grid(story),
            *tables,
            story_text.chances_grid(story),
        ],
        charts=charts,
        last=last,
        data=_packed(replay),
        dispute_url=dispute_url,
        back_url=back_url,
        script=_script(),
        style=_style(),
        policy=_policy(),
    )
    return ReplayPage(html, _policy(), viewer == REFEREE and not now.public.ending)


def _is_too_wide_for_a_phone(grid: Grid) -> bool:
    """A heading may be broken between its words, and a cell is taken whole."""
    if len(grid.headings) <= 3:  # Its one long column wraps.
        return False
    headings = [max(heading.split() or [""], key=len) for heading in grid.headings]
    columns = zip(headings, *grid.rows, strict=False)
    return sum(max(map(len, column)) + 1 for column in columns) > _PHONE_CHARACTERS


def _painter(now: State, entries: Sequence[Entry]) -> Painter:
    """A painter for every kind of unit that was ever in the game, whatever its rules are now."""
    scene = scene_of("", now, [])
    used = [
        transfer.item
        for entry in entries
        for transfer in entry.event.transfers
        if transfer.item in entry.rules.units
    ]
    kinds = tuple(dict.fromkeys([*scene.kinds, *used]))
    return Painter(msgspec.structs.replace(scene, kinds=kinds))


def _audience(now: State, sight: Sight) -> str:
    viewer = sight.viewer
    if sight.is_over:
        press = {REFEREE: "all", PUBLIC: "no"}.get(viewer) or f"{now.rules.name(viewer)}'s"
        return f"Finished: all play is open, with {press} private press"
    if viewer == REFEREE:
        return "The referee's view"
    return "The public view" if viewer == PUBLIC else f"As seen by {now.rules.name(viewer)}"


def _packed(replay: Replay) -> str:
    """Base64 also keeps whatever a player wrote from closing the element that holds it."""
    return base64.b64encode(gzip.compress(msgspec.json.encode(replay), 6, mtime=0)).decode()


@cache
def _template() -> Template:
    jinja = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    jinja.filters["split_at_events"] = re.compile(r"\b(e[0-9]+)\b").split
    jinja.tests["too_wide_for_a_phone"] = _is_too_wide_for_a_phone
    return jinja.from_string((_PAGE / "page.html").read_text(encoding="utf-8"))


@cache
def _script() -> str:
    return page_script(_PAGE / "main.js")


@cache
def _style() -> str:
    return page_style(_PAGE / "page.css")


@cache
def _policy() -> str:
    script, style = (
        base64.b64encode(hashlib.sha256(text.encode("utf-8")).digest()).decode()
        for text in (_script(), _style())
    )
    return (
        f"default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
