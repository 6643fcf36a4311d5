"""Resolving a game's open round in the store."""

from functools import partial

from ledger.engine import rounds, voting
from ledger.engine.rounds import VOTING_RULE
from ledger.engine.status import filed_ahead, missing
from ledger.game.events import Event, ProposalLapsed
from ledger.game.state import REFEREE, State
from ledger.service.clock import beacon_rounds, outages
from ledger.service.clock.timing import running_state
from ledger.service.transactions import Transaction
from ledger.store.store import Store
from ledger.util.deadlines import spell_deadline, spell_instant, zone_of
from ledger.util.errors import NotReady


def resolve(transaction: Transaction, *, force: bool = False) -> bool:
    """Play the round, and say so; or with beacon dice, lock it if that has yet to be done."""
    game, state, now = transaction.game, running_state(transaction), transaction.now
    due, is_locked = rounds.is_due(state, now), bool(state.public.round.beacon_round)
    if is_locked and not due:
        raise NotReady(_why_no_beacon(transaction))
    if not due and not force:
        cause = outages.WAITS[o.cause] if (o := outages.stopped_by(transaction)) else ""
        why = f"{why_not_due(game, state)} {cause}".rstrip()
        raise NotReady(why, at_terminal="Use --force to resolve the round now.")
    for proposal in list(voting.open_proposals(state).values()):
        transaction.record(ProposalLapsed(proposal.seq, proposal.action), VOTING_RULE)
    if state.terms.beacon and not is_locked:
        beacon_rounds.lock(transaction, forced=not due)
        return False
    history_from = partial(_history_from, transaction.store, game)
    played = rounds.resolve(state, transaction.secrets.dice, now, history_from, forced=not due)
    transaction.append(played.events, played.state)
    return True


def _history_from(store: Store, game: str, seq: int) -> tuple[State, list[Event]]:
    return store.state(game, seq - 1), list(store.history(game, after=seq - 1))


def _why_no_beacon(transaction: Transaction) -> str:
    game, wait = transaction.game, transaction.status().beacon
    assert wait
    due = spell_instant(wait.due_at, zone_of(transaction.state.terms.deadline))
    return f"{game} waits for round {wait.round} of the beacon, due {due}. {wait.problem}".rstrip()


def why_not_due(game: str, state: State) -> str:
    wait = state.public.round

    def names(powers: list[str]) -> str:
        return ", ".join(map(state.rules.name, powers))

    if wait.paused:
        reason = "is paused"
    elif waiting := missing(state):
        reason = f"waits for {names(waiting)}"
    elif REFEREE in wait.holding:
        reason = "is held by a dispute"
    elif wait.holding:
        reason = f"is held at the request of {names(wait.holding)}"
    elif ahead := filed_ahead(state):
        reason = f"leaves {names(ahead)} time to revise the orders filed ahead"
    else:
        reason = "has no orders from any player"
    if rounds.running_deadline(state):
        reason += f" until {spell_deadline(wait.deadline, zone_of(state.terms.deadline))}"
    return f"{game} {reason}."
