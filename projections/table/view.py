"""The table as a prompt or a page shows it."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import groupby
from typing import get_args

from msgspec import Struct

from ledger.engine.recording import progress
from ledger.engine.recording.progress import Dues
from ledger.game import events as ev
from ledger.game.ruleset import STAGE_NAMES
from ledger.game.state import REFEREE, State
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.sight import Sight
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.service.recording.history import last_lines, require_action_pace
from projections.panels.market import Price, market_as_played
from projections.panels.result import result
from projections.text.log import Entry, abridged, entries_of
from projections.text.sentences.words import printable, stage_title

_LEFT_OUT = (ev.Decided, ev.ChanceShown, ev.SecretRevealed, *get_args(ev.Negotiation))


class PowerAtTable(Struct, frozen=True):
    """`cash` and `dues` are None where the viewer may not see them."""

    power: str
    name: str
    playing: bool
    stages: list[int]
    """Those of 3 to 7 that it has played in this turn."""
    may_play: bool
    has_passed: bool
    cash: int | None
    dues: Dues | None
    """For the Stage 1 that is open, or else the next."""


class ToldLine(Struct, frozen=True):
    line: int
    """Its first event, by which `undo` names it."""
    text: str
    """Empty for all but the referee, since it may hold any power's secrets."""
    outcome: list[str]


class TableView(Struct, frozen=True, kw_only=True):
    game: str
    events: int
    dice: str
    turn: int
    """0 while the set-up waits for its line."""
    turn_limit: int
    stage: int
    """The one that is open, or else the next."""
    stage_name: str
    stage_is_open: bool
    result: str
    """Empty until the game ends."""
    go: str
    prices: list[Price]
    powers: list[PowerAtTable]
    lines: list[ToldLine]
    """The last few, oldest first."""


def table_view(
    ledger: LedgerReader, game: str, viewer: str = WIDEST_VIEW, lines: int = 10
) -> TableView:
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        state = ledger.store.state(game)
        require_action_pace(game, state.terms)
        sight = ledger.sight(game, viewer, state)
        told = _told_lines(ledger, game, state, sight, lines) if lines else []
    public, seen = state.public, state.view(sight.of_play).private
    stage = public.stage if public.ending else public.round.first_stage
    return TableView(
        game=game,
        events=state.seq,
        dice=state.terms.dice,
        turn=public.turn,
        turn_limit=state.terms.turn_limit,
        stage=stage,
        stage_name=STAGE_NAMES[stage],
        stage_is_open=bool(public.stage_seq),
        result=result(public.ending, state.rules).sentence if public.ending else "",
        go=progress.whose_go(state),
        prices=market_as_played(state).prices,
        powers=[_power(state, power, power in seen) for power in state.terms.players],
        lines=told,
    )


def _power(state: State, power: str, is_seen: bool) -> PowerAtTable:
    seat = state.public.seats[power]
    return PowerAtTable(
        power,
        state.rules.name(power),
        seat.playing,
        seat.bids,
        progress.may_play(state, power),
        progress.has_passed(state, power),
        state.cash(power) if is_seen else None,
        progress.dues(state, power) if is_seen and seat.playing else None,
    )


def _told_lines(
    ledger: LedgerReader, game: str, state: State, sight: Sight, count: int
) -> list[ToldLine]:
    if not (stored := last_lines(ledger.store, game, count)):
        return []
    starts = [line.seq for line in stored]
    played: list[list[ev.Event]] = [[] for _ in stored]
    for event in sight.events(ledger.store.history(game, after=starts[0])):
        if not isinstance(event, ev.Rewound):
            played[bisect_right(starts, event.seq) - 1].append(event)
    shows_text = sight.of_play == REFEREE
    return [
        ToldLine(
            line.seq,
            "\n".join(printable(part.text) for part in line.parts) * shows_text,
            outcome(events, state),
        )
        for line, events in zip(stored, played, strict=True)
    ]


def outcome(events: Iterable[ev.Event], state: State) -> list[str]:
    """What a line did, as a referee would say it. A battle's sentences tell its choices."""
    told: list[str] = []
    for is_heading, entries in groupby(entries_of(events, state), key=_is_heading):
        for entry in entries if is_heading else abridged(entries):
            if isinstance(entry.event, ev.StageOpened):
                told.append(f"{stage_title(entry.event.stage)}.")
            elif not isinstance(entry.event, _LEFT_OUT):
                told += entry.text().split("\n")
    return told


def _is_heading(entry: Entry) -> bool:
    return isinstance(entry.event, ev.StageOpened | ev.TurnEnded) and bool(entry.event.stage)
