"""Offers: keeping them in step with the lines of a power's packet, and answering them."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.deals import Consent, Deal
from ledger.game.state import State
from ledger.orders.forms import Decline, Reply, Trade
from ledger.rules.deals.terms import (
    OFFERS_RULE,
    Proposal,
    deal_of,
    impossibility,
    key_of,
    key_of_line,
    switched_off,
)
from ledger.rules.economy import trades
from ledger.rules.order_queue import Item
from ledger.rules.requirements import need_rival
from ledger.rules.table import Lapse, Recorder, only

Paired = tuple[Item, Proposal, Deal | None]
"""A line, its order, and the deal that it stands for."""


def pair_lines(state: State, power: str, turn: int, items: Iterable[Item]) -> list[Paired]:
    """A power's `trade` and `pact` lines for a turn. Two like lines stand for two deals."""
    lines = [(i, i.order) for i in items if i.power == power and isinstance(i.order, Proposal)]
    if not lines:
        return []
    offers = [d for d in state.private[power].deals.values() if d.status != "open"]
    offers.sort(key=lambda deal: (deal.status != "offered", power not in deal.consents, deal.seq))
    pacts = [deal for deal in state.deals(power) if deal.kind == "pact" and deal.status == "open"]
    by_terms: dict[Hashable, deque[Deal]] = defaultdict(deque)
    for deal in (*pacts, *(offer for offer in offers if offer.turn == turn)):
        by_terms[key_of(deal, power)].append(deal)
    paired: list[Paired] = []
    for item, order in lines:
        alike = by_terms.get(key_of_line(order, turn))
        paired.append((item, order, alike.popleft() if alike else None))
    return paired


def need_possible(state: State, power: str, order: Proposal, turn: int) -> None:
    if fault := impossibility(state, power, order, turn):
        raise fault
    need_rival(state, power, order.partner)
    stage = trades.stage_of(order) if isinstance(order, Trade) else None
    if stage and turn == state.public.turn and stage < state.public.round.first_stage:
        raise Lapse(f"Stage {stage} has been played", "turn.stages")


def _consent(item: Item) -> Consent:
    return "conditional" if item.order.conditions else "line"


def post_offers(recorder: Recorder, power: str, turn: int, items: Sequence[Item]) -> None:
    """Offer or match each new line, and drop what has lost its line. Twice is the same as once."""
    state = recorder.state
    paired, before = pair_lines(state, power, turn, items), state.seq
    standing = {deal.seq: _consent(item) for item, _, deal in paired if deal}
    for deal in state.deals(power):
        consent = deal.consents.get(power, "firm")
        if deal.turn == turn and consent not in ("firm", standing.get(deal.seq)):
            dropped = ev.OfferDropped(power, deal.other(power), deal.seq, audience=deal.audience)
            recorder.emit(dropped, OFFERS_RULE)
    if state.seq != before:
        paired = pair_lines(state, power, turn, items)
    for item, order, offer in paired:
        if offer and (offer.status != "offered" or power in offer.consents):
            continue
        try:
            need_possible(state, power, order, turn)
        except Lapse:  # The line lapses in its own time, with the reason.
            continue
        if offer:
            matched = ev.OfferMatched(power, order.partner, offer.seq, bool(order.conditions))
            recorder.emit(replace(matched, audience=offer.audience), OFFERS_RULE)
        else:
            _offer(recorder, item, order, turn)


def _offer(recorder: Recorder, item: Item, order: Proposal, turn: int) -> None:
    state, power = recorder.state, item.power
    theirs = state.private[power].deals.get(order.counters)
    countered = 0
    if theirs and theirs.other(power) == order.partner and not is_locked(state, theirs):
        with suppress(Lapse):  # The new offer stands by itself if theirs has gone.
            answer_offer(recorder, power, Decline(theirs.seq))
            countered = theirs.seq
    number = recorder.next_seq
    # Only a deal from a starting position can have taken the number.
    while number in state.public.pacts or any(number in p.deals for p in state.private.values()):
        number += 1
    offer = replace(deal_of(number, power, order, turn), consents={power: _consent(item)})
    made = ev.OfferMade(power, order.partner, offer, countered, audience=offer.audience)
    recorder.emit(made, OFFERS_RULE)


def is_locked(state: State, deal: Deal) -> bool:
    """Whether an offer is for a turn that waits for a beacon or an answer, and so cannot change."""
    wait = state.public.round
    return (
        deal.turn == state.public.turn and not wait.closed and bool(wait.beacon_round or wait.asked)
    )


def offer_for(state: State, power: str, reply: Reply) -> Deal:
    """The offer that a reply answers. Raises Lapse if the power cannot answer it so."""
    if not state.rules.options.offers:
        raise switched_off("answering offers by number", "offers", OFFERS_RULE)
    name = f"e{reply.deal}"
    deal = state.private[power].deals.get(reply.deal) or state.public.pacts.get(reply.deal)
    if not deal or power not in deal.parties:
        # The same whether or not others have a deal of that number.
        reason = f"{name} is not an open offer of yours or to you: it may have lapsed"
    elif deal.status in ("declined", "withdrawn"):
        reason = f"{name} has been {deal.status}"
    elif deal.is_binding or (reply.answer == "accepted" and deal.consents.get(power) == "firm"):
        reason = f"{name} is agreed already" if deal.is_agreed else f"{name} is your own offer"
        reason = f"{name} has been made already" if deal.status == "open" else reason
    elif reply.answer == "withdrawn" and power not in deal.consents:
        reason = f"{name} is an offer to you: accept or decline it"
    elif reply.answer != "withdrawn" and deal.other(power) not in deal.consents:
        reason = f"{name} is your own offer: to take it back, write `withdraw {name}`"
    else:
        return deal
    raise Lapse(reason, OFFERS_RULE)


def answer_offer(
    recorder: Recorder, power: str, reply: Reply, by_game_master: bool = False
) -> None:
    partner = offer_for(recorder.state, power, reply).other(power)
    answered = ev.OfferAnswered(power, partner, reply.deal, reply.answer, by_game_master)
    recorder.emit(replace(answered, audience=only(power, partner)), OFFERS_RULE)
