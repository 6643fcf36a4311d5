"""The fold from events to state. It only applies facts: it reads no rule and rolls no die."""

from collections.abc import Iterable

from ledger.game import events as ev
from ledger.game.handlers import HANDLERS
from ledger.game.posting import post
from ledger.game.state import REFEREE, Private, Public, Seat, State
from ledger.util.errors import LedgerError


def begin(created: ev.GameCreated) -> State:
    players = created.terms.players
    public = Public(
        seats={p: Seat(bot=p in created.bots, level=created.levels.get(p, "")) for p in players},
        stocks={power: {} for power in players},
    )
    private = {power: Private() for power in (*players, REFEREE)}
    return State(created.seq, created.terms, created.rules, public, private)


def evolve(state: State, event: ev.Event) -> None:
    """Apply one event, in place."""
    state.seq = event.seq
    if event.transfers:
        post(state, event.transfers)
    if handler := HANDLERS.get(type(event)):
        handler(state, event)


def fold(events: Iterable[ev.Event], viewer: str = REFEREE) -> State:
    """The state after a viewer's whole history."""
    stream = iter(events)
    created = next(stream, None)
    if not isinstance(created, ev.GameCreated):
        raise LedgerError("This history does not start with the game's creation.")
    state = begin(created).view(viewer)
    for event in stream:
        evolve(state, event)
    return state
