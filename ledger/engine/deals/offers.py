"""Offers as a packet is filed: refusing impossible ones, passing them on, and answering them."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from ledger.game.deals import Deal
from ledger.game.events import PacketFiled
from ledger.game.state import State
from ledger.orders import Reading, parse_order, spell, vocabulary
from ledger.orders.forms import Accept, Reply
from ledger.rules.deals import offers
from ledger.rules.deals.terms import MOST_DEALS, Proposal, impossibility, order_of
from ledger.rules.order_queue import Item, read_items
from ledger.rules.table import Lapse, Recorder

Remarks = Iterator[tuple[int, str]]
"""Each with its line, or 0."""


class Offer(Struct, frozen=True):
    line: int
    turn: int
    partner: str
    matched: bool
    reply: str
    """The line with which the partner would accept."""
    deal: int = 0
    note: str = ""
    """How it stands, in a sentence or two."""


def deal_errors(state: State, power: str, reading: Reading) -> Remarks:
    """An answer that comes too late refuses its packet only if there is nothing else to lose."""
    for line in reading.deals:
        order = line.order
        if isinstance(order, Proposal):
            if fault := impossibility(state, power, order, line.turn):
                yield line.number, f"This deal is impossible: {fault.reason}."
        elif isinstance(order, Reply) and not order.is_queued:
            deal = state.private[power].deals.get(order.deal)
            if state.public.round.asked and deal and offers.is_locked(state, deal):
                yield line.number, "A question has stopped this turn, which takes only its answer."
    replies = [(x.number, x.order) for x in reading.deals if isinstance(x.order, Reply)]
    if not reading.turns and len(replies) == len(reading.lines):
        refusals = [(number, _refusal(state, power, order)) for number, order in replies]
        yield from refusals if all(text for _, text in refusals) else ()
    if _agreed_after(state, power, reading) > MOST_DEALS:
        yield 0, f"A power may have at most {MOST_DEALS} offers and open deals of its own."


def stands_for_pass(state: State, power: str, reading: Reading) -> bool:
    """Whether answers are all that a power files for a round in which it has no orders yet."""
    orders = [line.order for line in reading.lines if not line.order.is_message]
    if reading.turns or not orders or not all(isinstance(order, Reply) for order in orders):
        return False
    if state.public.round.asked or power not in state.waiting_for():
        return False
    on_file = state.private[power].packets.get(state.public.turn)
    return not on_file or {line.number for line in on_file.lines} <= {*on_file.begun}


def _is_repeated(state: State, power: str, order: Reply) -> bool:
    """A corrected packet repeats its `accept`."""
    deal = state.private[power].deals.get(order.deal) or state.public.pacts.get(order.deal)
    if not (isinstance(order, Accept) and deal and power == deal.partner):
        return False
    return deal.status == "open" or (
        deal.status == "offered" and deal.consents.get(power) == "firm"
    )


def _refusal(state: State, power: str, order: Reply) -> str:
    if _is_repeated(state, power, order):
        return ""
    try:
        offers.offer_for(state, power, order)
    except Lapse as lapse:
        return f"Not {order.answer}: {lapse.reason}."
    return ""


def _agreed_after(state: State, power: str, reading: Reading) -> int:
    """Offers from others do not count until they are accepted, so nobody can use up the limit."""
    accepted = {line.order.deal for line in reading.deals if isinstance(line.order, Accept)}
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
    return [Item(power, x.number, x.text, x.order) for x in reading.deals if x.turn == turn]


def bound_lines(state: State, power: str, turn: int) -> set[int]:
    """The lines on file whose offers have been accepted, so that a new packet cannot drop them."""
    if not any(deal.consents.get(power) == "firm" for deal in state.deals(power)):
        return set()
    paired = offers.pair_lines(state, power, turn, read_items(state, turn))
    return {item.line for item, _, deal in paired if deal and deal.is_binding}


def pass_on_offers(recorder: Recorder, filed: PacketFiled) -> None:
    """Tell the other parties what a packet offers, matches or no longer holds."""
    items = _filed_items(recorder.state, filed)
    for turn in filed.turns:
        offers.post_offers(recorder, filed.power, turn, items[turn])


def _filed_items(state: State, filed: PacketFiled) -> dict[int, list[Item]]:
    words = vocabulary(state)
    items: dict[int, list[Item]] = {turn: [] for turn in filed.turns}
    for line in filed.lines:
        order = parse_order(line.text, words)
        if order.is_deal and isinstance(order, Proposal):
            items[line.turn].append(Item(filed.power, line.number, line.text, order))
    return items


def record_replies(
    recorder: Recorder, power: str, reading: Reading, by_game_master: bool
) -> tuple[list[str], list[tuple[int, str]]]:
    """Carry out the answers that wait for no condition.

    Returns a sentence for each, or for one that fails a warning with its line.
    """
    state, done, warnings = recorder.state, [], []
    for line in reading.deals:
        if isinstance(line.order, Reply) and not line.order.is_queued:
            if refusal := _refusal(state, power, line.order):
                warnings.append((line.number, refusal))
                continue
            if _is_repeated(state, power, line.order):
                done.append(f"You have accepted e{line.order.deal} already.")
                continue
            partner = state.rules.name(offers.offer_for(state, power, line.order).other(power))
            offers.answer_offer(recorder, power, line.order, by_game_master)
            done.append(f"You have {line.order.answer} e{line.order.deal}, and {partner} is told.")
    if done and not reading.turns and power in state.waiting_for():
        done.append(f"The game still waits for your orders for turn {state.public.turn}.")
    return done, warnings


def offers_in(state: State, filed: PacketFiled, *, is_sent: bool) -> list[Offer]:
    """How each `trade` and `pact` line of a packet stands, in the state with that packet in it."""
    words, found = vocabulary(state), []
    for turn, items in _filed_items(state, filed).items():
        for item, order, deal in offers.pair_lines(state, filed.power, turn, items):
            if deal:
                reply = spell(order_of(deal, order.partner), words)
                is_agreed = deal.status == "open" or (deal.status == "offered" and deal.is_agreed)
                number = deal.seq if is_sent or deal.event < filed.seq else 0
                note = _standing(state, deal, order.partner, number, reply)
                found.append(Offer(item.line, turn, order.partner, is_agreed, reply, number, note))
    return sorted(found, key=lambda offer: offer.line)


def _standing(state: State, deal: Deal, partner: str, number: int, reply: str) -> str:
    name = state.rules.name(partner)
    if deal.status == "open":
        return f"This pact with {name} stands already, as e{number}."
    if deal.status != "offered":
        return f"The offer e{number} was {deal.status}, so this line will lapse."
    if deal.is_binding:
        return f"You and {name} are bound to this deal, e{number}."
    if deal.is_agreed:
        return f"{name} has agreed to e{number}. It is made if neither of you takes it back."
    sent = f"is with {name}, as e{number}" if number else f"would go to {name}"
    how = f"`accept e{number}`, or " * bool(number and state.rules.options.offers)
    return f"The offer {sent}. To agree, {name} files {how}this line: {reply}"


def haste_warnings(state: State, power: str, found: Iterable[Offer]) -> Remarks:
    """The last packet of a round sets it going, which may leave no time to answer its offers."""
    public = state.public
    if state.waiting_for() or public.round.holding:
        return
    unanswered = {deal.waits_for for deal in state.deals(power)}
    for offer in found:
        is_for_person = not public.seats[offer.partner].has_bot and offer.partner in unanswered
        if is_for_person and offer.turn == public.turn and not offer.matched:
            text = (
                "Everyone else has filed, so the round may be played before "
                f"{state.rules.name(offer.partner)} can answer. Add `wait` to hold it."
            )
            yield offer.line, text
