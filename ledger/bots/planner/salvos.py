"""What a salvo would do to its victim, and what the retaliation would do to its firer."""

from collections.abc import Sequence
from math import ceil

from ledger.bots.arms import chance_to_cover, missiles_landing
from ledger.bots.planner.race import Harm
from ledger.bots.planner.values import Values
from ledger.game.records import Record

_FOLLOW_UP = 0.4
"""The chance of occupying all of a rival's homes, the turn after neutron bombs empty them."""
_LASTING = 0.75
"""The part of a neutron bomb's harm that lasts, since its victim may take the land back."""


class Blow(Record, frozen=True):
    harm: Harm = Harm()
    loot: float = 0.0
    """What the firer gains: neutron bombs leave the companies to him."""


class Salvos:
    def __init__(self, values: Values) -> None:
        self.values, self.situation, self.rules = values, values.situation, values.rules
        self._stakes: dict[tuple[str, str], float] = {}
        self._loots: dict[tuple[str, str], float] = {}
        self._targets: dict[str, list[str]] = {}
        self._homes: dict[str, list[str]] = {}

    def stake(self, area: str, power: str) -> float:
        if (value := self._stakes.get((area, power))) is None:
            value = self._stakes[area, power] = self._stake(area, power)
        return value

    def _loot(self, area: str, power: str) -> float:
        if (value := self._loots.get((area, power))) is None:
            value = self._loots[area, power] = self._find_loot(area, power)
        return value

    def _stake(self, area: str, power: str) -> float:
        """What a power loses when a missile lands on one of its territories."""
        situation = self.situation
        owner, units = situation.enemies.get(area) or (situation.power, situation.forces.get(area))
        if owner != power or not units or len(units) > 1:  # Most stacks need no putting in order.
            units = situation.view.units(area, power)
        return self.values.holding(area, power) + self.values.of_units(units)

    def _find_loot(self, area: str, power: str) -> float:
        situation, rules, values = self.situation, self.rules, self.values
        owned = situation.guess.private[power].companies
        cards = rules.detente.company * sum([c in owned for c in rules.board.companies_in(area)])
        # The companies produce again three turns after the strike, at the earliest.
        timely = min(1, max(0, situation.turns_left - 2) / 4)
        later = situation.style.bombed_land * timely * (self.stake(area, power) - cards)
        expense = rules.strategic.clean_up + (situation.oil_to_occupy or 0) * values.supply["oil"]
        return cards + max(0, later - expense)

    def targets(self, power: str) -> list[str]:
        """A power's territories that no bomb has emptied, the most valuable first."""
        if power not in self._targets:
            situation = self.situation
            areas = [a for a in situation.view.territories(power) if not situation.is_bombed(a)]
            self._targets[power] = sorted(areas, key=lambda area: -self.stake(area, power))
        return self._targets[power]

    def homes(self, power: str) -> list[str]:
        if power not in self._homes:
            homes = self.situation.homes[power]
            self._homes[power] = [area for area in self.targets(power) if area in homes]
        return self._homes[power]

    def blow(
        self,
        firer: str,
        missile: str,
        shots: int,
        victim: str,
        areas: Sequence[str],
        shield: float | None = None,
    ) -> Blow:
        """`shield` is how many the victim's own satellites stop, if not as many as today."""
        if not shots or not areas:
            return Blow()
        situation, neutron = self.situation, self.rules.weapons[missile].neutron
        shield = situation.interceptions[victim] if shield is None else shield
        landing = missiles_landing(shots, shield + situation.champions.stop(victim, firer))
        loss = loot = fall = 0.0
        for hit, area in enumerate(areas[: ceil(landing)]):
            share = min(1, landing - hit)
            loss += share * self.stake(area, victim)
            loot += share * self._loot(area, victim) if neutron else 0
        if neutron and situation.turns_left:
            loss *= _LASTING
        elif neutron:  # The land stays his, since nobody has the time to move in.
            loss -= min(landing, len(areas)) * self.rules.detente.territory
        homes = situation.homes[victim]
        if len(areas) == len(homes) <= landing + 1 and set(areas) == set(homes):
            fall = chance_to_cover(len(homes), shots, shield, landing)
        if neutron and fall:
            fall *= _FOLLOW_UP * bool(situation.turns_left)
            loot += fall * self.values.plunder(victim)
        return Blow(Harm(loss, fall), loot)

    def retaliation(self, victim: str, firer: str) -> Blow:
        """All of the victim's missiles, at the firer's homes."""
        situation = self.situation
        shots, missile = situation.salvos[victim], situation.missile_of[victim]
        return self.blow(victim, missile, shots, firer, self.homes(firer) if shots else ())

    def chance_after(
        self, power: str, own: Blow, rival: str, theirs: Blow, cost: float = 0
    ) -> float:
        """A power's chance of winning, once it has struck one blow and suffered the other."""
        suffered = Harm(theirs.harm.loss - own.loot + cost, theirs.harm.fall)
        dealt = Harm(own.harm.loss - theirs.loot, own.harm.fall)
        return self.situation.race.chance_after(power, suffered, rival, dealt)
