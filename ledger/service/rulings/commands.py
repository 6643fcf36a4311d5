"""The game master's commands. Where the host plays, each only makes a proposal."""

from collections.abc import Sequence

from ledger.service.rulings import actions, proposals, rewinds
from ledger.service.rulings.recorder import Answers, Outcome
from ledger.service.transactions import LedgerWriter


def rule(
    ledger: LedgerWriter,
    game: str,
    words: str | Sequence[str],
    reason: str,
    answers: Answers = (),
    *,
    read_files: bool = True,
) -> Outcome:
    """Append one ruling, written as for `supremacy rule`: `give usa 500 cash`.

    For a remote caller turn `read_files` off, or `set FILE` would read a file of this machine.
    """
    words = actions.read_words(words, read_files=read_files)
    with ledger.transaction(game) as transaction:
        if transaction.state.terms.host:
            return proposals.propose_ruling(transaction, words, reason, answers)
        return actions.make_ruling(transaction, words, reason, answers)


def rewind(
    ledger: LedgerWriter,
    game: str,
    to: str | int,
    reason: str,
    answers: Answers = (),
    *,
    reopen: bool = False,
) -> Outcome:
    """Void a round and all after it. It runs again as it was, or `reopen`s with a new seed."""
    with ledger.transaction(game) as transaction:
        if transaction.state.terms.host:
            return proposals.propose_rewind(transaction, to, reason, answers, reopen)
        return rewinds.make_rewind(transaction, to, reason, answers, reopen)
