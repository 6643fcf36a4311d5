"""The prices for one playing of a packet, which stand in for what rivals will do to the market."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import median_low

from ledger.engine.forecast.estimates import Estimate, Uncertain, percent, range_of, spell_range
from ledger.engine.forecast.market import LEFT_OUT, TURNS, MarketForecast
from ledger.engine.forecast.prices import BUY_STAGE, SELL_STAGE
from ledger.game import events as ev
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.orders.forms import MarketOrder, Order
from ledger.rules.economy.market import within_limit


class Quotes:
    """A table's `quote`. It reads the table's events to learn what the player has traded so far."""

    def __init__(self, market: MarketForecast, events: Sequence[ev.Event]) -> None:
        self._market, self._events, self._read = market, events, 0
        self._spaces: dict[str, int] = {
            resource: market.opening_space(resource) for resource in RESOURCES
        }
        self._bought: Counter[str] = Counter()
        self._orders_done: Counter[int] = Counter()
        self._lines: dict[int, int] = {}
        self._latest: dict[str, Sequence[int]] = {}
        self._trades: list[tuple[ev.MarketTrade, Sequence[int]]] = []

    def __call__(self, order: MarketOrder, count: int) -> int:
        likely = self._likely(order, count)
        return round(sum(likely) / len(likely))

    def worst(self, order: MarketOrder, count: int) -> int:
        """The price at the bad end of the range."""
        likely = sorted(self._likely(order, count), reverse=not order.selling)
        return likely[len(likely) * LEFT_OUT // TURNS]

    def _likely(self, order: MarketOrder, count: int) -> Sequence[int]:
        """Where the order's limit may well be met, only the prices that meet it."""
        prices = self._latest[order.lot.kind] = self._prices(order, count)
        met = prices if order.limit is None else [p for p in prices if within_limit(order, p)]
        return met if len(met) > LEFT_OUT else prices

    def _prices(self, order: MarketOrder, count: int) -> Sequence[int]:
        self._catch_up()
        resource, stage = order.lot.kind, SELL_STAGE if order.selling else BUY_STAGE
        so_far = self._spaces[resource], self._bought[resource]
        return self._market.prices(resource, stage, *so_far, count, self._orders_done[stage])

    def _catch_up(self) -> None:
        for event in self._events[self._read :]:
            if isinstance(event, ev.OrderBegun):
                self._lines[event.seq] = event.line
            elif isinstance(event, ev.MarketTrade):
                self._note(event)
            elif isinstance(event, ev.SearchEnded | ev.OrderLapsed):
                self._orders_done[event.stage] += event.rule.startswith(("market.", "order."))
        self._read = len(self._events)

    def _note(self, trade: ev.MarketTrade) -> None:
        self._orders_done[trade.stage] += 1
        if isinstance(trade, ev.ResourceSold):
            self._spaces[trade.resource] = trade.space
        else:
            self._bought[trade.resource] += trade.count
        if prices := self._latest.get(trade.resource):
            self._trades.append((trade, prices))

    def likely_space(self, resource: str) -> int:
        """Where Stage 3 should leave a price, with the rivals' sales."""
        self._catch_up()
        return median_low(self._market.spaces_after_sales(resource, self._spaces[resource]))

    def estimates(self, orders: Mapping[int, Order]) -> Iterator[Uncertain]:
        """One for each trade made. `orders` are the packet's, by line."""
        self._catch_up()
        for trade, prices in self._trades:
            line = self._lines[trade.cause]
            if isinstance(order := orders[line], MarketOrder):
                yield _estimate(line, order, trade, prices)


def _estimate(
    line: int, order: MarketOrder, trade: ev.MarketTrade, prices: Sequence[int]
) -> Uncertain:
    amounts = [trade.count * price * within_limit(order, price) for price in prices]
    middle, selling = trade.count * trade.price, order.selling
    low, high = range_of(amounts, middle)
    each = f", at {money(trade.price)} each" * (trade.count > 1)
    text = (
        f"{trade.count} {trade.resource} should {'bring' if selling else 'cost'}"
        f" {spell_range(low, middle, high)}{each}."
    )
    if (unmet := amounts.count(0)) > LEFT_OUT and order.limit is not None:
        text += f" That is if your limit is met, which is {percent(1 - unmet / TURNS)} likely."
    estimate = Estimate(line, "sale" if selling else "purchase", low, middle, high, text)
    return Uncertain(estimate, trade.stage, middle, amounts)
