"""The offers and open deals of a position, each with its terms as an order."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from ledger.game.deals import Deal
from ledger.game.state import State
from ledger.orders import OrderError, parse_order, spell, vocabulary
from ledger.rules.deals.terms import MOST_DEALS, Proposal, deal_of, impossibility, order_of
from ledger.util.conversion import convert
from ledger.util.errors import LedgerError

Turn = Annotated[int, Meta(ge=0, le=10_000)]


class _DealData(Struct):
    power: str
    terms: str
    status: Literal["offered", "open"] = "open"
    turn: Turn | None = None
    agreed: list[str] | None = None
    paid_to: Turn = 0


def outlasting(state: State, deals: Mapping[int, Deal]) -> dict[int, Deal]:
    """A position has no packets or events. So an offer no longer rests on a line, or is gone."""
    turn = state.public.turn + (state.public.stage == 7)
    kept = {}
    for number, deal in deals.items():
        agreed = [party for party, consent in deal.consents.items() if consent != "conditional"]
        is_offer = deal.status == "offered" and agreed and deal.turn >= turn
        if is_offer or (deal.status == "open" and (deal.next_due or deal.until >= turn)):
            kept[number] = replace(deal, consents=dict.fromkeys(agreed, "firm"), event=0)
    return kept


def written_deals(state: State) -> dict[str, dict[str, Any]]:
    return {
        f"e{number}": {
            "power": deal.power,
            "terms": spell(order_of(deal, deal.power), vocabulary(state)),
            "status": deal.status,
            "turn": deal.turn,
            "agreed": sorted(deal.consents or deal.parties),
            "paid_to": deal.paid_to,
        }
        for number, deal in outlasting(state, {d.seq: d for d in state.deals()}).items()
    }


def add_deals(state: State, written: Mapping[str, Any]) -> None:
    if len(written) > (most := MOST_DEALS * len(state.terms.players)):
        raise LedgerError(f"deals: a position holds at most {most}.")
    for name, data in written.items():
        if not re.fullmatch(r"e[1-9][0-9]{0,8}", name):
            raise LedgerError(f"deals.{name}: name each deal by its number, such as e812.")
        deal = _read(state, int(name[1:]), convert(data, _DealData, f"deals.{name}"))
        books = [state.private[party].deals for party in deal.parties]
        for book in [state.public.pacts] if deal.is_public else books:
            book[deal.seq] = deal


def _read(state: State, number: int, data: _DealData) -> Deal:
    path, is_open = f"deals.e{number}", data.status == "open"
    try:
        order = parse_order(data.terms, vocabulary(state))
    except OrderError as error:
        raise LedgerError(f"{path}.terms: {error}") from None
    if not isinstance(order, Proposal) or order.conditions:
        raise LedgerError(f"{path}.terms: write a `trade` or `pact` order, with no condition.")
    if not (state.is_playing(data.power) and state.is_playing(order.partner)):
        raise LedgerError(f"{path}: both parties must be powers that are playing.")
    turn = state.public.turn - is_open if data.turn is None else data.turn
    if fault := impossibility(state, data.power, order, turn):
        raise LedgerError(f"{path}: {fault.reason}.")
    deal = deal_of(number, data.power, order, turn)
    agreed = [] if is_open else data.agreed or [data.power]
    if not set(agreed) <= set(deal.parties):
        raise LedgerError(f"{path}.agreed: only the two parties can agree to it.")
    deal = replace(deal, status=data.status, consents=dict.fromkeys(agreed, "firm"))
    deal = replace(deal, paid_to=data.paid_to * is_open)
    if not outlasting(state, {number: deal}):
        raise LedgerError(f"{path}: nothing of it is left by turn {state.public.turn}.")
    return deal
