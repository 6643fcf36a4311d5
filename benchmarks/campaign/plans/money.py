"""Plans that turn on the market and the bank."""

from dataclasses import dataclass

from benchmarks.campaign.plans.playing import Strategy
from ledger.bots.planner.plan import Plan
from ledger.game.board import RESOURCES
from ledger.orders.forms import Buy, Lot, Prospect, Sell

_LONG_SEARCH = 10


@dataclass(frozen=True)
class Corner(Strategy):
    """Fills its store while a price is low, and sells it all once the price has risen."""

    resources: tuple[str, ...]
    buys_below: int
    sells_from: int

    def open_turn(self, plan: Plan) -> None:
        situation = plan.situation
        for resource in self.resources:
            held, coming = plan.has(resource), situation.output[plan.power][resource]
            sells = plan.view.price(resource) >= self.sells_from or not situation.turns_left
            # Two are kept for battles, and none is left to crowd out next turn's production.
            count = held - 2 if sells else held + coming - plan.storage()
            if count > 0:
                plan.add(Sell(Lot(resource, count, up_to=True)), "")
            left = held - max(0, count)
            plan.spend(items={resource: held - min(2, left)})
            room = plan.storage() - coming - left
            if situation.turns_left and room > 0 and plan.spend(room * self.buys_below):
                plan.add(Buy(Lot(resource, room, up_to=True), self.buys_below), "")


@dataclass(frozen=True)
class Prospector(Strategy):
    """Borrows to the limit in the first turns, to empty the deck before its rivals do."""

    turns: int
    searches: int

    def open_turn(self, plan: Plan) -> None:
        limit = _LONG_SEARCH * plan.rules.search.card_price
        for number in range(self.searches if plan.situation.turn <= self.turns else 0):
            if plan.spend(limit // 2):
                plan.add(Prospect(RESOURCES[number % len(RESOURCES)], limit), "")
