"""Rough chances that one power knocks out another. The network learns how far to trust each."""

from collections import Counter
from collections.abc import Mapping
from math import exp
from typing import NamedTuple

from ledger.bots import arms
from ledger.bots.evaluation.holdings import Holdings
from ledger.engine.forecast.rivals import logistic
from ledger.game.state import State
from ledger.rules.forces.routes import oil_for_one_army

_OCCUPATIONS_THAT_SUCCEED = 0.8
_FALL_PER_HOME_KEPT = 0.38
"""Each home that a retaliation spares multiplies the firer's own risk of conquest by this."""


class Threat(NamedTuple):
    """Each is from 0 to 1."""

    all_bombed: float = 0
    """The part of the victim's homes that the attacker bombed, when all of them lie empty."""
    occupation: float = 0
    """The chance that he then moves into them all."""
    some_bombed: float = 0
    strike: float = 0
    """His salvo would cover all the homes, and leave him troops to occupy them."""
    paying_strike: float = 0
    """The same, as far as the spoils outweigh the missiles and the retaliation."""
    later_strike: float = 0
    """The same, with the missiles that he could build next turn."""
    invasion: float = 0


class Threats:
    def __init__(self, state: State, future: Mapping[Holdings, float], turns_to_go: float) -> None:
        """`future` is what each power should earn in the turns to come."""
        self._state, self._future, self._left = state, future, turns_to_go
        leader = max(future, key=lambda power: power.worth)
        willing = {power.name: arms.WILLING_CHAMPIONS * (power is not leader) for power in future}
        self.champions = arms.Champions(state, willing)
        prospects = {power: power.worth + income for power, income in future.items()}
        most = max(1, *prospects.values())
        self._strength = {p: exp(max(-50, 5 * (own / most - 1))) for p, own in prospects.items()}
        self._all_strength = sum(self._strength.values())
        control, links = state.public.control, state.rules.board.links
        self.borders = Counter(
            (holder, control[link])
            for area, holder in control.items()
            for link in links(area)
            if control.get(link, holder) != holder
        )
        self.by_pair = {
            (attacker, victim): self._threat(attacker, victim)
            for attacker in future
            for victim in future
            if attacker is not victim
        }

    def after(self, worths: Mapping[Holdings, float], threat: str) -> dict[Holdings, float]:
        """The worths to expect, if the powers fall as often as one kind of threat says."""
        chances = {pair: getattr(danger, threat) for pair, danger in self.by_pair.items()}
        chances = {pair: chance for pair, chance in chances.items() if chance}
        made: dict[Holdings, float] = dict.fromkeys(worths, 0)
        faced = dict(made)
        for (attacker, victim), chance in chances.items():
            made[attacker] += chance
            faced[victim] += chance
        found = dict(worths)
        for (attacker, victim), chance in chances.items():
            share = _OCCUPATIONS_THAT_SUCCEED * chance / max(1, made[attacker], faced[victim])
            found[attacker] += share * max(0, victim.worth)
            found[victim] -= share * worths[victim]
        return found

    def _threat(self, attacker: Holdings, victim: Holdings) -> Threat:
        invasion = self._invasion(attacker, victim)
        if not victim.bombers:
            return Threat(0, 0, 0, *self._strikes(attacker, victim), invasion)
        bombed = victim.bombers.count(attacker.name) / len(victim.homes)
        if victim.unbombed_homes:
            return Threat(some_bombed=bombed, invasion=invasion)
        return Threat(bombed, bombed**2 * self._occupation(attacker, victim), invasion=invasion)

    def _occupation(self, attacker: Holdings, victim: Holdings) -> float:
        homes = len(victim.homes)
        if (oil := oil_for_one_army(self._state, attacker.name)) is None:
            return 0
        spare_oil = attacker.next_turn("oil") - oil * homes
        able = logistic(2 * spare_oil + 1) * logistic(attacker.armies - homes + 2)
        in_a_race = not attacker.unbombed_homes
        return able * (0.6 if in_a_race else 1) * (self._left > 0.3)

    def _invasion(self, attacker: Holdings, victim: Holdings) -> float:
        """A last home can be taken from the air, but several only by a neighbour."""
        reach = (
            1 if len(victim.homes) == 1 else min(1, self.borders[attacker.name, victim.name] / 2)
        )
        margin = attacker.all_firepower - 2 * sum(victim.home_firepower)
        return reach and reach * logistic(margin / 10) / max(1, victim.unbombed_homes)

    def _strikes(self, attacker: Holdings, victim: Holdings) -> tuple[float, float, float]:
        if self._left < 1.3 or not (attacker.salvo or attacker.builds_missiles):
            return 0, 0, 0
        fired_back = arms.missiles_landing(victim.salvo, attacker.interceptions)
        homes_hit = min(1, fired_back / max(1, len(attacker.homes)))
        if attacker.armies - homes_hit * attacker.armies_at_home < len(victim.homes) + 1:
            return 0, 0, 0
        stopped = victim.interceptions + self.champions.stop(victim.name, attacker.name)
        needed = len(victim.homes) + arms.spare_missiles(stopped)
        pays = self._pays(attacker, victim, needed, homes_hit)
        built = attacker.builds_missiles * 0.7 * attacker.next_turn("minerals")
        spare = min(attacker.storage, attacker.salvo + built) - needed
        later = logistic(spare / 1.5) * (0.2 + 0.8 * pays) * (self._left > 2.3)
        now = attacker.salvo >= needed
        return now, now * pays, later

    def _pays(self, attacker: Holdings, victim: Holdings, missiles: int, homes_hit: float) -> float:
        rivals = max(self._strength[victim], self._all_strength - self._strength[attacker])
        rivalry, income = self._strength[victim] / rivals, self._future[attacker]
        spoils = 0.6 * victim.worth * (1 + rivalry) + 0.4 * self._future[victim]
        falls = _FALL_PER_HOME_KEPT ** ((1 - homes_hit) * len(attacker.homes)) * bool(homes_hit)
        loss = falls * (max(0, attacker.worth) + income) + homes_hit * income
        price = max(1, self._state.rules.market.start)
        gain = spoils - loss - 2.5 * missiles * price
        return logistic(gain / (4 * price + 0.1 * max(0, spoils)))
