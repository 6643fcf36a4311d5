"""Recording a transcript or one line, asking what a line lacks, and taking the last one back."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ledger.engine.receipts import Remark
from ledger.engine.recording.entering import Trial, enter, try_line
from ledger.engine.recording.needs import as_error
from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders import OrderError, Vocabulary, vocabulary
from ledger.orders.transcripts.forms import Action, GoTo, Ruling, Undo
from ledger.orders.transcripts.reading import numbered_lines, read_line
from ledger.orders.transcripts.script import Need
from ledger.orders.transcripts.spelling import spell_line
from ledger.orders.words import split_words
from ledger.rules.action_pace.orders import RULE
from ledger.rules.personnel.officers import roster_of
from ledger.service import rulings
from ledger.service.access import seats
from ledger.service.idempotency import Request
from ledger.service.recording.history import last_lines, require_action_pace
from ledger.service.rulings.actions import NOT_ON_THE_POSITION, read_words
from ledger.service.rulings.recorder import require_running
from ledger.service.rulings.rewinds import take_back
from ledger.service.transactions import LedgerWriter, Transaction
from ledger.util.errors import LedgerError, StoreError

_MOST_ERRORS = 20
ENDS_THE_GAME = "That ends the game, and cannot be undone."


class Recorded(Struct, frozen=True, kw_only=True):
    """What became of one line."""

    text: str = ""
    """In standard spelling. For `undo`, the line that it took back."""
    first: int = 0
    """Its first event, by which `undo` names it. 0 if nothing was stored."""
    last: int = 0
    undone: bool = False
    warnings: list[str] = []
    need: Need | None = None
    error: str = ""
    number: int = 0
    """Its place in a transcript."""


class Attempt(Struct, frozen=True):
    line: Recorded
    events: list[ev.Event]
    """The referee's. Those stored or, for a line that lacks something, those played so far."""


class Recording(Struct, kw_only=True):
    accepted: bool
    lines: list[Recorded] = []
    errors: list[Remark] = []
    ends_game: bool = False
    """Whether it does or, if that is all that refused it, would."""


class Seen(Struct, frozen=True):
    """What a device showed when a line was entered. Another may have recorded more since."""

    line: int | None = None
    """The last one, which is the only one that an `undo` may take back. 0 if there was none."""
    turn: int | None = None
    """The only one in which the line may be played."""


_ANYTHING = Seen()


class _Refused(Exception):
    """Undoes what a transcript has stored so far."""

    def __init__(self, errors: list[Remark], *, ends_game: bool = False) -> None:
        self.recording = Recording(accepted=False, errors=errors, ends_game=ends_game)


def record(
    ledger: LedgerWriter, game: str, text: str, request_id: str = "", *, may_end: bool = True
) -> Recording:
    """All of a transcript, or none. A choice that it leaves out takes its default."""
    with ledger.transaction(game) as transaction:
        require_action_pace(transaction.game, transaction.state.terms)
        request = Request(ledger.store, transaction.game, request_id, "record", text)
        if earlier := request.earlier_result(Recording):
            return earlier
        if not (lines := list(numbered_lines(text))):
            raise LedgerError("The transcript has no lines.")
        try:
            with transaction.savepoint():
                recorded = _record_all(ledger, transaction, lines)
                ends = bool(transaction.state.public.ending)
                if ends and not may_end:
                    raise _Refused([Remark(lines[-1][0], ENDS_THE_GAME)], ends_game=True)
        except _Refused as refused:
            return refused.recording
        request.remember(recording := Recording(accepted=True, lines=recorded, ends_game=ends))
        return recording


