"""Checks that each absence kept to the allowance, and moved the deadline only as it should."""

from datetime import datetime

from msgspec.structs import replace

from ledger.audit.findings import Fault, differing_fields
from ledger.engine import absences
from ledger.game import events as ev
from ledger.game.state import State
from ledger.util.errors import LedgerError

ABSENCES = (ev.AbsenceBegun, ev.AbsenceEnded, ev.AllowanceSet, ev.AbsencesKept)


class AbsenceCheck:
    def __init__(self) -> None:
        self._before_rewind: ev.AbsencesKept | None = None

    def take(self, state: State, event: ev.Event) -> None:
        """An event between rounds, before it is applied."""
        kept, self._before_rewind = self._before_rewind, None
        if isinstance(event, ev.AbsencesKept) or (kept and kept != absences.standing(state)):
            _require("It does not leave the absences as they were before a rewind.", event, kept)
        elif isinstance(event, ev.Rewound):
            self._before_rewind = absences.standing(state)
        elif isinstance(event, ev.AbsenceBegun | ev.AbsenceEnded | ev.AllowanceSet):
            try:
                due = _due(state, event)
            except (LedgerError, KeyError, TypeError, ValueError, OverflowError) as error:
                problem = "The game's terms do not allow it."
                raise Fault("procedure", problem, str(error), "a possible absence") from None
            _require("It is not what the absence calls for.", event, due)


def _due(state: State, event: ev.AbsenceBegun | ev.AbsenceEnded | ev.AllowanceSet) -> ev.Event:
    if isinstance(event, ev.AllowanceSet):
        return ev.AllowanceSet(absences.checked_allowance(event.days))
    at = datetime.fromisoformat(event.at)
    if isinstance(event, ev.AbsenceEnded):
        return absences.ending(state, event.power, at, event.by_game_master)
    until = datetime.fromisoformat(event.until)
    return absences.beginning(state, event.power, at, until, event.cover, event.by_game_master)


def _require(problem: str, event: ev.Event, due: ev.Event | None) -> None:
    stamps = {name: getattr(event, name) for name in ("seq", "turn", "stage", "cause", "rule")}
    due = replace(due, **stamps) if due else None
    if event != due:
        raise Fault("procedure", problem, *differing_fields(event, due))
