"""What every ruling shares: its reason, its announcement, and checks on the resulting position."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

from msgspec import Struct

from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders.words import printable
from ledger.positions.soundness import faults
from ledger.rules.table import Recorder
from ledger.service.reading.holds import end_of_dispute_hold
from ledger.service.transactions import Transaction
from ledger.util.errors import LedgerError

MAX_REASON = 1_000
Answers = Iterable[int | str]
"""Event numbers, as 812 or `e812`."""


class Outcome(Struct, kw_only=True):
    game: str
    event: int
    """The `RulingMade`, the `Rewound` or the `ProposalMade`."""
    action: str
    warnings: list[str] = []
    key: str = ""
    """A replaced player's new key."""
    seated: str = ""
    """The power that a new person has taken over."""
    player: str = ""
    """A sentence that says who that person was taken to be."""
    proposal: bool = False
    """Nothing has changed yet: the other players must agree first."""


class RulingRecorder(Recorder):
    """A recorder for one ruling, whose effects cite its announcement as their cause."""

    limited = True
    """The limits on a game's size apply. A stored ruling may be older than they are."""

    def __init__(
        self, game: str, state: State, secret: bytes, now: datetime, reason: str, answers: Answers
    ) -> None:
        super().__init__(state)
        self.game, self.secret, self.now = game, secret, now
        self.reason = checked_reason(reason)
        self.answers = tuple(sorted({_event_number(game, state, answer) for answer in answers}))
        self.outcome = Outcome(game=game, event=0, action="")
        self.new_player: tuple[str, str | None] | None = None
        """The power and who takes it, for the caller to store: neither is in any event."""
        self.invited = ""
        """The power for whose seat the caller must make an invitation."""
        self.keeps_hold = False

    def announce(self, action: str, rule: str) -> None:
        """Everyone reads `action`, so it must hold no secret."""
        ruling = ev.RulingMade(action, self.reason, self.answers, self.keeps_hold)
        self.cause = self.emit(ruling, rule).seq
        self.outcome.event, self.outcome.action = self.cause, action

    def warn(self, warning: str) -> None:
        self.outcome.warnings.append(warning)

    def require_no_question(self) -> None:
        """Refuse in mid-stage: a stopped stage resumes by replaying from its starting position."""
        public = self.state.public
        if public.round.asked:
            by_stage = self.state.terms.pace == "stage" and public.stage >= 3
            start = f"{public.turn}.{public.stage}" if by_stage else public.turn
            raise LedgerError(
                "A question has stopped the game in mid-stage, where this cannot be changed. "
                f"Rule once the stage is over{', or first rewind' if public.turn else ''}.",
                at_terminal=f"Use `supremacy rewind {self.game} --to {start}`." * bool(public.turn),
            )

    def require_playing(self, power: str) -> None:
        if power not in self.state.playing():
            raise LedgerError(f"{self.state.rules.name(power)} is out of the game.")

    @contextmanager
    def checking_position(self) -> Iterator[None]:
        """Refuse a change that adds a fault. Old faults pass, so they can be mended one by one."""
        before = {fault.partition(":")[0] for fault in faults(self.state)}
        yield
        for fault in faults(self.state):
            if fault.partition(":")[0] not in before:
                raise LedgerError(f"This would leave an impossible position: {fault}")


class Announced(Exception):
    """A draft has passed every check that comes before its ruling's effects."""


class DraftRecorder(RulingRecorder):
    """Reads a ruling as far as its announcement, and records nothing."""

    def announce(self, action: str, rule: str) -> None:
        self.outcome.action = action
        raise Announced


def require_running(game: str, state: State) -> None:
    if state.public.ending:
        raise LedgerError(
            f"{game} is over and its dice secret is out, so its play can no longer be changed."
            " A ruling can still answer a dispute, or amend the result.",
            at_terminal=f"Use `supremacy rule {game} dismiss` or `result`, or `supremacy fork` to"
            " play on from one of its rounds.",
        )


@contextmanager
def record_ruling(
    transaction: Transaction, reason: str, answers: Answers
) -> Iterator[RulingRecorder]:
    """All that the recorder emits is appended, or none of it."""
    state, secret = transaction.state, transaction.secrets.dice
    recorder = RulingRecorder(transaction.game, state, secret, transaction.now, reason, answers)
    if recorder.answers:
        held = end_of_dispute_hold(transaction.store, transaction.game, state, recorder.answers)
        recorder.keeps_hold = held is not None and held > transaction.now
    yield recorder
    transaction.append(recorder.events, recorder.state)


def checked_reason(reason: str) -> str:
    text = printable(reason)
    if not text or len(text) > MAX_REASON:
        raise LedgerError(f"Give the players a reason, of up to {MAX_REASON:,} characters.")
    return text


def _event_number(game: str, state: State, answer: int | str) -> int:
    written = re.fullmatch(r"e?([0-9]{1,9})", str(answer).strip().lower())
    if not written or not 1 <= int(written[1]) <= state.seq:
        raise LedgerError(f"{answer!s:.40} is not one of {game}'s events, e1 to e{state.seq}.")
    return int(written[1])
