"""`python -m benchmarks.mail`: whole runs of `mail run --once`, against an SMTP sink on loopback.

The yardstick for sending is the first release, which is taken from the repository's history.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from socketserver import StreamRequestHandler, TCPServer
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.report import Row, page
from benchmarks.sources import ROOT, older_commit
from benchmarks.timing import medians

FIRST_RELEASE = "7f3ce3a"
GAMES = 1000
RELEASE_GAMES = 40  # It would need a quarter of an hour for as many.
PLAYERS = 2
IDLE_REPEATS = 7

_METER = Path(__file__).with_name("meter.py")
_CREATE = """
import sys
from ledger import Ledger

with Ledger.open(sys.argv[1]) as ledger:
    for n in range(int(sys.argv[2])):
        players = {"usa": f"ann{n}@example.org", "ussr": f"bob{n}@example.org"}
        ledger.create_game(f"game{n}", players, rules="printed", deadline="72h")
"""
_SETTINGS = """
address = "referee@example.org"

[smtp]
host = "127.0.0.1"
port = {port}
security = "plain"
user = ""
"""


class _Time(NamedTuple):
    cpu: float
    clock: float


class _Sink(TCPServer):
    letters = 0


class _Session(StreamRequestHandler):
    server: _Sink

    def handle(self) -> None:
        self.wfile.write(b"220 ready\r\n")
        for command in self.rfile:
            if command.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.letters += b".\r\n" in self.rfile  # This reads up to the letter's end.
            self.wfile.write(b"250 ok\r\n")


class _Store:
    """New games, each of which owes its players a welcome with a map."""

    def __init__(self, source: Path, games: int, folder: Path, sink: _Sink) -> None:
        self._source, self._games, self._sink = source, games, sink
        self._path, self._settings = folder / f"{source.name}-{games}.db", folder / "mail.toml"
        self._settings.write_text(_SETTINGS.format(port=sink.server_address[1]), encoding="utf-8")
        self._python("-c", _CREATE, self._path, str(games))

    def run(self, letters: int = 0) -> _Time:
        options = ("--once", "--db", self._path, "--settings", self._settings)
        self._sink.letters, start = 0, time.perf_counter()
        usage = self._python("-I", "-S", _METER, sys.executable, "cli.py", "mail", "run", *options)
        clock = time.perf_counter() - start
        if self._sink.letters != letters:
            sys.exit(f"{self._sink.letters} letters arrived, and not {letters}.")
        return _Time(float(usage.split()[0]), clock)

    def letters_a_second(self) -> _Time:
        """Starting up is left out, since the two versions send different numbers of letters."""
        letters = self._games * PLAYERS
        busy, idle = self.run(letters), self.run()
        return _Time(*(letters / (whole - start) for whole, start in zip(busy, idle, strict=True)))

    def _python(self, *arguments: str | Path) -> str:
        environment = {**os.environ, "PYTHONPATH": str(self._source), "PYTHONDONTWRITEBYTECODE": ""}
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=self._source, env=environment, encoding="utf-8"
        )


@contextmanager
def _running_sink() -> Iterator[_Sink]:
    with _Sink(("127.0.0.1", 0), _Session) as sink:
        threading.Thread(target=sink.serve_forever, daemon=True).start()
        try:
            yield sink
        finally:
            sink.shutdown()


def main() -> None:
    with TemporaryDirectory() as name, _running_sink() as sink:
        folder = Path(name)
        release = older_commit(folder, FIRST_RELEASE)
        theirs = _Store(release, RELEASE_GAMES, folder, sink).letters_a_second()
        many, one = _Store(ROOT, GAMES, folder, sink), _Store(ROOT, 1, folder, sink)
        one.run(PLAYERS)
        ours = many.letters_a_second()
        idle = medians(IDLE_REPEATS, lambda: many.run().cpu, lambda: one.run().cpu)
    rows = [
        Row(f"An idle mail run, {GAMES:,} games", idle[0], "one game", idle[1], "ms", 1.5),
        Row("Sending, by CPU time", ours.cpu, FIRST_RELEASE, theirs.cpu, "letters/s", at_least=5),
        Row(
            "Sending, by the clock",
            ours.clock,
            FIRST_RELEASE,
            theirs.clock,
            "letters/s",
            at_least=5,
        ),
    ]
    note = (
        f"Each letter is a welcome with its game's map: {GAMES * PLAYERS:,} from this version and "
        f"{RELEASE_GAMES * PLAYERS} from {FIRST_RELEASE}, each less the time of an idle run."
    )
    print(page(rows, [note]))


if __name__ == "__main__":
    main()
