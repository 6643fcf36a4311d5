"""How trades were matched before `Correction.TRADES_ARE_OFFERS`, for playing old rounds again."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import partial

from ledger.orders.forms import Trade
from ledger.rules.deals.terms import key_of_line
from ledger.rules.economy.trades import acceptance, exchange, need_able, no_deal, stage_of
from ledger.rules.order_queue import Item, carry_out, conditions_hold, has_begun, refuse
from ledger.rules.requirements import need_rival
from ledger.rules.table import Lapse, Table

Lines = list[tuple[Item, Trade]]


def settle_trades(
    table: Table, items: Sequence[Item], last_chance: bool, awaits_captures: bool
) -> None:
    due = [
        (item, item.order)
        for item in items
        if isinstance(item.order, Trade) and stage_of(item.order) in (None, table.stage)
    ]
    book: dict[Hashable, Lines] = defaultdict(list)
    for item, order in due:
        book[_key(item.power, order)].append((item, order))
    for item, order in due:
        if not table.state.is_playing(item.power) or has_begun(table, item):
            continue
        matches = book[_key(order.partner, acceptance(item.power, order))]
        try:
            reply, accepted = _match(table, item, order, matches)
        except Lapse as lapse:
            if stage_of(order) or (last_chance and not (awaits_captures and order.on_capture)):
                refuse(table, item, lapse)
            continue
        carry_out(table, reply, lambda *_: None)
        carry_out(table, item, partial(exchange, other=accepted))


def _key(power: str, order: Trade) -> Hashable:
    return power, key_of_line(order, 0)


def _match(table: Table, item: Item, order: Trade, matches: Lines) -> tuple[Item, Trade]:
    state, power = table.state, item.power
    need_rival(state, power, order.partner)
    usable = (m for m in matches if not has_begun(table, m[0]) and conditions_hold(state, m[0]))
    if not (found := next(usable, None)):
        need_able(state, power, order, acceptance(power, order))
        raise no_deal(state, order.partner)
    if not conditions_hold(state, item):
        raise Lapse("its condition does not hold", "order.conditions")
    need_able(state, power, order, found[1])
    try:
        need_able(state, order.partner, found[1], order)
    except Lapse:
        raise no_deal(state, order.partner) from None
    return found
