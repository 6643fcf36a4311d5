"""Every event in plain English, with the arithmetic that lets a player work it again by hand."""

from ledger.game.events import Event
from ledger.game.ruleset import Ruleset
from projections.text.sentences import (
    absences,
    administration,
    deals,
    economy,
    fortuna,
    play,
    strategic,
    unconventional,
    war,
)
from projections.text.sentences.subjects import areas_in, is_routine, powers_in
from projections.text.sentences.words import Words, printable, sentence

__all__ = ["areas_in", "describe", "is_routine", "powers_in"]

# Importing a family registers its sentences.
_FAMILIES = (
    absences,
    deals,
    economy,
    fortuna,
    administration,
    play,
    strategic,
    unconventional,
    war,
)


def describe(event: Event, rules: Ruleset, zone: str = "UTC") -> str:
    """One or more lines, under the rules that were in force. No control character survives."""
    told = sentence(event, Words(rules, zone))
    lines = map(printable, [told] if isinstance(told, str) else told)
    return "\n".join(line[0].upper() + line[1:] for line in lines if line)
