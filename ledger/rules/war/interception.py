"""Satellites against missiles, and against each other."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from itertools import compress, pairwise

from ledger.game import events as ev
from ledger.game import ruleset
from ledger.game.accounts import BANK, NEUTRALS, Transfers, arsenal, move
from ledger.game.events import SPACE, Shot
from ledger.game.state import State
from ledger.orders.forms import Choice, Duel
from ledger.rules.chances import FACES, chance_of
from ledger.rules.decisions import decide_for_each
from ledger.rules.forces.pacts import note_hostility
from ledger.rules.forces.territory import need_victim
from ledger.rules.requirements import need_stock
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table


def satellites(state: State, account: str) -> list[str]:
    """One entry a satellite, the surest first."""
    weapons, held = state.rules.weapons, state.balance(account)
    kinds = sorted(state.rules.weapon_kinds("satellite"), key=lambda kind: -weapons[kind].hits)
    return [kind for kind in kinds for _ in range(held.get(kind, 0))]


def intercepts(die: int, needs: int) -> bool:
    return die <= needs


@cache
def chance_to_intercept(needs: int) -> float:
    return chance_of(lambda die: intercepts(die, needs))


def interception_odds(needs: Iterable[int], most: int) -> list[Fraction]:
    """The chance that these shots make no hit, one hit, and so on up to `most`."""
    ways, throws = [1] + [0] * most, 1
    for each in needs:
        hit = sum(intercepts(die, each) for die in FACES)
        ways = [same * (len(FACES) - hit) + fewer * hit for fewer, same in pairwise([0, *ways])]
        throws *= len(FACES)
    return [Fraction(count, throws) for count in ways]


def intercept(table: Table, firer: str, shots: list[Shot]) -> list[Shot]:
    """The missiles that get through. Each satellite fires once a salvo."""
    state = table.state
    flying = list(shots)
    others = state.rivals(firer)
    ready = {power: satellites(state, power) for power in others}
    for power in others:
        if state.private[power].standing.get("space defense") == "first":
            _defend_space(table, firer, power, ready[power], flying)
        _defend_own_areas(table, power, ready[power], flying)
    armed = [area for area in sorted(state.public.arsenals) if state.holder(area) in NEUTRALS]
    neutrals = {area: satellites(state, arsenal(area)) for area in armed}
    for area in armed:
        _fire(table, state.holder(area), neutrals[area], {area: Choice()}, flying)
    for power in others:
        _defend_space(table, firer, power, ready[power], flying)
    for area in armed:
        _fire(table, state.holder(area), neutrals[area], {SPACE: Choice()}, flying)
    for power in others:
        _champion(table, firer, power, ready[power], flying)
    return flying


def _defend_own_areas(table: Table, power: str, ready: list[str], flying: list[Shot]) -> None:
    aimed = [s.area for s in flying if s.area != SPACE and table.state.holder(s.area) == power]
    if aimed and ready:
        situation = f"{len(aimed)} missiles are aimed at you. Which do your satellites take first?"
        orders = decide_for_each(table, power, "intercept", aimed, situation)
        _fire(table, power, ready, orders, flying)


def _defend_space(
    table: Table, firer: str, power: str, ready: list[str], flying: list[Shot]
) -> None:
    if not ready or not any(shot.area == SPACE for shot in flying):
        return
    situation = "Neutron bombs are aimed at space. Join the defense?"
    choice = table.decide(power, "space defense", "", situation)
    if choice.word == "no" or (choice.names and firer not in choice.names):
        return
    aims = Choice()
    # A general `intercept` order does not reach here: `space defense` is the one for that.
    if f"intercept in {SPACE}" in table.state.private[power].standing:
        aims = table.decide(power, "intercept", SPACE, "Which of your satellites defend space?")
    _fire(table, power, ready, {SPACE: aims}, flying)


def _champion(table: Table, firer: str, power: str, ready: list[str], flying: list[Shot]) -> None:
    state = table.state

    def may_defend(area: str) -> bool:
        if area == SPACE or (holder := state.holder(area)) == power:
            return False
        if table.board.is_land(area):
            return holder not in NEUTRALS or table.rules.options.champions_over_any_land
        return state.is_playing(holder)

    areas = [area for area in dict.fromkeys(shot.area for shot in flying) if may_defend(area)]
    defended = []
    for area in areas if ready else ():
        situation = f"{table.rules.name(firer)} has fired at {area}. Defend it?"
        choice = table.decide(power, "champion", area, situation)
        if choice.word == "all" or area in choice.areas or state.holder(area) in choice.names:
            defended.append(area)
    if aimed := [shot for shot in flying if shot.area in defended]:
        _fire(table, power, ready, _champion_orders(table, power, aimed), flying, champion=True)


def _champion_orders(table: Table, power: str, aimed: list[Shot]) -> dict[str, Choice]:
    areas = [shot.area for shot in aimed]
    if Correction.CHAMPION_HOLDS_FIRE.applies(table.state):
        situation = "You are a champion against this salvo. Which missiles do you take first?"
        return decide_for_each(table, power, "intercept", areas, situation)
    first: tuple[str, ...] = ()
    if len({shot.missile for shot in aimed}) > 1:
        situation = "You are a champion against a mixed salvo. Which missiles do you take first?"
        first = table.decide(power, "intercept", areas[0], situation).names
    return dict.fromkeys(areas, Choice(names=first))


def _fire(
    table: Table,
    owner: str,
    ready: list[str],
    orders: Mapping[str, Choice],
    flying: list[Shot],
    champion: bool = False,
) -> None:
    """Shoot at missiles bound for the areas in `orders`. Removes from `ready` and `flying`."""
    named = [kind for choice in orders.values() for kind, _ in choice.aims]
    idle: set[str] = set()
    for kind in sorted(ready, key=lambda kind: named.index(kind) if kind in named else len(named)):
        if kind in idle or not (shot := _next_target(table.state, owner, kind, orders, flying)):
            idle.add(kind)
            continue
        ready.remove(kind)
        weapon = table.rules.weapons[kind]
        needs = weapon.champion_hits if champion else weapon.hits
        die = table.die(owner, f"the {kind}'s shot at a {shot.missile}")
        hit = intercepts(die, needs)
        event = ev.InterceptionTried(
            owner, kind, shot.missile, shot.area, die, needs, hit, champion
        )
        table.emit(event, "strategic.champions" if champion else "strategic.interception")
        if hit:
            flying.remove(shot)


def _next_target(
    state: State, owner: str, satellite: str, orders: Mapping[str, Choice], flying: list[Shot]
) -> Shot | None:
    """A missile that its area's order names, else a nuke; and one aimed at a home before others."""
    wanted = {
        area: dict(choice.aims).get(satellite) or choice.word or "".join(choice.names)
        for area, choice in orders.items()
    }
    homes = state.rules.board.homes(owner)
    return min(
        (shot for shot in flying if wanted.get(shot.area, "none") != "none"),
        key=lambda shot: (
            shot.missile != wanted[shot.area],
            state.rules.weapons[shot.missile].neutron,
            shot.area not in homes,
        ),
        default=None,
    )


