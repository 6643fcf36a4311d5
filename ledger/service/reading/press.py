"""Press as conversations. A conversation is all the press that has one audience."""

from collections import defaultdict
from typing import NamedTuple

from ledger.game.events import PressSent
from ledger.service.reading.queries import LedgerReader
from ledger.store import selection

Members = tuple[str, ...] | None
"""Powers, sorted. None is everyone."""


class Conversation(NamedTuple):
    members: Members
    messages: list[PressSent]
    has_earlier: bool = False


def latest_press(ledger: LedgerReader, game: str, viewer: str, last: int) -> list[PressSent]:
    """The newest messages that a viewer may read, in order."""
    readable = selection.visible_to(ledger.effective_viewer(game, viewer))
    return selection.select_events(ledger.store, game, PressSent, readable, last=last)


def conversations(
    ledger: LedgerReader, game: str, viewer: str, last: int, before: int | None = None
) -> list[Conversation]:
    """Those that a viewer may read, each with its `last` messages. The latest comes last."""
    where = [selection.visible_to(ledger.effective_viewer(game, viewer))]
    where += [selection.before(before)] if before else []
    sent = selection.select_by_audience(ledger.store, game, PressSent, *where, last=last + 1)
    return [
        Conversation(members, messages[-last:], len(messages) > last)
        for members, messages, _ in in_conversations(sent)
    ]


def in_conversations(press: list[PressSent]) -> list[Conversation]:
    """The one with the latest message comes last."""
    found: dict[Members, list[PressSent]] = defaultdict(list)
    for message in press:
        found[message.audience].append(message)
    return sorted(map(Conversation, found, found.values()), key=lambda each: each.messages[-1].seq)


def address(members: Members, writer: str) -> str:
    """What follows `press to`, to reach the whole of a conversation."""
    if members is None:
        return "all"
    return ", ".join(member for member in members if member != writer) or writer
