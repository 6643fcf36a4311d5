"""Luck in the order of play. It has a price at the market, where each trade moves the next."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from statistics import fmean

from ledger.game import events as ev
from ledger.game.accounts import Counts
from ledger.game.state import State
from ledger.game.track import mean_price
from ledger.rules.economy.market import space_after
from projections.story.luck.outcomes import Outcome

Trade = ev.ResourceSold | ev.ResourceBought


def first_place(view: State, event: ev.OrderOfPlaySet) -> Iterator[Outcome]:
    for place, power in enumerate(event.powers):
        yield Outcome(event.seq, "order_of_play", power, 1 / len(event.powers), place == 0, 0)


class MarketRound:
    """The trades that follow one order of play."""

    def __init__(self, view: State, event: ev.OrderOfPlaySet) -> None:
        self._view, self._event = view, event
        self._spaces = dict(view.public.market)
        self.trades: list[Trade] = []

    def outcomes(self) -> Iterator[Outcome]:
        """Make the same trades in each rotation of the order, and of its reverse.

        Over those, each power takes each place equally often, and is before each rival in half.
        """
        traders = [p for p in self._event.powers if any(t.power == p for t in self.trades)]
        if len(traders) < 2 or self._view.rules.options.pooled_market:
            return
        orders = {
            (*way[n:], *way[:n]) for way in (traders, traders[::-1]) for n in range(len(traders))
        }
        takings = {order: self._takings(order) for order in orders}
        for power in traders:
            gain = takings[tuple(traders)][power] - fmean(each[power] for each in takings.values())
            yield Outcome(self._event.seq, "order_of_play", power, 0, 0, gain, tries=0)

    def _takings(self, order: Sequence[str]) -> Counts:
        rules, spaces, takings = self._view.rules, dict(self._spaces), dict.fromkeys(order, 0)
        queues = [[trade for trade in self.trades if trade.power == power] for power in order]
        for trade in (each for goes in zip_longest(*queues) for each in goes if each):
            selling, space = isinstance(trade, ev.ResourceSold), spaces[trade.resource]
            bought = -trade.count if selling else trade.count
            takings[trade.power] -= bought * mean_price(rules, space, 1, selling=selling)
            spaces[trade.resource] = space_after(rules, space, bought)
        return takings
