"""The tests of strength on a standing order, such as `if odds > 60%`.

They use only what the deciding power may know: the enemy counts as having no officer, card or
tech. Otherwise a standing order could be used to probe those secrets.
"""

from collections.abc import Sequence
from fractions import Fraction

from ledger.game.state import State
from ledger.orders.forms import StrengthTest
from ledger.orders.standing.strength_tests import spell_test
from ledger.rules.conditions.truth import OPERATORS
from ledger.rules.forces.territory import strength
from ledger.rules.personnel import officers
from ledger.rules.requirements import has_stock, sets
from ledger.rules.table import Lapse
from ledger.rules.war import combat
from ledger.rules.war.assault import Assault, defenders, defending_officers, leaders_for
from ledger.rules.war.engagement import defence_dice, force_on_board, without_oil
from ledger.rules.war.interception import interception_odds, satellites

Tests = Sequence[StrengthTest]


def need_battle_strength(state: State, power: str, assault: Assault, tests: Tests) -> None:
    """Test one side of an attack. Its odds are those of winning, or of holding, the next roll."""
    if not tests:
        return
    rules, attacking = state.rules, power == assault.power
    attacker, defender = _forces(state, assault, attacking)
    attack, defense = combat.line_up(rules, attacker, defender, assault.mode == "dogfight")
    cleared = combat.wipe_out_chance(rules, attack, defense)
    if attacking:
        odds = cleared * (1 - combat.wipe_out_chance(rules, defense, attack))
        _need(state, power, defense.owner, tests, (attack.firepower, defense.firepower), odds)
    else:
        _need(state, power, attack.owner, tests, (defense.firepower, attack.firepower), 1 - cleared)


def _forces(state: State, assault: Assault, attacking: bool) -> tuple[combat.Force, combat.Force]:
    """Both sides, with the secrets of the deciding one only."""
    battle, owner, area = state.rules.battle, assault.defender, assault.target
    attacker = force_on_board(
        state, assault.power, assault.origin, assault.units, battle.attacker_dice
    )
    dice = (
        defence_dice(state, owner, area)
        if has_stock(state, owner, sets(1))
        else battle.resisting_dice
    )
    defender = force_on_board(state, owner, area, defenders(state, assault), dice)
    defender.dry = without_oil(state, owner, defender.units)
    (defender if attacking else attacker).tech = 0
    if attacking:
        attacker.primary, attacker.card = assault.order.primary, assault.order.card
        ratings = (officers.skill_of(state, s, "offense") for s in leaders_for(state, assault))
        attacker.officer = sum(ratings)
    elif assault.mode != "dogfight":
        ratings = (
            officers.skill_of(state, s, "defense") for s in defending_officers(state, assault)
        )
        defender.officer = max(ratings, default=0)
    return attacker, defender


def need_salvo_strength(state: State, power: str, rival: str, missiles: int, tests: Tests) -> None:
    """Test a salvo. Its odds are that some missile gets past the rival's own satellites."""
    if not tests:
        return
    needs = (state.rules.weapons[kind].hits for kind in satellites(state, rival))
    odds = sum(interception_odds(needs, missiles - 1), Fraction())
    ours, theirs = (sum(strength(state, a, p) for a in state.areas_of(p)) for p in (power, rival))
    _need(state, power, rival, tests, (ours, theirs), odds)


def _need(
    state: State, power: str, rival: str, tests: Tests, firepower: tuple[int, int], odds: Fraction
) -> None:
    for test in tests:
        if test.subject == "odds":
            holds = OPERATORS[test.operator](odds * 100, test.value or 0)
            found = f"your odds are {float(odds):.1%}"
        else:
            ours, theirs = firepower
            if test.subject != "firepower":
                kinds = state.rules.weapon_kinds(test.subject.removesuffix("s"))
                ours, theirs = (sum(state.stock(p, k) for k in kinds) for p in (power, rival))
            holds = OPERATORS[test.operator](ours, theirs if test.value is None else test.value)
            found = f"you have {ours} against {theirs}"
        if not holds:
            raise Lapse(f"it needs {spell_test(test)}, and {found}", "order.strength")