def _record_all(
    ledger: LedgerWriter, transaction: Transaction, lines: Sequence[tuple[int, str]]
) -> list[Recorded]:
    recorded: list[Recorded] = []
    standing: list[Recorded] = []
    for place, (number, text) in enumerate(lines):
        if recorded and transaction.state.public.ending:
            ended = f"Line {recorded[-1].number} ends the game, so no line can follow it."
            raise _Refused([Remark(number, ended)])
        if split_words(text) == ["undo"] and standing and not (last := standing.pop()).first:
            line = replace(last, undone=True)  # It went to where the game was, and stored nothing.
        else:
            line = _attempt(ledger, transaction, text, asks=False)[0].line
        if error := as_error(line.need) if line.need else line.error:
            later = _unreadable(transaction.state, lines[place + 1 :])
            raise _Refused([Remark(number, error), *later])
        recorded.append(replace(line, number=number, text=line.text or text))
        standing += recorded[-1:] * (not line.undone)
    return recorded


def _unreadable(state: State, lines: Sequence[tuple[int, str]]) -> list[Remark]:
    errors, words = [], _words(state)
    for number, text in lines:
        try:
            read_line(text, words)
        except OrderError as error:
            errors.append(Remark(number, error.message))
        if len(errors) == _MOST_ERRORS:
            break
    return errors


def record_line(
    ledger: LedgerWriter,
    game: str,
    text: str,
    *,
    asks: bool = True,
    request_id: str = "",
    seen: Seen = _ANYTHING,
) -> Attempt:
    """Store one line if it is complete and legal, or else say what it lacks or has wrong.

    With `asks`, it lacks each choice that comes up after its last die. Sent again with its
    `request_id`, a stored line changes nothing, and gets its first answer.
    """
    with ledger.transaction(game) as transaction:
        game = transaction.game
        require_action_pace(game, transaction.state.terms)
        request = Request(ledger.store, game, request_id, "record a line", text)
        if earlier := request.earlier_result(Recorded):
            return Attempt(earlier, events_of(ledger, game, earlier))
        if seen.turn not in (None, turn := transaction.state.public.turn):
            late = f"This was entered in turn {seen.turn}, and it is now turn {turn}."
            return Attempt(Recorded(error=late), [])
        attempt, trial = _attempt(ledger, transaction, text, asks=asks, seen=seen)
        if attempt.line.first:
            request.remember(attempt.line)
        elif trial and trial.rolled:
            _hold_to_chance(transaction, trial)
        return attempt


def check_line(ledger: LedgerWriter, game: str, text: str, *, asks: bool = True) -> Attempt:
    """What a line lacks or has wrong, with nothing stored and no lock taken.

    It looks no further than the program's first roll, and only reads a ruling or an `undo`.
    """
    _, trial = _try(ledger, game, text, asks)
    if first_roll := _first_roll(trial):
        return Attempt(Recorded(), [event for event in trial.events if event.seq < first_roll])
    return _unstored(trial)


def ends_game(ledger: LedgerWriter, game: str, text: str, *, asks: bool = True) -> bool:
    """Whether a line would. No `undo` can take that back. An order's own roll is not foretold."""
    action, trial = _try(ledger, game, text, asks)
    if isinstance(action, Ruling):
        return split_words(action.words) == ["end"]
    if trial.problem or (_first_roll(trial) and not isinstance(action, GoTo)):
        return False
    return any(isinstance(event, ev.GameEnded) for event in trial.events)


def _try(ledger: LedgerWriter, game: str, text: str, asks: bool) -> tuple[Action | None, Trial]:
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        state, secret = ledger.store.state(game), seats.secrets_of(ledger.store, game).dice
    require_action_pace(game, state.terms)
    try:
        line = read_line(text, _words(state))
        if isinstance(line.action, Ruling | Undo):
            return line.action, Trial([spell_line(line, _words(state))], [])
        return line.action, try_line(state, secret, ledger.clock(), line, asks=asks)
    except LedgerError as error:
        return None, Trial([], [], error.message)


def _first_roll(trial: Trial) -> int:
    rolls = (e.seq for e in trial.events if isinstance(e, ev.Chance) and e.source != "table")
    return next(rolls, 0)


def events_of(ledger: LedgerWriter, game: str, line: Recorded) -> list[ev.Event]:
    """Even if it has been undone since."""
    if not line.first:
        return []
    return list(ledger.store.history(game, line.last, after=line.first - 1, voided=True))


