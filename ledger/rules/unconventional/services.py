"""Special Services: assassins, spies and saboteurs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, Counts, Transfers, arsenal, at, hand, move
from ledger.game.board import RESOURCES
from ledger.game.state import REFEREE, State
from ledger.orders.forms import Assassinate, Coup, Mission, Sabotage, Spy
from ledger.rules.chances import chance_of, hits
from ledger.rules.forces import cargo
from ledger.rules.forces.pacts import note_hostility
from ledger.rules.forces.territory import need_victim, occupy
from ledger.rules.order_queue import Action, Item, conditions_hold, in_sequence, order_of_play
from ledger.rules.personnel import officers, sightings
from ledger.rules.personnel.prisoners import intel
from ledger.rules.requirements import need_card, need_rival
from ledger.rules.table import Lapse, Table


def run_missions(table: Table, items: Sequence[Item]) -> None:
    due = [i for i in items if isinstance(i.order, Mission) and i.order.stage == table.stage]
    if not due:
        return
    playing = table.state.playing()
    senders = [i.power for i in due if i.power in playing and conditions_hold(table.state, i)]
    order = order_of_play(table, senders)
    order += [power for power in playing if power not in order]
    in_sequence(table, order, due, run_mission)


def run_mission(table: Table, power: str, order: Mission) -> None:
    MISSIONS[type(order)](table, power, order)


def borders(state: State, power: str, area: str) -> bool:
    """Whether a power has an army or navy in an area or next to it."""
    near = (area, *state.rules.board.links(area))
    return any(state.units(place, power, "army", "navy") for place in near)


def agents_of(state: State, held: Iterable[str], suit: str) -> list[str]:
    cards = state.rules.cards
    return [name for name in held if name in cards and cards[name].suit == suit]


def _agent(state: State, power: str, order: Mission, suit: str, remote: bool = False) -> str:
    cards = state.rules.cards
    if suit in state.public.seats[power].missions:
        raise Lapse(f"only one {suit} is sent a turn", "services.missions")
    if order.card:
        need_card(state, power, order.card)
    held = [order.card] if order.card else sorted(state.private[power].hand)
    if not (agents := agents_of(state, held, suit)):
        raise Lapse(f"you have no {suit} for it", "services.missions")
    return max(agents, key=lambda name: (remote and cards[name].remote, cards[name].points))


def _lose(table: Table, power: str, card: str, shown: bool = True) -> None:
    transfers, audience = move({card: 1}, hand(power), BANK), None if shown else (power,)
    table.emit(
        ev.AgentLost(power, card, audience=audience, transfers=transfers), "services.missions"
    )


def assassins_fate(
    ours: int, points: int, theirs: int, defense: int
) -> Literal["killed", "foiled", "both died"]:
    lead = ours + points - theirs - defense
    return "killed" if lead > 0 else "foiled" if lead < 0 else "both died"


@cache
def assassins_chances(points: int, defense: int) -> tuple[float, float]:
    """That the officer dies, and that the assassin lives."""
    return (
        chance_of(lambda a, b: assassins_fate(a, points, b, defense) != "foiled", dice=2),
        chance_of(lambda a, b: assassins_fate(a, points, b, defense) == "killed", dice=2),
    )


def _assassinate(table: Table, power: str, order: Assassinate) -> None:
    state, surname, area, rule = table.state, order.officer, order.area, "services.assassins"
    officer = state.public.officers[surname]
    victim = officer.power
    need_rival(state, power, victim)
    if officer.status != "active":
        raise Lapse(f"{surname} is {officer.status}", rule)
    if table.board.is_dark(area):
        raise Lapse("no assassin reaches a dark blue sea", rule)
    remote = not borders(state, power, area)
    card = _agent(state, power, order, "assassin", remote)
    sightings.find_target(table, surname, area)
    table.emit(ev.MissionDeclared(power, "assassin", victim, surname, area), rule)
    if surname not in officers.serving(state, victim, area):
        table.emit(ev.AssassinationAttempted(power, victim, surname, area, "not there"), rule)
        _lose(table, power, card, shown=False)
        return
    points = table.rules.cards[card].remote if remote else table.rules.cards[card].points
    defense = officers.use_skill(table, surname, "defense")
    ours, theirs = table.die(power, "the assassin"), table.die(victim, f"{surname}'s life")
    outcome = assassins_fate(ours, points, theirs, defense)
    attempt = ev.AssassinationAttempted(
        power, victim, surname, area, outcome, card, ours, points, theirs, defense
    )
    table.emit(attempt, rule)
    if outcome != "foiled":
        officers.kill(table, [surname], "assassin")
    if outcome != "killed":
        note_hostility(table, power, victim, "assassin", area)
        _lose(table, power, card)


def spy_gets_in(ours: int, points: int, theirs: int) -> bool:
    """Otherwise he is turned, as he is on a tie."""
    return ours + points > theirs


@cache
def spys_chance(points: int) -> float:
    return chance_of(lambda ours, theirs: spy_gets_in(ours, points, theirs), dice=2)


def _spy(table: Table, power: str, order: Spy) -> None:
    state, rule = table.state, "services.spies"
    need_rival(state, power, order.rival)
    card = _agent(state, power, order, "spy")
    points = table.rules.cards[card].points
    table.emit(ev.MissionDeclared(power, "spy", order.rival, order.secret), rule)
    ours, theirs = table.die(power, "the spy"), table.die(order.rival, "counter-espionage")
    turned = not spy_gets_in(ours, points, theirs)
    table.emit(ev.SpySent(power, order.rival, card, ours, points, theirs, turned), rule)
    winner, loser, secret = power, order.rival, order.secret
    if turned:
        note_hostility(table, power, order.rival, "spy")
        winner, loser = loser, winner
        situation = f"You have turned a spy of {table.rules.name(power)}. Which secret?"
        secret = next(iter(table.decide(winner, "double agent", "", situation).names), "cash")
    die = table.die(winner, "the secret")
    needs = next(n for name, n in table.rules.services.secrets.items() if name == secret)
    found = hits(die, points, needs) > 0
    table.emit(ev.SecretSought(winner, loser, secret, die, points, needs, found), rule)
    if found:
        learnt = (intel(state, loser, secret),)
        table.emit(ev.SecretsLearned(winner, learnt, audience=(winner,)), rule)
    _lose(table, power, card)


def _sabotage(table: Table, power: str, order: Sabotage) -> None:
    state, rules, rule = table.state, table.rules, "services.saboteurs"
    victim, aim = order.rival, order.aim
    need_victim(state, power, victim, order.area)
    if victim in NEUTRALS and aim not in {*rules.units, *rules.weapons}:
        raise Lapse(f"a {victim} keeps no resources and owns no companies", rule)
    needs, each = _threshold(state, aim)
    card = _agent(state, power, order, "saboteur")
    areas = _areas_to_sabotage(state, order, each) if aim in rules.units else []
    area = order.area if victim in NEUTRALS else areas[0] if len(areas) == 1 else ""
    table.emit(ev.MissionDeclared(power, "saboteur", victim, aim, area), rule)
    die, points = table.die(power, "the saboteur"), rules.cards[card].points
    count = hits(die, points, needs, each)
    is_company = aim not in {*RESOURCES, *rules.units, *rules.weapons}
    transfers: Transfers = ()
    if is_company:
        destroyed = _company_hit(table, victim, order) if count else {}
    else:
        stores = [arsenal(area) if victim in NEUTRALS else victim]
        accounts = [at(place, victim) for place in areas] or stores
        transfers = _destroy(state, aim, count, accounts, in_turn=bool(order.other_areas))
        destroyed = {aim: sum(transfer.count for transfer in transfers)} if transfers else {}
    attempt = ev.SabotageAttempted(
        power, victim, aim, area, card, die, points, needs, destroyed, transfers=transfers
    )
    table.emit(attempt, rule)
    for company in destroyed if is_company else ():
        table.emit(ev.CompanyDamaged(company, power, "sabotage"), rule)
    for place in dict.fromkeys(areas):
        cargo.settle(table, place, victim)
    if not _roll_escape(table, power, card, bool(destroyed)):
        note_hostility(table, power, victim, "saboteur", area)


def _areas_to_sabotage(state: State, order: Sabotage, several: bool) -> list[str]:
    """The areas named, else the largest stack first. Only `several` goes on to the others."""
    if order.areas:
        return list(order.areas)
    stacks = {
        a: state.pieces(a, order.rival).get(order.aim, 0) for a in state.areas_of(order.rival)
    }
    areas = sorted(filter(stacks.get, stacks), key=lambda area: -stacks[area])
    return areas if several else areas[:1]


def _destroy(
    state: State, item: str, count: int, accounts: Sequence[str], in_turn: bool
) -> Transfers:
    """Empty one account after another or, `in_turn`, take one from each and go round again."""
    sequence = [*accounts] * count if in_turn else [a for a in accounts for _ in range(count)]
    lost: Counter[str] = Counter()
    for account in sequence:
        if lost.total() < count and lost[account] < state.balance(account).get(item, 0):
            lost[account] += 1
    return tuple(t for account, n in lost.items() for t in move({item: n}, account, BANK))


def _threshold(state: State, aim: str) -> tuple[int, bool]:
    """The total that destroys one, and whether each multiple of it destroys another."""
    rules = state.rules
    if aim in RESOURCES:
        return rules.services.points_per_resource, True
    if aim not in rules.units and aim not in rules.weapons:
        return rules.services.company, False
    if not rules.piece(aim).sabotage:
        raise Lapse(f"{rules.piece(aim).plural} cannot be sabotaged", "services.saboteurs")
    return rules.piece(aim).sabotage, aim in rules.units and rules.units[aim].sabotage_each


def _company_hit(table: Table, victim: str, order: Sabotage) -> Counts:
    state = table.state
    held = [
        name
        for name in state.private[victim].companies
        if "sabotage" not in state.public.damage.get(name, {})
        and (not order.areas or table.board.companies[name].area in order.areas)
    ]
    if order.aim != "company":
        return {order.aim: 1} if order.aim in held else {}
    company = table.draw(REFEREE, "company", held, hidden=True)
    return {company: 1} if company else {}


def _roll_escape(table: Table, power: str, card: str, succeeded: bool) -> bool:
    needs = table.rules.services.saboteur_survives
    escaped = succeeded and bool(hits(table.die(power, "the saboteur's escape"), 0, needs))
    if not escaped:
        _lose(table, power, card)
    return escaped


def _coup(table: Table, power: str, order: Coup) -> None:
    state, area, rule = table.state, order.area, "services.coups"
    neutral = state.holder(area)
    if neutral not in NEUTRALS:
        raise Lapse(f"no warlord or pirate holds {area}", rule)
    card = _agent(state, power, order, "saboteur")
    table.emit(ev.MissionDeclared(power, "saboteur", area, "coup", area), rule)
    die, points = table.die(power, "the coup"), table.rules.cards[card].points
    needs = table.rules.services.coup
    gained = state.pieces(area, neutral) if hits(die, points, needs) else {}
    transfers = move(gained, at(area, neutral), at(area, power))
    attempt = ev.CoupAttempted(power, area, card, die, points, needs, gained, transfers=transfers)
    table.emit(attempt, rule)
    _roll_escape(table, power, card, bool(gained))
    if gained:
        occupy(table, power, area)


MISSIONS: dict[type, Action] = {
    Assassinate: _assassinate,
    Spy: _spy,
    Sabotage: _sabotage,
    Coup: _coup,
}
