"""Press, disputes and votes."""

from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Struct

from ledger.frontends.web.access import WebRequest, commanding_player, identify, request_key
from ledger.frontends.web.views.press import Threads, threads_of
from ledger.game.events import DisputeRaised
from ledger.service.drafts import web_request_id
from ledger.service.filing.submissions import Submission
from ledger.service.reading.holds import events_of_round
from ledger.service.reading.moments import find_player
from ledger.util.deadlines import zone_of
from ledger.util.errors import LedgerError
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
def dispute(request: WebRequest, data: JSONBody[Dispute]) -> Done:
    """Call on the game master about an event. Every player reads it."""
    viewer, player = commanding_player(request)
    if not data.text.strip():
        raise LedgerError("Say what you think is wrong.")
    if not viewer.ledger.dispute(player, data.event, data.text):
        return Done("You have raised this dispute already.")
    view = viewer.view()
    raised = events_of_round(viewer.ledger.store, player.game, view, DisputeRaised)
    holds = [
        hold_of(each, zone_of(view.terms.deadline)) for each in raised if each.power == player.power
    ]
    return Done(
        " ".join(["Your dispute is on the ledger, and its answer will be in News.", *holds[-1:]])
    )


@post("/proposals/{seq:int}/vote", status_code=200, sync_to_thread=True)
def vote(request: WebRequest, data: JSONBody[Vote]) -> Done:
    """Vote on a ruling, rewind or forced round that a host who plays has proposed."""
    viewer, player = commanding_player(request)
    return Done(viewer.ledger.vote(player, request.path_params["seq"], data.agree))


ROUTES = [read_press, send_press, dispute, vote]
