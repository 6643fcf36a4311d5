"""What each power may soon add to its worth, from the market and from the arms dealers."""

from collections.abc import Mapping

from ledger.bots.arms import dealers_room
from ledger.bots.evaluation.holdings import Holdings
from ledger.bots.planner.prices import SOLD_SHARE, usual_price
from ledger.game.accounts import NEUTRALS
from ledger.game.board import RESOURCES
from ledger.game.ruleset import Weapon
from ledger.game.state import State


class Buyers:
    """The market, and the warlords and pirates with the room that they have left."""

    def __init__(self, state: State) -> None:
        self.state, self.rules, public = state, state.rules, state.public
        self._sellers = len(state.playing())
        share = 0.6 if self.rules.options.pooled_market else 0.2
        self.lasting_price = share * self.rules.market.start
        """What a unit of a resource fetches in the long run, whatever today's prices are."""
        dealers = [
            area for area, here in public.forces.items() if not here.keys().isdisjoint(NEUTRALS)
        ]
        self._orders: dict[str, list[int]] = {}
        """By weapon, how many each dealer would buy, the most first."""
        for kind, weapon in self.rules.weapons.items():
            if dealers and weapon.neutral.pays and self.rules.in_play(kind):
                wanted = [dealers_room(state, area, kind) for area in dealers]
                self._orders[kind] = sorted(wanted, reverse=True)

    def demand(self, role: str) -> int:
        """For the missile, or the satellite, that is nearest to being sold out."""
        weapons = self.rules.weapons
        return min((sum(n) for k, n in self._orders.items() if weapons[k].role == role), default=0)

    def resale(self, power: Holdings, role: str = "") -> float:
        """The gain from its next turn's sales of the weapons that it has, or those of one role."""
        weapons = self.rules.weapons
        lots = [
            (power.stocks[kind], wanted, self._gain(weapons[kind]))
            for kind, wanted in self._orders.items()
            if kind in power.stocks and role in ("", weapons[kind].role)
        ]
        if not lots:
            return 0
        if not self.rules.options.limit_arms_sales:
            return sum(
                [min(held, 2 * sum(wanted) / self._sellers) * gain for held, wanted, gain in lots]
            )
        # There is one sale each, and the rivals want the best buyers too.
        buyers = range(min(self._sellers, len(lots[0][1])))
        sales = [max([min(held, wanted[n]) * gain for held, wanted, gain in lots]) for n in buyers]
        return sum(sales) / len(sales)

    def mineral_value(self, power: Holdings) -> float:
        """On the market, or built into the weapon that sells best."""
        best = max(self.lasting_price, self.rules.market.start / 2)
        researched = self.state.public.seats[power.name].researched
        for kind in () if self.rules.neutrals.largest_sale else researched:
            weapon = self.rules.weapons[kind]
            if wanted := self._orders.get(kind):
                can_sell = min(1, sum(wanted) / (wanted[0] or 1) / self._sellers)
                profit = (weapon.neutral.pays - weapon.price) / max(1, weapon.minerals)
                best = max(best, profit * can_sell)
        return best

    def next_prices(self, powers: list[Holdings], is_last_sale: bool) -> dict[str, float]:
        """What a unit of each resource should fetch next. At the last sale, nothing is kept."""
        prices: dict[str, float] = {}
        for resource in RESOURCES:
            total = sum([power.next_turn(resource) for power in powers])
            total = round(total / SOLD_SHARE) if is_last_sale else total
            prices[resource] = usual_price(self.state, resource, total)
        return prices

    def resource_gain(
        self, power: Holdings, produces: bool, prices: Mapping[str, float], mineral_value: float
    ) -> float:
        """What selling its resources should add. `produces` is whether its output comes first."""
        fixed, gain = self.rules.detente.supply, 0.0
        for resource in RESOURCES:
            counted, each = fixed or self.state.price(resource), max(fixed, prices[resource])
            if resource == "minerals" and not self.rules.options.limit_arms_sales:
                each = mineral_value
            held = power.stocks.get(resource, 0)
            gain += (power.next_turn(resource) if produces else held) * each - held * counted
        return gain

    def _gain(self, weapon: Weapon) -> float:
        """A weapon that is kept counts for something too."""
        return max(0, weapon.neutral.pays - weapon.price * self.rules.detente.price_percent / 100)
