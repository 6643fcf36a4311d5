"""Offers as a packet is filed: refusing impossible ones, passing them on, and answering them."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from msgspec import Struct, field

from ledger.game.events import PacketFiled, PressSent
from ledger.game.state import State
from ledger.orders import OrderError, Reading, parse_order, spell, vocabulary
from ledger.orders.forms import Accept, Reply, Trade
from ledger.rules.deals import offers
from ledger.rules.deals.terms import MOST_DEALS, Proposal, impossibility, order_of
from ledger.rules.order_queue import Item
from ledger.rules.table import Lapse, Recorder

Remarks = Iterator[tuple[int, str]]
"""Each with its line, or 0."""

_TRADE_LINE = re.compile(r'\btrade with [^"]+', re.IGNORECASE)
_MOST_OFFERS = 10


class Offer(Struct, frozen=True):
    line: int
    turn: int
    partner: str
    matched: bool
    reply: str
    """The line with which the partner would accept."""
    deal: int = 0
    """Its number, once it is filed."""
    status: str = "offered"
    """Or `accepted`, `open`, `declined` or `withdrawn`."""


class TradeOffer(Struct, frozen=True):
    sender: str = field(name="from")
    text: str
    reply: str
    """The order that accepts it."""


def deal_errors(state: State, power: str, reading: Reading) -> Remarks:
    """An answer that comes too late refuses its packet only if there is nothing else to lose."""
    for line in reading.lines:
        order = line.order
        if isinstance(order, Proposal):
            if fault := impossibility(state, power, order, line.turn):
                yield line.number, f"This deal is impossible: {fault.reason}."
        elif isinstance(order, Reply) and not order.is_queued:
            deal = state.private[power].deals.get(order.deal)
            if state.public.round.asked and deal and deal.turn == state.public.turn:
                yield line.number, "A question has stopped this turn, which takes only its answer."
    replies = [(x.number, x.order) for x in reading.lines if isinstance(x.order, Reply)]
    if not reading.turns and len(replies) == len(reading.lines):
        refusals = [(number, _refusal(state, power, order)) for number, order in replies]
        yield from refusals if all(text for _, text in refusals) else ()
    if _agreed_after(state, power, reading) > MOST_DEALS:
        yield 0, f"A power may have at most {MOST_DEALS} offers and open deals of its own."


def _refusal(state: State, power: str, order: Reply) -> str:
    try:
        offers.offer_for(state, power, order)
    except Lapse as lapse:
        return f"Not {order.answer}: {lapse.reason}."
    return ""


def _agreed_after(state: State, power: str, reading: Reading) -> int:
    """Offers from others do not count until they are accepted, so nobody can use up the limit."""
    accepted = {line.order.deal for line in reading.lines if isinstance(line.order, Accept)}
    paired = [
        deal
        for turn in reading.turns
        for _, _, deal in offers.pair_lines(state, power, turn, _items(power, reading, turn))
    ]
    if not (accepted or paired):
        return 0
    stays = {
        deal.seq
        for deal in state.deals(power)
        if deal.status == "open"
        or deal.seq in accepted
        or deal.consents.get(power) == "firm"
        or (power in deal.consents and deal.turn not in reading.turns)
    }
    return len(stays) + sum(not deal or deal.seq not in stays for deal in paired)


def _items(power: str, reading: Reading, turn: int) -> list[Item]:
    return [Item(power, x.number, x.text, x.order) for x in reading.lines if x.turn == turn]


def pass_on_offers(recorder: Recorder, filed: PacketFiled) -> None:
    """Tell the other parties what a packet offers, matches or no longer holds."""
    items = _filed_items(recorder.state, filed)
    for turn in filed.turns:
        offers.post_offers(recorder, filed.power, turn, items[turn])


def _filed_items(state: State, filed: PacketFiled) -> dict[int, list[Item]]:
    words = vocabulary(state)
    items: dict[int, list[Item]] = {turn: [] for turn in filed.turns}
    for line in filed.lines:
        if isinstance(order := parse_order(line.text, words), Proposal):
            items[line.turn].append(Item(filed.power, line.number, line.text, order))
    return items


def record_replies(
    recorder: Recorder, power: str, reading: Reading, by_game_master: bool
) -> list[tuple[int, str]]:
    """Carry out the answers that wait for no condition. Returns a warning for each that fails."""
    warnings = []
    for line in reading.lines:
        if isinstance(line.order, Reply) and not line.order.is_queued:
            if refusal := _refusal(recorder.state, power, line.order):
                warnings.append((line.number, refusal))
            else:
                offers.answer_offer(recorder, power, line.order, by_game_master)
    return warnings


def offers_in(state: State, filed: PacketFiled) -> list[Offer]:
    """How each `trade` and `pact` line of a packet stands, in the state with that packet in it."""
    words, found = vocabulary(state), []
    for turn, items in _filed_items(state, filed).items():
        for item, order, deal in offers.pair_lines(state, filed.power, turn, items):
            if deal:
                reply = spell(order_of(deal, order.partner), words)
                is_agreed = deal.status == "open" or (deal.status == "offered" and deal.is_agreed)
                status = "accepted" if deal.status == "offered" and deal.is_binding else deal.status
                found.append(
                    Offer(item.line, turn, order.partner, is_agreed, reply, deal.seq, status)
                )
    return sorted(found, key=lambda offer: offer.line)


def offers_to(view: State, power: str, newest_press: Iterable[PressSent]) -> list[TradeOffer]:
    """This turn's. A rival makes one by quoting the line that would accept it."""
    words = vocabulary(view)
    offers: dict[str, TradeOffer] = {}
    for press in takewhile(lambda each: each.turn == view.public.turn, newest_press):
        if press.readers != (power,) or not (quoted := _TRADE_LINE.search(press.text)):
            continue
        try:
            order = parse_order(quoted[0], words)
        except OrderError:
            continue
        # A line in quotation marks is an answer to this player's own offer.
        is_quotation = press.text[: quoted.start()].endswith('"')
        if isinstance(order, Trade) and order.partner == press.power and not is_quotation:
            reply = spell(order, words)
            offers.setdefault(reply, TradeOffer(press.power, press.text, reply))
    return list(offers.values())[:_MOST_OFFERS]
