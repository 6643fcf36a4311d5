"""A game's life as rounds, in memory: creating it, and closing, playing and opening each round."""

from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec.structs import replace

from ledger.crypto import beacon, dice
from ledger.crypto.keys import Secrets, public_key
from ledger.engine.absences import opening_deadline
from ledger.engine.status import everyone_has_filed
from ledger.game import events as ev
from ledger.game.evolve import begin
from ledger.game.ruleset import Ruleset
from ledger.game.state import State, Terms
from ledger.orders.transcripts.script import Script
from ledger.positions.restating import restate
from ledger.rules import REVISION
from ledger.rules.action_pace.lines import noted, play_lines
from ledger.rules.table import Recorder, Stopped, Table
from ledger.rules.turn import ALL_STAGES, play_set_up, play_stages

VOTING_RULE = "ruling.proposals"
CLOSING_RULE = "round.closing"
ABSENCE_RULE = "round.absences"


class Played(NamedTuple):
    state: State
    events: list[ev.Event]
    asked: str = ""
    """Who must answer, if a question stopped the round."""


HistoryFrom = Callable[[int], tuple[State, Sequence[ev.Event]]]
"""Given an event's number, returns the state before it and the live history from it on."""


def timestamp(state: State, now: datetime) -> str:
    """A seeded game records no times, so that a seed always gives the same bytes."""
    return "" if state.terms.seeded else now.isoformat(timespec="seconds")


def create(
    name: str,
    terms: Terms,
    rules: Ruleset,
    secrets: Secrets,
    now: datetime,
    *,
    bots: Sequence[str] = (),
    levels: Mapping[str, str] | None = None,
    draw: tuple[ev.DrawnSeat, ...] = (),
    position: State | None = None,
) -> Played:
    """A new game, up to its first wait: from the set-up, or from the end of a position's stage."""
    created = ev.GameCreated(
        name,
        terms,
        rules,
        secret_hash=dice.digest(secrets.dice),
        public_key=public_key(secrets.private_key).hex(),
        bots=tuple(bots),
        levels=dict(levels or {}),
        draw=draw,
        revision=REVISION,
        seq=1,
    )
    recorder = Recorder(begin(created))
    recorder.events.append(replace(created, created_at=timestamp(recorder.state, now)))
    if position:
        restate(recorder, position)
        _open_next(recorder, secrets.dice, now)
        return Played(recorder.state, recorder.events)
    open_round(recorder, secrets.dice, now, first_stage=0)
    if terms.beacon:
        recorder.emit(locking(recorder.state, now), CLOSING_RULE)
        return Played(recorder.state, recorder.events)
    if terms.pace == "action" and terms.dice == "table" and rules.uses("warlords"):
        return Played(recorder.state, recorder.events)  # It waits for the neutrals' dice.
    played = resolve(recorder.state, secrets.dice, now)
    return played._replace(events=recorder.events + played.events)


def open_round(
    recorder: Recorder, secret: bytes, now: datetime, first_stage: int, asked: str = ""
) -> None:
    deadline = ""
    if recorder.state.terms.deadline:
        deadline = opening_deadline(recorder.state, now, asked).isoformat(timespec="seconds")
    seed_hash = dice.digest(dice.round_seed(secret, "public", recorder.state.seq + 1))
    recorder.cause = 0
    lines = noted(recorder.state, "lines")
    recorder.emit(ev.RoundOpened(first_stage, seed_hash, deadline, asked, lines), "round.opening")


def _open_next(recorder: Recorder, secret: bytes, now: datetime) -> None:
    if recorder.state.public.stage_seq:  # At the action pace, it takes more lines.
        open_round(recorder, secret, now, recorder.stage)
        return
    if recorder.stage == ALL_STAGES[-1] or not recorder.turn:
        recorder.turn, recorder.stage = recorder.turn + 1, 0
    open_round(recorder, secret, now, recorder.stage + 1)


def running_deadline(state: State) -> datetime | None:
    """None if the round has no deadline, or is paused."""
    wait = state.public.round
    return datetime.fromisoformat(wait.deadline) if wait.deadline and not wait.paused else None


def deadline_passed(state: State, now: datetime) -> bool:
    deadline = running_deadline(state)
    return deadline is not None and now >= deadline


