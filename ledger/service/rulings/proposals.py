"""Where the host plays, a ruling, a rewind or a forced round first needs the others' votes."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace

from ledger.engine import voting
from ledger.engine.rounds import VOTING_RULE
from ledger.game import events as ev
from ledger.game.state import Proposal
from ledger.service.clock import objections, resolution
from ledger.service.rulings import actions, amendments, rewinds
from ledger.service.rulings.recorder import (
    Announced,
    Answers,
    DraftRecorder,
    Outcome,
    require_running,
)
from ledger.service.transactions import Transaction
from ledger.store.office.game_secrets import keep_secret, secrets_in
from ledger.store.store import Store
from ledger.util.errors import LedgerError, StoreError
from ledger.util.phrases import counted

MOST_OPEN = 10


def propose_ruling(
    transaction: Transaction, words: Sequence[str], reason: str, answers: Answers
) -> Outcome:
    draft, words = _draft(transaction, reason, answers), list(words)
    if words[0] == "set":
        words = ["set", *amendments.for_keeping(draft.state.rules, words[1:])]
    with suppress(Announced):
        actions.apply_ruling(draft, words)
    power, address = draft.new_player or (draft.invited, None)
    if words[0] == "replace":
        words = ["replace", power, voting.ADDRESS if address else words[-1].lower()]
    elif words[0] == "relink":
        words = ["relink", power]
    draft.outcome.action = voting.ruling_in_full(draft.outcome.action, words)
    return _propose(transaction, draft, "ruling", words, address)


def propose_rewind(
    transaction: Transaction, to: str | int, reason: str, answers: Answers, reopen: bool
) -> Outcome:
    draft = _draft(transaction, reason, answers)
    state = rewinds.rewind_target(transaction, to, reopen)
    draft.outcome.action = rewinds.describe_rewind(state, reopen)
    words = [f"e{state.public.round.seq}", "reopen" if reopen else "rerun"]
    return _propose(transaction, draft, "rewind", words)


def propose_force(transaction: Transaction) -> Outcome:
    require_running(transaction.game, transaction.state)
    draft = _draft(transaction, resolution.why_not_due(transaction.game, transaction.state), ())
    draft.outcome.action = "close the round now, on the packets that are in"
    return _propose(transaction, draft, "force", [])


def vote(transaction: Transaction, power: str, number: int, agrees: bool) -> str:
    """A player may change their vote while the proposal is open. Returns what to tell them."""
    proposal = voting.open_proposals(transaction.state).get(number)
    if proposal is None:
        raise LedgerError(f"e{number} is not an open proposal: it may be settled, or have lapsed.")
    if power not in proposal.voters:
        raise LedgerError(f"{transaction.state.rules.name(power)} has no vote on e{number}.")
    if proposal.votes.get(power) != agrees:
        transaction.record(ev.VoteCast(power, number, agrees), VOTING_RULE)
    said = f"You {'agree' if agrees else 'object'} to proposal e{number}."
    if (carried := voting.result(proposal)) is None:
        return f"{said} It needs {counted(voting.votes_needed(proposal), 'more vote')} to carry."
    if _settle(transaction, proposal, carried):
        return f"{said} That carries it."
    return f"{said} {'It can no longer be carried out.' if carried else 'That rejects it.'}"


def carry_unopposed(transaction: Transaction, as_of: datetime) -> None:
    """Carry each proposal whose only voter has let the time to object run out."""
    for proposal, until in objections.timed_proposals(transaction.state):
        if until <= as_of:
            _settle(transaction, proposal, True)


def proposed_address(store: Store, game: str, number: int) -> str:
    """The address that a proposal would seat. Its voters are told, but no event holds it."""
    return secrets_in(store, game).get(f"address e{number}", "")


def _draft(transaction: Transaction, reason: str, answers: Answers) -> DraftRecorder:
    """It reads only the host's view, so that no refusal or warning can give a secret away."""
    state = transaction.state
    view = state.view(state.terms.host)
    return DraftRecorder(transaction.game, view, b"", transaction.now, reason, answers)


def _propose(
    transaction: Transaction,
    draft: DraftRecorder,
    kind: ev.ProposalKind,
    words: Sequence[str],
    address: str | None = None,
) -> Outcome:
    state, outcome = transaction.state, draft.outcome
    earlier = [_proposal_made(transaction, number) for number in voting.open_proposals(state)]
    for made in earlier:
        if (made.kind, made.words, made.answers) == (
            kind,
            tuple(words),
            draft.answers,
        ) and not address:
            raise LedgerError(f"That is proposed already, as e{made.seq}, and waits for votes.")
    if len(earlier) >= MOST_OPEN:
        raise LedgerError(f"{MOST_OPEN} proposals are open already. Wait for the votes on those.")
    outcome.event, voters = state.seq + 1, voting.voters(state)
    silent, until = voting.silent_voter(state, words), ""
    if voting.needs_time_to_object(state, silent):
        until = (transaction.now + objections.TIME_TO_OBJECT).isoformat(timespec="seconds")
    made = ev.ProposalMade(
        kind, tuple(words), outcome.action, draft.reason, voters, draft.answers, silent, until
    )
    transaction.record(replace(made, is_appeal=bool(state.public.ending)), VOTING_RULE)
    if address:
        keep_secret(transaction.store, transaction.game, f"address e{outcome.event}", address)
    proposal = state.public.round.proposals[outcome.event]
    outcome.proposal = voting.result(proposal) is None
    if not outcome.proposal and not _settle(transaction, proposal, True):
        # The attempt stays on record, because its failure tells the host something.
        outcome.proposal = True
        outcome.warnings.append(
            "It needed no vote, but failed. The reason may be a rival's secret."
        )
    return outcome


def _settle(transaction: Transaction, proposal: Proposal, carried: bool) -> bool:
    """Says whether it took effect."""

    def record(outcome: ev.ProposalOutcome) -> None:
        settled = ev.ProposalSettled(proposal.seq, outcome, proposal.action, voting.ayes(proposal))
        transaction.record(settled, VOTING_RULE)

    if not carried:
        record("rejected")
        return False
    try:
        with transaction.savepoint():
            record("carried")
            _carry_out(transaction, _proposal_made(transaction, proposal.seq))
    except StoreError:
        raise
    except LedgerError:  # Its words may quote a secret, so nobody is shown them.
        record("failed")
        return False
    return True


def _carry_out(transaction: Transaction, made: ev.ProposalMade) -> None:
    if made.kind == "force":
        resolution.resolve(transaction, force=True)
    elif made.kind == "rewind":
        to, mode = made.words
        rewinds.make_rewind(transaction, to, made.reason, made.answers, mode == "reopen")
    else:
        words = amendments.from_stored_proposal(made.words)
        if words[-1] == voting.ADDRESS:
            words[-1] = proposed_address(transaction.store, transaction.game, made.seq)
        outcome = actions.make_ruling(transaction, words, made.reason, made.answers)
        if voting.ruling_in_full(outcome.action, made.words) != made.action:
            raise LedgerError("The ruling no longer means what the players agreed to.")


def _proposal_made(transaction: Transaction, number: int) -> ev.ProposalMade:
    made = transaction.store.event(transaction.game, number)
    assert isinstance(made, ev.ProposalMade)
    return made
