"""What things are worth to a bot, as money at the end of the game."""

from collections.abc import Mapping

from ledger.bots.planner.prices import usual_price
from ledger.bots.planner.situation import Situation
from ledger.game.accounts import NEUTRALS, Counts
from ledger.game.board import RESOURCES

_CONQUEST_CREDIT = (1.0, 0.35, 0.15, 0.06, 0.02)
"""The part of the spoils to count on, by the number of homes that the victim has left."""
_KEPT_OF_A_WINDFALL = 0.5
_SURPLUS_OUTPUT = 0.15
"""Production beyond the supply center's room only makes up for later losses."""


class Values:
    def __init__(self, situation: Situation) -> None:
        self.situation, self.rules = situation, situation.rules
        self.style, kept = situation.style, 1 - situation.style.turnover
        self.horizon = sum(kept**turn for turn in range(1, situation.turns_left + 1))
        """The turns of income that a new holding should bring."""
        self.arms_margin = self._arms_margin()
        """The best profit on a weapon sold to a dealer, for each mineral in it."""
        self.market: dict[str, float] = {r: self._market_value(r) for r in RESOURCES}
        """What a spare unit of each resource fetches."""
        self.supply = dict(self.market)
        """As `market`, unless the bot has a better use for it."""
        if situation.turns_left:
            self.supply["minerals"] = max(self.market["minerals"], 0.7 * self.arms_margin)
        self.set = sum(self.supply.values()) * self.style.thrift
        self.units = {kind: self._unit(kind) for kind in self.rules.units}
        # A plan asks for these again and again.
        self._holdings: dict[tuple[str, str], float] = {}
        self._territories: dict[str, float] = {}
        self._defenses: dict[str, float] = {}
        self._conquests: dict[tuple[str, int], float] = {}
        self._companies: dict[tuple[str, str, int], float] = {}
        self._contentions: dict[str, float] | None = None
        self._owners = {
            name: power
            for power, private in reversed(situation.guess.private.items())
            for name in private.companies
        }

    def _market_value(self, resource: str) -> float:
        situation, storage = self.situation, self.rules.market.storage
        total = sum(min(storage, output[resource]) for output in situation.output.values())
        price = usual_price(situation.view, resource, total)
        return max(self.rules.detente.supply, price if situation.may("market") else price / 4)

    def _arms_margin(self) -> float:
        situation = self.situation
        if not situation.dealers or not situation.may("research"):
            return 0
        if self.rules.neutrals.largest_sale:  # So few weapons take few of the bot's minerals.
            return 0
        margins = (
            (weapon.neutral.pays - weapon.price) / max(1, weapon.minerals)
            for kind, weapon in self.rules.weapons.items()
            if self.rules.in_play(kind)
        )
        return max(0, *margins, 0)

    def supplies(self, items: Mapping[str, int]) -> float:
        return sum(self.supply[resource] * count for resource, count in items.items())

    def at_detente(self, price: int) -> float:
        """What a piece that cost so much counts for at the end."""
        return price * self.rules.detente.price_percent / 100

    def unit(self, kind: str) -> float:
        return self.units[kind]

    def of_units(self, units: Counts) -> float:
        total = 0.0
        for kind, count in units.items():
            total += self.units[kind] * count
        return total

    def _unit(self, kind: str) -> float:
        """Early on a unit is worth what it costs to replace, and in the end its Détente value."""
        unit = self.rules.units[kind]
        cost = unit.price + (self.set / unit.per_set if unit.per_set else 0)
        usefulness = min(0.7, self.situation.turns_left / 5)
        return usefulness * cost + (1 - usefulness) * self.at_detente(unit.price)

    def output(self, power: str, resource: str, change: int) -> float:
        """The gain from producing so much more of a resource in every turn to come."""
        before, storage = self.situation.output[power][resource], self.rules.market.storage
        useful = min(storage, before + change) - min(storage, before)
        units = useful + _SURPLUS_OUTPUT * (change - useful)
        return units * self.supply[resource] * self.horizon

    def company(self, name: str, power: str, owned: bool = False) -> float:
        _, resource, output = self.rules.board.companies[name]
        key = power, resource, -output if owned else output
        if (value := self._companies.get(key)) is None:
            salaries = self.rules.money.company_salary * self.horizon
            income = max(0, abs(self.output(*key)) - salaries)
            value = self._companies[key] = self.rules.detente.company + income
        return value

    def holding(self, area: str, power: str) -> float:
        """What a power would lose with one of its territories."""
        if (value := self._holdings.get((area, power))) is None:
            owned, companies = self.situation.guess.private[power].companies, 0.0
            for name in self.rules.board.companies_in(area):
                if name in owned:
                    companies += self.company(name, power, owned=True)
            value = self._holdings[area, power] = self.rules.detente.territory + companies
        return value

    def territory(self, area: str) -> float:
        if (value := self._territories.get(area)) is None:
            value = self._territories[area] = self._territory(area)
        return value

    def _territory(self, area: str) -> float:
        """What the bot gains by taking an area, apart from progress towards a conquest."""
        situation, rules = self.situation, self.rules
        holder, me = situation.holder(area), situation.power
        value = self.arsenal(area) if holder in NEUTRALS else 0.0
        place = rules.board.areas[area]
        if place.terrain != "land":
            return value
        value += rules.detente.territory * (1 - self.style.turnover * bool(situation.turns_left))
        value += self.style.glory * rules.market.start
        is_unclaimed = area not in situation.public.taken
        value += rules.start.treasury * is_unclaimed
        from_deck = rules.options.neutral_companies and is_unclaimed
        usable = 0.6 if area in situation.public.fallout else 1.0
        if rules.detente.windfall_limit and holder and area not in situation.enemies:
            usable *= _KEPT_OF_A_WINDFALL
        for name in rules.board.companies_in(area):
            owner = self._owners.get(name, "")
            if owner != me and (owner or from_deck):
                value += self.company(name, me) * usable
            if owner in situation.rivalry:
                value += self.company(name, owner, owned=True) * situation.rivalry[owner]
        if holder in situation.rivalry:
            value += rules.detente.territory * situation.rivalry[holder]
            value *= self.aggression(holder)
        if place.home == me:
            value += self.own_fall(len(situation.homes[me]))
        return value

    def aggression(self, rival: str) -> float:
        """The nearer he is to winning, the more readily the bot fights him."""
        usual, lead = self.style.aggression, self.situation.race.lead(rival)
        return usual + max(0, 1 - usual) * min(1, lead * self.style.coalition)

    def arsenal(self, area: str) -> float:
        """Whoever takes a dealer's area takes his weapons and cards."""
        rules, value = self.rules, 0.0
        for item, count in self.situation.public.arsenals.get(area, {}).items():
            if item in rules.cards:
                value += rules.detente.card * count
            else:
                kept = min(count, self.situation.view.room(self.situation.power, item))
                value += self.weapon(item) * kept
        return value

    def weapon(self, kind: str) -> float:
        """What a spare weapon is worth: its resale price, or else its Détente value."""
        weapon = self.rules.weapons[kind]
        resale = 0.7 * weapon.neutral.pays if self.arms_margin else 0
        return max(self.at_detente(weapon.price), resale if self.situation.turns_left else 0)

    def spoils(self, rival: str) -> float:
        """What conquering a rival brings on top of his homes: his wealth, and one rival fewer."""
        harm = self._wealth(rival) * self.situation.rivalry[rival]
        return (self.plunder(rival) + harm) * self.style.conquest

    def plunder(self, power: str) -> float:
        """What a power's conqueror would gain."""
        wealth = self._wealth(power)
        return min(wealth, self.rules.detente.windfall_limit or wealth)

    def _wealth(self, power: str) -> float:
        homes = len(self.situation.homes[power]) * self.rules.detente.territory
        return max(0, self.situation.worth[power] - homes)

    def conquest_progress(self, rival: str, homes_left: int) -> float:
        """The gain from taking one home of a rival who has so many left."""
        if (value := self._conquests.get((rival, homes_left))) is None:
            value = self.spoils(rival) * _credit_step(homes_left)
            value /= 4 if not self.situation.turns_left and homes_left > 1 else 1
            self._conquests[rival, homes_left] = value
        return value

    def own_fall(self, homes_left: int) -> float:
        """The added risk of being conquered, if the bot loses one of so many homes."""
        me = self.situation.power
        income = sum(self.supply[r] * n for r, n in self.situation.output[me].items())
        everything = max(0, self.situation.worth[me]) + income * self.horizon
        return everything * _credit_step(homes_left) * self.style.survival

    def defending(self, area: str) -> float:
        if (value := self._defenses.get(area)) is None:
            value = self._defenses[area] = self._defending(area)
        return value

    def _defending(self, area: str) -> float:
        """What the bot would lose with one of its own territories."""
        situation = self.situation
        value = 1.3 * self.holding(area, situation.power)  # A rival would gain it, too.
        if self.rules.board.areas[area].home == situation.power:
            value += self.own_fall(len(situation.homes[situation.power]))
        return value * self.style.caution

    def _empty_prizes(self) -> list[str]:
        situation = self.situation
        return [
            area
            for area in self.rules.board.territories
            if area not in situation.enemies
            and area not in situation.forces
            and not situation.is_closed(area)
            and (situation.holder(area) == situation.power or self.territory(area) > self.set)
        ]

    def contention(self, area: str) -> float:
        """The chance that a rival reaches an empty territory in Stage 4, before the bot does."""
        if self._contentions is None:
            prizes = self._empty_prizes() if self.situation.battles_to_come else []
            crowding = min(1, len(self.situation.rivals) / max(1, len(prizes)))
            self._contentions = dict.fromkeys(prizes, min(0.9, self.style.contention * crowding))
        return self._contentions.get(area, 0.0)

    def risk_from_afar(self, firepower: int) -> float:
        """The chance of losing a territory to units that are flown in."""
        return self.style.risk_to_one_army / firepower if firepower else self.style.risk_when_empty

    def exposure(self, stake: float, units: Counts, is_home: bool) -> float:
        """The cost of leaving a territory with a garrison: the risk, or that of reinforcing it."""
        situation = self.situation
        risk = stake * self.risk_from_afar(situation.firepower(units))
        if not situation.turns_left:
            return risk / 3
        can_build = is_home or situation.of_branch(units, "army")
        return min(risk, risk / 4 + self.set) if can_build else risk


def _credit_step(homes_left: int) -> float:
    after, before = (*_CONQUEST_CREDIT[max(0, homes_left - 1) :], 0.0, 0.0)[:2]
    return after - before
