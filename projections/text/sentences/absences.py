"""Sentences for players who are away."""

from ledger.game import events as ev
from ledger.util.deadlines import spell_deadline
from ledger.util.phrases import counted, listed
from projections.panels.absences import terms_of
from projections.text.sentences.words import Words, sentence


def _effects(e: ev.AbsenceBegun | ev.AbsenceEnded, w: Words) -> list[str]:
    return [
        f"The allowance gets {counted(e.refund, 'day')} back." * bool(e.refund),
        e.deadline and f"The deadline is now {spell_deadline(e.deadline, w.zone)}.",
        "The round waits for the seat's orders. The last ones stand until replaced." * e.awaited,
    ]


@sentence.register
def _absence_begun(e: ev.AbsenceBegun, w: Words) -> str:
    opening = "The game master enters that " * e.by_game_master
    said = f"{opening}{w.name(e.power)} is away {terms_of(e, w.zone)}."
    cost = f"That takes {counted(e.days, 'day')} of the allowance." * bool(e.days)
    return " ".join(filter(None, [said, cost, *_effects(e, w)]))


@sentence.register
def _absence_ended(e: ev.AbsenceEnded, w: Words) -> str:
    name = w.name(e.power)
    if e.cause:  # Only a ruling that replaces the player causes one.
        return " ".join(filter(None, [f"{name} no longer counts as away.", *_effects(e, w)]))
    said = f"The game master ends {name}'s absence" if e.by_game_master else f"{name} is back"
    handed = f", and the {e.cover} hands the seat back" * (e.cover != "delay")
    return " ".join(filter(None, [f"{said}{handed}.", *_effects(e, w)]))


@sentence.register
def _allowance_set(e: ev.AllowanceSet, w: Words) -> str:
    if not e.days:
        return "From now on, the game does not wait for a player who goes away."
    return f"Each player may now have the game wait for up to {counted(e.days, 'day')} in all."


@sentence.register
def _absences_kept(e: ev.AbsencesKept, w: Words) -> str:
    away = listed(map(w.name, e.away), "nobody")
    return f"The rewind leaves the absences as they were. Away: {away}."
