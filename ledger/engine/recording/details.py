"""The dice, cards and choices that a line's events show, as a transcript writes them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.orders.transcripts.forms import NOTHING_FOUND, Answer, Details, Dice


def details_of(typed: Details, events: Sequence[ev.Event], *, whole: bool = False) -> Details:
    """With `whole`, what the program rolled is written as if a table had."""
    by_program = [e for e in events if isinstance(e, ev.Chance) and e.source != "table"]
    if by_program and not whole:
        left_out = {event.seq for event in by_program}
        was_searched = any(getattr(event, "deck", "") == "resource" for event in by_program)
        left_out |= {e.seq for e in events if was_searched and isinstance(e, ev.SearchEnded)}
        events = [event for event in events if event.seq not in left_out]
    return replace(
        typed,
        dice=list(_dice(events)),
        cards=list(_cards(events)),
        answers=list(_answers(events)),
        roll=typed.roll and bool(by_program) and not whole,
    )


def _dice(events: Sequence[ev.Event]) -> Iterator[Dice]:
    """Those of the set-up go under their areas. Officers' are told by their ratings."""
    for event, following in pairwise(events):
        if isinstance(event, ev.DiceRolled) and event.turn:
            yield Dice(event.roller, event.dice)
        elif isinstance(event, ev.DiceRolled) and isinstance(following, ev.NeutralPlaced):
            yield Dice(following.area, event.dice)


def _cards(events: Sequence[ev.Event]) -> Iterator[str]:
    for event in events:
        if isinstance(event, ev.CardDrawn) and event.deck != "resource":
            yield event.card
        elif isinstance(event, ev.SearchEnded) and event.cards:
            yield str(event.cards)
            if not event.found or event.audience:  # Research finds only the one card.
                yield event.found or NOTHING_FOUND


def _answers(events: Sequence[ev.Event]) -> Iterator[Answer]:
    """A default is written only to keep the place of a later answer of its kind."""
    skipped: defaultdict[tuple[str, str], list[Answer]] = defaultdict(list)
    for event in events:
        if isinstance(event, ev.Decided):
            key = event.power, event.kind
            if event.was_answered:
                yield from (*skipped.pop(key, ()), Answer(*key, event.value))
            else:
                skipped[key].append(Answer(*key, "default"))
