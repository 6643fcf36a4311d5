"""At a table, officers and cards stay hidden from the recorder until they are played.

An officer who has no `Rating` has never been seen. One whose post is empty could be anywhere.
"""

from msgspec.structs import astuple, replace

from ledger.game import events as ev
from ledger.game.state import SKILLS, Rating, State
from ledger.orders import forms
from ledger.orders.transcripts.forms import Sighting
from ledger.orders.transcripts.script import Need
from ledger.rules.decks import reveal
from ledger.rules.personnel import officers
from ledger.rules.table import Lapse, Table

RULE = "table.secrets"


def post_of(state: State, surname: str) -> str:
    rating = state.private[state.public.officers[surname].power].officers.get(surname)
    return rating.post if rating else ""


def unplaced(state: State, power: str, rank: str = "") -> list[str]:
    return [
        surname
        for surname, officer in state.public.officers.items()
        if (officer.power, officer.rank, officer.status) == (power, rank or officer.rank, "active")
        and not post_of(state, surname)
    ]


def sight(table: Table, seen: Sighting, *, stays: bool = False) -> None:
    """Take in what was shown of an officer. Unless he `stays`, his post holds for this stage."""
    state, surname = table.state, seen.officer
    officer, before = state.public.officers[surname], post_of(state, surname)
    if officer.status != "active":
        raise Lapse(f"{surname} is {officer.status}", RULE)
    post = before if seen.post is None else seen.post
    if post != before:
        _need_possible_post(table, surname, post, stays)
    known = state.private[officer.power].officers.get(surname)
    rating = _with_figures(known or unrated(), seen)
    if rating != known and (known or post or seen.figures):
        _rate(table, surname, replace(rating, post=post))
    elif post != before:
        table.emit(ev.OfficerPosted(officer.power, surname, post, audience=(officer.power,)), RULE)
    if stays:
        table.tally["hides", surname] = 0
    elif seen.post:
        table.tally["seen", surname] = 1
        table.tally["hides", surname] |= not before


def unrated() -> Rating:
    return Rating(0, 0, "", SKILLS)


def _with_figures(rating: Rating, seen: Sighting) -> Rating:
    for skill, figure in seen.figures.items():
        if (known := rating.known(skill)) not in (None, figure):
            raise Lapse(f"{seen.officer}'s {skill} is {known}: correct that by a ruling", RULE)
        unseen = tuple(other for other in rating.unseen if other != skill)
        rating = replace(rating, unseen=unseen, **{skill: figure})
    return rating


def _need_possible_post(table: Table, surname: str, post: str, stays: bool) -> None:
    """He may have been posted anew, in secret, as any earlier stage closed."""
    state = table.state
    power = state.public.officers[surname].power
    if post and not state.units(post, power, "army", "navy"):
        raise Lapse(f"{surname} cannot be in {post}, with no army or navy of his own", RULE)
    if table.tally["seen", surname] and not stays:
        where = post_of(state, surname)
        advice = f"if he was moved after a battle, first write '{power}: post {surname} to AREA'"
        raise Lapse(f"{surname} has been seen in {where} in this stage; {advice}", RULE)


def _rate(table: Table, surname: str, rating: Rating) -> None:
    power = table.state.public.officers[surname].power
    table.emit(ev.OfficerRated(power, surname, *astuple(rating), audience=(power,)), RULE)


def sight_own(table: Table, power: str, surname: str, area: str) -> None:
    """An officer whom his own power names. The order's own rule refuses a rival's."""
    officer = table.state.public.officers.get(surname)
    if officer and officer.power == power:
        sight(table, Sighting(surname, post=area))


def hide_again(table: Table) -> None:
    """As a stage closes, those who were seen only in passing may be posted anywhere."""
    for surname, officer in table.state.public.officers.items():
        if table.tally.get(("hides", surname)) and officer.status == "active":
            officers.assign(table, surname, "")


def disclose(table: Table, power: str, order: forms.Order) -> None:
    """Reveal the cards and officers that an order plays."""
    if not table.script:
        return
    match order:
        case forms.Attack():
            reveal(table, power, [order.card])
            for surname in (order.leader, order.second_leader):
                sight_own(table, power, surname, order.origin)
        case forms.Dogfight() if order.then_attack:
            disclose(table, power, order.tactics.attack(order.target, order.origin))
        case forms.Envirowar() | forms.Mission():
            reveal(table, power, [order.card])
        case forms.SellArms() if order.thing.sort == "card":
            reveal(table, power, [order.thing.name])
        case forms.Trade():
            cards = (thing for thing in order.give if thing.sort == "card" and not thing.turn)
            reveal(table, power, [thing.name for thing in cards for _ in range(thing.count)])
        case forms.Post() if order.officer in table.state.public.officers:
            if table.state.public.officers[order.officer].power == power:
                if order.officer not in table.state.private[power].officers:
                    _rate(table, order.officer, unrated())
                table.tally["hides", order.officer] = 0


def find_target(table: Table, surname: str, area: str) -> None:
    """Settle whether an assassin's target is there. Dice are rolled only if he is."""
    script, state = table.script, table.state
    if not script or surname in script.placed:
        return
    power = state.public.officers[surname].power
    if script.has_dice:
        sight(table, Sighting(surname, post=area))
    elif not post_of(state, surname) and state.units(area, power, "army", "navy"):
        options = (f"in {area}", "elsewhere")
        script.note(Need("post", power, f"Is {surname} in {area}?", surname, options))
