"""How soon a line is answered at the prompt and on the page, early and late in a game."""

import gc
import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from uuid import uuid4

import uvicorn
from msgspec.structs import replace

from benchmarks.report import Row, page
from ledger import bots
from ledger.frontends.opening import open_ledger
from ledger.frontends.web.access import Site
from ledger.frontends.web.app import create_app
from ledger.frontends.web.rate_limits import RateLimit
from ledger.frontends.web.server import listen, local_url
from ledger.orders import parse_order, vocabulary
from ledger.rules.stages import stage_of
from ledger.service.access import links
from ledger.service.commands import Ledger
from ledger.service.recording.commands import ends_game, record_line
from projections.table.view import outcome, table_view

GAME, POWERS = "club", ("usa", "ussr", "china")
TURNS, LONG_STAGE = 12, 600
TARGET = 0.1


class Costs(NamedTuple):
    answer: float
    with_map: float
    """With the position that the page then loads."""


def answer(ledger: Ledger, line: str) -> float | None:
    """The CPU seconds of all that the prompt does for a line. None if it is refused."""
    start = time.process_time()
    ends_game(ledger, GAME, line, asks=False)
    attempt = record_line(ledger, GAME, line, asks=False)
    outcome(attempt.events, ledger.state(GAME))
    table_view(ledger, GAME, lines=0)
    return time.process_time() - start if attempt.line.first else None


@contextmanager
def page_of(ledger: Ledger) -> Iterator[Callable[[str], Costs | None]]:
    """Serves the game from a thread, so that this process's CPU time covers both ends."""
    with listen("127.0.0.1", 0) as listener, ThreadPoolExecutor() as threads:
        unlimited = RateLimit(burst=10**9, per_second=1)
        site = Site(ledger, local_url(listener), requests=unlimited, lines=unlimited)
        options: dict[str, Any] = {"log_config": None, "lifespan": "off", "timeout_keep_alive": 600}
        server = uvicorn.Server(uvicorn.Config(create_app(site), **options))
        gc.freeze()  # As `serve` does.
        threads.submit(server.run, [listener])
        connection = HTTPConnection(*listener.getsockname())
        token = links.token_for(ledger.store, GAME, links.MASTER)

        def call(route: str, body: object = None) -> Any:
            headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": uuid4().hex}
            method, data = ("POST", json.dumps(body)) if body else ("GET", None)
            connection.request(method, f"/api/games/{GAME}/{route}", data, headers)
            response = connection.getresponse()
            assert response.status == 200, response.read()
            return json.load(response)

        def send(line: str) -> Costs | None:
            start = time.process_time()
            result = call("table/lines", {"text": line, "asks": False})
            answered = time.process_time()
            call("pulse")
            call("seat")
            costs = Costs(answered - start, time.process_time() - start)
            return costs if result["recorded"] else None

        try:
            call("board")  # As the page does when it opens.
            call("seat")
            yield send
        finally:
            connection.close()
            server.should_exit = True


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
    gc.freeze()  # As the prompt does when it starts.
    return ledger


def _timed(ledger: Ledger, lines: list[str]) -> list[float]:
    return [cost for line in lines if (cost := answer(ledger, line))]


def _page_rows(first: list[Costs], last: list[Costs]) -> Iterator[Row]:
    early, late = (median(each.answer for each in turn) for turn in (first, last))
    yield Row(f"Over HTTP, the median line of turn {TURNS}", late, "turn 1", early, "ms", 1.5)
    for turn, costs in ((1, first), (TURNS, last)):
        slowest, redrawn = map(max, zip(*costs, strict=True))
        yield Row(
            f"Over HTTP, the slowest line of turn {turn}", slowest, "the target", TARGET, "ms", 1
        )
        yield Row("The slowest with the map that follows", redrawn, "the target", TARGET, "ms", 1)


def main() -> None:
    with TemporaryDirectory() as folder:
        with _start(folder, "stage.db") as ledger:
            swaps = ["usa: trade with ussr give 1 get 1"] * LONG_STAGE
            stage = _timed(ledger, ["stage 3", *swaps])[1:]
        with _start(folder, "game.db") as ledger:
            turns = [_timed(ledger, list(lines_of_turn(ledger))) for _ in range(TURNS)]
        with _start(folder, "page.db") as ledger, page_of(ledger) as send:
            sent = [[*filter(None, map(send, list(lines_of_turn(ledger))))] for _ in range(TURNS)]
    first, last = turns[0], turns[-1]
    early, late = median(stage[:80]), median(stage[-80:])
    rows = [
        Row(f"The median line of turn {TURNS}", median(last), "turn 1", median(first), "ms", 1.5),
        Row("The slowest line of turn 1", max(first), "the target", TARGET, "ms", 1),
        Row(f"The slowest line of turn {TURNS}", max(last), "the target", TARGET, "ms", 1),
        Row(
            f"The last 80 of {len(stage)} lines in a stage", late, "the first 80", early, "ms", 1.5
        ),
        *_page_rows(sent[0], sent[-1]),
    ]
    note = (
        f"CPU time on SQLite. Three bots give the orders, with every expansion: {len(first)} lines"
        f" in turn 1, and {len(last)} in turn {TURNS}."
    )
    print(page(rows, [note]))


if __name__ == "__main__":
    main()
