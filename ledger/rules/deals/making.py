"""Making the deals that both parties have agreed to, and letting the other offers lapse."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.deals import Deal, Things
from ledger.game.state import State
from ledger.orders.forms import Pact, Reply, Trade
from ledger.rules.deals import offers, unnumbered
from ledger.rules.deals.terms import (
    DEBTS_RULE,
    OFFERS_RULE,
    PACTS_RULE,
    Proposal,
    impossibility,
    order_of,
)
from ledger.rules.economy import trades
from ledger.rules.order_queue import Item, carry_out, conditions_hold, has_begun, must_wait, refuse
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table

_TURN = attrgetter("turn")


class _Side(NamedTuple):
    power: str
    order: Proposal
    item: Item | None
    """None if the power has no line for the deal."""


def negotiate(table: Table, items: Sequence[Item], last_chance: bool) -> None:
    """Offer the lines that no filing has offered, as in a case, and carry out queued answers.

    An answer waits for the deed or the order that its condition reacts to.
    """
    state = table.state
    if not Correction.TRADES_ARE_OFFERS.applies(state):
        return
    waiting = [item for item in items if not has_begun(table, item)]
    writers = {item.power for item in waiting}
    for power in state.playing():
        if power in writers or state.private[power].deals:
            offers.post_offers(table, power, table.turn, waiting)
    for item in waiting:
        if isinstance(item.order, Reply) and (last_chance or not must_wait(state, item)):
            carry_out(table, item, offers.answer_offer)


def sign_pacts(table: Table, items: Sequence[Item], last_chance: bool) -> None:
    """A pact that is not agreed yet waits for the turn's last stage."""
    for deal, sides in _agenda(table, items, Pact):
        _attempt(table, deal, sides, last_chance)


def settle_trades(
    table: Table, items: Sequence[Item], last_chance: bool, *, awaits_captures: bool = False
) -> None:
    """Settle the trades that are due as this stage opens."""
    if not Correction.TRADES_ARE_OFFERS.applies(table.state):
        unnumbered.settle_trades(table, items, last_chance, awaits_captures)
        return
    for deal, sides in _agenda(table, items, Trade):
        order = sides[0].order if sides else deal and order_of(deal, deal.power)
        assert isinstance(order, Trade)
        if (stage := trades.stage_of(order)) in (None, table.stage):
            may_wait = not last_chance or (awaits_captures and order.on_capture)
            _attempt(table, deal, sides, bool(stage) or not may_wait)


def strike_now(table: Table, items: Sequence[Item]) -> None:
    """At a table: make the trade or pact of these two matching lines at once, or let them lapse."""
    negotiate(table, items, last_chance=True)
    sign_pacts(table, items, last_chance=True)
    settle_trades(table, items, last_chance=True)


def captors(state: State) -> list[str]:
    return [officer.captor for officer in state.public.officers.values()]


def settle_ransoms(table: Table, items: Sequence[Item], last_chance: bool = False) -> None:
    """Settle the trades `on capture`, in the course of Stage 4. `items` are their lines."""
    if not Correction.TRADES_ARE_OFFERS.applies(table.state):
        unnumbered.settle_trades(table, items, last_chance, awaits_captures=False)
        return
    for deal, sides in _agenda(table, items, Trade):
        if not deal or deal.on_capture:
            _attempt(table, deal, sides, last_chance)


def end_turn(table: Table) -> None:
    """Pacts run out, and what is still on offer for this turn lapses."""
    for deal in table.state.deals():
        if deal.status == "offered" and deal.turn <= table.turn:
            end_deal(table, deal, "unanswered")
        elif deal.status == "open" and 0 < deal.until <= table.turn:
            end_deal(table, deal, "kept")


def end_deal(
    table: Table, deal: Deal, how: Literal["exchanged", "kept", "unanswered", "undeliverable"]
) -> None:
    outer, table.cause = table.cause, deal.event
    rule = OFFERS_RULE if deal.status == "offered" else PACTS_RULE if deal.until else DEBTS_RULE
    table.emit(ev.DealEnded(*deal.parties, deal.seq, how, audience=deal.audience), rule)
    table.cause = outer


def _agenda(
    table: Table, items: Sequence[Item], kind: type[Proposal]
) -> list[tuple[Deal | None, list[_Side]]]:
    """In the sequence of the lines, and then the offers that have none.

    A line that stands for no open offer is a side by itself.
    """
    state = table.state
    mine = [item for item in items if isinstance(item.order, kind) and not has_begun(table, item)]
    lines: dict[int, list[_Side]] = {}
    agenda: list[tuple[Deal | None, list[_Side]]] = []
    for power in state.playing() if mine else ():
        for item, order, deal in offers.pair_lines(state, power, table.turn, mine):
            side = _Side(power, order, item)
            if deal and deal.status == "offered" and deal.seq in lines:
                lines[deal.seq].append(side)
            else:
                agenda.append((deal, [side]))
                lines |= {deal.seq: agenda[-1][1]} if deal else {}
    for deal in state.deals():
        is_due = deal.status == "offered" and deal.turn <= table.turn
        if is_due and deal.seq not in lines and (deal.kind == "pact") == (kind is Pact):
            agenda.append((deal, []))
    return agenda


