"""A game's past, as one viewer saw it."""

import io
from typing import Annotated, Any

from litestar import MediaType, Response, get
from litestar.params import QueryParameter
from msgspec import Struct

from ledger.exports.writing import write_export
from ledger.frontends.web.access import Viewer, WebRequest, identify
from ledger.frontends.web.routes.costly import ALREADY_COMPRESSED, File, costly
from ledger.frontends.web.views.explanation import Explanation, explanation
from ledger.game.state import PUBLIC
from ledger.service.access.links import game_page
from projections.replay.log import Line, lines
from projections.statistics.summary import game_statistics
from projections.story import Story, game_story
from projections.text.log import Selection, select

_JSON_LINES = "application/jsonl"


class Lines(Struct):
    lines: list[Line]


@get("/events", sync_to_thread=True)
def events(request: WebRequest, turn: Annotated[int, QueryParameter(ge=0, le=10_000)]) -> Lines:
    """One turn's events, as sentences."""
    viewer = identify(request, cost=2)
    moment = str(turn) if turn else "start"
    chosen = Selection(since=moment, upto=moment, viewer=viewer.sight)
    return Lines(lines(list(select(viewer.ledger, viewer.game, chosen)), viewer.power))


@get("/why")
async def why(
    request: WebRequest, subject: Annotated[str, QueryParameter(max_length=200)]
) -> Explanation:
    """As `supremacy why`: `e812`, `usa cash`, `oil price`, an officer or an area."""
    return await costly(request, explanation, subject, cost=10)


@get("/export", media_type=_JSON_LINES, opt={ALREADY_COMPRESSED: True})
async def export(request: WebRequest) -> Response[bytes]:
    """The viewer's export, for `supremacy audit`. A running game's keys are never served."""
    return await (await costly(request, _export)).response(request)


def _export(viewer: Viewer) -> File:
    stream = io.BytesIO()
    write_export(viewer.ledger, viewer.game, stream, viewer.power or PUBLIC)
    name = (
        viewer.game if viewer.game.isascii() and viewer.game.replace("-", "").isalnum() else "game"
    )
    headers = {"content-disposition": f'attachment; filename="{name}.jsonl"'}
    return File.of(stream.getvalue(), _JSON_LINES, headers)


@get("/replay", media_type=MediaType.HTML, opt={ALREADY_COMPRESSED: True})
async def replay(request: WebRequest) -> Response[bytes]:
    """As `supremacy replay --as` that viewer, with links back to the viewer's own page."""
    return await (await costly(request, _replay)).response(request)


def _replay(viewer: Viewer) -> File:
    from projections.replay.document import render_replay  # Slow to load, and only a worker's.

    home = game_page("", viewer.game, viewer.role)
    dispute_url = f"{home}#dispute={{seq}}" if viewer.power else ""
    page = render_replay(
        viewer.ledger, viewer.game, viewer.sight, dispute_url=dispute_url, back_url=home
    )
    policy = f"{page.policy}; frame-ancestors 'none'"
    return File.of(page.html.encode(), MediaType.HTML, {"content-security-policy": policy})


@get("/statistics")
async def statistics(request: WebRequest) -> Response[Any]:
    """As `supremacy stats GAME --json --as` that viewer."""
    return Response(await costly(request, _statistics))


def _statistics(viewer: Viewer) -> object:
    return game_statistics(viewer.ledger, viewer.game, viewer.sight)


@get("/story")
async def story(request: WebRequest) -> Story:
    """As `supremacy story --json --as` that viewer."""
    return await costly(request, _story)


def _story(viewer: Viewer) -> Story:
    return game_story(viewer.ledger, viewer.game, viewer.sight)


ROUTES = [events, why, export, replay, statistics, story]
