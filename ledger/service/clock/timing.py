"""The rules about time: when a round resolves, who is reminded, and how a deadline moves."""

from datetime import datetime, timedelta
from typing import NamedTuple

from ledger.engine import rounds
from ledger.engine.rounds import CLOSING_RULE
from ledger.engine.status import beacon_due, everyone_has_filed, missing
from ledger.game import events as ev
from ledger.game.state import State
from ledger.service.clock import objections
from ledger.service.reading import holds
from ledger.service.transactions import Transaction
from ledger.store.store import Store
from ledger.util.deadlines import extended, next_deadline, parse_interval
from ledger.util.errors import LedgerError


class Timing(NamedTuple):
    """The game master's choices. By default nothing waits, as suits an interactive front end."""

    cooling_off: timedelta = timedelta()
    """The time for second thoughts after the last packet, before a round resolves early."""
    grace: timedelta = timedelta()
    """The time to correct a packet that is refused near the deadline."""
    reminder: timedelta = timedelta()
    """How long before the deadline the silent are reminded."""


NO_WAITING = Timing()


def is_due(transaction: Transaction, timing: Timing, as_of: datetime) -> bool:
    """Whether the round should resolve unattended. All that arrived by `as_of` has been filed."""
    state = transaction.state
    wait = state.public.round
    # A round that is to be run again waits for the game master's corrections.
    if wait.frozen or not rounds.is_due(state, as_of):
        return False
    if wait.beacon_round or rounds.deadline_passed(state, as_of):
        return True
    return as_of >= (early_end(transaction.store, transaction.game, state, timing) or as_of)


def next_check(transaction: Transaction, timing: Timing) -> datetime | None:
    """The first time at which the round may fall due, if the game does not change."""
    store, game, state = transaction.store, transaction.game, transaction.state
    wait = state.public.round
    vote_ends = min((until for _, until in objections.timed_proposals(state)), default=None)
    if state.public.ending or wait.frozen:
        return vote_ends
    if due := beacon_due(state):
        return due
    times = [
        holds.end_of_dispute_hold(store, game, state),
        vote_ends,
        rounds.running_deadline(state),
    ]
    if everyone_has_filed(state):
        times.append(early_end(store, game, state, timing) or transaction.now)
    return min(filter(None, times), default=None)


def early_end(store: Store, game: str, state: State, timing: Timing) -> datetime | None:
    """When a round for which everyone has filed is played."""
    wait = state.public.round
    ends = [holds.end_of_corrections(store, game, state)]
    if wait.filed_at and timing.cooling_off and not wait.asked:  # All wait for an answer.
        ends.append(datetime.fromisoformat(wait.filed_at) + timing.cooling_off)
    return max(filter(None, ends), default=None)


def lapse_hold(transaction: Transaction) -> None:
    """A dispute holds the round no longer than its time."""
    end = holds.end_of_dispute_hold(transaction.store, transaction.game, transaction.state)
    if end and end <= transaction.now:
        transaction.record(ev.HoldLapsed(end.isoformat(timespec="seconds")), CLOSING_RULE)


def next_reminder(transaction: Transaction, timing: Timing) -> datetime | None:
    reminder = None if transaction.state.public.ending else _reminder_time(transaction, timing)
    return reminder if reminder and reminder > transaction.now else None


def _reminder_time(transaction: Transaction, timing: Timing) -> datetime | None:
    """Never in the first half of a round."""
    if not (deadline := rounds.running_deadline(transaction.state)):
        return None
    notice = timing.reminder
    if announced := transaction.memos(f"opened {transaction.state.public.round.seq}").latest():
        notice = min(notice, (deadline - announced) / 2)
    return deadline - notice


def note_round_announced(transaction: Transaction, opened: int) -> None:
    """The players' time starts when they are told of the round."""
    transaction.memos(f"opened {opened}").note("", transaction.now)


