"""Offers of trades: those in a packet, and those that a rival has quoted in press."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import takewhile

from msgspec import Struct, field

from ledger.game.events import PacketFiled, PressSent
from ledger.game.state import State
from ledger.orders import OrderError, parse_order, spell, vocabulary
from ledger.orders.forms import Trade
from ledger.rules.economy import trades
from ledger.rules.order_queue import read_items

_TRADE_LINE = re.compile(r'\btrade with [^"]+', re.IGNORECASE)
_MOST_OFFERS = 10


class Offer(Struct, frozen=True):
    line: int
    turn: int
    partner: str
    matched: bool
    reply: str
    """The line with which the partner would accept."""


class TradeOffer(Struct, frozen=True):
    sender: str = field(name="from")
    text: str
    reply: str
    """The order that accepts it."""


def offers_in(state: State, filed: PacketFiled) -> list[Offer]:
    words, offers = vocabulary(state), []
    book_for = cache(lambda turn: trades.OfferBook(read_items(state, turn)))
    for line in filed.lines:
        order = parse_order(line.text, words)
        if isinstance(order, Trade) and order.partner != filed.power:
            # A partner's matching line is addressed to this power, so this tells no secret.
            matched = bool(book_for(line.turn).matches(filed.power, order))
            reply = spell(trades.acceptance(filed.power, order), words)
            offers.append(Offer(line.number, line.turn, order.partner, matched, reply))
    return offers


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
