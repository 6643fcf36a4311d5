"""The chance that an attack wins, over every roll that its order allows and its player can pay for.

`ledger.engine.odds` plays the whole drill, and is too slow for each line of a plan. This follows
the rules' chances for one roll into the next.
"""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from heapq import nlargest
from typing import NamedTuple

from msgspec import Struct

from ledger.engine.forecast.estimates import percent
from ledger.engine.forecast.rivals import Rivals
from ledger.engine.odds.dice import ChosenTotals
from ledger.engine.odds.roll import AMPLE_CASH, prepare
from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS, Counts, common, minus
from ledger.game.board import RESOURCES
from ledger.game.state import Private, State
from ledger.orders.forms import Battle, Order
from ledger.rules.table import Table
from ledger.rules.war import combat
from ledger.rules.war.assault import Assault, card_fee, defenders, supplies
from ledger.rules.war.engagement import defence_dice, engage, force_on_board, neutral_target
from ledger.util.errors import LedgerError
from ledger.util.phrases import counted

_Units = tuple[tuple[str, int], ...]

_MOST_ROLLS = 20
_MOST_FOLLOWED = 16
"""Of the ways in which the two sides can stand after a roll. The likeliest stand for them all."""
_NEGLIGIBLE = 0.002
_NEVER_SURE = 0.99


class Chances(Struct, frozen=True):
    win: float
    """That the order destroys every defender, and leaves an attacker."""
    text: str
    """What follows that figure in a sentence."""
    rolls: int
    """The most that the order can make."""

    @property
    def summary(self) -> str:
        return f"{percent(self.win)} {_to_win(self.rolls)}"


def _to_win(rolls: int) -> str:
    return "to win in one roll." if rolls == 1 else f"to win in up to {rolls} rolls."


class _Result(NamedTuple):
    win: float
    killed: float
    lost: float


def as_likely_met(state: State, power: str, order: Battle, rivals: Rivals, spent: Counts) -> State:
    """The power's view of `state`, with what is publicly known of the target's holders.

    They have the supplies that they should have left, and the gas and tech that they have shown.
    `spent` is how many rolls each rival has faced in the player's earlier attacks.
    """
    view = state.view(power).copy()
    for rival in view.rivals_in(order.target, power):
        if rival in rivals.powers:
            rolls = spent.get(rival, 0)
            left: Counts = {r: max(0, round(rivals.left(rival, r)) - rolls) for r in RESOURCES}
            if rivals.chance_to_pay(rival, rolls) >= 0.5:
                left = {resource: max(1, count) for resource, count in left.items()}
            else:
                left[min(left, key=left.__getitem__)] = 0
            view.public.stocks[rival] |= left
            vault = {"cash": AMPLE_CASH, "tech": rivals.tech_shown(rival)}
            view.private[rival] = Private(
                vault, hand=rivals.gas_shown(rival), standing={"weapon": "best"}
            )
    return view


def chances_of(
    state: State, power: str, order: Order, rivals: Rivals, spent: Counts
) -> Chances | None:
    """In the position that the order would meet. None if it leads to no battle, or would lapse."""
    if not isinstance(order, Battle):
        return None
    try:
        met, assault, unpaid_for = prepare(
            as_likely_met(state, power, order, rivals, spent), power, order
        )
    except LedgerError:
        return None
    if unpaid_for:
        return None
    fight, rival = _Fight(met, assault), assault.defender
    pays = 1.0 if rival in NEUTRALS else rivals.chance_to_pay(rival, spent.get(rival, 0))
    sets = _MOST_ROLLS if rival in NEUTRALS else max(1, min(met.stock(rival, r) for r in RESOURCES))
    paid = fight.result(sets)
    unpaid = paid if pays == 1 else fight.result(0)
    mean = _Result(*(pays * a + (1 - pays) * b for a, b in zip(paid, unpaid, strict=True)))
    text = (
        f"{_to_win(fight.rolls)}"
        f" On average you destroy {mean.killed:.1f} of {sum(fight.theirs.units.values())}"
        f" and lose {mean.lost:.1f} of {sum(assault.units.values())}."
    )
    if fight.rolls < min(assault.order.times, _MOST_ROLLS):
        text += f" You can pay for only {counted(fight.rolls, 'roll')}."
    if pays and percent(paid.win) != percent(unpaid.win):
        text += (
            f" It is {percent(paid.win)} if {met.rules.name(rival)} pays a set to defend"
            f" ({percent(pays)} likely), and {percent(unpaid.win)} if not."
        )
    has_secrets = rival not in NEUTRALS and met.rules.uses("unconventional")
    if has_secrets:
        text += " A secret officer or gas card would lower it."
    if assault.order.occupy == "none":
        text += " Nobody moves in."
    return Chances(min(_NEVER_SURE if has_secrets else 1, mean.win), text, fight.rolls)


