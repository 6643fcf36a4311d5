"""What falls due under a trade: paying it, or defaulting."""

from collections.abc import Iterator, Sequence
from itertools import product

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.accounts import Counts, common, minus, plus
from ledger.game.deals import Deal, Thing, Things
from ledger.game.state import State
from ledger.orders.forms import Default, Trade
from ledger.rules.deals.making import end_deal
from ledger.rules.deals.terms import DEBTS_RULE
from ledger.rules.economy import trades
from ledger.rules.order_queue import Item, carry_out, has_begun, must_wait
from ledger.rules.table import Lapse, Table

_RULE = "deals.default"


def refuse_debts(table: Table, items: Sequence[Item], last_chance: bool) -> None:
    """A refusal waits for a deal that is yet to be made, and for what its condition reacts to."""
    state = table.state
    for item in items:
        if isinstance(item.order, Default) and not has_begun(table, item):
            deal = state.private[item.power].deals.get(item.order.deal)
            if last_chance or not (must_wait(state, item) or (deal and deal.status == "offered")):
                carry_out(table, item, default)


def default(table: Table, power: str, order: Default) -> None:
    _record_default(table, debt_of(table.state, power, order.deal), power, {}, refused=True)


def debt_of(state: State, power: str, number: int) -> Deal:
    """The open trade under which a power still owes something."""
    deal = state.private[power].deals.get(number) or state.public.pacts.get(number)
    if not deal or power not in deal.parties or deal.status != "open":
        raise Lapse(f"e{number} is not an open trade of yours", _RULE)
    if deal.kind == "pact":
        raise Lapse(f"e{number} is a pact, which only a hostile act breaks", _RULE)
    if not deal.owed_by(power):
        raise Lapse(f"you owe nothing more under e{number}", _RULE)
    return deal


def falling_due(state: State, party: str = "") -> Iterator[tuple[Deal, str, int, list[Thing]]]:
    """Who is to hand what over, in this turn and the next, under trades that are agreed or open."""
    agreed = [deal for deal in state.deals(party) if deal.status == "open" or deal.is_agreed]
    for turn in () if state.public.ending else (state.public.turn, state.public.turn + 1):
        for deal in agreed:
            for giver in deal.parties:
                if things := [thing for thing in deal.owed_by(giver) if thing.turn == turn]:
                    yield deal, giver, turn, things


def pay_debts(table: Table, *, last_chance: bool) -> None:
    """The oldest deal first. One that cannot be paid waits, unless this is its last chance."""
    outer = table.cause
    for deal in table.state.deals():
        if deal.status == "open" and 0 < deal.next_due <= table.turn:
            table.cause = deal.event
            _collect(table, deal, last_chance)
    table.cause = outer


def _collect(table: Table, deal: Deal, last_chance: bool) -> None:
    state = table.state
    taken = {party: _receivable(table, deal, party) for party in deal.parties}
    orders = {p: Trade(deal.other(p), taken[p], taken[deal.other(p)]) for p in deal.parties}
    faults: dict[str, Lapse] = {}
    for party, order in orders.items():
        try:
            trades.need_able(state, party, order, orders[order.partner])
        except Lapse as lapse:
            faults[party] = lapse
    if faults:
        for party, fault in faults.items() if last_chance else ():
            table.note_lapse(party, f"what you owe under e{deal.seq}", fault)
            _record_default(table, deal, party, _pay_part(table, deal, party), refused=False)
        return
    left = [p for p in deal.parties if len(taken[p]) < len(deal.owed_by(p, table.turn))]
    if left and not last_chance:
        return
    for giver, party in product(left, deal.parties):
        reason = f"{table.rules.name(deal.other(giver))} has no room for them"
        table.note_lapse(party, f"the vehicles due under e{deal.seq}", Lapse(reason, DEBTS_RULE))
    first, second = deal.parties if orders[deal.power].give else deal.parties[::-1]
    trades.exchange(table, first, orders[first], orders[second], deal.seq, was_owed=True)
    if not replace(deal, paid_to=table.turn).next_due:
        end_deal(table, deal, "kept")


def _receivable(table: Table, deal: Deal, giver: str) -> Things:
    """Vehicles go elsewhere if their area is lost, and stay with the giver if there is no room.

    Otherwise a buyer could be rid of its own debts by being unable to take delivery.
    """
    state, taker, due = table.state, deal.other(giver), deal.owed_by(giver, table.turn)
    counts, ceded = trades.terms(due), trades.terms(deal.owed_by(taker, table.turn))

    def redirected(thing: Thing) -> Thing:
        area = thing.destination
        is_lost = area in ceded or not trades.can_receive(state, taker, area)
        return replace(thing, destination="") if is_lost else thing

    return tuple(
        redirected(thing) if thing.destination else thing
        for thing in due
        if thing.sort != "unit" or trades.has_room(state, taker, thing.name, counts[thing.name])
    )


def _pay_part(table: Table, deal: Deal, power: str) -> Counts:
    """A power that is owed nothing more pays what it has of the money and supplies now due."""
    state, partner = table.state, deal.other(power)
    if deal.owed_by(partner):
        return {}
    due = [t for t in deal.owed_by(power, table.turn) if t.sort in ("cash", "resource")]
    held = {**state.public.stocks[power], "cash": state.cash(power)}
    paid = common(trades.terms(due), held)
    if paid:
        things = (Thing("cash" if n == "cash" else "resource", n, c) for n, c in paid.items())
        order = Trade(partner, tuple(things), ())
        trades.exchange(
            table, power, order, trades.acceptance(power, order), deal.seq, was_owed=True
        )
    return paid


def _record_default(table: Table, deal: Deal, power: str, part: Counts, refused: bool) -> None:
    owed = trades.terms(deal.owed_by(power))
    paid = plus(minus(trades.terms(deal.given_by(power)), owed), part)
    defaulted = ev.DealDefaulted(
        power, deal.other(power), deal.seq, paid, minus(owed, part), refused, audience=deal.audience
    )
    table.emit(defaulted, _RULE)
    # Its cause would tell outsiders when the deal was made, or that the default was chosen.
    outer, table.cause = table.cause, table.state.public.stage_seq
    table.emit(ev.DefaultAnnounced(power), _RULE)
    table.cause = outer
