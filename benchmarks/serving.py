"""`python -m benchmarks.serving`: the web server, with 1,000 games and 50 players at once."""

import gzip
import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from itertools import cycle, islice
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from sqlalchemy import func, literal, select

from benchmarks import report
from benchmarks.games import BOTS, NAME
from benchmarks.report import Row
from ledger.service.access import links
from ledger.service.commands import Ledger
from ledger.service.office import schedule
from ledger.store import tables
from ledger.store.office.schedule_tables import schedule as wake_times
from ledger.store.office.web_tables import listings

GAMES = 1_000
PLAYERS = 50
TURNS_PLAYED = 4
IDLE_REPEATS = 60
PLAY_SECONDS = 60
BURST_REPEATS = 5
PREVIEW_LIMIT = 0.1

_POLL_SECONDS = 4  # As the page does.
# The mean seconds between one player's changes to the draft, reloads of the page, and filings.
_EDIT_SECONDS, _RELOAD_SECONDS, _FILING_SECONDS = 20, 30, 120
_COMMAND = Path(__file__).parents[1] / "cli.py"
_TIMED = {"seat": "The seat page's data", "preview": "A preview"}

Times = dict[str, list[float]]


class Seat(NamedTuple):
    game: str
    token: str
    packet: str


class Player:
    """One browser's requests. Any answer but 200 ends the benchmark."""

    def __init__(self, port: int, seat: Seat, times: Times) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        self._seat, self._times = seat, times

    def call(self, route: str, body: dict[str, Any] | None = None, method: str = "") -> bytes:
        headers = {"Authorization": f"Bearer {self._seat.token}", "Accept-Encoding": "gzip"}
        address, start = f"/api/games/{self._seat.game}/{route}", time.perf_counter()
        method = method or ("POST" if body else "GET")
        self._connection.request(method, address, json.dumps(body) if body else None, headers)
        response = self._connection.getresponse()
        content = response.read()
        self._times[route].append(time.perf_counter() - start)
        if response.status != 200:
            raise RuntimeError(f"{method} {address} got {response.status}: {content!r:.200}")
        return gzip.decompress(content) if response.getheader("content-encoding") else content

    def look(self, repeats: int = 1) -> None:
        for _ in range(repeats):
            self.call("seat")
            self.call("preview", {"text": self._seat.packet})

    def play(self, random: Random) -> None:
        """At the pace of a person who is writing a turn."""
        draft, lines = json.loads(self.call("draft")), self._seat.packet.splitlines()
        for _ in range(PLAY_SECONDS // _POLL_SECONDS):
            time.sleep(random.uniform(0.5, 1.5) * _POLL_SECONDS)
            self.call("pulse")
            seen = {key: draft[key] for key in ("revision", "base", "turn")}
            if random.random() < _POLL_SECONDS / _EDIT_SECONDS:
                text = "\n".join([*lines, f"# {random.random()}"])
                self.call("preview", {"text": text})
                self.call("choices", {"text": text})
                draft = json.loads(self.call("draft", seen | {"text": text}, "PUT"))
            elif random.random() < _POLL_SECONDS / _FILING_SECONDS:
                draft = json.loads(self.call("orders", seen | {"text": self._seat.packet}))["draft"]
            if random.random() < _POLL_SECONDS / _RELOAD_SECONDS:
                self.call("seat")


def play_opening(ledger: Ledger) -> dict[str, str]:
    """Six people who file what is suggested. Returns each one's next packet."""
    ledger.create_game(NAME, list(BOTS), rules="campaign", seed=1)
    while True:
        packets = {p: "\n".join(each.line for each in ledger.suggest(NAME, p)) for p in BOTS}
        if ledger.status(NAME).turn > TURNS_PLAYED:
            return packets
        for power, packet in packets.items():
            ledger.file_orders(NAME, packet, power=power)
        ledger.advance(NAME)


def copy_game(ledger: Ledger, name: str, original: str = NAME) -> None:
    """In SQL, since playing or importing so many games would take an hour."""
    with ledger.store.writing() as connection:
        ledger.store.add_game(name, *ledger.store.secrets(original))
        for table in (tables.seats, tables.events, tables.snapshots, listings):
            columns = [column for column in table.c if column.name not in ("id", "game")]
            rows = select(literal(name), *columns).where(table.c.game == original)
            connection.execute(table.insert().from_select([table.c.game, *columns], rows))
        schedule.wake(ledger.store, name)


def seats_in(ledger: Ledger, games: list[str], packets: dict[str, str]) -> list[Seat]:
    return [
        Seat(game, links.token_for(ledger.store, game, power), packets[power])
        for game, power in islice(zip(cycle(games), cycle(packets)), PLAYERS)
    ]


@contextmanager
def serving(ledger: Ledger, folder: Path) -> Iterator[int]:
    """Its port, once it has looked at every game as it does when it starts."""
    command = [sys.executable, str(_COMMAND), "serve", "--port", "0", "--db", ledger.store.name]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            assert server.stdout
            port = int(server.stdout.readline().partition(". Ctrl")[0].rpartition(":")[2])
            while _games_to_look_at(ledger) and server.poll() is None:
                time.sleep(0.5)
            yield port
        finally:
            server.terminate()


def _games_to_look_at(ledger: Ledger) -> int:
    with ledger.store.reading() as connection:
        is_due = (wake_times.c.wake_at == 0) & wake_times.c.worker.in_(("web", "letters"))
        return connection.scalar(select(func.count()).where(is_due)) or 0


def _idle(ports: list[int], seats: list[list[Seat]]) -> list[Times]:
    """One request at a time. The servers take turns, so that a slow spell falls on both."""
    results: list[Times] = [defaultdict(list) for _ in ports]
    for number in range(-len(BOTS), IDLE_REPEATS):
        for port, its_seats, times in zip(ports, seats, results, strict=True):
            counted = times if number >= 0 else defaultdict(list)
            Player(port, its_seats[number % PLAYERS], counted).look()
    return results


def play_together(port: int, seats: list[Seat], *, pausing: bool) -> Times:
    times: Times = defaultdict(list)

    def run(number: int) -> None:
        player = Player(port, seats[number], times)
        player.play(Random(number)) if pausing else player.look(BURST_REPEATS)

    with ThreadPoolExecutor(PLAYERS) as pool:
        list(pool.map(run, range(PLAYERS)))
    return times


def _rows(case: str, ours: Times, against: str, theirs: Times) -> Iterator[Row]:
    for route, what in _TIMED.items():
        yield Row(f"{what}, {case}", median(ours[route]), against, median(theirs[route]), "ms", 1.5)


def run(folder: Path) -> str:
    with Ledger.open(folder / "one.db") as one:
        packets = play_opening(one)
        one.store.backup(folder / "many.db")
        with Ledger.open(folder / "many.db") as many:
            for number in range(1, GAMES):
                copy_game(many, f"game-{number}")
            spread = many.games()[:: GAMES // PLAYERS]
            seats = [seats_in(one, [NAME], packets), seats_in(many, spread, packets)]
            with serving(one, folder) as small, serving(many, folder) as large:
                idle_one, idle_many = _idle([small, large], seats)
                burst_one = play_together(small, seats[0], pausing=False)
                burst_many = play_together(large, seats[1], pausing=False)
                playing = play_together(large, seats[1], pausing=True)
        events = one.status(NAME).events
    many_games, crowd = f"{GAMES:,} games", f"{GAMES:,} games and {PLAYERS} players"
    rows = [
        Row("A preview, idle", median(idle_one["preview"]), "the limit", PREVIEW_LIMIT, "ms", 1),
        *_rows(f"{many_games}, idle", idle_many, "one game, idle", idle_one),
        *_rows(f"{crowd} at a person's pace", playing, "one game, idle", idle_one),
        *_rows(f"{crowd} with no pause", burst_many, "one game, the same", burst_one),
    ]
    return report.page(rows, [_note(events, playing, burst_many)])


def _note(events: int, playing: Times, burst: Times) -> str:
    requests = sum(len(each) for times in (playing, burst) for each in times.values())
    seat, preview = (f"{1000 * quantiles(playing[route], n=20)[-1]:.0f} ms" for route in _TIMED)
    return (
        f"Medians of clock time over HTTP, from one server process on SQLite. Each game is a copy"
        f" of one with six players and {events:,} events, and each preview is of a bot's whole"
        f" packet. None of the {requests:,} requests by {PLAYERS} players failed. At a person's"
        f" pace, each polls every {_POLL_SECONDS} s, and on average edits every {_EDIT_SECONDS} s,"
        f" reloads every {_RELOAD_SECONDS} s and files every {_FILING_SECONDS} s; no round"
        f" resolves. The 95th percentiles were {seat} for the page and {preview} for a preview."
    )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(run(Path(scratch)))
