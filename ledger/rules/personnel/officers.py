"""Officers: their commissions, posts, commands, ratings and deaths."""

from collections.abc import Sequence
from itertools import cycle
from typing import Literal, NamedTuple

from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS
from ledger.game.ruleset import Outcome, Ruleset
from ledger.game.state import Skill, State
from ledger.orders.forms import Post
from ledger.orders.transcripts.script import Need
from ledger.rules.order_queue import Item, carry_out, conditions_hold, has_begun
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table

Rank = Literal["general", "admiral"]


class Commission(NamedTuple):
    surname: str
    name: str
    rank: Rank


def roster_of(rules: Ruleset, power: str) -> list[Commission]:
    """The officers that a power starts with: its generals, and then its admirals."""
    generals = rules.officers.generals
    names = rules.powers[power].officers[: generals + rules.officers.admirals]
    return [
        Commission(name.rpartition(" ")[2], name, "general" if number < generals else "admiral")
        for number, name in enumerate(names)
    ]


def commission(table: Table, power: str) -> None:
    """Name a power's officers, roll their ratings in secret, and spread them over its homes."""
    terms, rule = table.rules.officers, "officers.ratings"
    homes = cycle(table.board.homes(power))
    for surname, name, rank in roster_of(table.rules, power):
        table.emit(ev.OfficerCommissioned(power, surname, name, rank), rule)
        if table.hidden_from_recorder:
            continue
        dice = table.roll(power, 2, f"{surname}'s offense and defense", hidden=True)
        offense, defense = (min(die, terms.best) for die in dice)
        table.emit(
            ev.OfficerRated(power, surname, offense, defense, next(homes), audience=(power,)), rule
        )


def serving(state: State, power: str, area: str = "", rank: str = "") -> list[str]:
    """A power's active officers, perhaps only those of one post or rank."""
    if power in NEUTRALS:
        return []
    roster, found = state.public.officers, []
    for surname, rating in state.private[power].officers.items():
        if not area or area == rating.post:
            officer = roster[surname]
            if officer.status == "active" and (not rank or rank == officer.rank):
                found.append(surname)
    found.sort()
    return found


def skill_of(state: State, surname: str, skill: Skill) -> int:
    rating = state.private[state.public.officers[surname].power].officers[surname]
    return rating.offense if skill == "offense" else rating.defense


def use_skill(table: Table, surname: str, skill: Skill) -> int:
    """A table must tell a rating by the time that it counts."""
    power = table.state.public.officers[surname].power
    if table.script and skill in table.state.private[power].officers[surname].unseen:
        options = tuple(map(str, range(table.rules.officers.best + 1)))
        prompt = f"What is {surname}'s {skill}?"
        table.script.note(Need("rating", power, prompt, f"{surname} {skill}", options))
    return skill_of(table.state, surname, skill)


def best(state: State, surnames: Sequence[str], skill: Skill, named: str = "") -> list[str]:
    """The one to command: the officer named, if he is among them, else the best."""
    if named in surnames:
        return [named]
    if len(surnames) < 2:
        return list(surnames)
    return sorted(surnames, key=lambda surname: -skill_of(state, surname, skill))[:1]


def take_command(table: Table, power: str, surnames: Sequence[str], skill: Skill) -> int:
    """Record in secret who commands, and return their total bonus."""
    bonuses = {surname: use_skill(table, surname, skill) for surname in surnames}
    for surname, bonus in bonuses.items():
        table.emit(
            ev.OfficerCommanded(power, surname, bonus, audience=(power,)), "officers.command"
        )
    return sum(bonuses.values())


def outcome(enemy_wiped_out: bool, enemy_lost_any: bool, lost_any: bool) -> Outcome:
    if enemy_wiped_out:
        return "bloody triumph" if lost_any else "decisive victory"
    return "bloody defeat" if lost_any and not enemy_lost_any else "standoff"


