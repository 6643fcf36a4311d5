"""Stages 3 and 7: selling to the market and buying from it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ledger.game import events as ev
from ledger.game.accounts import BANK, earn, move, pay
from ledger.game.board import RESOURCES
from ledger.game.ruleset import Ruleset, money
from ledger.game.state import State
from ledger.game.track import mean_price, recovered_space, space_of
from ledger.orders.forms import MarketOrder
from ledger.rules.order_queue import Item, carry_out, record_lapse, record_result
from ledger.rules.requirements import need_cash, need_room, need_stock
from ledger.rules.table import Lapse, Table


def reset_prices(table: Table, rule: str) -> None:
    start = table.rules.market.start
    table.emit(ev.MarketReset(dict.fromkeys(RESOURCES, space_of(table.rules, start)), start), rule)


def recover_prices(table: Table) -> None:
    rules = table.rules
    for resource in RESOURCES if rules.market.recovery_percent else ():
        space = recovered_space(rules, table.state.public.market[resource])
        if space != table.state.public.market[resource]:
            event = ev.MarketReset({resource: space}, rules.market.track[space])
            table.emit(event, "campaign.recovery")


def within_limit(order: MarketOrder, price: int) -> bool:
    if order.limit is None:
        return True
    return price >= order.limit if order.selling else price <= order.limit


def _price(table: Table, order: MarketOrder, count: int = 1) -> int:
    """For a pool of so many units. One unit gets the best price that there could be."""
    if table.quote:
        return table.quote(order, count)
    space = table.state.public.market[order.lot.kind]
    return mean_price(table.rules, space, count, selling=order.selling)


def trade(table: Table, power: str, order: MarketOrder) -> None:
    price = _price(table, order)
    count = _count(table.state, power, order, price, 0)
    record = record_sale if order.selling else _record_purchase
    record(table, power, order.lot.kind, count, price)


def _count(state: State, power: str, order: MarketOrder, price: int, earlier: int) -> int:
    """How many an order trades at a price, after the power's earlier lots in the same pool."""
    lot, selling = order.lot, order.selling
    if order.limit is not None and not within_limit(order, price):
        reason = f"the price is {money(price)}, and your limit {money(order.limit)}"
        raise Lapse(reason, "market.limit")
    if selling:
        most = state.stock(power, lot.kind)
    else:
        most = min(state.room(power, lot.kind), state.cash(power) // price)
    count = max(1, min(lot.count, most - earlier)) if lot.up_to else lot.count
    if selling:
        need_stock(state, power, {lot.kind: earlier + count})
    else:
        need_room(state, power, lot.kind, earlier + count)
        need_cash(state, power, (earlier + count) * price)
    return count


def space_after(rules: Ruleset, space: int, bought: int) -> int:
    """Where a trade leaves the marker. A sale is a negative number bought."""
    return max(0, min(len(rules.market.track) - 1, space + bought))


def _marker_after(state: State, resource: str, bought: int) -> tuple[int, int]:
    space = space_after(state.rules, state.public.market[resource], bought)
    return space, state.rules.market.track[space]


def record_sale(
    table: Table, power: str, resource: str, count: int, price: int, forced: bool = False
) -> None:
    transfers = move({resource: count}, power, BANK) + earn(power, count * price)
    marker = _marker_after(table.state, resource, -count)
    event = ev.ResourceSold(power, resource, count, price, *marker, forced, transfers=transfers)
    table.emit(event, "money.interest" if forced else "market.price")


def _record_purchase(table: Table, power: str, resource: str, count: int, price: int) -> None:
    transfers = move({resource: count}, BANK, power) + pay(power, count * price)
    marker = _marker_after(table.state, resource, count)
    event = ev.ResourceBought(power, resource, count, price, *marker, transfers=transfers)
    table.emit(event, "market.price")


@dataclass(eq=False)
class _Offer:
    item: Item
    order: MarketOrder
    cause: int
    count: int


def clear_together(table: Table, items: Sequence[Item]) -> None:
    """The pooled market: every lot of a resource trades at the average of the spaces crossed."""
    offers: list[_Offer] = []
    for item in items:

        def offer(table: Table, power: str, order: MarketOrder, item: Item = item) -> None:
            offers.append(_Offer(item, order, table.cause, order.lot.count))

        carry_out(table, item, offer, is_all=False)
    outer = table.cause
    for resource in RESOURCES:
        pool = [offer for offer in offers if offer.order.lot.kind == resource]
        pool = _possible_at_best_price(table, pool)
        while pool and _trim(table, pool):
            pass
        price = _average_price(table, pool) if pool else 0
        for entry in pool:
            table.cause = entry.cause
            record = record_sale if entry.order.selling else _record_purchase
            record(table, entry.item.power, resource, entry.count, price)
            record_result(table, entry.item, succeeded=True)
    table.cause = outer


def _average_price(table: Table, pool: list[_Offer]) -> int:
    strictest = min(pool, key=_limit_slack).order
    return _price(table, strictest, sum(offer.count for offer in pool))


def _possible_at_best_price(table: Table, offers: list[_Offer]) -> list[_Offer]:
    """Cut or drop what fails at the best price there could be, so that it cannot move the price."""
    possible = []
    earlier: Counter[str] = Counter()
    for offer in offers:
        power, price = offer.item.power, _price(table, offer.order)
        try:
            offer.count = _count(table.state, power, offer.order, price, earlier[power])
        except Lapse as lapse:
            _drop(table, offer, lapse)
        else:
            earlier[power] += offer.count
            possible.append(offer)
    return possible


def _trim(table: Table, pool: list[_Offer]) -> bool:
    """Reduce or drop one offer that fails at the pool's price. True if so, as the price changes."""
    price = _average_price(table, pool)
    offered: Counter[str] = Counter()
    earlier = {}
    for offer in pool:
        earlier[offer] = offered[offer.item.power]
        offered[offer.item.power] += offer.count
    for offer in sorted(pool, key=_limit_slack):
        try:
            count = _count(table.state, offer.item.power, offer.order, price, earlier[offer])
        except Lapse as lapse:
            _drop(table, offer, lapse)
            pool.remove(offer)
            return True
        if count < offer.count:
            offer.count -= 1
            return True
    return False


def _drop(table: Table, offer: _Offer, lapse: Lapse) -> None:
    table.cause = offer.cause
    record_lapse(table, offer.item, lapse)


def _limit_slack(offer: _Offer) -> float:
    """Sorts the strictest price limit first."""
    if offer.order.limit is None:
        return float("inf")
    return -offer.order.limit if offer.order.selling else offer.order.limit
