"""The time in which a host's only rival may object. It waits while they cannot hear or answer."""

from datetime import datetime, timedelta

from ledger.engine import voting
from ledger.engine.rounds import VOTING_RULE
from ledger.game import events as ev
from ledger.game.state import Proposal, State
from ledger.service.access import seats
from ledger.service.clock import heartbeat
from ledger.service.office import outbox
from ledger.service.transactions import Transaction

TIME_TO_OBJECT = timedelta(hours=48)


def timed_proposals(state: State) -> list[tuple[Proposal, datetime]]:
    """Each with the time at which it is carried, if nobody objects."""
    proposals = voting.open_proposals(state).values()
    return [(each, datetime.fromisoformat(each.until)) for each in proposals if each.until]


def wait_for_voter(transaction: Transaction) -> None:
    """The time starts again if half of it has gone and the voter is still out of reach."""
    for proposal, until in timed_proposals(transaction.state):
        if until - transaction.now < TIME_TO_OBJECT / 2 and _is_cut_off(transaction, proposal):
            _extend(transaction, proposal, transaction.now + TIME_TO_OBJECT)


def give_back(transaction: Transaction, since: datetime | None, negligible: timedelta) -> None:
    """For a server that has been down. With no `since`, nobody knows for how long."""
    now = transaction.now
    for proposal, until in timed_proposals(transaction.state):
        lost = now - since if since else timedelta()
        if until <= now or lost > negligible:
            whole = now + TIME_TO_OBJECT
            _extend(transaction, proposal, min(until + lost, whole) if since else whole)


def _is_cut_off(transaction: Transaction, proposal: Proposal) -> bool:
    store, game, power = transaction.store, transaction.game, proposal.silent
    if not seats.players(store, game)[power].address:
        return heartbeat.down_since(store, transaction.now) is not None
    is_held_up = any(m.power == power and m.has_failed for m in outbox.blocked(store, game))
    return is_held_up or outbox.mailed(store, game) < proposal.seq


def _extend(transaction: Transaction, proposal: Proposal, to: datetime) -> None:
    if (to := to.replace(microsecond=0)) > datetime.fromisoformat(proposal.until):
        extended = ev.ProposalExtended(proposal.seq, proposal.action, to.isoformat())
        transaction.record(extended, VOTING_RULE)