def rate(table: Table, surname: str, skill: Skill, result: Outcome, area: str) -> None:
    power, terms = table.state.public.officers[surname].power, table.rules.officers
    before = skill_of(table.state, surname, skill)
    after = max(0, min(terms.best, before + terms.changes[result]))
    event = ev.RatingChanged(power, surname, skill, result, before, after, area, audience=(power,))
    table.emit(event, "officers.rating-changes")


def kill(table: Table, surnames: Sequence[str], how: str) -> None:
    for surname in surnames:
        officer = table.state.public.officers[surname]
        if officer.status == "active":
            table.emit(ev.OfficerKilled(officer.power, surname, how), "officers.death")


def kill_if_force_gone(table: Table, power: str, area: str, how: str) -> None:
    if not table.state.units(area, power):
        kill(table, serving(table.state, power, area), how)


def retire_with_power(table: Table, power: str) -> None:
    """A power that is out has no serving officers."""
    if Correction.OFFICERS_FALL_WITH_POWER.applies(table.state):
        roster = table.state.public.officers
        kill(table, [name for name in roster if roster[name].power == power], "elimination")


def assign(table: Table, surname: str, area: str, forced: bool = False) -> None:
    power = table.state.public.officers[surname].power
    table.emit(ev.OfficerPosted(power, surname, area, forced, audience=(power,)), "officers.posts")


def _can_serve_in(state: State, power: str, area: str) -> bool:
    here = state.public.forces.get(area, {})
    return power in here and not state.rules.kinds.armies_and_navies.isdisjoint(here[power])


def post(table: Table, power: str, order: Post) -> None:
    if order.officer not in serving(table.state, power):
        raise Lapse(f"{order.officer} is not one of your serving officers", "officers.posts")
    if not _can_serve_in(table.state, power, order.area):
        raise Lapse(f"you have no army or navy in {order.area}", "officers.posts")
    assign(table, order.officer, order.area)


def repost(table: Table, items: Sequence[Item], last_chance: bool) -> None:
    """Carry out `post` orders as a stage closes. One that names no stage runs once it can."""
    state = table.state
    for item in items:
        order = item.order
        if type(order) is not Post or has_begun(table, item):
            continue
        if order.after_stage is not None:
            due = order.after_stage == table.stage
        else:
            ready = _can_serve_in(state, item.power, order.area) and conditions_hold(state, item)
            due = ready or last_chance
        if due:
            carry_out(table, item, post)


def rescue_stranded(table: Table) -> None:
    """Move each officer whose post has no army or navy to the nearest. With none, he dies."""
    state, roster = table.state, table.state.public.officers
    forces, posts = state.public.forces, state.rules.kinds.armies_and_navies
    for power, seat in state.public.seats.items():
        if not seat.playing:  # It may have gone out under an earlier revision of the rules.
            retire_with_power(table, power)
            continue
        ratings = state.private[power].officers
        stranded = []
        for surname, rating in ratings.items():
            here = forces.get(rating.post)
            if here and power in here and not posts.isdisjoint(here[power]):
                continue  # As `_can_serve_in`, which is too slow for every officer in every stage.
            if rating.post and roster[surname].status == "active":
                stranded.append(surname)
        for surname in sorted(stranded):
            if destination := _nearest_post(state, power, ratings[surname].post):
                assign(table, surname, destination, forced=True)
            else:
                kill(table, [surname], "no post")


def _nearest_post(state: State, power: str, start: str) -> str:
    # A neighbour will usually do, and saves a search of the whole map.
    for areas_around in (state.rules.board.links, state.rules.board.outward_from):
        for area in areas_around(start):
            if _can_serve_in(state, power, area):
                return area
    return ""


def repost_after_battle(table: Table, power: str, area: str) -> None:
    if power in NEUTRALS or not table.state.public.officers:
        return
    choice = table.decide(power, "repost", area, f"The battle for {area} is over. Move an officer?")
    for surname, new_post in zip(choice.names, choice.areas, strict=True):
        try:
            if surname not in serving(table.state, power, new_post):
                post(table, power, Post(surname, new_post))
        except Lapse as lapse:
            table.note_lapse(power, f"reposting {surname}", lapse)
