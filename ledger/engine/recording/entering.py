"""Trying a line on a copy of the game, and playing it once it is complete and legal."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from ledger.engine import rounds
from ledger.engine.recording.details import details_of
from ledger.engine.recording.needs import first_problem
from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders import vocabulary
from ledger.orders.forms import Default
from ledger.orders.transcripts.forms import (
    Action,
    Details,
    GoTo,
    Play,
    Repudiate,
    SetUp,
    TranscriptLine,
)
from ledger.orders.transcripts.script import Need, Script
from ledger.orders.transcripts.spelling import spell_line
from ledger.orders.words import check_length
from ledger.rules.action_pace.lines import noted
from ledger.rules.action_pace.orders import RULE, debts_of, stage_needed
from ledger.rules.fortuna import UNTURNED
from ledger.rules.table import Recorder
from ledger.util.errors import LedgerError

_MOST_TURNS = 100
_ROLLED_SET_UP = (
    "No 'setup' line gives the warlords' and pirates' dice, so the program has rolled them."
    " Where the board differs, correct it with 'give' and 'take'."
)


class _Step(NamedTuple):
    part: TranscriptLine
    is_told: bool = True
    """Whether the typed line's dice, cards and choices are for it."""


class Trial(NamedTuple):
    parts: list[str]
    """Those that are complete, in standard spelling. A line may take several rounds."""
    events: list[ev.Event]
    """As far as the line is complete."""
    problem: Need | str = ""
    warnings: Sequence[str] = ()

    @property
    def rolled(self) -> list[ev.Chance]:
        """What the program rolled and drew. A card that goes unseen into a hand shows nothing."""
        chance = (e for e in self.events if isinstance(e, ev.Chance) and e.source != "table")
        return [event for event in chance if getattr(event, "deck", "") != "services"]


def try_line(
    state: State, secret: bytes, now: datetime, line: TranscriptLine, *, asks: bool = False
) -> Trial:
    """The state is not changed. What cannot be played on any dice raises LedgerError."""
    _check(state, line, asks)
    state = state.copy()
    own = Script(state, line.details, asks=asks)
    parts: list[str] = []
    events: list[ev.Event] = []
    warnings: list[str] = []
    for part, is_told in _steps(state, line, own):
        script = own if is_told else Script(state, part.details)
        played = _play(state, secret, now, spell_line(part, vocabulary(state)), script=script)
        events += played
        if found := first_problem(state, script, played):
            return Trial(parts, [event for event in events if event.seq <= found[0]], found[1])
        if not is_told:
            warnings += [_ROLLED_SET_UP] if isinstance(part.action, SetUp) else script.warnings
        part = replace(part, details=details_of(part.details, played))
        parts.append(spell_line(part, vocabulary(state)))
        check_length(parts[-1])
    return Trial(parts, events, own.left_over(), warnings + own.warnings)


def enter(state: State, secret: bytes, now: datetime, parts: Sequence[str]) -> list[ev.Event]:
    """Play a trial's parts from their text alone, as the audit will. Mutates `state`."""
    each = (_play(state, secret, now, text, bool(number)) for number, text in enumerate(parts))
    return [event for events in each for event in events]


def _play(
    state: State,
    secret: bytes,
    now: datetime,
    text: str,
    continues: bool = False,
    script: Script | None = None,
) -> list[ev.Event]:
    recorder = Recorder(state)
    recorder.emit(ev.LineEntered(text, continues, audience=()), RULE)
    return recorder.events + rounds.resolve(state, secret, now, script=script).events


def _check(state: State, line: TranscriptLine, asks: bool) -> None:
    public, action, details = state.public, line.action, line.details
    if public.ending:
        raise LedgerError("The game is over.")
    if state.terms.dice != "table" and (details.dice or details.cards):
        raise LedgerError("The program rolls and draws in this game, so leave out dice and cards.")
    if isinstance(action, SetUp) and public.turn:
        raise LedgerError("The set-up has been played.")
    if isinstance(action, GoTo):
        _check_goal(state, action)
    elif asks and not public.turn and not isinstance(action, SetUp):
        raise LedgerError("The set-up comes first. Write 'setup'.")


def _check_goal(state: State, goal: GoTo) -> None:
    public, limit = state.public, state.terms.turn_limit
    if 0 < goal.turn < public.turn:
        raise LedgerError(f"Turn {goal.turn} is over: it is turn {public.turn}.")
    # The end cannot be undone, so a slip such as 13 for 3 must not reach it.
    is_last = max(public.turn, 1) == limit
    if goal.turn > limit and not (is_last and goal == GoTo(turn=limit + 1)):
        how = f"'turn {limit + 1}'" + f" in turn {limit}, or 'rule end' now" * (not is_last)
        raise LedgerError(f"The game ends with turn {limit}. To end it, write {how}.")
    if goal.turn > public.turn + _MOST_TURNS:
        raise LedgerError(f"One line goes on by at most {_MOST_TURNS} turns.")
    if goal.turn <= public.turn and 0 < goal.stage < public.round.first_stage:
        raise LedgerError(
            f"Stage {goal.stage} of turn {public.turn} is over."
            f" For the next turn's, write 'turn {public.turn + 1}' first."
        )


def _steps(state: State, line: TranscriptLine, script: Script) -> Iterator[_Step]:
    """Each is played before the next is chosen. There is none if the game is there already."""
    action, details = line.action, line.details
    bare = Details(roll=details.roll)
    facts = replace(bare, holdings=details.holdings, sightings=details.sightings)
    if not state.public.turn and not isinstance(action, SetUp):
        has_its_dice = isinstance(action, GoTo) and bool(details.dice) and not details.cards
        is_told = script.asks or details.roll or has_its_dice
        yield _Step(TranscriptLine(SetUp(), bare if is_told else Details(roll=True)), is_told)
    if not isinstance(action, GoTo):
        if isinstance(action, Play) and not state.public.stage_seq:
            due = state.public.stage + 1
            if stage_needed(state, action.order) == due:
                yield _Step(TranscriptLine(GoTo(stage=due), bare))
        yield _Step(TranscriptLine(_without_event_number(state, action), facts))
        return
    for goal, is_told in _way_to(state, action, script):
        yield _Step(TranscriptLine(goal, facts if is_told else bare), is_told)
        facts = bare if is_told else facts
    if facts != bare and not state.public.ending:
        yield _Step(TranscriptLine(None, facts))


def _way_to(state: State, goal: GoTo, script: Script) -> Iterator[tuple[GoTo, bool]]:
    """Fortuna gets a step of its own. The line tells only of the card of the turn that it names."""
    has_fortuna = state.rules.uses("fortuna")
    while state.public.turn < goal.turn and not state.public.ending:
        if has_fortuna and not state.public.stage:
            yield GoTo(stage=1), False
        yield GoTo(turn=state.public.turn + 1), True
    if state.public.ending:
        return
    is_late = noted(state, UNTURNED) and script.gives(state.rules.fortuna.deck)
    if is_late or (has_fortuna and not state.public.stage and (goal.stage or script.has_cards)):
        yield GoTo(stage=1), True
    if state.public.stage < goal.stage:
        yield GoTo(stage=goal.stage), True


def _without_event_number(state: State, action: Action | None) -> Action | None:
    match action:
        case Play(power, Default(deal=deal)) if deal in (debts := debts_of(state, power)):
            return Repudiate(power, debts.index(deal) + 1)
    return action
