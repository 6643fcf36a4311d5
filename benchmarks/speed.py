"""`python -m benchmarks.speed`: whole games of bots, and adjudication, both pure and compiled.

The yardstick for games is an earlier release, which is taken from the repository's history.
"""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import click
import msgspec

from benchmarks.report import Row, page
from benchmarks.sources import ROOT, install_compiled, is_compiled, older_commit
from benchmarks.timing import interleave

RELEASE = "b619e56"
RULES = {"printed": (), "campaign": ("campaign",)}
"""Each with what that release calls it."""


def _environment(source: Path) -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, (source, ROOT)))}


@contextmanager
def _player(source: Path, *rules: str) -> Iterator[Callable[[], list[str]]]:
    """Gives a function that plays the next game, and returns its CPU seconds and its digest."""
    command = [sys.executable, "-P", str(ROOT / "benchmarks" / "player.py"), "normal", *rules]
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, env=_environment(source), stdin=pipe, stdout=pipe, encoding="utf-8"
    ) as process:

        def play() -> list[str]:
            assert process.stdin and process.stdout
            print(file=process.stdin, flush=True)
            return process.stdout.readline().split() or sys.exit(f"A game failed in {source}.")

        yield play


def _games(release: Path, builds: dict[str, Path], rules: str, games: int) -> Iterator[Row]:
    with ExitStack() as stack:
        players = [_player(release, *RULES[rules]), *(_player(b, rules) for b in builds.values())]
        theirs, *ours = interleave(games, *map(stack.enter_context, players))
    if len({tuple(digest for _, digest in played) for played in ours}) > 1:
        sys.exit(f"The compiled build played other games of {rules} than pure Python did.")
    before, *times = (fmean(float(seconds) for seconds, _ in each) for each in (theirs, *ours))
    for build, seconds in zip(builds, times, strict=True):
        yield Row(f"A game of `{rules}`, {build}", seconds, RELEASE, before, "ms", at_most=0.5)


def _adjudication(build: str, source: Path) -> tuple[list[Row], str]:
    command = [sys.executable, "-P", "-m", "benchmarks.adjudication"]
    found = subprocess.check_output(command, env=_environment(source))
    rows, mix = msgspec.json.decode(found, type=tuple[list[Row], str])
    return [row._replace(what=f"{row.what}, {build}") for row in rows], mix


@click.command(help=__doc__)
@click.option("--games", default=30, type=click.IntRange(1, 1000), help="For each figure.")
@click.option(
    "--compiled",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="The folder of a compiled install, which saves building one.",
)
def main(games: int, compiled: Path | None) -> None:
    with TemporaryDirectory() as name:
        release, builds = older_commit(Path(name), RELEASE), {"pure": ROOT}
        if is_compiled(site := compiled or install_compiled(Path(name, "compiled"))):
            builds["compiled"] = site
        rows = [row for rules in RULES for row in _games(release, builds, rules, games)]
        for build, source in builds.items():
            speeds, mix = _adjudication(build, source)
            rows += speeds
    notes = [f"A game's time is the mean of {games}, each of six `normal` bots.", mix]
    print(page(rows, notes if "compiled" in builds else [*notes, "There was no compiled build."]))


if __name__ == "__main__":
    main()
