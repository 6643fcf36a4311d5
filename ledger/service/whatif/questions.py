"""What is asked of a past round, as a user writes it, and the changes that it stands for."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import TypeVar

from msgspec import Struct

from ledger.engine.filing import answers_in, read_answer
from ledger.engine.rounds import stages_of_round
from ledger.engine.whatif.packets import Draft, draft_of
from ledger.engine.whatif.recorded import RecordedRound
from ledger.engine.whatif.replay import Changes
from ledger.game import events as ev
from ledger.game.ruleset import Ruleset
from ledger.game.state import Question, State
from ledger.orders import OrderError, Reading, parse_order, read_packet, split_header, vocabulary
from ledger.orders.verbs.general import EMPTY_PACKET
from ledger.rules.stages import stage_of
from ledger.rules.turn import ALL_STAGES
from ledger.service.reading.moments import find_player
from ledger.service.rulings.amendments import change_rules
from ledger.service.rulings.recorder import RulingRecorder
from ledger.util.errors import LedgerError
from ledger.util.phrases import counted, listed

T = TypeVar("T")
AFRESH = "fresh"
_MOST_NAMED = 5


class Asked(Struct, frozen=True, forbid_unknown_fields=True):
    at: str = ""
    """The round: `5`, `5.4`, or any of its events. By default, that of the first of `dice`."""
    orders: dict[str, str] = {}
    """By power, the text of a packet."""
    first: list[str] = []
    """Each a power, or `usa:4` for one stage."""
    dice: list[str] = []
    """Each as `e812=6,6`, or `e812=fresh`."""
    settings: list[str] = []
    """Each as `units.tank.price=300`."""
    runs: int = 1


def changes_of(asked: Asked, recorded: RecordedRound) -> Changes:
    start = recorded.start
    rules = _amended(start, asked.settings) if asked.settings else None
    state = State(start.seq, start.terms, rules or start.rules, start.public, start.private)
    packets: dict[str, Draft] = {}
    answers: dict[int, str] = {}
    rolled = [*asked.dice]
    for power, reading in read_packets(state, asked.orders).items():
        for answer in answers_in(reading):
            if recorded.roll_entered_for(answer.question):
                rolled.append(f"e{answer.question}={answer.value}")
            else:
                answers[answer.question] = _answer(recorded, power, answer.question, answer.value)
        if len(answers_in(reading)) < len(reading.lines):
            packets[power] = read_draft(state, power, reading)
    firsts = _once((_first(start, text) for text in asked.first), "Only one power can go first.")
    goes_first = dict.fromkeys(ALL_STAGES, firsts.pop(0)) if 0 in firsts else {}
    dice = _once((_dice(recorded, text) for text in rolled), "Give each roll's dice once.")
    changes = Changes(packets, goes_first | firsts, dice, answers, rules)
    _check_stages(state, changes)
    return changes


def _once(pairs: Iterable[tuple[int, T]], refusal: str) -> dict[int, T]:
    found: dict[int, T] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise LedgerError(refusal)
    return found


def _check_stages(start: State, changes: Changes) -> None:
    """At the stage pace, changes for other stages alone would seem to make no difference."""
    played = stages_of_round(start.terms, start.public.round.first_stage)
    if changes.dice or changes.answers or changes.rules or start.terms.pace != "stage":
        return
    words, stages = vocabulary(start), list[int | None](changes.goes_first)
    for power, draft in changes.packets.items():
        stages += [None] * len(draft.replies)
        for text in draft.adds(start, power) | draft.drops(start, power):
            with suppress(OrderError):  # A ruling may have made a line on file meaningless.
                stages.append(stage_of(start, parse_order(text, words)))
    if stages and all(stage and stage not in played for stage in stages):
        turn, wanted = start.public.turn, max(stage or 0 for stage in stages)
        later = [stage for stage in stages if stage and stage > played[-1]]
        raise LedgerError(
            f"That round plays only {stages_named(played)}, and nothing is changed there. Name"
            f" the round of the stage that you mean, such as {turn}.{min(later, default=wanted)}."
        )


def stages_named(stages: Sequence[int]) -> str:
    return f"Stage{'s' * (len(stages) > 1)} {listed(map(str, stages))}"


def read_packets(state: State, texts: dict[str, str]) -> dict[str, Reading]:
    """A packet may keep the header that it was mailed with."""
    readings = {}
    for name, text in texts.items():
        power = _playing(state, name)
        whose = f"{state.rules.name(power)}'s packet"
        if power in readings:
            raise LedgerError(f"{whose} is given twice.")
        try:
            body = split_header(text)[1].rstrip() or EMPTY_PACKET
            reading = read_packet(body, vocabulary(state), state.public.turn)
        except OrderError as error:
            raise LedgerError(f"{whose} cannot be read. {error}") from None
        if reading.errors:
            faults = (f"Line {line}: {message}" for line, message in reading.errors[:_MOST_NAMED])
            raise LedgerError(f"{whose} cannot be read. {' '.join(faults)}")
        readings[power] = reading
    return readings


def read_draft(state: State, power: str, reading: Reading) -> Draft:
    turn = state.public.turn
    draft = draft_of(reading, turn)
    if draft.lines is None and not draft.replies:
        name = state.rules.name(power)
        raise LedgerError(f"{name}'s packet has no orders for turn {turn}, not even 'pass'.")
    return draft


def _playing(state: State, name: str) -> str:
    power = find_player(state, name.strip())
    if not state.is_playing(power):
        raise LedgerError(f"{state.rules.name(power)} is out of the game in that round.")
    return power


def _answer(recorded: RecordedRound, power: str, seq: int, value: str) -> str:
    put = {event.seq: event for event in recorded.questions() if event.power == power}
    if not (asked := put.get(seq)):
        name = recorded.start.rules.name(power)
        raise LedgerError(f"e{seq} is no question that {name} met in that round.")
    question = Question(asked.seq, power, asked.kind, asked.area, asked.prompt, asked.options)
    return read_answer(vocabulary(recorded.start), question, value)


def _first(state: State, text: str) -> tuple[int, str]:
    """The stage, or 0 for all, and the power."""
    name, colon, stage = (part.strip() for part in text.partition(":"))
    if colon and stage not in tuple("34567"):
        raise LedgerError(f"Only Stages 3 to 7 have an order of play. Write {name:.40}:4, for one.")
    return int(stage or 0), _playing(state, name)


def event_of_dice(text: str) -> int:
    if not (match := re.match(r"\s*e?([0-9]{1,9})\s*=", text, re.IGNORECASE)):
        raise LedgerError(f"'{text:.40}' names no roll. Write it as e812=6,6 or e812={AFRESH}.")
    return int(match[1])


def _dice(recorded: RecordedRound, text: str) -> tuple[int, tuple[int, ...]]:
    roll, written = _roll(recorded, event_of_dice(text)), text.partition("=")[2].strip().lower()
    if written == AFRESH:
        return roll.seq, ()
    faces = re.findall(r"[^\s,+]+", written)
    for face in faces:
        if face not in tuple("123456"):
            raise LedgerError(f"No die shows {face:.20}. Each is from 1 to 6.")
    if len(faces) != len(roll.dice):
        due, real = counted(len(roll.dice), "die", "dice"), ",".join(map(str, roll.dice))
        raise LedgerError(f"e{roll.seq} is a roll of {due}, which came up {real}. Give as many.")
    return roll.seq, tuple(map(int, faces))


def _roll(recorded: RecordedRound, seq: int) -> ev.DiceRolled:
    event = next((event for event in recorded.play if event.seq == seq), None)
    event = event or recorded.roll_entered_for(seq)
    if isinstance(event, ev.DiceRolled):
        return event
    if event is None:
        span = f"e{recorded.closed.seq} to e{recorded.last}"
        raise LedgerError(f"e{seq} is no roll of that round, which was played from {span}.")
    rolls = [f"e{roll.seq} for {roll.purpose}" for roll in recorded.rolls_beside(event)]
    hint = f" The dice beside it are {listed(rolls[:_MOST_NAMED])}." if rolls else ""
    raise LedgerError(f"e{seq} is no roll of dice: it is a {event.type}.{hint}")


def _amended(start: State, settings: Sequence[str]) -> Ruleset:
    """By a ruling that is never stored, so that the same changes are allowed as by a real one."""
    recorder = RulingRecorder("", start.copy(), b"", datetime.now(UTC), "What if?", ())
    change_rules(recorder, settings)
    return recorder.state.rules