def take_due_reminders(
    transaction: Transaction, timing: Timing, topic: str = "reminders"
) -> list[str]:
    """Whom to remind now: once for each deadline, under each topic."""
    state, now = transaction.state, transaction.now
    wait, reminder = state.public.round, _reminder_time(transaction, timing)
    if not reminder or now < reminder or rounds.deadline_passed(state, now):
        return []
    reminded = transaction.memos(f"{topic} {wait.seq}")
    return [p for p in missing(state) if reminded.note(f"{p} {wait.deadline}", now)]


def allow_correction(transaction: Transaction, timing: Timing, power: str) -> bool:
    """Give time to correct a refused packet that came in time. Says whether the deadline moved."""
    state, now = transaction.state, transaction.now
    wait = state.public.round
    if not state.is_playing(power) or wait.asked not in ("", power):
        return False
    if wait.frozen or wait.beacon_round or state.public.ending:
        return False
    deadline = rounds.running_deadline(state)
    is_near = bool(timing.grace and deadline and deadline < now + timing.grace)
    if is_near and not holds.grace_given(transaction.store, transaction.game, state):
        move_deadline(transaction, now + timing.grace, holds.GRACE)
        _await_correction(transaction, power, now + timing.grace)
        return True
    # A refusal starts the cooling-off time again, as the last packet still to come would.
    if timing.cooling_off and not wait.asked and not state.waiting_for():
        _await_correction(transaction, power, now + timing.cooling_off)
    return False


def _await_correction(transaction: Transaction, power: str, until: datetime) -> None:
    awaited = ev.CorrectionAwaited(power, until.isoformat(timespec="seconds"))
    transaction.record(awaited, CLOSING_RULE)


def extend(transaction: Transaction, by: str, reason: str) -> None:
    """Add to the deadline; to the present, if the deadline has passed or there is none."""
    if not parse_interval(by):
        raise LedgerError(f"An extension of `{by}` adds no time. Try `24h`.")
    state = unlocked_state(transaction)
    if state.public.round.paused:
        raise LedgerError(f"{transaction.game} is paused. Resume it first.")
    deadline = extended(_later(state, transaction.now), by, state.terms.deadline)
    move_deadline(transaction, deadline, reason or "The game master has extended the round.")


def pause(transaction: Transaction, reason: str) -> None:
    wait = unlocked_state(transaction).public.round
    if wait.paused:
        raise LedgerError(f"{transaction.game} is paused already.")
    reason = reason or "The game master has paused the game."
    transaction.record(ev.DeadlineMoved(wait.deadline, reason, paused=True), CLOSING_RULE)


def resume(transaction: Transaction, reason: str) -> None:
    """Players get as long as for a new round."""
    state = running_state(transaction)
    if not state.public.round.paused:
        raise LedgerError(f"{transaction.game} is not paused.")
    spec = state.terms.deadline
    deadline = _later(state, next_deadline(spec, transaction.now)) if spec else None
    move_deadline(transaction, deadline, reason or "The game master has resumed the game.")


def running_state(transaction: Transaction) -> State:
    if transaction.state.public.ending:
        raise LedgerError(f"{transaction.game} is over.")
    if transaction.state.terms.pace == "action":
        raise LedgerError(
            f"{transaction.game} is recorded at a table, so it has no rounds to wait for.",
            at_terminal=f"Use `supremacy record {transaction.game}`.",
        )
    return transaction.state


def unlocked_state(transaction: Transaction) -> State:
    if beacon_due(transaction.state):
        raise LedgerError(f"The round of {transaction.game} is locked, and waits for the beacon.")
    return running_state(transaction)


def _later(state: State, moment: datetime) -> datetime:
    deadline = state.public.round.deadline
    return max(moment, datetime.fromisoformat(deadline)) if deadline else moment


def move_deadline(
    transaction: Transaction, to: datetime | None, reason: str, outage: ev.Outage | None = None
) -> None:
    deadline = to.isoformat(timespec="seconds") if to else ""
    transaction.record(ev.DeadlineMoved(deadline, reason, outage=outage), CLOSING_RULE)