def _attempt(
    ledger: LedgerWriter, transaction: Transaction, text: str, *, asks: bool, seen: Seen = _ANYTHING
) -> tuple[Attempt, Trial | None]:
    """With the trial, if the line got as far as one."""
    start, state = len(transaction.events), transaction.state
    try:
        line = read_line(text, _words(state))
        if isinstance(line.action, Undo):
            return Attempt(_undo(transaction, seen.line), transaction.events[start:]), None
        if isinstance(line.action, Ruling):
            warnings = _rule(ledger, transaction.game, line.action)
            return _stored(transaction.events[start:], warnings), None
        trial = try_line(state, transaction.secrets.dice, transaction.now, line, asks=asks)
    except StoreError:
        raise
    except LedgerError as error:
        return Attempt(Recorded(error=error.message), []), None
    if trial.problem or not trial.parts:
        return _unstored(trial), trial
    return _stored(_enter(transaction, trial), trial.warnings), trial


def _rule(ledger: LedgerWriter, game: str, ruling: Ruling) -> list[str]:
    words = read_words(ruling.words, read_files=False)
    if words[0] in NOT_ON_THE_POSITION:
        raise LedgerError(f"'{words[0]}' is for the game master, not for a transcript.")
    return rulings.rule(ledger, game, words, ruling.reason).warnings


def _enter(transaction: Transaction, trial: Trial) -> list[ev.Event]:
    state = transaction.state
    events = enter(state, transaction.secrets.dice, transaction.now, trial.parts)
    transaction.append(events, state)
    return events


def _stored(events: list[ev.Event], warnings: Sequence[str]) -> Attempt:
    text = "\n".join(event.text for event in events if isinstance(event, ev.LineEntered))
    line = Recorded(text=text, first=events[0].seq, last=events[-1].seq, warnings=[*warnings])
    return Attempt(line, events)


def _unstored(trial: Trial) -> Attempt:
    if isinstance(trial.problem, Need):
        return Attempt(Recorded(need=trial.problem), trial.events)
    if trial.problem:
        return Attempt(Recorded(error=trial.problem), [])
    return Attempt(Recorded(text="\n".join(trial.parts)), trial.events)


def _undo(transaction: Transaction, last_seen: int | None) -> Recorded:
    require_running(transaction.game, transaction.state)
    found = last_lines(transaction.store, transaction.game, 1)
    if not found:
        raise LedgerError("There is no line to take back.")
    if last_seen not in (None, found[0].seq):
        raise LedgerError("That is no longer the last line. Look at the last one, and try again.")
    seq = take_back(transaction, found[0].seq, "the last line is taken back", ()).event
    text = "\n".join(part.text for part in found[0].parts)
    return Recorded(text=text, first=seq, last=transaction.state.seq, undone=True)


def _hold_to_chance(transaction: Transaction, trial: Trial) -> None:
    """Nobody may try the program's dice unseen, or get others by sending the line again.

    A round's dice follow from its number, so the steps that lead up to a question are stored.
    """
    if trial.parts and isinstance(trial.problem, Need):
        _enter(transaction, trial)
    rolled = [event for event in trial.rolled if event.seq > transaction.state.seq]
    rolls = tuple(
        (e.roller, e.dice) for e in rolled if isinstance(e, ev.DiceRolled) and not e.audience
    )
    cards = sum(isinstance(event, ev.CardDrawn) for event in rolled)
    noted = [(event.rolls, event.cards) for event in transaction.of_round(ev.ChanceShown)]
    if (rolls or cards) and (rolls, cards) not in noted:
        transaction.record(ev.ChanceShown(rolls, cards), RULE)


def _words(state: State) -> Vocabulary:
    """Before the set-up, its officers can already be named."""
    if state.public.turn or not state.rules.uses("unconventional"):
        return vocabulary(state)
    roster = (each for power in state.terms.players for each in roster_of(state.rules, power))
    return Vocabulary(state.rules, state.terms.players, tuple(each[:2] for each in roster))
