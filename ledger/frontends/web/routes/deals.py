"""Deals, and the answers to offers."""

from litestar import get, post
from litestar.params import JSONBody
from msgspec import Struct

from ledger.frontends.web.access import WebRequest, commanding_player, identify, request_key
from ledger.frontends.web.views.deals import DealsData, deals_data
from ledger.orders import parse_order, vocabulary
from ledger.orders.forms import Reply
from ledger.service.drafts import web_request_id
from ledger.service.filing.submissions import Submission
from ledger.util.errors import LedgerError


class OfferAnswer(Struct):
    order: str


class Answered(Struct):
    warnings: list[str]


@get("/deals", sync_to_thread=True)
def read_deals(request: WebRequest) -> DealsData:
    """Every offer and open deal in view, and the latest of those that have ended."""
    return deals_data(identify(request, cost=2))


@post("/deals", status_code=200, sync_to_thread=True)
def answer_offer(request: WebRequest, data: JSONBody[OfferAnswer]) -> Answered:
    """Accept, decline or withdraw an offer at once, as in `accept e812`. The filed orders stay."""
    viewer, player = commanding_player(request)
    line = " ".join(data.order.split())
    order = parse_order(line, vocabulary(viewer.view()))
    if not isinstance(order, Reply) or order.is_queued:
        raise LedgerError("This takes one answer to an offer, such as `accept e812`.")
    request_id = web_request_id(player.power, request_key(request))
    packet = Submission(channel="web", power=player.power, text=line, request_id=request_id)
    receipt = viewer.ledger.submit(player.game, packet).receipt
    if receipt.errors:
        raise LedgerError(receipt.errors[0].message)
    return Answered([warning.message for warning in receipt.warnings])


ROUTES = [read_deals, answer_offer]