def is_due(state: State, now: datetime) -> bool:
    wait = state.public.round
    if state.public.ending:
        return False
    if wait.beacon_round:
        return bool(wait.beacon_signature)
    return wait.frozen or everyone_has_filed(state) or deadline_passed(state, now)


def locking(state: State, now: datetime, forced: bool = False) -> ev.PacketsLocked:
    """The event that locks the open round. All of it follows from the public state and the time."""
    chain = state.terms.beacon
    assert chain
    number = beacon.deciding_round(chain, now)
    return ev.PacketsLocked(
        closing(state).commitments,
        locked_at=now.astimezone(UTC).isoformat(timespec="seconds"),
        beacon_round=number,
        due_at=beacon.published_at(chain, number).isoformat(),
        forced=forced,
    )


def closing(state: State, forced: bool = False) -> ev.RoundClosed:
    """The event that closes the open round. Anyone can work it out from the public state."""
    public = state.public
    if public.round.asked or not public.round.first_stage or state.terms.pace == "action":
        return ev.RoundClosed(dict(public.round.filed), REVISION, forced=forced)
    packets = {power: public.seats[power].commitments.get(public.turn) for power in state.playing()}
    commitments = {power: commitment for power, commitment in packets.items() if commitment}
    missed = tuple(power for power in packets if power not in commitments)
    return ev.RoundClosed(commitments, REVISION, missed, forced)


def resolve(
    state: State,
    secret: bytes,
    now: datetime,
    history_from: HistoryFrom | None = None,
    forced: bool = False,
    script: Script | None = None,
) -> Played:
    """Close the open round, play it, reveal its seed, and open the next. Mutates `state`."""
    opened_by = state.public.round.seq
    recorder = Recorder(state)
    recorder.cause = opened_by
    closed = recorder.emit(closing(state, forced), CLOSING_RULE)
    earlier = None
    if state.public.round.asked and history_from:
        before, recorded = history_from(state.public.stage_seq)
        earlier = before, [*recorded, closed]
    played = adjudicate(state, secret, closed, earlier, script)
    recorder = Recorder(played.state)
    recorder.cause = closed.seq
    seed = dice.round_seed(secret, "public", opened_by)
    recorder.emit(ev.SeedRevealed(opened_by, seed.hex()), CLOSING_RULE)
    if played.state.public.ending:
        recorder.emit(ev.SecretRevealed(secret.hex()), CLOSING_RULE)
    elif played.asked:
        open_round(recorder, secret, now, recorder.stage, played.asked)
    else:
        _open_next(recorder, secret, now)
    return played._replace(events=[closed, *played.events, *recorder.events])


def adjudicate(
    state: State,
    secret: bytes,
    closed: ev.RoundClosed,
    earlier: tuple[State, Sequence[ev.Event]] | None = None,
    script: Script | None = None,
) -> Played:
    """Play a round by the rules, from the state just after it closed. Mutates `state`.

    After a question, `earlier` is the state before the interrupted stage opened, and the live
    history from there up to `closed`. At the action pace, a `script` stands in for the line's own.
    """
    wait, turn = state.public.round, state.public.turn
    chance = dice.SealedDice(secret, wait.seq, closed.commitments, wait.beacon_signature)
    table = Table(earlier[0], chance, earlier[1]) if earlier else Table(state, chance)
    table.turn, table.script = turn, script
    try:
        play_round(table, wait.first_stage, resuming=bool(earlier))
    except Stopped as stopped:
        return Played(table.state, table.events, stopped.asked)
    table.expect_nothing_left()
    return Played(table.state, table.events)


def play_round(table: Table, first_stage: int, *, resuming: bool = False) -> None:
    """Play as far as the game's pace goes in one round. A question raises Stopped."""
    if table.state.terms.pace == "action":
        play_lines(table, first_stage)
        return
    stages = stages_of_round(table.state.terms, first_stage)
    if first_stage:
        play_stages(table, stages, ends_turn=ALL_STAGES[-1] in stages, resuming=resuming)
    else:
        play_set_up(table)


def stages_of_round(terms: Terms, first_stage: int) -> tuple[int, ...]:
    last = max(2, first_stage) if terms.pace == "stage" else ALL_STAGES[-1]
    return ALL_STAGES[max(0, first_stage - 1) : last]
