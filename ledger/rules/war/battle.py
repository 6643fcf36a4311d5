"""The conventional battle drill, from the declaration to the counterattack."""

from collections.abc import Iterator

from ledger.game import events as ev
from ledger.game.accounts import BANK, common, minus, move
from ledger.orders.forms import Attack, Bomb
from ledger.rules.forces import cargo
from ledger.rules.forces.pacts import note_hostility
from ledger.rules.personnel import officers, sightings
from ledger.rules.table import Lapse, Table
from ledger.rules.war import aftermath, strategic
from ledger.rules.war.assault import Assault, card_fee, defenders, plan, regroup, supplies
from ledger.rules.war.engagement import engage, without_oil
from ledger.rules.war.raids import fly_raid
from ledger.rules.war.strength_tests import need_battle_strength


def attack(table: Table, power: str, order: Attack) -> Iterator[None]:
    """One roll each time the power's go comes round, for as long as the order asks."""
    assault = plan(table.state, power, order)
    while not fight(table, assault):
        yield
        if not table.state.is_playing(power):
            return
        try:
            regroup(table.state, assault)
        except Lapse as lapse:
            table.note_lapse(power, f"going on with the attack on {order.target}", lapse)
            aftermath.surrender_paratroops(table, assault)
            return


def fight(table: Table, assault: Assault, may_counter: bool = True) -> bool:
    """One pass through the drill. Returns whether the attack is over."""
    state, power = table.state, assault.power
    declared = ev.AttackDeclared(
        power,
        assault.defender,
        assault.origin,
        assault.target,
        assault.mode,
        assault.units,
        assault.counterattack,
    )
    cause = table.emit(declared, "battle.kinds").seq
    if not assault.counterattack:
        victim = assault.defender or state.public.control.get(assault.target, "")
        fee = card_fee(table.rules, assault.order.card)
        note_hostility(table, power, victim, "attack", assault.target, fee=fee)
    if assault.defender and strategic.first_strike(table, assault):
        table.cause = cause
        try:
            regroup(state, assault)
        except Lapse as lapse:
            if not assault.rolls:
                raise Lapse(
                    f"after the first strike, {lapse.reason}", "neutron.first-strike"
                ) from None
            aftermath.surrender_paratroops(table, assault)
            return True
    cost = supplies(state, assault)
    spent = ev.SuppliesSpent(power, cost, "attack", transfers=move(cost, power, BANK))
    table.emit(spent, "battle.supplies")
    over = _resolve(table, assault)
    aftermath.reinforce_defender(table, assault)
    if over:
        aftermath.reinforce_attacker(table, assault)
    if assault.defender and state.is_playing(power):
        if over or assault.mode != "airborne":  # An airborne general is tied to his troops.
            officers.repost_after_battle(table, power, assault.target)
        if may_counter and not assault.counterattack:
            counterattack(table, assault.defender, assault.target, power, assault.origin)
    return over


def _resolve(table: Table, assault: Assault) -> bool:
    state, area = table.state, assault.target
    enemy = defenders(state, assault)
    dry = without_oil(state, assault.defender, enemy) if enemy else {}
    if not enemy or aftermath.capture_dry_vehicles(table, assault, dry):
        aftermath.move_in(table, assault)
        aftermath.occupy_if_present(table, assault.power, area)
        return True
    result = engage(table, assault, defenders(state, assault))
    assault.rolls += 1
    assault.lost += sum(result.battle.attacker_losses.values())
    assault.units = minus(assault.units, result.battle.attacker_losses)
    _settle_cargo(table, assault, result.battle)
    aftermath.capture_dry_vehicles(table, assault, dry)
    destination = ""
    if result.commanders and defenders(state, assault):
        destination = aftermath.withdraw_or_surrender(table, assault, result.commanders[0])
    cleared = not defenders(state, assault)
    if cleared and not state.units(area, assault.defender):
        aftermath.move_in(table, assault)
    cargo.settle(table, assault.origin, assault.power)
    if not cleared:  # Troops that went back aboard may have found no room.
        assault.units = common(assault.units, state.units(assault.origin, assault.power))
    aftermath.rate_or_kill_commanders(table, assault, result, withdrew=bool(destination))
    over = cleared or not _goes_on(assault)
    if over and not cleared:
        aftermath.surrender_paratroops(table, assault)
    aftermath.occupy_if_present(table, assault.defender, destination)
    aftermath.occupy_if_present(table, assault.power, area)
    return over


def _settle_cargo(table: Table, assault: Assault, battle: ev.BattleFought) -> None:
    """Where a side could hit only the loaded flyers of a kind, those are the ones lost."""
    loaded_lost = common(battle.defender_losses, battle.attacker.reach_limits)
    cargo.settle(table, assault.target, assault.defender, loaded_lost)
    if assault.mode != "landing":
        loaded_lost = common(battle.attacker_losses, battle.defender.reach_limits)
        cargo.settle(table, assault.origin, assault.power, loaded_lost)


def _goes_on(assault: Assault) -> bool:
    order = assault.order
    if not assault.units:
        return False
    if order.until_lost is None:
        return assault.rolls < order.times
    # `until N lost` with no `times` goes on while the supplies last.
    return assault.lost < order.until_lost and (order.times == 1 or assault.rolls < order.times)


def counterattack(table: Table, power: str, area: str, rival: str, rival_area: str) -> None:
    """Offer a counterattack, by default on the attack's origin. A Space Blast has no origin."""
    state = table.state
    if not state.is_playing(power) or not state.is_playing(rival):
        return
    situation = f"{table.rules.name(rival)} has attacked {area}. Counterattack?"
    choice = table.decide(power, "counterattack", area, situation)
    if not choice.areas and (choice.word != "yes" or not rival_area):
        return
    target, origin = choice.areas or (rival_area, area)
    outer, tactics = table.cause, choice.tactics
    try:
        if rival not in {*state.occupants(target), state.holder(target)}:
            raise Lapse(f"{table.rules.name(rival)} does not hold {target}", "battle.counterattack")
        if tactics.bombing:
            fly_raid(
                table, power, Bomb(target, origin, tactics.bombing, tactics.units), is_reply=True
            )
        else:
            sightings.disclose(table, power, order := tactics.attack(target, origin, rival))
            assault = plan(state, power, order, tactics.dogfight)
            need_battle_strength(state, power, assault, choice.tests)
            assault.counterattack = True
            fight(table, assault)
    except Lapse as lapse:
        table.note_lapse(power, f"the counterattack on {target}", lapse)
    table.cause = outer
