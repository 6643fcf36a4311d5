"""Steps A to D of the conventional drill: choices, payment, dice and losses."""

from dataclasses import dataclass

from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, Counts, arsenal, at, common, hand, minus, move, pay
from ledger.game.state import State
from ledger.rules.decks import reveal
from ledger.rules.economy.arms import best_gas
from ledger.rules.forces import cargo
from ledger.rules.personnel import officers, sightings
from ledger.rules.requirements import has_stock, sets
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table
from ledger.rules.war import combat
from ledger.rules.war.assault import (
    Assault,
    card_fee,
    defending_officers,
    defending_rank,
    has_land_forces,
    leaders_for,
)
from ledger.rules.war.combat import Force


@dataclass
class Result:
    battle: ev.BattleFought
    commanders: list[str]  # The defender's.


def without_oil(state: State, owner: str, units: Counts) -> Counts:
    """A defender's vehicles, if it has no oil for them."""
    if owner in NEUTRALS or state.stock(owner, "oil"):
        return {}
    return {kind: n for kind, n in units.items() if state.rules.units[kind].branch == "vehicle"}


def battle_satellites(state: State, owner: str, area: str) -> int:
    """How many of an owner's satellites count towards a die."""
    held = state.balance(arsenal(area) if owner in NEUTRALS else owner)
    return sum([held.get(k, 0) for k, weapon in state.rules.weapons.items() if weapon.battle_die])


def force_on_board(state: State, owner: str, area: str, units: Counts, base_dice: int) -> Force:
    """A side as the board shows it, before its choices."""
    if loaded := cargo.load_of(state, area, owner)[0]:
        # Flyers that are not loaded join a battle first.
        unloaded = minus(state.units(area, owner), loaded)
        loaded = common(loaded, minus(units, unloaded))
    return Force(
        owner,
        units,
        base_dice,
        loaded=loaded,
        exposed=cargo.exposed_flyers(state, loaded),
        satellites=battle_satellites(state, owner, area),
        tech=state.tech(owner),
    )


def defence_dice(state: State, owner: str, area: str) -> int:
    fallout = state.public.fallout.get(area)
    mutants = owner == "warlord" and fallout and fallout.mutants
    return state.rules.battle.mutant_dice if mutants else state.rules.battle.defender_dice


def neutral_target(state: State, neutral: Force, attacker: Force) -> str:
    if Correction.NEUTRAL_AIMS_WITHIN_REACH.applies(state):
        return combat.dearest_target(state.rules, neutral, attacker)
    return max(attacker.units, key=lambda kind: state.rules.units[kind].price, default="")


def engage(table: Table, assault: Assault, enemy: Counts) -> Result:
    state, rules, area = table.state, table.rules, assault.target
    attacker = force_on_board(
        state, assault.power, assault.origin, assault.units, rules.battle.attacker_dice
    )
    attacker.primary = assault.order.primary
    situation = (
        f"{rules.name(assault.power)} attacks {area} from {assault.origin} "
        f"with {rules.counts(assault.units)}."
    )
    defender = _defend(table, assault, attacker, enemy, situation)
    commanders: list[str] = []
    if assault.mode != "dogfight":
        _use_cards(table, assault, attacker, defender, situation)
        commanders = _choose_commanders(table, assault, attacker, defender, situation)
    ours, theirs = combat.line_up(rules, attacker, defender, assault.mode == "dogfight")
    our_dice = table.roll(ours.owner, sum(ours.dice.values()), f"the attack on {area}")
    their_dice = table.roll(theirs.owner, sum(theirs.dice.values()), f"the defense of {area}")
    their_losses = _losses(table, area, sum(our_dice), ours, theirs)
    our_losses = _losses(table, area, sum(their_dice), theirs, ours)
    battle = ev.BattleFought(
        assault.origin,
        area,
        assault.mode,
        ours,
        theirs,
        our_dice,
        their_dice,
        our_losses,
        their_losses,
        transfers=move(our_losses, at(assault.origin, ours.owner), BANK)
        + move(their_losses, at(area, theirs.owner), BANK),
    )
    table.tally["fought for", area] = 1
    return Result(table.emit(battle, "battle.losses"), commanders)


def _defend(
    table: Table, assault: Assault, attacker: Force, units: Counts, situation: str
) -> Force:
    state, owner, area = table.state, assault.defender, assault.target
    force = force_on_board(state, owner, area, units, defence_dice(state, owner, area))
    force.dry = without_oil(state, owner, units)
    if owner in NEUTRALS:
        force.primary = neutral_target(state, force, attacker)
        return force
    if len(assault.units) > 1:
        choice = table.decide(owner, "target", area, f"{situation} What is your primary target?")
        force.primary = next(iter(choice.names), "")
    if (
        has_stock(state, owner, sets(1))
        and table.decide(owner, "defend", area, f"{situation} Pay a set?").word != "resist"
    ):
        spent = ev.SuppliesSpent(owner, sets(1), "defense", transfers=move(sets(1), owner, BANK))
        table.emit(spent, "battle.supplies")
    else:
        force.base_dice = table.rules.battle.resisting_dice
        table.emit(ev.DefenderResisted(owner, area), "battle.resisting")
    return force


