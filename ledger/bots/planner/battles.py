"""A quick estimate of a whole attack. `ledger.engine.odds` is exact, but too slow to plan with.

Each roll has the chances that the rules give it. The estimate lies in following only the likelier
results of one roll into the next.
"""

from collections import defaultdict
from functools import lru_cache

from msgspec.structs import replace

from ledger.game.accounts import Counts, minus
from ledger.game.events import Combatant
from ledger.game.records import Record
from ledger.game.ruleset import Ruleset
from ledger.rules.chances import FACES
from ledger.rules.forces.territory import takes_ground
from ledger.rules.war import combat

_HOPELESS = 0.1
"""An attack is given no more rolls once the chance that it is still going on falls to this."""
_NEGLIGIBLE = 0.025
"""The rarest results of a roll are not followed, up to this much chance in all."""
_KEPT = 1 << 15

Units = tuple[tuple[str, int], ...]


class Side(Record, frozen=True):
    """A `combat.Force` without its units, in a form that can be a cache's key."""

    base_dice: int
    tech: int = 0
    satellites: int = 0
    officer: int = 0
    card: str = ""
    neutral: bool = False


class Outcome(Record, frozen=True):
    chance: float
    """Of clearing the area, with attackers left that can take it."""
    rolls: float
    """The expected number."""
    times: int
    """The most rolls that the attack needs."""
    losses: dict[str, float]
    """The attacker's expected losses."""
    kills: dict[str, float]


class _Fire(Record, frozen=True):
    """What one side's roll does to the other."""

    survives: float
    holds: float
    """The chance that what is left can take ground."""
    losses: dict[str, float]
    survivors: tuple[tuple[Units, float], ...]
    """Each force that can be left, with its chance."""


class Sides(Record, frozen=True):
    """Who fights whom, in a form that many battles share."""

    our_dice: int
    our_bonus: int
    their_dice: int
    their_bonus: int
    """These four are what each side has, whatever its units."""
    attacker: Side
    defender: Side
    """Only what else matters of each."""


class _Target:
    """A force under one kind of fire. Many battles share it, whatever their dice and bonuses."""

    def __init__(self, rules: Ruleset, shooter: Combatant, victim: Combatant) -> None:
        self._rules, self._shooter, self._victim = rules, replace(shooter, bonuses={}), victim
        self._losses: dict[int, Counts] = {}
        self._fires: dict[tuple[int, int], _Fire] = {}

    def fire(self, dice: int, bonus: int) -> _Fire:
        if (fire := self._fires.get((dice, bonus))) is None:
            fire = self._fires[dice, bonus] = self._fire(dice, bonus)
        return fire

    def _fire(self, dice: int, bonus: int) -> _Fire:
        losses: dict[str, float] = {}
        survivors, holds, throws = [], 0.0, len(FACES) ** dice
        units = self._victim.units
        for lost, ways in combat.ways_of_losses(dice, bonus, self._loss, units):
            chance = ways / throws
            for kind, count in lost.items():
                losses[kind] = losses.get(kind, 0) + chance * count
            if left := minus(units, lost):
                survivors.append((tuple(left.items()), chance))
                holds += chance * takes_ground(self._rules, left)
        return _Fire(sum([chance for _, chance in survivors]), holds, losses, tuple(survivors))

    def _loss(self, points: int) -> Counts:
        if (lost := self._losses.get(points)) is None:
            lost = combat.usual_loss(self._rules, points, self._shooter, self._victim)
            self._losses[points] = lost
        return lost


class _Aim(Record, frozen=True):
    """What a side fires at, with the dice and the bonus that its units earn."""

    target: _Target
    dice: int
    bonus: int


