"""Checks each offer against its packet, and each payment against its deal.

This needs no dice, so the two parties can do it while the game runs.
"""

from collections import Counter
from collections.abc import Hashable

from ledger.audit.findings import Fault, require
from ledger.game import events as ev
from ledger.game.accounts import BANK, Counts, locate, minus, move, vault
from ledger.game.deals import Deal
from ledger.game.state import State
from ledger.orders import OrderError, parse_order, vocabulary
from ledger.orders.forms import Reply
from ledger.rules.deals.offers import is_locked, offer_for
from ledger.rules.deals.terms import Proposal, key_of, key_of_line
from ledger.rules.economy.trades import PRIVATE_ACCOUNTS, terms
from ledger.rules.table import Lapse

_REPLIES = {kind.answer: kind for kind in Reply.__subclasses__()}
_CHECKED = (
    ev.Negotiation | ev.DealMade | ev.Exchange | ev.PactBroken | ev.ForfeitPaid | ev.HoldingsChanged
)


class DealCheck:
    def __init__(self) -> None:
        self.payments = 0
        self._lines: tuple[tuple[int, int], set[Hashable]] = ((0, 0), set())
        """The last packet looked at, with its turn, and the terms in it."""
        self._broken: Deal | None = None
        self._exchange: ev.Exchange | None = None

    def take(self, state: State, event: ev.Event) -> None:
        """Before the event is applied."""
        if not isinstance(event, _CHECKED):
            return
        if isinstance(event, ev.HoldingsChanged):
            if self._exchange and event.cause == self._exchange.seq:
                _check_transfers(self._exchange, event)
        elif not state.private.keys().isdisjoint((event.power, event.partner)):
            self._check(state, event)

    def _check(self, state: State, event: ev.Event) -> None:
        match event:
            case ev.OfferMade():
                self._check_offer(state, event)
            case ev.OfferMatched():
                self._check_line(state, event.power, _deal(state, event, event.deal))
            case ev.OfferAnswered() | ev.OfferDropped():
                _check_answer(state, event)
            case ev.DealMade():
                offer = _agreed(state, event, event.agreed.seq)
                if key_of(offer, offer.power) != key_of(event.agreed, offer.power):
                    raise Fault("deals", "Its terms are not the offer's.", event.agreed, offer)
            case ev.TradeSettled(deal=0):
                pass  # Only playing the round again can check a trade that has no number.
            case ev.TradeSettled() | ev.DealPaid():
                _check_exchange(state, event)
                self._exchange, self.payments = event, self.payments + 1
            case ev.PactBroken():
                self._broken = _deal(state, event, event.deal)
            case ev.ForfeitPaid():
                self._check_forfeit(event)

    def _check_offer(self, state: State, event: ev.OfferMade) -> None:
        offer = event.offer
        found = offer.parties, offer.status, [*offer.consents], "firm" in offer.consents.values()
        due = (event.power, event.partner), "offered", [event.power], False
        require("deals", "It is not a new offer by one power.", found, due)
        _check_unlocked(state, offer)
        if offer.seq < event.seq or not state.is_playing(offer.partner):
            raise Fault("deals", "Its number or its partner is wrong.", offer, "a new offer")
        self._check_line(state, event.power, offer)

    def _check_line(self, state: State, power: str, deal: Deal) -> None:
        if power not in state.private:
            return
        packet = state.private[power].packets.get(deal.turn)
        if packet and self._lines[0] != (packet.seq, deal.turn):
            keys = (_terms_in(state, line.text, deal.turn) for line in packet.lines)
            self._lines = (packet.seq, deal.turn), set(keys)
        if not packet or key_of(deal, power) not in self._lines[1]:
            raise Fault("deals", f"No order of {power} has these terms.", deal, "a line")

    def _check_forfeit(self, event: ev.ForfeitPaid) -> None:
        pact, self._broken = self._broken, None
        if not pact or pact.seq != event.deal or event.short < 0:
            raise Fault("deals", "No breach calls for this forfeit.", event, "a PactBroken before")
        due = move({"cash": pact.forfeit - event.short}, vault(event.power), vault(event.partner))
        found = event.amount + event.short, event.transfers
        require("deals", "It is not the pact's forfeit.", found, (pact.forfeit, due))
        self.payments += 1