def _rolls_allowed(state: State, assault: Assault) -> int:
    order, power = assault.order, assault.power
    is_open_ended = order.until_lost is not None and order.times == 1
    first = supplies(state, assault)
    rolls = 1 + min(state.stock(power, resource) - first[resource] for resource in RESOURCES)
    if fee := card_fee(state.rules, order.card):
        rolls = min(rolls, state.cash(power) // fee)
    return min(rolls, _MOST_ROLLS, _MOST_ROLLS if is_open_ended else order.times)


class _Fight:
    def __init__(self, state: State, assault: Assault) -> None:
        self._state, self._assault, self._rules = state, assault, state.rules
        self.rolls = _rolls_allowed(state, assault)
        table = Table(state.copy(), ChosenTotals(), can_ask=False)
        first = engage(table, replace(assault), defenders(state, assault)).battle
        self.ours = self._force(first.attacker, assault.origin, state.rules.battle.attacker_dice)
        self.ours.primary = assault.order.primary
        dice = defence_dice(state, assault.defender, assault.target)
        self.theirs = self._force(first.defender, assault.target, dice)
        self._roll = cache(self._one_roll)

    def _force(self, side: ev.Combatant, area: str, dice: int) -> combat.Force:
        """With the officer and the card that the drill chose for the first roll."""
        return replace(
            force_on_board(self._state, side.owner, area, side.units, dice),
            dry=side.dry,
            officer=side.bonuses.get("officer", 0),
            card=side.card,
            antidoted=not side.gas,
        )

    def _one_roll(self, ours: _Units, theirs: _Units, paid: bool) -> list[dict[_Units, float]]:
        """What may be left of each side."""
        we, they = _reduced(self.ours, dict(ours)), _reduced(self.theirs, dict(theirs))
        if they.owner in NEUTRALS:
            they.primary = neutral_target(self._state, they, we)
        if not paid:
            they.base_dice = self._rules.battle.resisting_dice
        first, second = combat.line_up(self._rules, we, they, self._assault.mode == "dogfight")
        return [self._survivors(second, first), self._survivors(first, second)]

    def _survivors(self, shooter: ev.Combatant, victim: ev.Combatant) -> dict[_Units, float]:
        found: defaultdict[_Units, float] = defaultdict(float)
        throws = 6 ** sum(shooter.dice.values())
        for lost, ways in combat.loss_ways(self._rules, shooter, victim):
            found[tuple(minus(victim.units, lost).items())] += ways / throws
        return found

    def result(self, sets: int) -> _Result:
        """Against a defender who pays for so many rolls."""
        start = tuple(self.ours.units.items()), tuple(self.theirs.units.items())
        until_lost = self._assault.order.until_lost
        fewest = max(0, _size(start[0]) - until_lost) if until_lost is not None else 0
        win = killed = lost = 0.0
        battles = {start: 1.0}
        for roll in range(self.rolls):
            going_on: defaultdict[tuple[_Units, _Units], float] = defaultdict(float)
            for (ours, theirs), share in battles.items():
                we, they = self._roll(ours, theirs, roll < sets)
                lost += share * (_size(ours) - sum(_size(left) * p for left, p in we.items()))
                killed += share * (_size(theirs) - sum(_size(left) * p for left, p in they.items()))
                win += share * they.get((), 0) * (1 - we.get((), 0))
                for left, p in we.items():
                    for enemy, q in they.items() if _size(left) > fewest else ():
                        if enemy:
                            going_on[left, enemy] += share * p * q
            if (total := sum(going_on.values())) < _NEGLIGIBLE:
                break
            kept = nlargest(_MOST_FOLLOWED, going_on, key=going_on.__getitem__)
            scale = total / sum(going_on[each] for each in kept)
            battles = {each: going_on[each] * scale for each in kept}
        return _Result(win, killed, lost)


def _size(units: _Units) -> int:
    return sum([count for _, count in units])


def _reduced(force: combat.Force, units: Counts) -> combat.Force:
    dry, loaded, exposed = (
        common(part, units) for part in (force.dry, force.loaded, force.exposed)
    )
    return replace(force, units=units, dry=dry, loaded=loaded, exposed=exposed)