def _use_cards(
    table: Table, assault: Assault, attacker: Force, defender: Force, situation: str
) -> None:
    rules, area = table.rules, assault.target
    if not rules.uses("unconventional"):
        return
    on_land = has_land_forces(rules, defender.units)
    if on_land and not rules.kinds.fixed_wing.issuperset(attacker.units):
        _show_card(table, attacker, area, assault.order.card)
    if defender.owner in NEUTRALS or (on_land and has_land_forces(rules, attacker.units)):
        situation += f" It uses {attacker.card}." if attacker.card else ""
        _show_card(table, defender, area, _defending_card(table, defender.owner, area, situation))
    for user, victim in ((attacker, defender), (defender, attacker)):
        if user.card and rules.cards[user.card].suit == "biowar":
            user.antidoted = show_antidote(table, victim.owner, area, user.card)


def _defending_card(table: Table, owner: str, area: str, situation: str) -> str:
    state, rules = table.state, table.rules
    if owner in NEUTRALS:
        return best_gas(rules, state.balance(arsenal(area)))
    held = state.private[owner].hand
    if not (best_gas(rules, held) or "unseen weapons" in held or _is_told(table, owner, "weapon")):
        return ""
    choice = table.decide(owner, "weapon", area, f"{situation} Use biowar or chemwar?")
    if _was_answered(table, owner):
        reveal(table, owner, choice.names)
    budget = state.cash(owner) if choice.amount is None else min(choice.amount, state.cash(owner))
    wanted = held if choice.word == "best" else [name for name in choice.names if name in held]
    return best_gas(rules, {name: 1 for name in wanted if card_fee(rules, name) <= budget})


def _is_told(table: Table, owner: str, kind: str) -> bool:
    """Whether a table's line gives this choice, which may show what the books do not know."""
    return table.script is not None and table.script.has_answer(owner, kind)


def _was_answered(table: Table, owner: str) -> bool:
    return table.script is not None and table.script.answered == owner


def _show_card(table: Table, force: Force, area: str, card: str) -> None:
    if not card:
        return
    force.card = card
    fee = 0 if force.owner in NEUTRALS else card_fee(table.rules, card)
    points, transfers = table.rules.cards[card].points, pay(force.owner, fee)
    used = ev.SpecialWeaponUsed(force.owner, area, card, points, fee, transfers=transfers)
    table.emit(used, "weapons.gas")


def show_antidote(table: Table, owner: str, area: str, disease: str) -> bool:
    cards = table.rules.cards
    held = table.state.balance(arsenal(area) if owner in NEUTRALS else hand(owner))
    antidote = next((n for n in sorted(held) if n in cards and cards[n].cures == disease), "")
    situation = f"{disease.capitalize()} strikes your units at {area}. Show its antidote?"
    if not antidote and "unseen weapons" in held:
        antidote = next((name for name in cards if cards[name].cures == disease), "")
    if not antidote or table.decide(owner, "antidote", area, situation).word == "hide":
        return False
    if antidote not in held:
        if not _was_answered(table, owner):
            return False
        reveal(table, owner, [antidote])
    table.emit(ev.AntidoteShown(owner, area, antidote), "weapons.antidotes")
    return True


def _choose_commanders(
    table: Table, assault: Assault, attacker: Force, defender: Force, situation: str
) -> list[str]:
    """Put both sides' officers in command, and return the defender's."""
    state = table.state
    assault.leaders = leaders_for(state, assault)
    attacker.officer = officers.take_command(table, attacker.owner, assault.leaders, "offense")
    present = defending_officers(state, assault)
    owner, area = defender.owner, assault.target
    rank = defending_rank(state, assault)
    may_appear = table.script and sightings.unplaced(state, owner, rank)
    if not (present or may_appear or _is_told(table, owner, "commander")):
        return []
    choice = table.decide(owner, "commander", area, f"{situation} Who commands?")
    if choice.names and _was_answered(table, owner):
        sightings.sight_own(table, owner, choice.names[0], area)
        if choice.names[0] not in (present := defending_officers(state, assault)):
            raise Lapse(
                f"{choice.names[0]} is not one of the defender's {rank}s", "officers.command"
            )
    if choice.word == "nobody":
        return []
    commanders = officers.best(state, present, "defense", next(iter(choice.names), ""))
    defender.officer = officers.take_command(table, defender.owner, commanders, "defense")
    return commanders


def _losses(
    table: Table, area: str, rolled: int, shooter: ev.Combatant, victim: ev.Combatant
) -> Counts:
    rules = table.rules
    points = rolled + sum(shooter.bonuses.values()) + shooter.gas
    surplus: tuple[str, ...] = ()
    if len(shooter.reach) > 2:
        situation = f"You have {points} points at {area}. What do spare points go to?"
        surplus = table.decide(shooter.owner, "surplus", area, situation).names
    bare = combat.casualties(rules, rolled, shooter, victim, 0, surplus)
    if not victim.shields:
        return bare
    situation = f"{points} points at {area} would destroy {rules.counts(bare)}. Shield?"
    choice = table.decide(victim.owner, "shield", area, situation)
    most = sum(victim.shields.values())
    count = {"always": most, "never": 0}.get(choice.word, choice.amount)
    if count is None:
        count = combat.best_shield(rules, rolled, shooter, victim, surplus)
    if not (count := min(count, most)):
        return bare
    lost = combat.casualties(rules, rolled, shooter, victim, count, surplus)
    table.emit(ev.ShieldRaised(victim.owner, area, count, minus(bare, lost)), "battle.shield")
    return lost
