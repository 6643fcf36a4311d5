"""Nobody loses time to the referee: the clock waits while players cannot file or be told.

Each stop and each return of lost time is a public `DeadlineMoved` that names its outage.
"""

from datetime import datetime, timedelta
from typing import Literal

from ledger.engine import rounds
from ledger.game import events as ev
from ledger.game.state import State
from ledger.service.access import links
from ledger.service.clock import heartbeat, objections, timing
from ledger.service.office import outbox
from ledger.service.transactions import Transaction
from ledger.store.selection import select_events
from ledger.util.deadlines import next_deadline
from ledger.util.errors import LedgerError

Cause = Literal["server", "mail"]

NEGLIGIBLE = timedelta(minutes=15)
NEGLIGIBLE_SHARE = 10
"""An outage counts if it is longer than NEGLIGIBLE, or than a tenth of the time that is left."""
LEAST_NOTICE = timedelta(hours=1)

WAITS: dict[Cause, str] = {
    "mail": "The referee's mail cannot go out, so the clock waits.",
    "server": "The referee's server is not running, so the clock waits.",
}
_MADE_UP: dict[Cause, str] = {
    "mail": "The referee's mail was held up, so the lost time is made up.",
    "server": "The referee's server was down, so the lost time is made up.",
}


def adjust_clock(transaction: Transaction) -> None:
    """Pause a game in an outage, and give the lost time back once that is over."""
    wait = transaction.state.public.round
    if not _has_clock(transaction.state):
        return
    if not wait.paused:
        if outage := _mail_outage(transaction) or _server_outage(transaction):
            moved = ev.DeadlineMoved(wait.deadline, WAITS[outage.cause], True, outage)
            transaction.record(moved, rounds.CLOSING_RULE)
    elif (outage := stopped_by(transaction)) and not _lasts(transaction, outage):
        since = datetime.fromisoformat(outage.since) if outage.since else None
        _give_back(transaction, outage.cause, since)


def stopped_by(transaction: Transaction) -> ev.Outage | None:
    """None unless an outage has paused the game. The game master's own pause is theirs to end."""
    moves = transaction.of_round(ev.DeadlineMoved) if transaction.state.public.round.paused else []
    if moves and moves[-1].reason == WAITS["mail"]:  # Earlier releases named no outage.
        return moves[-1].outage or ev.Outage("mail")
    return moves[-1].outage if moves else None


def check_resuming(transaction: Transaction) -> None:
    outage = stopped_by(transaction)
    if outage and outage.cause == "mail" and _lasts(transaction, outage):
        raise LedgerError(
            f"{WAITS['mail']} It goes on by itself once the letters have gone.",
            at_terminal=f"`supremacy status {transaction.game}` says what holds them up.",
        )


def server_is_back(transaction: Transaction, since: datetime | None) -> None:
    """With no `since`, the server meets this game for the first time."""
    objections.give_back(transaction, since, NEGLIGIBLE)
    state, now = transaction.state, transaction.now
    if not _is_running(state):
        return
    if since is None:
        if rounds.deadline_passed(state, now):
            _give_back(transaction, "server", None)
        return
    since = _not_yet_made_up(transaction, since)
    if not rounds.deadline_passed(state, since) and _counts(transaction, since):
        _give_back(transaction, "server", since)


def announced_late(transaction: Transaction) -> None:
    """For a round whose letters are only now being queued: half its time must still be left."""
    state, now = transaction.state, transaction.now
    if not (_is_running(state) and state.terms.deadline):
        return
    fresh = next_deadline(state.terms.deadline, now)
    lost = fresh - datetime.fromisoformat(state.public.round.deadline)
    if lost > max(NEGLIGIBLE, (fresh - now) / 2) or rounds.deadline_passed(state, now):
        _give_back(transaction, "mail", None)


def _has_clock(state: State) -> bool:
    wait = state.public.round
    return bool(wait.deadline) and not (state.public.ending or wait.frozen or wait.beacon_round)


