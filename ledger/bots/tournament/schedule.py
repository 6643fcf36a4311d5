"""A tournament's games: who sits where in each, and playing them on several cores."""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from ledger.bots.randomness import RandomStream
from ledger.bots.tournament.entrants import Entrant
from ledger.bots.tournament.game import Game
from ledger.engine.new_game import validate_setup
from ledger.game.rulebook import Overrides, load_rules
from ledger.util.errors import LedgerError
from ledger.util.progress import Progress

T = TypeVar("T")
MOST_GAMES = 1_000_000


class Tournament:
    """One entrant for each power. Games are numbered from 1."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        games: int,
        *,
        seed: int = 1,
        expansions: str = "all",
        rules: Overrides = None,
        turns: int = 12,
        name: str = "tournament",
    ) -> None:
        ruleset = load_rules(expansions, rules)
        powers = [power for power in ruleset.powers if ruleset.board.homes(power)]
        if not 2 <= len(entrants) <= len(powers):
            raise LedgerError(
                f"This board seats 2 to {len(powers)} powers, not {len(entrants)}. "
                "Name one entrant for each."
            )
        if not 1 <= games <= MOST_GAMES:
            raise LedgerError(f"A tournament has 1 to {MOST_GAMES:,} games, not {games}.")
        self.entrants, self.games, self.seed = tuple(entrants), games, seed
        self.setup = validate_setup(
            name,
            powers[: len(entrants)],
            now=datetime.now(UTC),
            expansions=expansions,
            rules=rules,
            turns=turns,
            seeded=True,
        )

    def seats(self, number: int) -> dict[str, Entrant]:
        """In each block of games, every entrant plays every power once.

        The order round the table is shuffled for each block, so that neighbours vary too.
        """
        block, shift = divmod(number - 1, len(self.entrants))
        order = RandomStream(b"seats", self.seed, block).shuffled(self.entrants)
        return dict(zip(self.setup.terms.players, order[shift:] + order[:shift], strict=True))

    def game(self, number: int) -> Game:
        """A game that is set up and not yet played."""
        if not 1 <= number <= self.games:
            raise LedgerError(f"The games are numbered from 1 to {self.games}, not {number}.")
        return Game(self.setup, self.seats(number), self.seed * MOST_GAMES + number)

    def run(
        self, measure: Callable[[Game], T], jobs: int | None = 1, progress: Progress | None = None
    ) -> list[T]:
        """What `measure` returns for each game, in order. It gets the game unplayed.

        `jobs=None` uses every core. With more than one job, `measure` must be picklable.
        """
        results: list[T] = []
        for result in self._map(partial(_measure, self, measure), jobs or _cores()):
            results.append(result)
            if progress:
                progress(len(results), self.games)
        return results

    def _map(self, task: Callable[[int], T], jobs: int) -> Iterator[T]:
        numbers = range(1, self.games + 1)
        if min(jobs, self.games) == 1:
            yield from map(task, numbers)
            return
        pool = ProcessPoolExecutor(min(jobs, self.games))
        try:
            yield from pool.map(task, numbers)
        finally:
            pool.shutdown(cancel_futures=True)


def _measure(tournament: Tournament, measure: Callable[[Game], T], number: int) -> T:
    usual = gc.get_threshold()
    gc.set_threshold(50_000, 50)  # Else the collector keeps sweeping the bots' kept estimates.
    try:
        return measure(tournament.game(number))
    finally:
        gc.set_threshold(*usual)


def _cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1
