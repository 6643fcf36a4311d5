"""Rulings on an officer's ratings, post and life."""

from collections.abc import Callable

from msgspec.structs import astuple, replace

from ledger.game import events as ev
from ledger.orders import slots
from ledger.orders.cursor import Cursor, Fields
from ledger.rules.personnel.sightings import unrated
from ledger.service.rulings.recorder import RulingRecorder
from ledger.util.errors import LedgerError

_RULE = "ruling.officers"


def correct_officer(recorder: RulingRecorder, line: Cursor) -> None:
    state = recorder.state
    surname = line.name(slots.OFFICER, leading=True)
    changes = _read_changes(line, state.rules.officers.best)
    officer = state.public.officers[surname]
    power, status = officer.power, changes.pop("status", None)
    recorder.require_no_question()
    recorder.require_playing(power)
    if status == officer.status:
        raise LedgerError(f"{surname} is already {status}.")
    if "post" in changes and not state.units(changes["post"], power, "army", "navy"):
        raise LedgerError(f"{state.rules.name(power)} has no army or navy in {changes['post']}.")
    # A proposal is drafted from the host's view, which lacks the other powers' ratings.
    before = state.private[power].officers.get(surname) if power in state.private else None
    if changes and power in state.private:
        before = before or unrated()
    rating = before and replace(
        before, **changes, unseen=tuple(skill for skill in before.unseen if skill not in changes)
    )
    if before and rating == before and not status:
        raise LedgerError(f"That would change nothing about {surname}.")
    actions = {"dead": "declare {} dead", "active": "restore {} to service"}
    action = actions.get(status, "correct the secret record of {}")
    recorder.announce(action.format(f"{surname} of {state.rules.name(power)}"), _RULE)
    if status == "dead":
        recorder.emit(ev.OfficerKilled(power, surname, "ruling"), _RULE)
    elif status:
        recorder.emit(ev.OfficerReturned(power, surname), _RULE)
    if rating and rating != before:
        recorder.emit(ev.OfficerRated(power, surname, *astuple(rating), audience=(power,)), _RULE)


def _read_changes(line: Cursor, best: int) -> Fields:
    def post() -> Fields:
        line.accept("to", "in")
        return {"post": line.name(slots.AREA, leading=True)}

    readers: dict[str, Callable[[], Fields]] = {
        "offense": lambda: {"offense": line.number("a rating", 0, best)},
        "defense": lambda: {"defense": line.number("a rating", 0, best)},
        "post": post,
        "dead": lambda: {"status": "dead"},
        "restored": lambda: {"status": "active"},
    }
    changes = readers[line.expect(*readers)]()
    while line.peek():
        line.accept(",", "and")
        changes |= readers[line.expect(*readers)]()
    return changes
