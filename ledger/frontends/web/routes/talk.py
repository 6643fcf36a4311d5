"""Press, disputes and votes."""

from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Struct

from ledger.frontends.web.access import Viewer, WebRequest, commanding_player, identify, request_key
from ledger.frontends.web.routes.costly import costly
from ledger.frontends.web.views.disputes import DisputeData, disputes_of
from ledger.frontends.web.views.press import Threads, threads_of
from ledger.service.drafts import web_request_id
from ledger.service.filing.submissions import Submission
from ledger.service.reading.moments import find_player
from ledger.util.errors import LedgerError
from projections.disputes.record import DisputeRecord, dispute_record
from projections.text.terms import hold_of


class Press(Struct):
    to: str
    text: str


class Dispute(Struct):
    event: int
    text: str


class Vote(Struct):
    agree: bool


class Done(Struct):
    message: str


class Raised(Done):
    seq: int


class Disputes(Struct):
    disputes: list[DisputeData]


@get("/press", sync_to_thread=True)
def read_press(
    request: WebRequest, before: Annotated[int | None, QueryParameter(ge=1, lt=2**31)] = None
) -> Threads:
    """A thread for all, each rival and each group, with its last 50 messages `before` an event."""
    return threads_of(identify(request, cost=2), before)


@post("/press", status_code=200, sync_to_thread=True)
def send_press(request: WebRequest, data: JSONBody[Press]) -> Threads:
    """Send a message at once, to `all` or to powers with commas. The filed orders stay."""
    viewer, player = commanding_player(request)
    view, named = viewer.view(), dict.fromkeys(map(str.strip, data.to.split(",")))
    to = data.to if data.to == "all" else ", ".join(find_player(view, name) for name in named)
    request_id = web_request_id(player.power, request_key(request))
    line = " ".join(f"press to {to}: {data.text}".split())
    packet = Submission(channel="web", power=player.power, text=line, request_id=request_id)
    receipt = viewer.ledger.submit(player.game, packet).receipt
    if receipt.errors:
        raise LedgerError(receipt.errors[0].message)
    return threads_of(viewer)


@post("/disputes", status_code=200, sync_to_thread=True)
def dispute(request: WebRequest, data: JSONBody[Dispute]) -> Raised:
    """Call on the game master about an event. Every player reads it."""
    viewer, player = commanding_player(request)
    if not data.text.strip():
        raise LedgerError("Say what you think is wrong.")
    raised, is_new = viewer.ledger.raise_dispute(player, data.event, data.text)
    if not is_new:
        return Raised("You have raised this dispute already.", raised.seq)
    told = "Your dispute is on the ledger, and its answer will be in News."
    return Raised(f"{told} {hold_of(raised, viewer.view())}", raised.seq)


@get("/disputes", sync_to_thread=True)
def list_disputes(request: WebRequest) -> Disputes:
    """Every dispute, with its answer. Those still open come first."""
    viewer = identify(request, cost=2)
    return Disputes(disputes_of(viewer, viewer.view(), most_answered=None))


@get("/disputes/{seq:int}")
async def read_dispute(request: WebRequest) -> DisputeRecord:
    """As `supremacy disputes GAME eN --json --as` that viewer."""
    return await costly(request, _record, str(request.path_params["seq"]), cost=10)


def _record(viewer: Viewer, seq: str) -> DisputeRecord:
    return dispute_record(viewer.ledger, viewer.game, int(seq), viewer.sight)


@post("/proposals/{seq:int}/vote", status_code=200, sync_to_thread=True)
def vote(request: WebRequest, data: JSONBody[Vote]) -> Done:
    """Vote on a ruling, rewind or forced round that a host who plays has proposed."""
    viewer, player = commanding_player(request)
    return Done(viewer.ledger.vote(player, request.path_params["seq"], data.agree))


ROUTES = [read_press, send_press, dispute, list_disputes, read_dispute, vote]
