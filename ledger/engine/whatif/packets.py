"""Putting packets that were never filed into a state, with their answers to offers."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from ledger.game.deals import Consent, Deal
from ledger.game.state import Line, Packet, State
from ledger.orders import Reading
from ledger.orders.forms import Accept, Reply
from ledger.rules.deals import offers
from ledger.rules.order_queue import read_items
from ledger.rules.table import Lapse, Recorder
from ledger.util.errors import LedgerError


class Draft(NamedTuple):
    lines: tuple[Line, ...] | None
    """With none, the packet on file stands."""
    replies: tuple[Reply, ...] = ()
    """Those that act as soon as they are filed."""

    def drops(self, state: State, power: str) -> set[str]:
        """The lines on file that it does not repeat."""
        if self.lines is None:
            return set()
        return _texts(_on_file(state, power).lines) - _texts(self.lines)

    def adds(self, state: State, power: str) -> set[str]:
        return _texts(self.lines or ()) - _texts(_on_file(state, power).lines)


def draft_of(reading: Reading, turn: int) -> Draft:
    lines = tuple(line for line in reading.queued if line.turn == turn)
    orders = (line.order for line in reading.lines)
    replies = tuple(order for order in orders if isinstance(order, Reply) and not order.is_queued)
    return Draft(lines if turn in reading.turns else None, replies)


def _texts(lines: tuple[Line, ...]) -> set[str]:
    return {line.text for line in lines}


def _on_file(state: State, power: str) -> Packet:
    return state.private[power].packets.get(state.public.turn) or Packet(0, ())


def file_drafts(state: State, drafts: Mapping[str, Draft]) -> None:
    """As if each were sent now. A line that was played in an earlier stage stays played."""
    for power, draft in drafts.items():
        for reply in draft.replies:
            _reply(state, power, reply)
        if draft.lines is not None:
            _replace_packet(state, power, draft.lines)


def rewrite_packets(state: State, drafts: Mapping[str, Draft]) -> None:
    """As if each had been sent in place of the real one, and of the real answers to its offers."""
    for power, draft in drafts.items():
        for reply in draft.replies:
            if deal := _answered_otherwise(state, power, reply):
                _reopen(state, deal, *deal.parties)
            _reply(state, power, reply)
    turn = state.public.turn
    for power, draft in drafts.items():
        if draft.lines is None:
            continue
        # An offer that had never been written could not have been accepted.
        dropped = draft.drops(state, power)
        for item, _, deal in offers.pair_lines(state, power, turn, read_items(state, turn)):
            if deal and deal.status == "offered" and item.text in dropped:
                _reopen(state, deal, power)
        _replace_packet(state, power, draft.lines)


def _replace_packet(state: State, power: str, lines: tuple[Line, ...]) -> None:
    old = _on_file(state, power)
    begun = set(old.begun)
    played = {line.text: line.number for line in old.lines if line.number in begun}
    was = {line.number: played[line.text] for line in lines if line.text in played}
    results = {new: old.results[number] for new, number in was.items() if number in old.results}
    state.private[power].packets[state.public.turn] = Packet(state.seq, lines, [*was], results)


def _find(state: State, power: str, number: int) -> Deal | None:
    """An offer that is off is remembered only by those who had agreed to it."""
    books = (state.public.pacts, *(private.deals for private in state.private.values()))
    deal = next((book[number] for book in books if number in book), None)
    return deal if deal and power in deal.parties else None


def _is_repeated(deal: Deal, power: str, reply: Reply) -> bool:
    if isinstance(reply, Accept):
        is_accepted = deal.is_agreed and deal.consents[power] == "firm"
        return deal.status == "open" or (deal.status == "offered" and is_accepted)
    return deal.status == reply.answer


def _answered_otherwise(state: State, power: str, reply: Reply) -> Deal | None:
    deal = _find(state, power, reply.deal)
    if not deal or _is_repeated(deal, power, reply):
        return None
    is_undone = deal.status == ("declined" if isinstance(reply, Accept) else "offered")
    return deal if is_undone else None


def _reopen(state: State, deal: Deal, *parties: str) -> None:
    """Make it an offer again, which these parties may still back out of."""
    consents: dict[str, Consent] = {
        party: "line" if party in parties and consent == "firm" and deal.is_agreed else consent
        for party, consent in deal.consents.items()
    }
    for party in deal.parties:
        state.private[party].deals[deal.seq] = replace(deal, status="offered", consents=consents)


def _reply(state: State, power: str, reply: Reply) -> None:
    deal = _find(state, power, reply.deal)
    if deal and _is_repeated(deal, power, reply):
        return
    try:
        offers.answer_offer(Recorder(state), power, reply)
    except Lapse as lapse:
        name = state.rules.name(power)
        raise LedgerError(f"{name}'s answer to an offer would fail: {lapse.reason}.") from None
