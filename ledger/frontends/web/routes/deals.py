"""Deals, and the answers to offers."""

from collections import Counter

from litestar import get, post
from litestar.params import JSONBody
from msgspec import Struct

from ledger.frontends.web.access import WebRequest, commanding_player, identify, request_key
from ledger.orders import parse_order, vocabulary
from ledger.orders.forms import Reply
from ledger.service.drafts import web_request_id
from ledger.service.filing.submissions import Submission
from ledger.util.errors import LedgerError
from projections.text.deals.history import game_deals
from projections.text.deals.model import DealRow, Due, Word

_MOST_ENDED = 30
"""Of each status."""


class DealsData(Struct, frozen=True):
    deals: list[DealRow]
    """The latest first."""
    left_out: int
    due: list[Due]
    record: list[Word]


class OfferAnswer(Struct):
    order: str


class Answered(Struct):
    warnings: list[str]


@get("/deals", sync_to_thread=True)
def read_deals(request: WebRequest) -> DealsData:
    """Every offer and open deal in view, and the latest of those that have ended."""
    viewer = identify(request, cost=2)
    found = game_deals(viewer.ledger, viewer.game, viewer=viewer.sight)
    rows: list[DealRow] = []
    seen: Counter[str] = Counter()
    for row in reversed(found.deals):
        seen[row.status] += 1
        if row.status in ("offered", "open") or seen[row.status] <= _MOST_ENDED:
            rows.append(row)
    return DealsData(rows, len(found.deals) - len(rows), found.due, found.record)


@post("/deals", status_code=200, sync_to_thread=True)
def answer_offer(request: WebRequest, data: JSONBody[OfferAnswer]) -> Answered:
    """Accept, decline or withdraw an offer at once, as in `accept e812`. The filed orders stay."""
    viewer, player = commanding_player(request)
    line = " ".join(data.order.split())
    order = parse_order(line, vocabulary(viewer.view()))
    if not isinstance(order, Reply) or order.is_queued:
        raise LedgerError("This takes one answer to an offer, such as `accept e812`.")
    request_id = web_request_id(player.power, request_key(request))
    packet = Submission(
        channel="web", power=player.power, text=line, is_aside=True, request_id=request_id
    )
    receipt = viewer.ledger.submit(player.game, packet).receipt
    if receipt.errors:
        raise LedgerError(receipt.errors[0].message)
    return Answered([warning.message for warning in receipt.warnings])


ROUTES = [read_deals, answer_offer]
