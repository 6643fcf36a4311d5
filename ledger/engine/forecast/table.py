"""A table on which one player's packet is played ahead, with the best of luck and likely prices."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ledger.engine.forecast.estimates import Uncertain
from ledger.engine.forecast.market import MarketForecast
from ledger.engine.forecast.prices import SELL_STAGE
from ledger.engine.forecast.quotes import Quotes
from ledger.engine.forecast.searches import Search, search_estimate
from ledger.game import events as ev
from ledger.game.accounts import BANK, Transfers, move
from ledger.game.board import RESOURCES
from ledger.game.deals import DUE_STAGE
from ledger.game.state import Private, State
from ledger.orders.conditions import simple_tests
from ledger.orders.forms import Comparison, Order
from ledger.rules.deals.terms import trade_of
from ledger.rules.economy import trades
from ledger.rules.economy.upkeep import unit_salaries
from ledger.rules.order_queue import read_items
from ledger.rules.table import Pick, Roll, Table
from ledger.rules.turn import ALL_STAGES, play_stages

_BEST_FACES = (6, 1)


@dataclass
class ImaginedChance:
    """The best of luck, except in the `unlucky` lines, whose dice show `faces`."""

    power: str
    state: State
    events: Sequence[ev.Event] = ()
    """The table's own list, which tells what line is being carried out."""
    faces: tuple[int, int] = _BEST_FACES
    unlucky: Collection[int] = ()
    searches: dict[int, Search] = field(default_factory=dict)
    """By line."""

    def _line(self) -> int:
        return next((e.line for e in reversed(self.events) if isinstance(e, ev.OrderBegun)), 0)

    def _is_unlucky(self) -> bool:
        return bool(self.unlucky) and self._line() in self.unlucky

    def roll(self, roller: str, count: int, step: str, hidden: bool) -> Roll:
        ours, theirs = self.faces if self._is_unlucky() else _BEST_FACES
        return Roll((ours if roller == self.power else theirs,) * count, "given")

    def pick(
        self, deck: str, cards: Sequence[str], step: str, hoped: Collection[str]
    ) -> Pick | None:
        if deck == "resource" and (line := self._line()) not in self.searches:
            self.searches[line] = Search(tuple(cards), hoped, self.state.cash(self.power))
        wanted = set(hoped).intersection(cards)
        if not wanted:
            return None
        others = set(cards) - wanted if self._is_unlucky() else ()
        return Pick(min(others or wanted), "given")


class PreviewTable(Table):
    """It holds a copy of a power's view. Rivals give no orders, but the prices allow for theirs."""

    chance: ImaginedChance

    def __init__(self, view: State, power: str, market: MarketForecast) -> None:
        state = view.view(power).copy()
        for other in state.terms.players:
            if other != power:  # Enough to keep its units on the board, and no more.
                state.private[other] = Private(vault={"cash": unit_salaries(state, other)})
        _trust_partners(state, power)
        self.power = power
        super().__init__(state, ImaginedChance(power, state), can_ask=False)
        self.chance.events, self._market = self.events, market
        self.quote = self._quotes = Quotes(market, self.events)
        self.stages = ALL_STAGES[state.public.round.first_stage - 1 :]

    def expect_the_worst(self) -> None:
        """From now on, each price is at the bad end of its range."""
        self.quote = self._quotes.worst

    def own_orders(self) -> dict[int, Order]:
        """By line."""
        return {item.line: item.order for item in read_items(self.state, self.turn)}

    def play(self, stage: int, orders: Iterable[Order], *, may_end_turn: bool) -> None:
        """The next of `stages`."""
        if stage == SELL_STAGE + 1 and self.quote and any(map(_tests_a_price, orders)):
            self.state.public.market |= {r: self._quotes.likely_space(r) for r in RESOURCES}
        if self.state.private[self.power].deals:
            self._equip_partners(stage)
        ends_turn = may_end_turn and stage == self.stages[-1]
        play_stages(self, [stage], ends_turn=ends_turn, resuming=stage != self.stages[0])

    def _equip_partners(self, stage: int) -> None:
        """Give the other parties what they are to hand over now. Their own is not in view."""
        state = self.state
        transfers: Transfers = ()
        for deal in state.deals(self.power):
            partner = deal.other(self.power)
            if deal.status == "open" and stage >= DUE_STAGE:
                things = deal.owed_by(partner, self.turn)
            elif deal.is_agreed and trades.stage_of(trade_of(deal, partner)) in (None, stage):
                things = tuple(t for t in deal.given_by(partner) if not t.turn)
            else:
                continue
            for thing in things if deal.turn <= self.turn else ():
                if thing.sort == "resource" or thing.sort in trades.PRIVATE_ACCOUNTS:
                    account = trades.PRIVATE_ACCOUNTS.get(thing.sort, str)(partner)
                    transfers += move({thing.name: thing.count}, BANK, account)
        if transfers:
            self.emit(ev.HoldingsChanged(transfers=transfers))

    def estimates(self, orders: Mapping[int, Order]) -> list[Uncertain]:
        """For the trades and searches that have been played, in the order of their lines."""
        found = [*self._quotes.estimates(orders)]
        line, searches = 0, self.chance.searches
        for event in self.events if searches else ():
            if isinstance(event, ev.OrderBegun):
                line = event.line
            elif isinstance(event, ev.SearchEnded) and line in searches:
                rivals = self._market.rivals
                found.append(search_estimate(rivals, line, orders[line], searches[line], event))
        return sorted(found, key=lambda each: each.estimate.line)


def _trust_partners(state: State, power: str) -> None:
    """Whoever has agreed to a deal is taken to stand by it, although their line is not in view."""
    deals = state.private[power].deals
    for deal in state.deals(power) if deals else ():
        partner = deal.other(power)
        if partner in deal.consents:
            deals[deal.seq] = replace(deal, consents=deal.consents | {partner: "firm"})
        if not deal.is_public:
            state.private[partner].deals[deal.seq] = deals[deal.seq]


def _tests_a_price(order: Order) -> bool:
    tests = simple_tests(order.conditions) if order.conditions else ()
    return any(isinstance(test, Comparison) and test.subject == "price" for test, _ in tests)