def _terms_in(state: State, line: str, turn: int) -> Hashable:
    try:
        order = parse_order(line, vocabulary(state))
    except OrderError:
        return None
    return key_of_line(order, turn) if isinstance(order, Proposal) else None


def _deal(state: State, event: ev.Event, number: int) -> Deal:
    parties = {getattr(event, side) for side in ("power", "partner")}
    books = (state.public.pacts, *(state.private[p].deals for p in parties if p in state.private))
    for book in books:
        deal = book.get(number)
        if deal and deal.status in ("offered", "open") and set(deal.parties) == parties:
            _check_unlocked(state, deal)
            return deal
    raise Fault("deals", "These two have no such deal.", f"e{number}", "an offer or an open deal")


def _check_unlocked(state: State, deal: Deal) -> None:
    if is_locked(state, deal):
        raise Fault("deals", "It changes an offer in a turn that takes no orders.", deal, "none")


def _agreed(state: State, event: ev.Event, number: int) -> Deal:
    deal = _deal(state, event, number)
    if not (deal.is_agreed and deal.turn <= event.turn):
        raise Fault("deals", "Both parties have not agreed to it for this turn.", deal, "consent")
    return deal


def _check_answer(state: State, event: ev.OfferAnswered | ev.OfferDropped) -> None:
    deal = _deal(state, event, event.deal)
    if isinstance(event, ev.OfferDropped):
        if deal.consents.get(event.power, "firm") == "firm":
            raise Fault("deals", "The offer does not rest on a line of that power.", deal, "a line")
        return
    seen = state.private.get(event.power) or state.private[event.partner]
    view = State(state.seq, state.terms, state.rules, state.public, {event.power: seen})
    try:
        offer_for(view, event.power, _REPLIES[event.answer](event.deal))
    except Lapse as lapse:
        raise Fault("deals", "It cannot be answered so.", lapse.reason, "an open offer") from None


def _check_exchange(state: State, event: ev.Exchange) -> None:
    deal = _deal(state, event, event.deal)
    is_first = isinstance(event, ev.TradeSettled)
    if is_first and (deal.status != "open" or deal.paid_to):
        _agreed(state, event, event.deal)
    for giver, given in ((event.power, event.gave), (event.partner, event.got)):
        at_once = [thing for thing in deal.given_by(giver) if not thing.turn]
        owed = deal.owed_by(giver, event.turn) if deal.status == "open" else ()
        due = at_once if is_first else owed
        # Only a debtor who is owed nothing more may pay a part, and then defaults.
        is_part = not is_first and not deal.owed_by(deal.other(giver))
        # Vehicles that fall due stay where they are if the other has no room for them.
        least = [thing for thing in due if is_first or thing.sort != "unit"]
        if minus(given, terms(due)) or (not is_part and minus(terms(least), given)):
            raise Fault("deals", f"It is not what e{deal.seq} calls for.", given, terms(due))
        private = {thing.name for thing in due if thing.sort in PRIVATE_ACCOUNTS}
        due_to_move = {name: count for name, count in given.items() if name in private and count}
        require("deals", "It does not move what it says.", _moved(event, giver), due_to_move)
    _check_transfers(event, event)


def _moved(event: ev.Event, giver: str) -> Counts:
    moved: Counter[str] = Counter()
    for transfer in event.transfers:
        if locate(transfer.source).owner == giver and transfer.item != "cards":
            moved[transfer.item] += transfer.count
    return dict(moved)


def _check_transfers(exchange: ev.Exchange, event: ev.Event) -> None:
    """Nothing comes from the bank or a third power, and nothing is taken beyond the terms."""
    parties = exchange.power, exchange.partner
    for transfer in event.transfers:
        source, sink = locate(transfer.source).owner, locate(transfer.sink).owner
        if source not in parties or (sink not in parties and transfer.sink != BANK):
            raise Fault("deals", "It moves what is not the parties'.", transfer, parties)
    for giver, given in zip(parties, (exchange.gave, exchange.got), strict=True):
        if beyond := minus(_moved(event, giver), given):
            raise Fault("deals", "It moves more than the deal calls for.", beyond, given)
