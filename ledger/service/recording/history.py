"""The lines that a game has recorded."""

from typing import NamedTuple

from ledger.game import events as ev
from ledger.game.state import Terms
from ledger.store.selection import before, select_events
from ledger.store.store import Store
from ledger.store.voids import is_void
from ledger.util.errors import LedgerError


class StoredLine(NamedTuple):
    seq: int
    """Its first event, which names it."""
    parts: list[ev.LineEntered]


def require_action_pace(game: str, terms: Terms) -> None:
    if terms.pace != "action":
        raise LedgerError(
            f"{game} is played by packets, not line by line at a table.",
            at_terminal="Start one with `supremacy new --pace action`.",
        )


def last_lines(store: Store, game: str, count: int) -> list[StoredLine]:
    """Oldest first. An undo voids all of a line but its text, which then counts for nothing."""
    found: list[StoredLine] = []
    parts: list[ev.LineEntered] = []
    voids, earlier = store.voids(game), store.head(game)[0] + 1
    size = count + 4
    while page := select_events(store, game, ev.LineEntered, before(earlier), last=size):
        for event in reversed(page):
            if not is_void(event.seq + 1, voids):
                parts.insert(0, event)
            if parts and not parts[0].continues:
                found.insert(0, StoredLine(event.seq, parts))
                parts = []
            if len(found) == count:
                return found
        earlier, size = page[0].seq, size * 4
    return found
