"""Writing, previewing and filing a turn's orders."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from litestar import get, post, put
from litestar.concurrency import sync_to_thread
from litestar.params import JSONBody
from msgspec import UNSET, Meta, Struct, UnsetType, structs

from ledger.engine import choices
from ledger.engine.choices import DraftPreview, Menu, Planner
from ledger.engine.receipts import Receipt
from ledger.frontends.web.access import (
    HEAVY,
    Viewer,
    WebRequest,
    arrival_of,
    commanding_player,
    identify,
    request_key,
)
from ledger.frontends.web.order_forms import FormOnMap, drawn, on_map
from ledger.frontends.web.routes.costly import apart, costly
from ledger.frontends.web.routes.teaching import Answer
from ledger.orders import vocabulary
from ledger.orders.rearranging import rearranged
from ledger.orders.words import MAX_LINES, split_lines
from ledger.service import drafts
from ledger.service.drafts import Draft, Seen
from ledger.service.filing.submissions import Submission
from ledger.service.reading.trading import market_forecast
from ledger.util.errors import NotReady
from projections.maps import Arrow
from projections.text.odds import planned_odds_blocks


class Text(Struct):
    text: str = ""


Q = TypeVar("Q", bound=Text)
T = TypeVar("T")


class DraftChange(Struct):
    text: str
    revision: int
    base: int
    turn: int


class Orders(Struct):
    text: str
    check: bool = False
    base: int | None = None
    turn: int | None = None
    revision: int | None = None


class ChoicesQuery(Text):
    area: str | None = None


class FormQuery(Text, kw_only=True):
    form: str
    values: dict[str, Any] = {}


class Rearrangement(Text, kw_only=True):
    lines: Annotated[list[int], Meta(max_length=MAX_LINES)]


class OddsQuery(Text, kw_only=True):
    line: str


class ReceiptAndDraft(Receipt, kw_only=True):
    draft: Draft | UnsetType = UNSET
    """After filing, for a caller that gave a `base`."""


class PreviewOnMap(DraftPreview, kw_only=True):
    arrows: list[Arrow]
    map: list[str]


class SuggestedLine(Struct):
    line: str
    reason: str


class SuggestedTurn(Struct):
    text: str
    """The packet, with each reason as a comment."""
    lines: list[SuggestedLine]


def _cost_of(text: str) -> int:
    return 1 + min(text.count("\n"), MAX_LINES) // 50


def _planner(viewer: Viewer, text: str) -> Planner:
    view, power = viewer.view(), viewer.power
    return Planner(
        view, power, text, market_forecast(viewer.ledger.store, viewer.game, view, power)
    )


async def _plan(request: WebRequest, build: Callable[[Viewer, Q], T], query: Q) -> T:
    return await apart(request, build, query, cost=_cost_of(query.text), for_player=True)


@get("/draft", sync_to_thread=True)
def read_draft(request: WebRequest) -> Draft:
    """The saved draft, or else the packet in force."""
    viewer = identify(request)
    with viewer.ledger.store.reading():
        return drafts.draft_of(viewer.ledger.store, viewer.player, viewer.view())


@put("/draft", sync_to_thread=True)
def save_draft(request: WebRequest, data: JSONBody[DraftChange]) -> Draft:
    """Save the draft. If it, the packet in force or the turn is not as last seen: 409."""
    viewer = identify(request)
    seen = Seen(data.turn, data.base, data.revision)
    return drafts.save(viewer.ledger, viewer.player, data.text, seen)


@post("/orders", status_code=200)
async def file_orders(request: WebRequest, data: JSONBody[Orders]) -> ReceiptAndDraft:
    """As `supremacy orders --json`. A `base` or `turn` that is out of date gets 409."""
    if data.check:
        return await _plan(request, _check, Text(data.text))
    return await sync_to_thread(_file, request, data)


def _check(viewer: Viewer, data: Text) -> ReceiptAndDraft:
    packet = Submission(channel="web", power=viewer.power, text=data.text, check=True)
    return ReceiptAndDraft(**structs.asdict(viewer.ledger.submit(viewer.game, packet).receipt))


def _file(request: WebRequest, data: Orders) -> ReceiptAndDraft:
    viewer, player = commanding_player(request, cost=_cost_of(data.text))
    seen = Seen(data.turn, data.base, data.revision)
    receipt, draft = drafts.file(
        viewer.ledger, player, data.text, seen, request_key(request), arrival_of(request)
    )
    return ReceiptAndDraft(**structs.asdict(receipt), draft=UNSET if data.base is None else draft)


@post("/preview", status_code=200)
async def preview(request: WebRequest, data: JSONBody[Text]) -> PreviewOnMap:
    """What a draft would do, from this player's view alone. Nothing is stored."""
    return await _plan(request, _preview, data)