class Battles:
    """The same battles come up again and again, so the answers are kept.

    Officers, tech and satellites only add dice and points, so they are kept out of the line-up.
    """

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules
        self.sides = lru_cache(_KEPT)(self._sides)
        self.estimate = lru_cache(_KEPT)(self._estimate)
        self._aims = lru_cache(_KEPT)(self._line_up)
        self._targets: dict[tuple[object, ...], _Target] = {}

    def _sides(self, attacker: Side, defender: Side) -> Sides:
        """Tech is left in a side only where it guards against gas."""
        we, they = combat.line_up(self.rules, _force(attacker, ()), _force(defender, ()))
        return Sides(
            sum(we.dice.values()),
            sum(we.bonuses.values()),
            sum(they.dice.values()),
            sum(they.bonuses.values()),
            Side(0, attacker.tech * bool(defender.card), card=attacker.card),
            Side(0, defender.tech * bool(attacker.card), 0, 0, defender.card, defender.neutral),
        )

    def _estimate(self, sides: Sides, ours: Units, theirs: Units, most_rolls: int) -> Outcome:
        losses: dict[str, float] = {kind: 0.0 for kind, _ in ours}
        kills: dict[str, float] = {kind: 0.0 for kind, _ in theirs}
        chance, rolls, times = 0.0, 0.0, 0
        battles = {(ours, theirs): 1.0}
        while times < most_rolls:
            times, going_on, fired = times + 1, 0.0, []
            for battle, share in battles.items():
                if not (aims := self._aims(sides.attacker, sides.defender, battle)):
                    continue
                we, they = aims
                taken = they.target.fire(
                    sides.their_dice + they.dice, sides.their_bonus + they.bonus
                )
                dealt = we.target.fire(sides.our_dice + we.dice, sides.our_bonus + we.bonus)
                rolls += share
                for kind, count in taken.losses.items():
                    losses[kind] += share * count
                for kind, count in dealt.losses.items():
                    kills[kind] += share * count
                chance += share * taken.holds * (1 - dealt.survives)
                going_on += share * taken.survives * dealt.survives
                fired.append((share, taken, dealt))
            if going_on <= _HOPELESS or times == most_rolls:
                break
            battles = _likelier(fired, going_on)
        return Outcome(chance, rolls, times, losses, kills)

    def _line_up(
        self, attacker: Side, defender: Side, battle: tuple[Units, Units]
    ) -> tuple[_Aim, _Aim] | None:
        """The attacker's aim and the defender's. None if the attacker can hit nothing."""
        ours, theirs = battle
        first, second = _force(attacker, ours), _force(defender, theirs)
        if defender.neutral:
            second.primary = combat.dearest_target(self.rules, second, first)
        we, they = combat.line_up(self.rules, first, second)
        return (self._aim(we, they, theirs), self._aim(they, we, ours)) if we.reach else None

    def _aim(self, shooter: Combatant, victim: Combatant, units: Units) -> _Aim:
        gas = shooter.gas, shooter.gassed
        key = units, gas, shooter.primary, shooter.reach, bool(victim.shields)
        if (target := self._targets.get(key)) is None:
            if len(self._targets) >= _KEPT:
                self._targets.clear()
            target = self._targets[key] = _Target(self.rules, shooter, victim)
        return _Aim(target, shooter.dice.get("firepower", 0), shooter.bonuses.get("edge", 0))


def _force(side: Side, units: Units) -> combat.Force:
    return combat.Force(
        "",
        dict(units),
        side.base_dice,
        satellites=side.satellites,
        tech=side.tech,
        officer=side.officer,
        card=side.card,
    )


def _likelier(
    fired: list[tuple[float, _Fire, _Fire]], going_on: float
) -> dict[tuple[Units, Units], float]:
    """The battles that go on. The chances of the rarest are spread over the rest."""
    battles: dict[tuple[Units, Units], float] = defaultdict(float)
    for share, taken, dealt in fired:
        for ours, first in taken.survivors:
            for theirs, second in dealt.survivors:
                battles[ours, theirs] += share * first * second
    dropped = 0.0
    for battle in sorted(battles, key=battles.__getitem__)[:-1]:
        if dropped + battles[battle] > _NEGLIGIBLE:
            break
        dropped += battles.pop(battle)
    scale = going_on / (going_on - dropped)
    return {battle: chance * scale for battle, chance in battles.items()}


_recent: list[Battles] = []


def battles_under(rules: Ruleset) -> Battles:
    """The estimates for the last few sets of rules are kept. Rules cannot be a cache's key."""
    for battles in _recent:
        if battles.rules is rules or battles.rules == rules:
            return battles
    _recent[:] = [battles := Battles(rules), *_recent[:3]]
    return battles


def units_of(counts: Counts) -> Units:
    return tuple(sorted(counts.items()) if len(counts) > 1 else counts.items())
