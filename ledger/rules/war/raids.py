"""High-altitude bombing, and the SAMs that fire on it."""

from collections import Counter

from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, Counts, at, common, minus, move
from ledger.game.state import State
from ledger.orders.forms import Attack, Bomb
from ledger.rules.chances import hits
from ledger.rules.economy.repairs import richest_company
from ledger.rules.forces import cargo
from ledger.rules.forces.pacts import note_hostility
from ledger.rules.forces.territory import need_open
from ledger.rules.requirements import at_level, muster, need_stock, sets
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table
from ledger.rules.war import strategic
from ledger.rules.war.assault import Assault, need_adjacent_territories

_RULE = "air.raids"


def _planes(state: State, area: str, owner: str) -> Counts:
    free = cargo.unloaded_units(state, area, owner)
    return {kind: count for kind, count in free.items() if state.rules.units[kind].fixed_wing}


def fly_raid(table: Table, power: str, order: Bomb, *, is_reply: bool = False) -> str:
    """Fly a raid, and return whom it hit."""
    state, area = table.state, order.target
    need_adjacent_territories(state, order.origin, area)
    need_open(state, power, area)
    defender = state.holder(area)
    if defender == power:
        raise Lapse(f"you hold {area} yourself", _RULE)
    if _planes(state, area, defender):
        raise Lapse(f"planes guard {area}: win a dogfight first", _RULE)
    there = _planes(state, order.origin, power)
    if not there:
        raise Lapse(f"you have no unloaded planes in {order.origin}", _RULE)
    planes = muster(state, order.units, there, f"in {order.origin}") if order.units else there
    aims = _assign_aims(state, order, defender, sum(planes.values()))
    need_stock(state, power, sets(1))
    flown = ev.RaidFlown(power, defender, order.origin, area, planes, tuple(aims))
    cause = table.emit(flown, _RULE).seq
    if not is_reply:
        note_hostility(table, power, defender, "raid", area)
    threat = Assault(power, Attack(area, order.origin), "land", planes, defender)
    if defender and strategic.first_strike(table, threat):
        table.cause = cause
        if not (planes := common(planes, _planes(state, order.origin, power))):
            raise Lapse(
                "after the first strike, none of its planes is left", "neutron.first-strike"
            )
    spent = ev.SuppliesSpent(power, sets(1), "raid", transfers=move(sets(1), power, BANK))
    table.emit(spent, "battle.supplies")
    raiders = list(zip(Counter(planes).elements(), aims, strict=False))
    sams = _sam_orders(table, defender, area)
    if sams != "none":
        raiders = _fire_sams(table, power, order, raiders, after_raid=False)
    dice = table.roll(power, len(raiders), f"the bombing of {area}") if raiders else ()
    for (_, aim), die in zip(raiders, dice, strict=True):
        _drop_bomb(table, power, defender, area, aim, die)
    if sams not in ("none", "before"):
        _fire_sams(table, power, order, raiders, after_raid=True)
    return defender


def _sam_orders(table: Table, defender: str, area: str) -> str:
    """Firing shows a defender's tech level, so it may hold back. It is asked whatever its level."""
    state = table.state
    if not table.rules.options.sam or not Correction.SAMS_ARE_CHOSEN.applies(state):
        return "both"
    if defender not in state.playing() or not state.units(area, defender, "army"):
        return "both"
    return table.decide(defender, "sams", area, f"Planes raid {area}. Fire any SAMs?").word


def _assign_aims(state: State, order: Bomb, defender: str, planes: int) -> list[str]:
    if len(order.aims) not in (1, planes):
        raise Lapse(f"name one target for all {planes} planes, or one for each", _RULE)
    companies = state.rules.board.companies_in(order.target)
    aims = [richest_company(state, companies) if aim == "company" else aim for aim in order.aims]
    sites = [k for k in state.pieces(order.target, defender) if state.rules.units[k].bombed_on]
    for named, aim in zip(order.aims, aims, strict=True):
        if aim not in {*companies, *sites}:
            raise Lapse(f"there is no {named} to bomb in {order.target}", _RULE)
    return aims * (planes // len(aims))


def _fire_sams(
    table: Table, power: str, order: Bomb, raiders: list[tuple[str, str]], after_raid: bool
) -> list[tuple[str, str]]:
    state, terms, area = table.state, table.rules.bombing, order.target
    defender = state.holder(area)
    armed = defender not in {"", *NEUTRALS} and state.tech(defender) >= terms.sam_tech
    if not (table.rules.options.sam and raiders and armed and state.units(area, defender, "army")):
        return raiders
    dice = table.roll(defender, len(raiders), f"the SAMs of {area}")
    shots = zip(raiders, dice, strict=True)
    survivors = [raider for raider, die in shots if not hits(die, 0, terms.sam_hit)]
    lost = minus(Counter(kind for kind, _ in raiders), Counter(kind for kind, _ in survivors))
    transfers = move(lost, at(order.origin, power), BANK)
    event = ev.SamsFired(
        defender, power, area, dice, terms.sam_hit, lost, after_raid, transfers=transfers
    )
    table.emit(event, "air.sams")
    cargo.settle(table, order.origin, power)
    return survivors


def _drop_bomb(table: Table, power: str, defender: str, area: str, aim: str, die: int) -> None:
    state, terms = table.state, table.rules.bombing
    site = table.rules.units.get(aim)
    bonus = at_level(terms.bonus_by_tech, state.tech(power))
    needs = site.bombed_on if site else terms.company_hit
    hit = hits(die, bonus, needs) > 0
    destroyed = common({aim: int(hit)}, state.pieces(area, defender))
    transfers = move(destroyed, at(area, defender), BANK)
    table.emit(ev.BombDropped(power, area, aim, die, bonus, needs, hit, transfers=transfers), _RULE)
    if hit and not site and "bombing" not in state.public.damage.get(aim, {}):
        table.emit(ev.CompanyDamaged(aim, power, "bombing", terms.repair), _RULE)