def _preview(viewer: Viewer, data: Text) -> PreviewOnMap:
    planner = _planner(viewer, data.text)
    outlook = structs.asdict(choices.preview_draft(planner))
    return PreviewOnMap(**outlook, **drawn(planner.view, planner.events))


@post("/rearrange", status_code=200)
async def rearrange(request: WebRequest, data: JSONBody[Rearrangement]) -> Text:
    """These `lines` of a draft, in this sequence. A test of an order still tests that order."""
    return await _plan(request, _rearranged, data)


def _rearranged(viewer: Viewer, data: Rearrangement) -> Text:
    view, known = viewer.view(), range(1, len(split_lines(data.text)) + 1)
    sequence = [number for number in dict.fromkeys(data.lines) if number in known]
    return Text(rearranged(data.text, vocabulary(view), view.public.turn, sequence))


@post("/choices", status_code=200)
async def legal_choices(request: WebRequest, data: JSONBody[ChoicesQuery]) -> Menu:
    """The orders that can be added to a draft; with `area`, those that start or end there."""
    return await _plan(request, _choices, data)


def _choices(viewer: Viewer, data: ChoicesQuery) -> Menu:
    return choices.legal_choices(_planner(viewer, data.text), data.area or "")


@post("/form", status_code=200)
async def fill_form(request: WebRequest, data: JSONBody[FormQuery]) -> FormOnMap:
    """One form's fields and legal options for the values so far, with its line, cost and odds."""
    return await _plan(request, _form, data)


def _form(viewer: Viewer, data: FormQuery) -> FormOnMap:
    planner = _planner(viewer, data.text)
    filled, events = choices.fill_form(planner, data.form, data.values)
    return on_map(filled, planner.view, events)


@post("/plan-odds", status_code=200)
async def plan_odds(request: WebRequest, data: JSONBody[OddsQuery]) -> Answer:
    """The full odds of an attack or a strike, if it were added to a draft."""
    return await costly(request, _plan_odds, data.text, data.line, for_player=True)


def _plan_odds(viewer: Viewer, text: str, line: str) -> Answer:
    planner = _planner(viewer, text).with_line(line)
    return Answer(planned_odds_blocks(planner.view_before(planner.last_line), viewer.power, line))


@post("/suggest", status_code=200)
async def suggest(request: WebRequest) -> SuggestedTurn:
    """A bot's packet from this player's view, with a reason for each line. Nothing is stored."""
    return await costly(request, _suggest, cost=HEAVY // 2, for_player=True)


def _suggest(viewer: Viewer) -> SuggestedTurn:
    lines = [SuggestedLine(*each) for each in viewer.ledger.suggest(*viewer.player)]
    if not lines:
        raise NotReady("No orders are due from you just now.")
    return SuggestedTurn("".join(f"{each.line}  # {each.reason}\n" for each in lines), lines)


ROUTES = [
    read_draft,
    save_draft,
    file_orders,
    preview,
    rearrange,
    legal_choices,
    fill_form,
    plan_odds,
    suggest,
]
