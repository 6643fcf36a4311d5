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
from ledger.orders.transcripts.forms import Details, GoTo, Play, Repudiate, SetUp, TranscriptLine
from ledger.orders.transcripts.script import Need, Script
from ledger.orders.transcripts.spelling import spell_line
from ledger.orders.words import check_length
from ledger.rules.action_pace.orders import RULE, debts_of
from ledger.rules.table import Recorder
from ledger.util.errors import LedgerError


class Trial(NamedTuple):
    parts: list[str]
    """In standard spelling. A line that passes the set-up or a turn's end takes several rounds."""
    events: list[ev.Event]
    """As far as the line is complete."""
    problem: Need | str = ""

    @property
    def rolled(self) -> list[ev.Chance]:
        """What the program rolled and drew. A card that goes unseen into a hand shows nothing."""
        chance = (e for e in self.events if isinstance(e, ev.Chance) and e.source != "table")
        return [event for event in chance if getattr(event, "deck", "") != "services"]


def try_line(
    state: State, secret: bytes, now: datetime, line: TranscriptLine, *, asks: bool = False
) -> Trial:
    """The state is not changed. What cannot be played on any dice raises LedgerError."""
    _check(state, line)
    state = state.copy()
    script = Script(state, line.details, asks=asks)
    facts = Details(holdings=line.details.holdings, sightings=line.details.sightings)
    parts: list[str] = []
    events: list[ev.Event] = []
    for step in _steps(state, line, script):
        part = replace(step, details=replace(facts, roll=line.details.roll))
        played = _play(state, secret, now, spell_line(part, vocabulary(state)), script=script)
        events, facts = events + played, Details()
        if found := first_problem(state, script, played):
            return Trial([], [event for event in events if event.seq <= found[0]], found[1])
        part = replace(part, details=details_of(part.details, played))
        parts.append(spell_line(part, vocabulary(state)))
        check_length(parts[-1])
    return Trial(parts, events, script.left_over())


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


def _check(state: State, line: TranscriptLine) -> None:
    public, action, details = state.public, line.action, line.details
    if public.ending:
        raise LedgerError("The game is over.")
    if state.terms.dice != "table" and (details.dice or details.cards):
        raise LedgerError("The program rolls and draws in this game, so leave out dice and cards.")
    if isinstance(action, SetUp) and public.turn:
        raise LedgerError("The set-up has been played.")
    if isinstance(action, GoTo):
        _check_goal(state, action)
    elif not public.turn and not isinstance(action, SetUp):
        raise LedgerError("The set-up comes first. Write 'setup'.")


def _check_goal(state: State, goal: GoTo) -> None:
    public, limit = state.public, state.terms.turn_limit
    if 0 < goal.turn < public.turn:
        raise LedgerError(f"Turn {goal.turn} is over: it is turn {public.turn}.")
    if goal.turn > limit + 1 or (goal.turn > limit and goal.stage):
        raise LedgerError(f"The game ends with turn {limit}. To end it, write 'turn {limit + 1}'.")
    if goal.turn <= public.turn and 0 < goal.stage < public.round.first_stage:
        raise LedgerError(
            f"Stage {goal.stage} of turn {public.turn} is over."
            f" For the next turn's, write 'turn {public.turn + 1}' first."
        )


def _steps(state: State, line: TranscriptLine, script: Script) -> Iterator[TranscriptLine]:
    """Each is played before the next is chosen. There is none if the game is there already."""
    goal, start = line.action, state.seq
    if not isinstance(goal, GoTo):
        yield _without_event_number(state, line)
        return
    if not state.public.turn:
        yield TranscriptLine(SetUp())
    while state.public.turn < goal.turn and not state.public.ending:
        yield TranscriptLine(GoTo(turn=state.public.turn + 1))
    stage = goal.stage or int(script.has_cards)  # Fortuna's card may be written with the turn.
    if state.public.stage < stage and not state.public.ending:
        yield TranscriptLine(GoTo(stage=stage))
    if state.seq == start and (line.details.holdings or line.details.sightings):
        yield TranscriptLine(None)


def _without_event_number(state: State, line: TranscriptLine) -> TranscriptLine:
    match line.action:
        case Play(power, Default(deal=deal)) if deal in (debts := debts_of(state, power)):
            return replace(line, action=Repudiate(power, debts.index(deal) + 1))
    return line
