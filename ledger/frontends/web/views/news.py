"""What has happened since a viewer's last turn."""

from msgspec import Struct

from ledger.engine.voting import open_proposals
from ledger.frontends.web.access import Viewer
from ledger.game import events as ev
from ledger.game.state import State
from projections.replay.log import Line, lines
from projections.text.briefing import briefing
from projections.text.log import Entry, entries_of

_MOST_MISSED_TURNS = 2
_MOST_NOTICES = 40
_NOTICES = [kind for kind in ev.EVENT_TYPES.values() if ev.Trait.CONCERNS_ALL in kind.traits]


class News(Struct, frozen=True):
    summary: list[str]
    """The briefing."""
    lines: list[Line]
    notices: list[Line]
    """The latest events that concern everyone, however long ago the viewer last looked."""


def recent_entries(viewer: Viewer, view: State) -> list[Entry]:
    """From the playing of this turn or else the last, and of any that the player has missed."""
    store, turn = viewer.ledger.store, view.public.turn
    missed = view.public.seats[viewer.power].misses if viewer.power else 0
    first_turn = turn - (not view.public.stage) - min(missed, _MOST_MISSED_TURNS)
    closed = store.find(viewer.game, "RoundClosed", turn=first_turn) if first_turn > 0 else []
    opened = closed or store.find(viewer.game, "RoundOpened", turn=min(turn, max(1, first_turn)))
    since = f"e{opened[0] if opened else view.seq}"
    events = viewer.ledger.history(viewer.game, f"e{view.seq}", viewer.sight, since=since)
    return list(entries_of(events, view))


def news_of(viewer: Viewer, view: State, entries: list[Entry]) -> News:
    latest = viewer.ledger.events_for(viewer.game, _NOTICES, None, last=_MOST_NOTICES)
    closed = {e.proposal for e in latest if isinstance(e, ev.ProposalSettled | ev.ProposalLapsed)}
    # A proposal is told by its outcome, or while it is open by its ballot.
    latest = [e for e in latest if e.seq not in closed and e.seq not in open_proposals(view)]
    notices = lines(list(entries_of(latest, view)), viewer.power)
    if not (viewer.power and entries):
        return News([], lines(entries), notices)
    events, power = [entry.event for entry in entries], viewer.power
    before = viewer.ledger.state(viewer.game, f"e{events[0].seq}", power)
    told = briefing(events, before.view(power), view.view(power), power)
    return News([*told.points, told.standing, told.next_step], lines(entries, power), notices)
