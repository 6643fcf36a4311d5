"""What a ruling or a rewind would do. It is made in memory, on the view that the caller may see."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from ledger.engine import voting
from ledger.game.state import REFEREE, State
from ledger.service.access import seats
from ledger.service.reading.queries import LedgerReader
from ledger.service.rulings import actions, rewinds
from ledger.service.rulings.recorder import (
    Announced,
    Answers,
    DraftRecorder,
    Outcome,
    RulingRecorder,
)
from ledger.service.transactions import Transaction

_NO_REASON = "None yet."


class Preview(NamedTuple):
    outcome: Outcome
    before: State
    after: State
    answers: tuple[int, ...]
    voters: tuple[str, ...]
    """Those who must agree first, where the host plays."""

    @property
    def is_partial(self) -> bool:
        """The caller plays, and is not shown what it does to the others' secrets."""
        return REFEREE not in self.before.private


def preview_ruling(
    ledger: LedgerReader,
    game: str,
    words: str | Sequence[str],
    answers: Answers = (),
    *,
    read_files: bool = True,
) -> Preview:
    words = actions.read_words(words, read_files=read_files)
    with _looking(ledger, game) as (transaction, view):
        # The final scores rest on every power's secrets.
        kind = (
            DraftRecorder if words[0] == "end" and REFEREE not in view.private else RulingRecorder
        )
        recorder = kind(transaction.game, view.copy(), b"", transaction.now, _NO_REASON, answers)
    with suppress(Announced):
        actions.apply_ruling(recorder, words)
    if view.terms.host:
        recorder.outcome.action = voting.ruling_in_full(recorder.outcome.action, words)
    return _preview(recorder, view, recorder.state)


def preview_rewind(
    ledger: LedgerReader, game: str, to: str | int, answers: Answers = (), *, reopen: bool = False
) -> Preview:
    with _looking(ledger, game) as (transaction, view):
        recorder = DraftRecorder(transaction.game, view, b"", transaction.now, _NO_REASON, answers)
        viewer = ledger.confined_to(transaction.game) or REFEREE
        target = rewinds.rewind_target(transaction, to, reopen).view(viewer)
        voided = list(ledger.store.history(transaction.game, viewer=viewer, after=target.seq))
    recorder.outcome.action = rewinds.describe_rewind(target, reopen)
    recorder.outcome.warnings += rewinds.warnings_of(target, voided, reopen)
    return _preview(recorder, view, target)


@contextmanager
def _looking(ledger: LedgerReader, game: str) -> Iterator[tuple[Transaction, State]]:
    """A transaction that takes no lock, and so must append nothing."""
    with ledger.store.reading():
        transaction = Transaction(ledger, ledger.store.find_game(game))
        seats.secrets_of(ledger.store, transaction.game)  # An import without keys takes no ruling.
        yield transaction, transaction.state.view(ledger.confined_to(transaction.game) or REFEREE)


def _preview(recorder: RulingRecorder, before: State, after: State) -> Preview:
    voters = voting.voters(before) if before.terms.host else ()
    return Preview(recorder.outcome, before, after, recorder.answers, voters)
