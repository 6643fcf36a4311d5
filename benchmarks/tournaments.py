"""What the benchmarks that play tournaments share: seating the bots, and the command line."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

import click

from benchmarks import report
from ledger.bots.tournament.entrants import Entrant, parse_entrant
from ledger.bots.tournament.game import Game
from ledger.bots.tournament.schedule import Tournament
from ledger.frontends.cli.progress import progress_bar
from ledger.game.rulebook import Overrides

T = TypeVar("T")
Rows = Iterator[Sequence[str]]
NORMAL = parse_entrant("normal")
TARGETS = ("Measure", "Measured", "Target", "Result")


class Table(NamedTuple):
    powers: int = 6
    expansions: str = "all"
    turns: int = 12


USUAL_TABLE = Table()


class Run(NamedTuple):
    rules: Overrides
    games: int
    seed: int
    jobs: int | None = None
    table: Table = USUAL_TABLE

    def tournament(
        self, one: Entrant = NORMAL, others: Entrant = NORMAL, seats: int = 1
    ) -> Tournament:
        """`one` has so many seats, and `others` the rest."""
        powers, expansions, turns = self.table
        entrants = [one] * seats + [others] * (powers - seats)
        return Tournament(
            entrants,
            self.games,
            seed=self.seed,
            expansions=expansions,
            rules=self.rules,
            turns=turns,
        )

    def play(
        self,
        measure: Callable[[Game], T],
        one: Entrant = NORMAL,
        others: Entrant = NORMAL,
        seats: int = 1,
    ) -> list[T]:
        with progress_bar(one.name) as progress:
            return self.tournament(one, others, seats).run(measure, self.jobs, progress)


class Part(NamedTuple):
    """One table of figures for each of the rules, with so many games to a figure."""

    measure: Callable[[Run], Rows]
    games: int
    rules: Sequence[str] = ("campaign",)
    headings: Sequence[str] = TARGETS


def command(parts: Mapping[str, Part], seed: int) -> click.Command:
    @click.command()
    @click.argument("names", nargs=-1, type=click.Choice(list(parts)))
    @click.option("--rules", metavar="FILE|PRESET", help="In place of each part's usual rules.")
    @click.option("--games", type=click.IntRange(min=2), help="For each figure.")
    @click.option("--jobs", type=click.IntRange(min=1), help="Games at once.  [default: all cores]")
    def main(names: Sequence[str], rules: str | None, games: int | None, jobs: int | None) -> None:
        """Measure every part against its targets, or only those named."""
        for name in names or parts:
            part = parts[name]
            for each in [rules] if rules else part.rules:
                rows = part.measure(Run(each, games or part.games, seed, jobs))
                print(f"{name}, {each}:", report.table(part.headings, rows), sep="\n\n")
                print(flush=True)

    return main
