"""A turn being planned: its orders so far, and the cash, stock and units that they should leave."""

from collections.abc import Mapping
from typing import Any, Final, NamedTuple, TypeVar, cast

from mypy_extensions import mypyc_attr

from ledger.bots.planner.forecasts import Forecasts
from ledger.bots.planner.salvos import Salvos
from ledger.bots.randomness import RandomStream
from ledger.game.accounts import Counts, minus, plus
from ledger.game.board import RESOURCES
from ledger.orders.forms import Lot, Lots, Order

AnyOrder = TypeVar("AnyOrder", bound=Order)

MOST_COUNT = 999
"""The largest count that a bot orders."""
_CONTAINERS: Final = (list, dict, set)


class Step(NamedTuple):
    order: Order
    reason: str


@mypyc_attr(serializable=True)
class Plan:
    def __init__(self, forecasts: Forecasts, rng: RandomStream) -> None:
        self.forecasts, self.values = forecasts, forecasts.values
        self.situation = situation = forecasts.situation
        self.view, self.rules, self.power = situation.view, situation.rules, situation.power
        self.rng, self.salvos = rng, Salvos(self.values)
        self.steps: list[Step] = []
        self.gain = 0.0
        """What the orders should add to the bot's final worth."""
        self.cash = self.view.cash(self.power)
        """Below zero, it must be borrowed."""
        self.lowest_cash = self.cash
        self.credit = 0
        self.stock = dict(self.view.public.stocks[self.power])
        self.forces = dict(situation.forces)
        self.taken: dict[str, float] = {}
        """The areas that the orders should win, each with its chance."""
        self.struck: set[str] = set()
        """The areas that the orders attack in any way."""
        self.origins: set[str] = set()
        """The areas from which a battle is fought, where one more army may fall than expected."""
        self.doomed: set[str] = set()
        """The bot's homes that a retaliation should hit."""
        self.sets_in_doubt = 0
        """Sets to leave unspent, since a battle may take more rolls than expected."""
        self.sold: Counts = {}
        self.sites_built: Counts = {}
        self.satellites_built = 0
        self.oil_for_next_turn = 0
        """What it will take to occupy the areas that this turn's neutron bombs clear."""
        self.first_posts: dict[str, str] = {}
        """Where each general must be when Stage 4 opens."""
        self.commands: dict[str, str] = {}
        """The general who leads the attacks from each area."""

    def copy(self) -> "Plan":
        other = Plan.__new__(Plan)
        for name, value in cast("dict[str, Any]", self.__getstate__()).items():
            setattr(other, name, value.copy() if type(value) in _CONTAINERS else value)
        return other

    def add(self, order: Order, reason: str, gain: float = 0) -> None:
        self.steps.append(Step(order, reason))
        self.gain += gain

    def orders(self, kind: type[AnyOrder]) -> list[AnyOrder]:
        return [step.order for step in self.steps if isinstance(step.order, kind)]

    def some_of(self, names: list[str]) -> list[str]:
        """As many as the bot has the breadth to weigh, by a lot that holds for the turn."""
        breadth = self.situation.style.breadth
        return sorted(names, key=self.rng.fixed)[:breadth] if breadth else names

    def has(self, item: str) -> int:
        return self.stock.get(item, 0)

    def sets(self) -> int:
        return min([self.stock.get(resource, 0) for resource in RESOURCES])

    def storage(self) -> int:
        return self.situation.storage

    def room(self, item: str) -> int:
        return max(0, self.storage() - self.has(item))

    def sites(self, kind: str) -> int:
        return self.situation.owned.get(kind, 0) + self.sites_built.get(kind, 0)

    def budget(self) -> int:
        return max(0, self.cash + self.credit)

    def receive(self, item: str, count: int) -> None:
        self.stock[item] = self.has(item) + min(count, self.room(item))

    def pay(self, amount: int) -> None:
        self.cash -= amount
        self.lowest_cash = min(self.lowest_cash, self.cash)

    def spend(self, cash: int = 0, items: Mapping[str, int] | None = None, sets: int = 0) -> bool:
        """Reserve the cash and stock. Returns False, and reserves nothing, if any is lacking."""
        needs = plus(items or {}, dict.fromkeys(RESOURCES, sets) if sets else {})
        if cash > self.budget() or any(self.has(item) < n for item, n in needs.items()):
            return False
        self.pay(cash)
        for item, count in needs.items():
            self.stock[item] = self.has(item) - count
        return True

    def remove_units(self, area: str, units: Counts) -> None:
        self.forces[area] = minus(self.forces.get(area, {}), units)

    def place_units(self, area: str, units: Counts) -> None:
        self.forces[area] = plus(self.forces.get(area, {}), units)

    def homes_left(self, power: str) -> int:
        return sum([home not in self.taken for home in self.situation.homes[power]])

    def prize(self, area: str) -> float:
        """The value of taking an area, after what the earlier orders take."""
        situation = self.situation
        value, holder = self.values.territory(area), situation.holder(area)
        homes = situation.homes.get(holder)
        if homes and area in homes and holder != self.power:
            left = self.homes_left(holder) if self.taken else len(homes)
            value += self.values.conquest_progress(holder, left)
        if holder in situation.promises.pacts:
            value -= self.price_of_breach(holder, area)
        return value

    def price_of_breach(self, rival: str, area: str = "") -> float:
        """What a hostile act must gain, unless an earlier order has broken the pact already."""
        situation, promises = self.situation, self.situation.promises
        if rival not in promises.pacts:
            return 0
        for hit in (*self.struck, *self.taken):
            if situation.holder(hit) == rival and promises.price_of_breach(rival, hit):
                return 0
        return promises.price_of_breach(rival, area)

    def can_build_in(self, area: str) -> bool:
        """Whether a territory that the bot holds will still be a base after the earlier orders."""
        situation = self.situation
        if area in self.doomed or situation.board.areas[area].home == self.power:
            return area not in self.doomed
        armies = sum(situation.of_branch(self.forces.get(area, {}), "army").values())
        return armies > (area in self.origins)

    def exposure(self, area: str, units: Counts) -> float:
        """The cost of leaving one of the bot's territories, old or new, with these units."""
        situation, place = self.situation, self.situation.board.areas[area]
        if place.terrain != "land":
            return 0
        held = situation.holder(area) == self.power
        stake = self.values.defending(area) if held else self.values.territory(area)
        return self.values.exposure(stake, units, place.home == self.power)

    def is_target(self, area: str, turns_ahead: int = 0) -> bool:
        """Whether it is another's territory that the earlier orders leave to attack."""
        return area in self.situation.targets(turns_ahead) and area not in self.taken


def up_to(units: Mapping[str, int]) -> Lots:
    """`up to` counts, so that an order still runs when less is there than was expected."""
    return tuple(Lot(k, min(count, MOST_COUNT), up_to=True) for k, count in units.items() if count)


def about(amount: float) -> str:
    """An estimate in money, without false precision."""
    digits = -2 if amount >= 1000 else -1 if amount >= 10 else 0
    return f"about ${round(amount, digits):,.0f}M"
