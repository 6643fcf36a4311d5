"""The chances of a whole attack: every roll that its order allows, with any counterattacks."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from ledger.engine.odds.budget import Allowance, Budget
from ledger.engine.odds.outcomes import Endings, Search
from ledger.engine.odds.roll import expected, shields_among
from ledger.game import events as ev
from ledger.game.accounts import Counts, minus
from ledger.game.state import State
from ledger.rules.table import GameOver, Lapse, Table
from ledger.rules.war import aftermath, battle
from ledger.rules.war.assault import Assault, defenders, regroup


@dataclass
class AttackOdds:
    clears: Fraction
    """The chance that no defender is left in the target."""
    takes: Fraction
    """The chance that the attacker ends with units there, and no defender."""
    wiped_out: Fraction
    """The chance that every attacking unit is lost."""
    origin_falls: Fraction
    """The chance that a counterattack takes the area that the attack came from."""
    rolls: Fraction
    attacker_losses: dict[str, Fraction]
    """The mean of each kind destroyed or captured, anywhere on the board."""
    defender_losses: dict[str, Fraction]
    samples: int
    """0 if the figures are exact, else how many attacks were played to estimate them."""


@dataclass
class _Attack:
    """The same drill as `battle.attack`, with a roll and its counterattack as separate steps."""

    assault: Assault
    done: bool = False
    over: bool = False
    counterattack_due: bool = False

    def key(self) -> Hashable:
        assault = self.assault
        progress = assault.rolls, assault.lost, frozenset(assault.units.items())
        return self.done, self.over, self.counterattack_due, progress

    def copy(self) -> Self:
        return replace(self, assault=replace(self.assault))

    def step(self, table: Table) -> None:
        try:
            (self._counterattack if self.counterattack_due else self._roll)(table)
        except GameOver:
            self.over, self.counterattack_due = True, False
        self.over |= self.assault.power not in table.state.playing()
        self.done = self.over and not self.counterattack_due

    def _roll(self, table: Table) -> None:
        try:
            if self.assault.rolls:
                regroup(table.state, self.assault)
            self.over = battle.fight(table, self.assault, may_counter=False)
        except Lapse:
            aftermath.surrender_paratroops(table, self.assault)
            self.over = True
        # A first strike can end the attack before it is paid for, and then nothing answers it.
        self.counterattack_due = any(isinstance(e, ev.SuppliesSpent) for e in table.events)

    def _counterattack(self, table: Table) -> None:
        assault, self.counterattack_due = self.assault, False
        battle.counterattack(table, assault.defender, assault.target, assault.power, assault.origin)


def whole_attacks(states: Mapping[str, State], assault: Assault) -> dict[str, AttackOdds]:
    """The odds in each state, but for any in which the attack is too long to work out.

    A state must hold a private part for every power.
    """
    allowance = Allowance()
    searches = {
        name: Search(state, _Attack(assault), _most_shields(state, assault))
        for name, state in states.items()
    }
    found = {name: search.exact(allowance.exact) for name, search in searches.items()}
    unlisted = [name for name in found if not found[name]]
    for done, name in enumerate(unlisted):
        share = allowance.whole.left // (len(unlisted) - done)
        found[name] = searches[name].sampled(Budget(share, allowance.whole))
    return {name: _summed(states[name], assault, ends) for name, ends in found.items() if ends}


def _most_shields(state: State, assault: Assault) -> int:
    """In any one area, since a counterattack may be made elsewhere."""
    stacks = (
        stack
        for here in state.public.forces.values()
        for owner, stack in here.items()
        if owner in (assault.power, assault.defender)
    )
    return max((shields_among(state.rules, stack) for stack in stacks), default=0)


def _summed(state: State, assault: Assault, ends: Endings[_Attack]) -> AttackOdds:
    power, rival = assault.power, assault.defender

    def is_clear(end: State, play: _Attack) -> bool:
        return not defenders(end, play.assault)

    def is_wiped_out(end: State, play: _Attack) -> bool:
        left = end.units(assault.origin, power) or end.units(assault.target, power)
        return not (play.assault.units and left)

    def mean_losses(owner: str) -> dict[str, Fraction]:
        before = _pieces(state, owner)
        means = expected([(minus(before, _pieces(end, owner)), p) for end, _, p in ends.found])
        return {kind: means[kind] for kind in before if kind in means}

    shared = rival in state.occupants(assault.origin)
    return AttackOdds(
        clears=ends.mean(is_clear),
        takes=ends.mean(lambda end, play: end.occupants(assault.target) == [power]),
        wiped_out=ends.mean(is_wiped_out),
        origin_falls=ends.mean(
            lambda end, _: not shared and rival in end.occupants(assault.origin)
        ),
        rolls=ends.mean(lambda _, play: play.assault.rolls),
        attacker_losses=mean_losses(power),
        defender_losses=mean_losses(rival),
        samples=ends.samples,
    )


def _pieces(state: State, owner: str) -> Counts:
    return {kind: count for kind in state.rules.units if (count := state.owned(owner, kind))}
