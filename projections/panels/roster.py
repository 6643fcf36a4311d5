"""A power's officers. Names and fates are public. Ratings and posts are not."""

from msgspec import Struct

from ledger.game.state import SKILLS, Officer, Rating, State
from projections.panels.holdings import spied


class RosterRow(Struct, frozen=True):
    """What is secret reads `?`."""

    surname: str
    title: str
    offense: str
    defense: str
    post: str
    """Or, for an officer who no longer serves, the fate."""


class Roster(Struct, frozen=True):
    officers: list[RosterRow]
    spied: str
    """What the viewer has learnt of a rival's officers."""


def roster(view: State, power: str) -> Roster:
    own = ((name, each) for name, each in view.public.officers.items() if each.power == power)
    return Roster([_row(view, *officer) for officer in own], spied(view, power, "officers"))


def known_rating(view: State, surname: str) -> Rating | None:
    private = view.private.get(view.public.officers[surname].power)
    return private.officers.get(surname) if private else None


def _row(view: State, surname: str, officer: Officer) -> RosterRow:
    known = known_rating(view, surname)
    offense, defense, post = (*map(known.shown, SKILLS), known.post) if known else ("?",) * 3
    if officer.status != "active":
        post = (
            f"prisoner of {view.rules.name(officer.captor)}" if officer.captor else officer.status
        )
    title = f"{officer.rank.capitalize()} {officer.name}"
    return RosterRow(surname, title, offense, defense, post or "?")