def blast_space(table: Table, firer: str) -> None:
    state = table.state
    accounts = {power: power for power in state.playing()}
    accounts |= {area: arsenal(area) for area in sorted(state.public.arsenals)}
    destroyed = {}
    transfers: Transfers = ()
    for owner, account in accounts.items():
        if lost := dict(Counter(satellites(state, account))):
            destroyed[owner] = lost
            transfers += move(lost, account, BANK)
    table.emit(ev.SpaceBlasted(firer, destroyed, transfers=transfers), "neutron.space-blast")


def duel_losses(terms: ruleset.Duel, our_die: int, their_die: int) -> tuple[bool, bool]:
    """Whether the attacker's satellite is lost, and whether the defender's is."""
    lead = our_die + terms.offense - their_die - terms.defense
    return (lead < 0, lead > 0) if lead else (terms.tie == "both", terms.tie != "neither")


def duel(
    table: Table, power: str, order: Duel, provoke: Callable[[Table, str, Duel], None]
) -> None:
    state, rule = table.state, "strategic.duels"
    ours, rival, theirs = order.satellite, order.rival, order.rival_satellite
    need_victim(state, power, rival, order.area)
    need_stock(state, power, {ours: 1})
    terms = table.rules.weapons[ours].duels.get(theirs)
    if not terms:
        raise Lapse(f"a {ours} cannot attack a {theirs}", rule)
    account = arsenal(order.area) if rival in NEUTRALS else rival
    if theirs not in state.balance(account):
        raise Lapse(f"{table.rules.name(rival)} has no {theirs}", rule)
    if table.tally["duelled", power, ours] >= state.stock(power, ours):
        raise Lapse("each satellite fights one duel a turn", rule)
    cause = table.emit(ev.DuelDeclared(power, ours, rival, theirs, order.area), rule).seq
    note_hostility(table, power, rival, "duel")
    provoke(table, power, order)
    table.cause = cause
    if not state.is_playing(power):
        return
    our_die, their_die = table.die(power, "the duel"), table.die(rival, "the duel")
    losers = tuple(compress((power, rival), duel_losses(terms, our_die, their_die)))
    if power not in losers:
        table.tally["duelled", power, ours] += 1
    at_stake = {power: move({ours: 1}, power, BANK), rival: move({theirs: 1}, account, BANK)}
    transfers = tuple(transfer for loser in losers for transfer in at_stake[loser])
    event = ev.DuelFought(
        power,
        ours,
        our_die,
        terms.offense,
        rival,
        theirs,
        their_die,
        terms.defense,
        losers,
        transfers=transfers,
    )
    table.emit(event, rule)
