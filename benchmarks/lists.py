"""`python -m benchmarks.lists`: My games and the organiser's page, with 1 game and 1,000."""

import time
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import report
from benchmarks.games import BOTS, NAME
from benchmarks.report import Row
from benchmarks.serving import GAMES, copy_game, serving
from benchmarks.timing import medians
from ledger.service.access import links
from ledger.service.club.lists import PAGE
from ledger.service.commands import Ledger
from ledger.service.people import directory
from ledger.store import tables

REPEATS = 200


def _seconds(connection: HTTPConnection, address: str, token: str) -> float:
    headers = {"Authorization": f"Bearer {token}", "Accept-Encoding": "gzip"}
    start = time.perf_counter()
    connection.request("GET", address, headers=headers)
    response = connection.getresponse()
    content = response.read()
    if response.status != 200:
        raise RuntimeError(f"GET {address} got {response.status}: {content!r:.200}")
    return time.perf_counter() - start


def _first_game(ledger: Ledger) -> dict[str, tuple[str, str]]:
    """Six people, of whom one has missed a turn. Returns each case's address and token."""
    players = {power: f"Player of {power}" for power in BOTS}
    ledger.create_game(NAME, players, rules="printed", deadline="72h")
    silent, *others = BOTS
    for power in others:
        ledger.file_orders(NAME, "pass", power=power)
    ledger.advance(NAME, force=True)
    seated = directory.seated_in(ledger.store, NAME)
    return {
        "My games, for a person in one": ("/api/me/games", seated[others[0]].token or ""),
        "My games, for a person in all": ("/api/me/games", seated[silent].token or ""),
        "The organiser's page": ("/api/organiser/games", links.organiser_token(ledger.store)),
    }


def _fill(ledger: Ledger) -> None:
    """The second power's player stays in the first game alone."""
    for number in range(1, GAMES):
        copy_game(ledger, f"game-{number}")
    copies = tables.seats.update().filter_by(power=list(BOTS)[1]).where(tables.seats.c.game != NAME)
    with ledger.store.writing() as connection:
        connection.execute(
            copies.values(person=directory.add(ledger.store, "Dee", "", confirmed=True).id)
        )


def run(folder: Path) -> str:
    with Ledger.open(folder / "one.db") as one:
        cases = _first_game(one)
        one.store.backup(folder / "many.db")
        with Ledger.open(folder / "many.db") as many:
            _fill(many)
            with serving(one, folder) as small, serving(many, folder) as large:
                rows = []
                for what, request in cases.items():
                    servers = (HTTPConnection("127.0.0.1", port) for port in (large, small))
                    ours, theirs = medians(
                        REPEATS, *(partial(_seconds, s, *request) for s in servers)
                    )
                    rows.append(
                        Row(f"{what}, {GAMES:,} games", ours, "one game", theirs, "ms", 1.5)
                    )
    note = (
        f"Medians of clock time over HTTP, on SQLite, for the list's first {PAGE} games. Every game"
        " is live, and has six people of whom one is late."
    )
    return report.page(rows, [note])


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        print(run(Path(scratch)))
