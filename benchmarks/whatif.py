"""Playing a round again, against resolving it. docs/performance.md gives the method."""

import time
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.games import BOTS, NAME, SEED
from benchmarks.report import Row
from benchmarks.timing import cpu_seconds
from ledger.game import events as ev
from ledger.service.commands import Ledger
from ledger.service.whatif.questions import Asked
from ledger.service.whatif.replays import what_if
from projections.whatif.verdict import verdict_of

RUNS, RUNS_SECONDS = 1_000, 10


def _answer(ledger: Ledger, asked: Asked) -> None:
    verdict_of(what_if(ledger, NAME, asked))


def run(ledger: Ledger) -> str:
    ledger.create_game(NAME, dict.fromkeys(BOTS, "bot:normal"), rules="campaign", seed=SEED)
    resolving, replaying, battles = [], [], []
    while not (status := ledger.status(NAME)).ending:
        ledger.wait_for_bots(NAME)
        ledger.waits_for_bots = False  # They think outside the timing.
        seconds = cpu_seconds(partial(ledger.advance, NAME))
        played = ledger.history(NAME, since=f"e{status.round}")
        rolls = [e for e in played if isinstance(e, ev.DiceRolled) and "attack on" in e.purpose]
        if rolls:
            battles.append(Asked(dice=[f"e{rolls[0].seq}=fresh"]))
            resolving.append(seconds)
            replaying.append(cpu_seconds(partial(_answer, ledger, battles[-1])))
    many = []
    for asked in battles:
        start = time.perf_counter()
        _answer(ledger, Asked(dice=asked.dice, runs=RUNS))
        many.append(time.perf_counter() - start)
    rows = [
        Row(
            "One run, with its verdict", median(replaying), "resolving", median(resolving), "ms", 2
        ),
        Row(f"{RUNS:,} runs, the median turn", median(many), "the limit", RUNS_SECONDS, "s", 1),
        Row(f"{RUNS:,} runs, the slowest turn", max(many), "the limit", RUNS_SECONDS, "s", 1),
    ]
    return report.page(rows, [f"{len(battles)} turns had a battle."])


if __name__ == "__main__":
    with TemporaryDirectory() as folder, Ledger.open(Path(folder, "bench.db")) as opened:
        print(run(opened))