def _is_running(state: State) -> bool:
    """Whether a deadline is coming nearer, and somebody would lose by it."""
    return _has_clock(state) and not state.public.round.paused and bool(_awaited(state))


def _awaited(state: State) -> set[str]:
    """The people who may yet want to file in this round."""
    wait, seats = state.public.round, state.public.seats
    people = {power for power in state.playing() if not seats[power].bot}
    if wait.asked:
        return people & set(state.waiting_for())
    present = people & {*state.waiting_for(), *wait.holding}
    return present if people & wait.filed.keys() else people


def _blocked(transaction: Transaction) -> list[outbox.Blocked]:
    awaited = _awaited(transaction.state)
    return [m for m in outbox.blocked(transaction.store, transaction.game) if m.power in awaited]


def _mail_outage(transaction: Transaction) -> ev.Outage | None:
    if not (blocked := _blocked(transaction)):
        return None
    now, since = transaction.now, _not_yet_made_up(transaction, min(m.since for m in blocked))
    # A letter that has not failed is, as a rule, only on its way out.
    is_stuck = any(mail.has_failed for mail in blocked) or now - since > NEGLIGIBLE
    if rounds.deadline_passed(transaction.state, now) or (is_stuck and _counts(transaction, since)):
        return ev.Outage("mail", _spelt(since))
    return None


def _server_outage(transaction: Transaction) -> ev.Outage | None:
    """Seen from the mail runner or the command line, when the deadline has come."""
    store, game, state = transaction.store, transaction.game, transaction.state
    if not rounds.deadline_passed(state, transaction.now):
        return None
    since = heartbeat.down_since(store, transaction.now)
    if not since or rounds.deadline_passed(state, since) or not _needs_the_page(transaction):
        return None
    outage = ev.Outage("server", _spelt(since))
    # A game that has waited for this outage before, and been resumed, goes on without the server.
    moves = select_events(store, game, ev.DeadlineMoved)
    return None if any(moved.outage == outage for moved in moves) else outage


def _needs_the_page(transaction: Transaction) -> bool:
    linked = links.issued_tokens(transaction.store, transaction.game)
    return not _awaited(transaction.state).isdisjoint(linked)


def _lasts(transaction: Transaction, outage: ev.Outage) -> bool:
    if outage.cause == "mail":
        return bool(_blocked(transaction))
    is_down = heartbeat.down_since(transaction.store, transaction.now) is not None
    return is_down and _needs_the_page(transaction)


def _counts(transaction: Transaction, since: datetime) -> bool:
    left = datetime.fromisoformat(transaction.state.public.round.deadline) - transaction.now
    return transaction.now - since > min(NEGLIGIBLE, left / NEGLIGIBLE_SHARE)


def _not_yet_made_up(transaction: Transaction, since: datetime) -> datetime:
    """Where two outages overlap, the time is given back once."""
    outages = (moved.outage for moved in transaction.of_round(ev.DeadlineMoved))
    return max([since, *(datetime.fromisoformat(o.until) for o in outages if o and o.until)])


def _give_back(transaction: Transaction, cause: Cause, since: datetime | None) -> None:
    """Players get the time that they had left, and enough to hear of it, up to a whole round."""
    state, now = transaction.state, transaction.now.replace(microsecond=0)
    deadline, spec = datetime.fromisoformat(state.public.round.deadline), state.terms.deadline
    whole_round = next_deadline(spec, now) if spec else None
    if since is None:
        to = whole_round or now + LEAST_NOTICE
    else:
        lost = now - _not_yet_made_up(transaction, since)
        notice = min(LEAST_NOTICE, (whole_round - now) / 4 if whole_round else lost)
        to = max(deadline + lost, now + notice * (deadline <= now))
        to = min(to, whole_round or to)
    if to > deadline or state.public.round.paused:
        outage = ev.Outage(cause, _spelt(since) if since else "", _spelt(now))
        timing.move_deadline(transaction, max(to, deadline), _MADE_UP[cause], outage)


def _spelt(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")
