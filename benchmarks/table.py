"""How soon a line is answered at the prompt: early and late in a game, and in a long stage."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from benchmarks.report import Row, page
from ledger import bots
from ledger.frontends.opening import open_ledger
from ledger.orders import parse_order, vocabulary
from ledger.rules.stages import stage_of
from ledger.service.commands import Ledger
from ledger.service.recording.commands import ends_game, record_line
from projections.table.view import outcome, table_view

GAME, POWERS = "club", ("usa", "ussr", "china")
TURNS, LONG_STAGE = 12, 600
TARGET = 0.1


def answer(ledger: Ledger, line: str) -> float | None:
    """The CPU seconds of all that the prompt does for a line. None if it is refused."""
    start = time.process_time()
    ends_game(ledger, GAME, line, asks=False)
    attempt = record_line(ledger, GAME, line, asks=False)
    outcome(attempt.events, ledger.state(GAME))
    table_view(ledger, GAME, lines=0)
    return time.process_time() - start if attempt.line.first else None


def lines_of_turn(ledger: Ledger) -> Iterator[str]:
    """What bots would order, stage by stage."""
    state = ledger.state(GAME)
    state.terms = replace(state.terms, pace="turn")
    stages: list[list[str]] = [[], *([f"stage {stage}"] for stage in range(1, 8))]
    for power in state.playing():
        for each in bots.suggest(state.view(power), power, ledger.store.history(GAME)):
            stage = stage_of(state, parse_order(each.line, vocabulary(state)))
            stages[stage or 0].append(f"{power}: {each.line}")
    yield from (line for stage in stages for line in stage)
    yield f"turn {state.public.turn + 1}"


def _start(folder: str, name: str) -> Ledger:
    ledger = open_ledger(Path(folder, name), create=True)
    ledger.create_game(GAME, POWERS, pace="action", rules="campaign", turns=TURNS + 1, seed=1)
    return ledger


def _timed(ledger: Ledger, lines: list[str]) -> list[float]:
    return [cost for line in lines if (cost := answer(ledger, line))]


def main() -> None:
    with TemporaryDirectory() as folder:
        with _start(folder, "stage.db") as ledger:
            swaps = ["usa: trade with ussr give 1 get 1"] * LONG_STAGE
            stage = _timed(ledger, ["stage 3", *swaps])[1:]
        with _start(folder, "game.db") as ledger:
            turns = [_timed(ledger, list(lines_of_turn(ledger))) for _ in range(TURNS)]
    first, last = turns[0], turns[-1]
    early, late = median(stage[:80]), median(stage[-80:])
    rows = [
        Row(f"The median line of turn {TURNS}", median(last), "turn 1", median(first), "ms", 1.5),
        Row("The slowest line of turn 1", max(first), "the target", TARGET, "ms", 1),
        Row(f"The slowest line of turn {TURNS}", max(last), "the target", TARGET, "ms", 1),
        Row(
            f"The last 80 of {len(stage)} lines in a stage", late, "the first 80", early, "ms", 1.5
        ),
    ]
    note = (
        f"CPU time on SQLite. Three bots give the orders, with every expansion: {len(first)} lines"
        f" in turn 1, and {len(last)} in turn {TURNS}."
    )
    print(page(rows, [note]))


if __name__ == "__main__":
    main()
