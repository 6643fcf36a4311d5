"""Luck with agents, envirowar, officers and repairs. Each view is the one just before the event.

Officers and secrets have no price, so those rolls count in money only for the agent's card.
"""

from collections.abc import Iterator
from statistics import fmean

from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS, arsenal
from ledger.game.board import RESOURCES
from ledger.game.state import State
from ledger.rules.chances import FACES, chance_to_hit
from ledger.rules.unconventional.services import assassins_chances, spys_chance
from ledger.rules.valuation import price_of
from projections.story.luck.outcomes import Outcome, Stake, one_die
from projections.text.sentences.subjects import ESCAPE


def assassination(view: State, event: ev.AssassinationAttempted) -> Iterator[Outcome]:
    if event.outcome != "not there":
        kills, lives = assassins_chances(event.points, event.defense)
        gain = ((event.outcome == "killed") - lives) * view.rules.detente.card
        yield Outcome(event.seq, "missions", event.power, kills, event.outcome != "foiled", gain)


def spy(view: State, event: ev.SpySent) -> Iterator[Outcome]:
    gets_in = spys_chance(event.points)
    yield Outcome(event.seq, "missions", event.power, gets_in, not event.turned, 0)


def secret(view: State, event: ev.SecretSought) -> Iterator[Outcome]:
    finds = chance_to_hit(event.points, event.needs)
    yield Outcome(event.seq, "missions", event.power, finds, event.found, 0)


def sabotage(view: State, event: ev.SabotageAttempted) -> Iterator[Outcome]:
    rules, aim = view.rules, event.aim
    if aim in RESOURCES:
        stake = Stake(view.price(aim), view.stock(event.victim, aim), each=True)
    elif aim in rules.units:
        areas = [event.area] if event.area else view.areas_of(event.victim)
        held = sum(view.pieces(area, event.victim).get(aim, 0) for area in areas)
        stake = Stake(rules.units[aim].price, held, rules.units[aim].sabotage_each)
    elif aim in rules.weapons:
        stake = Stake(rules.weapons[aim].price, _stock(view, event.victim, event.area, aim))
    else:
        stake = Stake(_mean_repair(view))
    roll = event.roll, event.points, event.needs
    yield one_die(event, "missions", (event.power, event.victim), roll, stake)


def coup(view: State, event: ev.CoupAttempted) -> Iterator[Outcome]:
    holder, roll = view.holder(event.area), (event.roll, event.points, event.needs)
    stake = Stake(price_of(view.rules, view.pieces(event.area, holder)))
    yield one_die(event, "missions", (event.power, holder), roll, stake)


def escape(view: State, event: ev.DiceRolled) -> Iterator[Outcome]:
    if event.purpose == ESCAPE:
        roll = event.dice[0], 0, view.rules.services.saboteur_survives
        yield one_die(event, "missions", (event.roller, ""), roll, Stake(view.rules.detente.card))


def envirowar(view: State, event: ev.EnvirowarStruck) -> Iterator[Outcome]:
    rules, aim = view.rules, event.aim
    if aim in rules.units:
        held = view.pieces(event.area, event.victim).get(aim, 0)
        stake = Stake(rules.units[aim].price, held, rules.units[aim].envirowar_each)
    else:
        stake = Stake(rules.weapons[aim].price if aim in rules.weapons else _mean_repair(view))
    roll = event.roll, event.points, event.needs
    yield one_die(event, "envirowar", (event.power, event.victim), roll, stake)


def repair(view: State, event: ev.RepairPriced, power: str) -> Iterator[Outcome]:
    mean = _mean_repair(view)
    yield Outcome(event.seq, "repairs", power, mean, event.price, mean - event.price)


def officer(view: State, event: ev.OfficerRated) -> Iterator[Outcome]:
    if not event.turn:  # Later ratings are given by rulings.
        mean = fmean(min(die, view.rules.officers.best) for die in FACES)
        yield Outcome(event.seq, "officers", event.power, 2 * mean, event.offense + event.defense)


def _stock(view: State, owner: str, area: str, item: str) -> int:
    return view.balance(arsenal(area) if owner in NEUTRALS else owner).get(item, 0)


def _mean_repair(view: State) -> int:
    return round(fmean(FACES) * view.rules.services.repair_per_pip)
