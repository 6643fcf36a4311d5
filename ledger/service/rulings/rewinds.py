"""Taking a game back to just before one of its rounds was played."""

from collections.abc import Iterator, Sequence
from typing import Literal

from ledger.engine import absences, rounds
from ledger.game import events as ev
from ledger.game.state import State
from ledger.service.rulings import players
from ledger.service.rulings.recorder import (
    Answers,
    Outcome,
    RulingRecorder,
    record_ruling,
    require_running,
)
from ledger.service.rulings.round_starts import find_round
from ledger.service.transactions import Transaction
from ledger.util.errors import LedgerError

_RULE = "ruling.rewind"
Mode = Literal["rerun", "reopen", "undo"]


def rewind_target(transaction: Transaction, to: str | int, reopen: bool) -> State:
    """The state that a rewind goes back to."""
    game, now = transaction.game, transaction.state.public.round
    require_running(game, transaction.state)
    start = find_round(transaction.store, game, to)
    if not start.played and not (reopen and (now.frozen or now.beacon_round)):
        raise LedgerError(f"That round of {game} has yet to be played.")
    state = transaction.store.state(game, start.last)
    if not state.public.round.first_stage and not state.public.round.asked:
        raise LedgerError("The set-up cannot be rewound. Start a new game instead.")
    return state


def make_rewind(
    transaction: Transaction, to: str | int, reason: str, answers: Answers, reopen: bool
) -> Outcome:
    state = rewind_target(transaction, to, reopen)
    mode: Mode = "undo" if state.terms.pace == "action" else "reopen" if reopen else "rerun"
    return _go_back(transaction, state, mode, reason, answers)


def take_back(transaction: Transaction, line: int, reason: str, answers: Answers) -> Outcome:
    """At the action pace, void what a line did, and all since."""
    state = transaction.store.state(transaction.game, line)
    return _go_back(transaction, state, "undo", reason, answers)


def _go_back(
    transaction: Transaction, state: State, mode: Mode, reason: str, answers: Answers
) -> Outcome:
    reopen = mode == "reopen"
    with record_ruling(transaction, reason, answers) as recorder:
        last, wait = state.seq, state.public.round
        voided = list(transaction.store.history(recorder.game, after=last))
        state.seq, away = recorder.state.seq, absences.standing(recorder.state)
        recorder.state, recorder.turn, recorder.stage = state, state.public.turn, state.public.stage
        rewound = ev.Rewound(last, mode, recorder.reason, recorder.answers)
        seq = recorder.emit(rewound, _RULE).seq
        if away != absences.standing(state):
            recorder.emit(away, rounds.ABSENCE_RULE)
        if reopen:
            rounds.open_round(recorder, recorder.secret, recorder.now, wait.first_stage, wait.asked)
        _restate_what_stands(recorder, voided, seq)
        voids = f"void e{last + 1} to e{seq - 1}, and " if voided else ""
        action = voids + describe_rewind(state, reopen)
        warnings = list(warnings_of(state, voided, reopen))
    return Outcome(game=recorder.game, event=seq, action=action, warnings=warnings)


def _restate_what_stands(
    recorder: RulingRecorder, voided: Sequence[ev.Event], rewound: int
) -> None:
    """A player who has left does not come back, and a host cannot unsee the others' secrets."""
    latest = {event.power: event for event in voided if isinstance(event, ev.PlayerReplaced)}
    recorder.reason, recorder.answers = "A rewind does not undo a change of player.", (rewound,)
    for power, replaced in latest.items():
        holder = "the bot" if replaced.bot else "its new player"
        recorder.cause = rewound
        recorder.announce(f"leave {recorder.state.rules.name(power)} with {holder}", players.RULE)
        recorder.emit(ev.PlayerReplaced(power, replaced.bot, replaced.level), players.RULE)
    if any(isinstance(event, ev.GameUnsealed) for event in voided):
        recorder.cause = rewound
        recorder.emit(ev.GameUnsealed("A rewind does not undo an unsealing."), _RULE)


def describe_rewind(state: State, reopen: bool) -> str:
    public = state.public
    where = f"turn {public.turn}" if public.turn else "the set-up"
    if public.round.asked:
        where = f"a question of {where}"
    elif public.round.first_stage > 1:
        where = f"Stage {public.round.first_stage} of {where}"
    if state.terms.pace == "action":
        return f"go back to {where}, to record it again"
    if reopen:
        return f"reopen {where} with a new seed"
    return f"go back to {where}, to run it again with the same packets and dice"


def warnings_of(state: State, voided: Sequence[ev.Event], reopen: bool) -> Iterator[str]:
    for event in voided:
        if isinstance(event, ev.RulingMade) and event.rule != players.RULE:
            yield f"The ruling e{event.seq} ({event.action}) is void too. Make it again if need be."
    filers = {e.power for e in voided if isinstance(e, ev.PacketCommitted) and e.turns}
    if people := [state.rules.name(power) for power in state.people() if power in filers]:
        yield f"The packets filed since by {', '.join(people)} are void, and must be sent again."
    if any(isinstance(event, ev.AnswerFiled) for event in voided):
        yield "The questions answered since will be asked again, with new dice after them."
    if not reopen and state.public.round.asked:
        yield "The same answer will be used. To take another, reopen the round."
    if any(isinstance(event, ev.SecretsLearned) for event in voided):
        yield "Secrets were learned in the voided play, and the players still know them."
