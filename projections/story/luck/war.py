"""Luck in battles, raids, duels and missile strikes. Each view is the one just before the event."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS, arsenal
from ledger.game.state import State
from ledger.rules.chances import FACES, chance_of
from ledger.rules.valuation import price_of
from ledger.rules.war.combat import totals_of
from ledger.rules.war.fallout import neutron_deaths, pieces_in
from ledger.rules.war.interception import (
    chance_to_intercept,
    duel_losses,
    interception_odds,
    satellites,
)
from projections.statistics.projection import battle_sides
from projections.story.luck.outcomes import Outcome, Stake, one_die


def battle(view: State, event: ev.BattleFought) -> Iterator[Outcome]:
    for side in battle_sides(view, event):
        expected, got = side.expected_destroyed - side.expected_lost, side.destroyed - side.lost
        yield Outcome(event.seq, "battles", side.owner, expected, got, side.luck)


def bomb(view: State, event: ev.BombDropped) -> Iterator[Outcome]:
    rules, holder = view.rules, view.holder(event.area)
    if event.aim in rules.units:
        stake = rules.units[event.aim].price * (event.aim in view.pieces(event.area, holder))
    else:
        stake = rules.bombing.repair
    roll = event.roll, event.bonus, event.needs
    yield one_die(event, "bombing", (event.power, holder), roll, Stake(stake))


def sams(view: State, event: ev.SamsFired) -> Iterator[Outcome]:
    stake = fmean(unit.price for unit in view.rules.units.values() if unit.fixed_wing)
    sides = event.power, event.raider
    for die in event.dice:
        yield one_die(event, "bombing", sides, (die, 0, event.needs), Stake(stake))


def duel(view: State, event: ev.DuelFought) -> Iterator[Outcome]:
    weapons = view.rules.weapons
    ours, theirs = weapons[event.satellite], weapons[event.target_satellite]
    terms = ours.duels[event.target_satellite]
    dies = chance_of(lambda a, b: duel_losses(terms, a, b)[0], dice=2)
    kills = chance_of(lambda a, b: duel_losses(terms, a, b)[1], dice=2)
    killed, died = event.target in event.losers, event.power in event.losers
    gain = (killed - kills) * theirs.price - (died - dies) * ours.price
    yield Outcome(event.seq, "duels", event.power, kills, killed, gain)
    yield Outcome(event.seq, "duels", event.target, dies, died, -gain)


def neutron_strike(view: State, event: ev.NeutronBombDetonated) -> Iterator[Outcome]:
    bombs, rolled = len(event.dice), sum(event.dice)
    gain = _neutron_damage(view, event.area, rolled) - _mean_neutron_damage(view, event.area, bombs)
    rival = view.holder(event.area)
    yield Outcome(
        event.seq, "neutron_strikes", event.power, fmean(FACES) * bombs, rolled, gain, rival
    )


def _neutron_damage(view: State, area: str, points: int) -> int:
    return price_of(view.rules, dict(neutron_deaths(view.rules, pieces_in(view, area), points)))


def _mean_neutron_damage(view: State, area: str, bombs: int) -> float:
    totals = totals_of(bombs)
    return fmean([_neutron_damage(view, area, total) for total in totals], list(totals.values()))


class Salvo:
    """The missiles in flight. A shot at one is worth the damage that it can still prevent."""

    def __init__(self, launch: ev.MissilesLaunched) -> None:
        self._firer = launch.power
        self._flying = Counter(shot.area for shot in launch.shots)
        self._shots_taken: Counter[str] = Counter()

    def interception(self, view: State, event: ev.InterceptionTried) -> Iterator[Outcome]:
        account = arsenal(event.area) if event.owner in NEUTRALS else event.owner
        self._shots_taken[account] += 1
        waiting = satellites(view, account)[self._shots_taken[account] :]
        weapons = [view.rules.weapons[kind] for kind in waiting]
        needs = [weapon.champion_hits if event.champion else weapon.hits for weapon in weapons]
        # This shot matters only if the satellites after it stop all the other missiles and no more.
        stake = _damage(view, event) * interception_odds(needs, self._flying[event.area] - 1)[-1]
        self._flying[event.area] -= event.hit
        chance = chance_to_intercept(event.needs)
        yield Outcome(event.seq, "interceptions", event.owner, chance, event.hit, 0)
        defender = event.owner if event.area == ev.SPACE else view.holder(event.area)
        gain = (event.hit - chance) * stake
        yield Outcome(event.seq, "interceptions", defender, 0, 0, gain, self._firer, tries=0)


def _damage(view: State, event: ev.InterceptionTried) -> float:
    """What the missile would destroy."""
    rules = view.rules
    if event.area == ev.SPACE:
        in_orbit = [] if event.owner in NEUTRALS else satellites(view, event.owner)
        return price_of(rules, Counter(in_orbit))
    if rules.weapons[event.missile].neutron:
        return _mean_neutron_damage(view, event.area, 1)
    companies = len(rules.board.companies_in(event.area)) * (event.area in view.public.control)
    return price_of(rules, pieces_in(view, event.area)) + companies * rules.detente.company