def _attempt(table: Table, deal: Deal | None, sides: list[_Side], last_chance: bool) -> None:
    if not deal or deal.status != "offered":
        _close_line(table, deal, sides[0])
        return
    if not (deal.is_agreed or last_chance):
        return
    absent = [party for party in deal.parties if all(side.power != party for side in sides)]
    sides = sides + [_Side(party, order_of(deal, party), None) for party in absent]
    pairs = sides, sides[::-1]
    if deal.is_agreed and not any(_fault(table, *pair) for pair in pairs):
        _make(table, deal, *sides)
    elif last_chance:
        for side, other in pairs:
            power, order, item = side
            fault = _fault(table, side, other) if power in deal.consents else None
            if item:
                refuse(table, item, fault or _unmatched(table.state, order))
            elif fault:
                table.note_lapse(power, f"the deal e{deal.seq}", fault)
        end_deal(table, deal, "undeliverable" if deal.is_agreed else "unanswered")


def _unmatched(state: State, order: Proposal) -> Lapse:
    lapse = trades.no_deal(state, order.partner)
    if isinstance(order, Pact):
        return Lapse(f"{state.rules.name(order.partner)} did not agree to it", lapse.rule)
    return lapse


def _close_line(table: Table, deal: Deal | None, side: _Side) -> None:
    def action(table: Table, power: str, order: Proposal) -> None:
        offers.need_possible(table.state, power, order, table.turn)
        if not deal:
            raise _unmatched(table.state, order)
        if deal.status != "open":  # Else it repeats a pact that stands.
            raise Lapse(f"the offer e{deal.seq} was {deal.status}", OFFERS_RULE)

    assert side.item
    carry_out(table, side.item, action)


def _fault(table: Table, side: _Side, other: _Side) -> Lapse | None:
    if side.item and not conditions_hold(table.state, side.item):
        return Lapse("its condition does not hold", "order.conditions")
    if isinstance(side.order, Trade) and isinstance(other.order, Trade):
        ours, theirs = _at_once(table, side.order), _at_once(table, other.order)
        try:
            trades.need_able(table.state, side.power, ours, theirs)
        except Lapse as lapse:
            return lapse
    # A ruling may have switched it off since it was offered.
    return impossibility(table.state, side.power, side.order, table.turn)


def _at_once(table: Table, order: Trade) -> Trade:
    if not any(map(_TURN, order.give + order.get)):
        return order
    give, get = ([t for t in side if t.turn <= table.turn] for side in (order.give, order.get))
    return Trade(order.partner, tuple(give), tuple(get))


def _make(table: Table, deal: Deal, first: _Side, second: _Side) -> None:
    def action(*_: object) -> None:
        agreed = replace(deal, status="open", consents={}, event=0)
        if isinstance(first.order, Trade) and isinstance(second.order, Trade):
            _make_trade(table, agreed, first.power, first.order, second.order)
        else:
            table.emit(ev.DealMade(*deal.parties, agreed, audience=agreed.audience), PACTS_RULE)

    if second.item:
        carry_out(table, second.item, lambda *_: None)
    if first.item:
        carry_out(table, first.item, action)
    else:
        outer, table.cause = table.cause, deal.event
        action()
        table.cause = outer


def _make_trade(table: Table, deal: Deal, power: str, order: Trade, other: Trade) -> None:
    if deal.next_due:
        reply = other if power == deal.power else order
        give = _with_areas(deal.give, reply.get, "destination")
        agreed = replace(deal, give=give, get=_with_areas(deal.get, reply.give, "origin"))
        table.emit(ev.DealMade(*deal.parties, agreed, audience=deal.audience), DEBTS_RULE)
    ours, theirs = _at_once(table, order), _at_once(table, other)
    if ours.give or ours.get or not deal.next_due:
        trades.exchange(table, power, ours, theirs, deal.seq)
    if not deal.next_due:
        ended = ev.DealEnded(*deal.parties, deal.seq, "exchanged", audience=deal.audience)
        table.emit(ended, OFFERS_RULE)


def _with_areas(offered: Things, replied: Things, end: str) -> Things:
    """The partner's choice of its own areas for vehicles wins over the offer's."""
    chosen = {(t.name, t.turn): area for t in replied if (area := getattr(t, end))}
    return tuple(
        replace(t, **{end: chosen[t.name, t.turn]}) if (t.name, t.turn) in chosen else t
        for t in offered
    )
