"""The strategic drill: salvos, first strikes and retaliation."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Literal

from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, Counts, arsenal, common, minus, move
from ledger.game.events import SPACE, Shot
from ledger.game.state import State
from ledger.orders.forms import Choice, Duel, Launch, Removal
from ledger.rules.decisions import decide_for_each
from ledger.rules.endings import check_homes, check_winter
from ledger.rules.forces.pacts import note_hostility
from ledger.rules.forces.territory import strongest_homes
from ledger.rules.order_queue import order_of_play
from ledger.rules.requirements import need_stock, totals
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table
from ledger.rules.war import fallout
from ledger.rules.war.assault import Assault
from ledger.rules.war.interception import blast_space, intercept, satellites
from ledger.rules.war.strength_tests import need_battle_strength, need_salvo_strength

Purpose = Literal["attack", "first strike", "retaliation"]
Counterattack = Callable[[Table, str, str, str, str], None]
_RULE = "strategic.salvo"


def launch(table: Table, power: str, order: Launch, counterattack: Counterattack) -> None:
    state = table.state
    shots = _shots(table, power, order)
    others = state.rivals(power)
    holders = {shot.area: state.holder(shot.area) for shot in shots if shot.area != SPACE}
    struck = {holder: [a for a in holders if holders[a] == holder] for holder in holders.values()}
    blast = any(shot.area == SPACE for shot in shots)
    in_orbit = [rival for rival in others if blast and satellites(state, rival)]
    # Counted before the salvo lands, since the silos that it destroys may still reply.
    silos = {rival: _free_silos(table, rival) for rival in others if rival in {*struck, *in_orbit}}
    _salvo(table, power, shots, "attack", order.remove_first)
    replies = {}
    for victim, free in silos.items():
        areas = struck.get(victim, []) + [SPACE] * (victim in in_orbit)
        replies[victim] = _retaliation(table, victim, power, areas, free)
    repliers = [victim for victim, reply in replies.items() if reply]
    for victim in order_of_play(table, repliers) if blast else repliers:
        if reply := [shot for shot in replies[victim] if shot.area not in state.public.nuked]:
            _salvo(table, victim, reply, "retaliation")
    check_homes(table, state.playing(), "nuked")
    for victim in in_orbit:
        if not replies[victim]:
            counterattack(table, victim, SPACE, power, "")


def _shots(table: Table, power: str, order: Launch) -> list[Shot]:
    state, free = table.state, _free_silos(table, power)
    fixed = totals(tuple(v.missiles for v in order.volleys if not v.missiles.up_to))
    need_stock(state, power, fixed)
    if sum(fixed.values()) > free or not free:
        reason = f"each missile needs a silo, and you have {free} ready"
        raise Lapse(reason, "neutron.silos")
    spare = {kind: state.stock(power, kind) - fixed.get(kind, 0) for kind in table.rules.weapons}
    free -= sum(fixed.values())
    shots = []
    for volley in order.volleys:
        kind, count = volley.missiles.kind, volley.missiles.count
        _need_target(state, Shot(kind, volley.area))
        if volley.missiles.up_to:
            count = min(count, spare[kind], free)
            spare[kind], free = spare[kind] - count, free - count
        shots += [Shot(kind, volley.area)] * count
    if not shots:
        raise Lapse("you have none of these missiles", "order.means")
    return shots


def _need_target(state: State, shot: Shot) -> None:
    if shot.area == SPACE:
        if not state.rules.weapons[shot.missile].neutron:
            raise Lapse("only neutron bombs can be aimed at space", "neutron.space-blast")
    elif state.rules.board.is_dark(shot.area):
        raise Lapse("missiles cannot be aimed at a dark blue sea", _RULE)
    elif shot.area in state.public.nuked:
        raise Lapse(f"{shot.area} is already destroyed", _RULE)


def ready_missiles(state: State, power: str) -> int:
    """How many missiles a power could fire in one salvo."""
    held = sum([state.stock(power, kind) for kind in state.rules.weapon_kinds("missile")])
    silo = state.rules.site_for("missile") if held else None
    return min(held, state.owned(power, silo)) if silo else held


def _free_silos(table: Table, power: str) -> int:
    """How many missiles a power can fire at once."""
    silo = table.rules.site_for("missile")
    if not silo:
        return max(1, sum(_missiles(table.state, power).values()))
    used = table.tally["fired", power] if table.rules.options.silos_fire_once else 0
    return max(0, table.state.owned(power, silo) - used)


def _missiles(state: State, account: str) -> Counts:
    held = state.balance(account)
    return {kind: held[kind] for kind in state.rules.weapon_kinds("missile") if kind in held}


def _salvo(
    table: Table,
    firer: str,
    shots: list[Shot],
    purpose: Purpose,
    remove_first: Sequence[Removal] = (),
    origin: str = "",
) -> None:
    spent = move(
        Counter(shot.missile for shot in shots), arsenal(origin) if origin else firer, BANK
    )
    launched = ev.MissilesLaunched(firer, tuple(shots), purpose, origin, transfers=spent)
    cause = table.emit(launched, _RULE).seq
    table.tally["fired", firer] += len(shots)
    for area in dict.fromkeys(shot.area for shot in shots) if purpose == "attack" else ():
        for victim in struck_in(table.state, firer, area):
            note_hostility(table, firer, victim, "missiles", area)
    if purpose == "attack" and table.rules.options.neutrals_fire_at_salvos:
        for area in dict.fromkeys(shot.area for shot in shots):
            if area != SPACE and table.state.holder(area) in NEUTRALS:
                _neutral_strike(table, table.state.holder(area), area, firer)
                table.cause = cause
    landed = intercept(table, firer, shots)
    for area in dict.fromkeys(shot.area for shot in landed):
        kinds = [table.rules.weapons[shot.missile] for shot in landed if shot.area == area]
        if area == SPACE:
            blast_space(table, firer)
        elif all(kind.neutron for kind in kinds):
            fallout.neutron_strike(table, firer, area, len(kinds), remove_first)
        else:
            fallout.nuke(table, firer, area)
    check_winter(table, firer)


def struck_in(state: State, firer: str, area: str) -> list[str]:
    """Whom a missile at an area, or at space, is aimed at."""
    if area == SPACE:
        return [rival for rival in state.rivals(firer) if satellites(state, rival)]
    return [state.holder(area)]


def _spread(missiles: Counts, areas: Sequence[str], most: int) -> list[Shot]:
    """One missile at each area in turn, round again if there are more."""
    pairs = zip(Counter(missiles).elements(), cycle(areas), strict=False)
    return [Shot(missile, area) for missile, area in pairs][:most]


def _targets(
    table: Table, power: str, rival: str, named: Sequence[str], what: str, or_space: bool = False
) -> list[str]:
    """Those of the areas named that the rival holds; with none named, its homes."""
    state = table.state

    def is_target(area: str) -> bool:
        if area == SPACE:
            return or_space
        return not table.board.is_dark(area) and state.holder(area) == rival

    areas = list(filter(is_target, named))
    if named and not areas:
        reason = f"{table.rules.name(rival)} holds none of the areas named"
        table.note_lapse(power, what, Lapse(reason, _RULE))
    return areas if named else strongest_homes(state, rival)


def _retaliation(
    table: Table, power: str, rival: str, areas: Sequence[str], silos: int
) -> list[Shot]:
    """One reply to a whole salvo: the first that is ordered for any of the areas aimed at."""
    state = table.state
    if not _missiles(state, power) or not silos:
        return []
    if not Correction.SALVO_ORDERS_BY_AREA.applies(state):
        areas = ["" if areas[0] == SPACE else areas[0]]
    situation = f"{table.rules.name(rival)} has fired at {', '.join(areas) or SPACE}. Retaliate?"
    choices = decide_for_each(table, power, "retaliate", areas, situation)
    for choice in dict.fromkeys(choices.values()):
        shots = _reply(table, power, rival, choice, silos) if choice.lots else []
        try:
            if shots:
                need_salvo_strength(state, power, rival, len(shots), choice.tests)
                return shots
        except Lapse as lapse:
            table.note_lapse(power, "retaliation", lapse)
    return []


def _reply(table: Table, power: str, rival: str, choice: Choice, silos: int) -> list[Shot]:
    missiles = common(totals(choice.lots), _missiles(table.state, power))
    # Space, if it is named, takes the neutron bombs; the other areas take what is left.
    bombs = _neutron_bombs(table.state, missiles) if SPACE in choice.areas else {}
    shots = _spread(bombs, [SPACE], silos)
    if rest := minus(missiles, bombs):
        areas = _targets(table, power, rival, choice.areas, "retaliation")
        shots += _spread(rest, areas, silos - len(shots))
    return shots


def _neutron_bombs(state: State, missiles: Counts) -> Counts:
    return {kind: n for kind, n in missiles.items() if state.rules.weapons[kind].neutron}


def first_strike(table: Table, assault: Assault) -> bool:
    """The defender's salvo as soon as it is attacked. Returns whether there was one."""
    if assault.defender in NEUTRALS:
        fired = _neutral_strike(table, assault.defender, assault.target, assault.power)
    else:
        fired = _power_strike(table, assault)
    if fired:
        check_homes(table, [assault.power], "nuked")
    return fired


