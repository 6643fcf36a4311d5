"""Finds the round that a user names by turn, by turn and stage, or by its opening event."""

import re
from typing import NamedTuple

from ledger.game import events as ev
from ledger.service.reading.moments import seq_at, turn_and_stage
from ledger.store.store import Store
from ledger.util.errors import NotFound


class RoundStart(NamedTuple):
    last: int
    """The last event of the round's wait."""
    played: bool


def find_round(store: Store, game: str, written: str | int) -> RoundStart:
    opened = _opening(store, game, str(written).strip().lower())
    closed = next((seq for seq in store.find(game, "RoundClosed") if seq > opened), None)
    ended = store.find(game, "GameEnded")
    if closed is None and ended:  # By a ruling, which the event before it announces.
        return RoundStart(ended[0] - 2, played=False)
    return (
        RoundStart(store.head(game)[0], False) if closed is None else RoundStart(closed - 1, True)
    )


def _opening(store: Store, game: str, text: str) -> int:
    if text == "start" or re.fullmatch(r"e[0-9]{1,9}", text):
        return _opening_event(store, game, seq_at(store, game, text))
    if not (moment := turn_and_stage(text)):
        raise NotFound(
            f"'{text:.40}' is not a round. Write 5 (the start of turn 5), 5.4 (of its Stage 4)"
            " or e812 (the event that opened the round)."
        )
    turn, stage = moment
    found = [store.event(game, seq) for seq in store.find(game, "RoundOpened", turn=turn)]
    rounds = [event for event in found if isinstance(event, ev.RoundOpened) and not event.asked]
    if not turn or not rounds:
        raise NotFound(f"{game} has no round that takes orders in turn {turn}.")
    for event in rounds:
        if stage in (None, event.first_stage):
            return event.seq
    starts = ", ".join(dict.fromkeys(f"{turn}.{event.first_stage}" for event in rounds))
    raise NotFound(f"No round of {game} starts at {text}. Those of turn {turn} start at {starts}.")


def _opening_event(store: Store, game: str, seq: int) -> int:
    rounds = store.find(game, "RoundOpened")
    if seq in rounds:
        return seq
    if any(seq in void for void in store.voids(game)):
        raise NotFound(f"A rewind has voided e{seq}.")
    earlier = [opened for opened in rounds if opened < seq]
    hint = f" It falls in the round that e{earlier[-1]} opened." if earlier else ""
    raise NotFound(f"e{seq} did not open a round.{hint}")
