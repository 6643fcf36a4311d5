"""Playing a past round again, and trying a draft in the sandbox."""

from typing import Annotated

import msgspec
from litestar import get, post
from litestar.concurrency import sync_to_thread
from litestar.params import JSONBody, QueryParameter
from msgspec import Struct

from ledger.frontends.web.access import Viewer, WebRequest
from ledger.frontends.web.routes.costly import costly
from ledger.frontends.web.routes.master import game_master
from ledger.frontends.web.routes.teaching import Answer
from ledger.frontends.web.views import whatif
from ledger.frontends.web.views.whatif import MOST_EVENTS, Comparison, WhatIfData
from ledger.game import events as ev
from ledger.service.whatif import keeping
from ledger.service.whatif.questions import Asked
from ledger.service.whatif.sandbox import try_orders
from projections.whatif.sandbox import sandbox_blocks, sandbox_result
from projections.whatif.verdict import attachment

EventNumber = Annotated[int, QueryParameter(ge=0, lt=10**9)]


class Attaching(Struct):
    to: int
    asked: Asked
    check: bool = False


class Attached(Struct):
    verdict: str
    """As everyone reads it."""


class Guesses(Struct):
    text: str | None = None
    """The draft. Without it, the packet in force is tried."""
    orders: dict[str, str] = {}
    runs: int | None = None


def _encoded(question: Struct) -> str:
    """A costly read is remembered by its words."""
    return msgspec.json.encode(question).decode()


@get("/whatif")
async def read_what_ifs(
    request: WebRequest, event: EventNumber, dispute: EventNumber = 0
) -> WhatIfData:
    """The verdicts attached to a dispute, and what may be changed in the round of an event."""
    return await costly(request, whatif.what_if_data, str(event), str(dispute or ""), cost=10)


@post("/whatif", status_code=200)
async def ask_what_if(request: WebRequest, data: JSONBody[Asked]) -> Comparison:
    """As `supremacy whatif`, with both maps. Nothing is stored."""
    return await costly(request, _compare, _encoded(data))


def _compare(viewer: Viewer, asked: str) -> Comparison:
    return whatif.comparison(whatif.ask(viewer, msgspec.json.decode(asked, type=Asked)))


@post("/whatif/attach", status_code=200)
async def attach_what_if(request: WebRequest, data: JSONBody[Attaching]) -> Attached:
    """Publish a what-if's verdict by a dispute or a ruling; or with `check`, only show it."""
    viewer = await sync_to_thread(game_master, request)
    event = await costly(request, _attachment, _encoded(data.asked))
    if not data.check:
        viewer.spend_command()
        await sync_to_thread(keeping.attach, viewer.ledger, viewer.game, str(data.to), event)
    return Attached(event.verdict)


def _attachment(viewer: Viewer, asked: str) -> ev.WhatIfAttached:
    return attachment(whatif.ask(viewer, msgspec.json.decode(asked, type=Asked)))


@post("/sandbox", status_code=200)
async def sandbox(request: WebRequest, data: JSONBody[Guesses]) -> Answer:
    """As `supremacy sandbox`: a draft against guessed orders, from this player's view alone."""
    return await costly(request, _sandbox, _encoded(data), for_player=True)


def _sandbox(viewer: Viewer, guesses: str) -> Answer:
    text, orders, runs = msgspec.structs.astuple(msgspec.json.decode(guesses, type=Guesses))
    trial = try_orders(viewer.ledger, *viewer.player, text, orders, runs, most_events=MOST_EVENTS)
    return Answer(sandbox_blocks(sandbox_result(trial)))


ROUTES = [read_what_ifs, ask_what_if, attach_what_if, sandbox]