def strike_at_duellist(table: Table, power: str, order: Duel) -> None:
    """A neutral fires as soon as a duel against his satellite is declared."""
    fires = order.rival in NEUTRALS and table.rules.options.neutrals_fire_at_salvos
    fires &= Correction.DUEL_DRAWS_FIRST_STRIKE.applies(table.state)
    if fires and _neutral_strike(table, order.rival, order.area, power):
        check_homes(table, [power], "nuked")


def _neutral_strike(table: Table, neutral: str, area: str, attacker: str) -> bool:
    """A warlord or pirate fires one missile at each of the attacker's homes, as far as he can."""
    state = table.state
    if not (missiles := _missiles(state, arsenal(area))):
        return False
    homes = strongest_homes(state, attacker)
    silo = table.rules.site_for("missile") if neutral == "warlord" else None
    most = state.pieces(area, neutral).get(silo, 0) if silo else len(homes)
    if shots := _spread(missiles, homes, min(most, len(homes))):
        _salvo(table, neutral, shots, "first strike", origin=area)
    return bool(shots)


def _power_strike(table: Table, assault: Assault) -> bool:
    state, defender, attacker, area = table.state, assault.defender, assault.power, assault.target
    bombs = _neutron_bombs(state, _missiles(state, defender))
    if not bombs or not (silos := _free_silos(table, defender)):
        return False
    situation = f"{table.rules.name(attacker)} attacks {area}. Strike first with neutron bombs?"
    choice = table.decide(defender, "first strike", area, situation)
    if not choice.amount:
        return False
    try:
        need_battle_strength(state, defender, assault, choice.tests)
    except Lapse as lapse:
        table.note_lapse(defender, "the first strike", lapse)
        return False
    areas = _targets(table, defender, attacker, choice.areas, "the first strike", or_space=True)
    if shots := _spread(bombs, areas, min(choice.amount, silos)):
        _salvo(table, defender, shots, "first strike", choice.removals)
    return bool(shots)
