"""Battles as the bot expects them to go, with their cost and gain in money."""

from msgspec.structs import replace

from ledger.bots.guessing import known_officers
from ledger.bots.planner.battles import Side, Sides, Units, battles_under, units_of
from ledger.bots.planner.values import Values
from ledger.game.accounts import NEUTRALS, Counts
from ledger.game.records import Record
from ledger.rules.economy.arms import strongest_gas
from ledger.rules.war.engagement import battle_satellites, defence_dice

_UNKNOWN_OFFICER = 2
"""The bonus to expect from a rival, whose officers are in about half of his larger forces."""


class Forecast(Record, frozen=True):
    chance: float
    rolls: float
    times: int
    cost: float
    """Supplies and losses, less the harm done to a rival."""
    survivors: Counts


class _Front(Record, frozen=True):
    """What an attack on an area meets, whatever units make it."""

    sides: Sides
    garrison: Units
    rivalry: float
    contention: float | None
    """Only for an empty territory: the chance that a rival gets there first."""


class Forecasts:
    def __init__(self, values: Values) -> None:
        self.values, self.situation, self.rules = values, values.situation, values.rules
        self.generals = self._serving_generals()
        """The best attacker first."""
        self.usual_offense = self.offense_of(next(iter(self.generals), "")) * 2 // 3
        """What to expect of whoever leads an attack in a later turn."""
        self._battles = battles_under(self.rules)
        self._sides: dict[tuple[str, str], Side] = {}
        self._fronts: dict[tuple[str, int, str], _Front] = {}
        self._threats: dict[str, tuple[Sides, Units]] = {}
        self._attacks: dict[tuple[object, ...], Forecast] = {}

    def _serving_generals(self) -> list[str]:
        ratings = self.situation.view.private[self.situation.power].officers
        roster = self.situation.public.officers
        serving = [
            s for s in ratings if (roster[s].status, roster[s].rank) == ("active", "general")
        ]
        return sorted(serving, key=lambda surname: (-ratings[surname].offense, surname))

    def offense_of(self, general: str) -> int:
        ratings = self.situation.view.private[self.situation.power].officers
        return ratings[general].offense if general else 0

    def attack(
        self, units: Counts, area: str, officer: int, card: str = "", most_rolls: int = 0
    ) -> Forecast:
        """The bot's own attack, with its officer's rating and its gas."""
        most_rolls = most_rolls or self.situation.style.most_rolls
        key = (area, officer, card, most_rolls, *units.items())
        if (forecast := self._attacks.get(key)) is None:
            if (front := self._fronts.get((area, officer, card))) is None:
                front = self._fronts[area, officer, card] = self._front(area, officer, card)
            forecast = self._attacks[key] = self._attack(units, front, most_rolls)
        return forecast

    def _attack(self, units: Counts, front: _Front, most_rolls: int) -> Forecast:
        """An empty territory has to be fought for only if a rival gets there first."""
        contention, supplies = front.contention, self.values.set
        if contention == 0:
            return Forecast(1, 1, 0, supplies, units)
        outcome = self._battles.estimate(front.sides, units_of(units), front.garrison, most_rolls)
        cost = outcome.rolls * supplies + self._worth(outcome.losses)
        if front.rivalry:
            cost -= (outcome.rolls * supplies / 2 + self._worth(outcome.kills)) * front.rivalry
        survivors = {}
        for kind, lost in outcome.losses.items():
            if (left := int(units[kind] - lost + 0.4)) > 0:
                survivors[kind] = left
        if contention is None:
            return Forecast(outcome.chance, outcome.rolls, outcome.times, cost, survivors)
        chance = 1 - contention * (1 - outcome.chance)
        cost = contention * cost + (1 - contention) * supplies
        return Forecast(chance, 1, 1, cost, survivors or units)

    def _worth(self, units: dict[str, float]) -> float:
        total, each = 0.0, self.values.units
        for kind, count in units.items():
            total += each[kind] * count
        return total

    def _side(self, owner: str, area: str, dice: int, officer: int = 0, card: str = "") -> Side:
        key, guess = (owner, area if owner in NEUTRALS else ""), self.situation.guess
        if (bare := self._sides.get(key)) is None:
            bare = self._sides[key] = Side(0, guess.tech(owner), battle_satellites(guess, *key))
        return Side(dice, bare.tech, bare.satellites, officer, card)

    def _front(self, area: str, officer: int, card: str) -> _Front:
        situation = self.situation
        contention = None if area in situation.enemies else self.values.contention(area)
        owner, units = situation.enemies.get(area) or (
            situation.leader,
            {situation.kinds("army")[0]: 2},
        )
        attacker = self._side(situation.power, "", self.rules.battle.attacker_dice, officer, card)
        defender = self._side(owner, area, defence_dice(situation.view, owner, area))
        if owner in NEUTRALS:
            defender = replace(defender, neutral=True, card=strongest_gas(situation.view, area))
        else:
            defender = replace(defender, officer=self._officer_in(area, owner, "defense"))
        if not self.rules.board.is_land(area):
            units = situation.of_branch(units, "navy") or units
        rivalry = situation.rivalry.get(situation.holder(area), 0.0)
        return _Front(self._battles.sides(attacker, defender), units_of(units), rivalry, contention)

    def _officer_in(self, area: str, owner: str, skill: str) -> int:
        if not self.situation.public.officers:
            return 0
        known = known_officers(self.situation.view, owner).values()
        there = [getattr(rating, skill) for rating in known if rating.post == area]
        return max(there, default=_UNKNOWN_OFFICER)

    def danger(self, garrison: Counts, origin: str) -> tuple[float, float]:
        """A rival's chance of beating a garrison from an area, and what trying would cost him."""
        if not garrison:
            return 1, self.values.set
        if origin not in self._threats:
            self._threats[origin] = self._threat(origin)
        (sides, units), most_rolls = self._threats[origin], self.situation.style.most_rolls - 1
        outcome = self._battles.estimate(sides, units, units_of(garrison), most_rolls)
        return outcome.chance, outcome.rolls * self.values.set + self._worth(outcome.losses)

    def _threat(self, origin: str) -> tuple[Sides, Units]:
        situation, terms = self.situation, self.rules.battle
        owner, units = situation.enemies[origin]
        officer = 2 * _UNKNOWN_OFFICER * bool(situation.public.officers)
        attacker = self._side(owner, origin, terms.attacker_dice, officer)
        defender = self._side(situation.power, "", terms.defender_dice)
        return self._battles.sides(attacker, defender), units_of(units)
