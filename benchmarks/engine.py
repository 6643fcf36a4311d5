"""The speed of the store and the commands. docs/performance.md gives the method."""

import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import games, processes, reading, report, turns

SHORT_TURNS = 12
LONG_TURNS = 360
LONG_EVENTS = 100_000


def announce(step: str) -> None:
    print(f"{step}...", file=sys.stderr)


def run(folder: Path) -> str:
    announce("Playing the games")
    tiny = games.play(folder, 1)
    short = games.play(folder, SHORT_TURNS)
    long = games.play(folder, LONG_TURNS, keep_at=turns.first_turns(LONG_TURNS))
    if long.turns < LONG_TURNS or long.events < LONG_EVENTS:
        sys.exit(f"The long game is too short: {long}. Choose another seed in {games.__name__}.")
    announce("Reading")
    rows = [*reading.whole_game(short), *reading.whole_game(long), *reading.moments(long, short)]
    announce("Resolving turns")
    pace, work = turns.late_against_early(long)
    announce("Starting commands")
    rows += [pace, *processes.start_up(long), processes.demo()]
    announce("Exporting, importing, auditing and rebuilding")
    rows += processes.scaling(long, short, tiny)
    sizes = f"The short game has {short}, and the long one {long}."
    return report.page(rows, [sizes, work])


def main() -> None:
    if sys.platform == "win32":
        sys.exit("The benchmarks need Linux or macOS, to measure a process's memory.")
    if not (find_spec("diplomacy") and processes.SUPREMACY.exists()):
        sys.exit("Install this project and the diplomacy package first: `make bench` does both.")
    with TemporaryDirectory() as folder:
        print(run(Path(folder)))


if __name__ == "__main__":
    main()
