"""What keeps a round from resolving early for a time: a dispute, or a packet to be corrected."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import TypeVar

from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.service.reading.disputes import hearings, unanswered
from ledger.store.selection import select_since
from ledger.store.store import Store

DISPUTE_HOLD = timedelta(hours=48)
GRACE = "A packet was refused close to the deadline."

E = TypeVar("E", bound=ev.Event)


def events_of_round(store: Store, game: str, state: State, kind: type[E]) -> list[E]:
    public = state.public
    since = select_since(store, game, [kind], public.turn, public.round.seq)
    return [event for event in since if event.turn == public.turn]


def disputes_of_round(store: Store, game: str, state: State, power: str) -> list[ev.DisputeRaised]:
    """One power's. The time after the end counts as a round of its own."""
    ended = store.find(game, "GameEnded")[0] if state.public.ending else 0
    raised = events_of_round(store, game, state, ev.DisputeRaised)
    return [each for each in raised if each.power == power and each.seq > ended]


def end_of_dispute_hold(
    store: Store, game: str, state: State, answering: Collection[int] = ()
) -> datetime | None:
    """When the last of the open disputes stops holding the round, once some are answered."""
    wait = state.public.round
    if REFEREE not in wait.holding or state.public.ending:
        return None
    ends = []
    heard = hearings(store, game)
    left = unanswered([each.dispute for each in heard], answering)
    still_open = {each.seq for each in left} - {each.dispute.seq for each in heard if each.answer}
    for dispute in events_of_round(store, game, state, ev.DisputeRaised):
        if dispute.seq not in still_open:
            continue
        if dispute.until:
            ends.append(datetime.fromisoformat(dispute.until))
        elif dispute.holds and wait.filed_at:  # Earlier releases gave a dispute no time.
            in_play = state.is_playing(dispute.power)
            ends.append(datetime.fromisoformat(wait.filed_at) + DISPUTE_HOLD * in_play)
    return max(ends, default=None)


def end_of_corrections(store: Store, game: str, state: State) -> datetime | None:
    """Until when the round waits for those who have not filed since a packet was refused."""
    awaited = events_of_round(store, game, state, ev.CorrectionAwaited)
    grace = None if awaited else grace_given(store, game, state)
    if not (awaited or grace):
        return None
    filed = {e.power: e.seq for e in events_of_round(store, game, state, ev.PacketCommitted)}
    if grace:  # Earlier releases did not record whose packet it was.
        is_mended = max(filed.values(), default=0) > grace.seq
        return None if is_mended else datetime.fromisoformat(grace.deadline)
    ends = (each.until for each in awaited if each.seq > filed.get(each.power, 0))
    return max(map(datetime.fromisoformat, ends), default=None)


def grace_given(store: Store, game: str, state: State) -> ev.DeadlineMoved | None:
    moves = events_of_round(store, game, state, ev.DeadlineMoved)
    return next((moved for moved in moves if moved.reason == GRACE), None)
