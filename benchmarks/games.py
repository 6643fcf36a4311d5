"""The games that are measured: six bots and every expansion, each in a SQLite file of its own."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ledger.service.commands import Ledger

NAME = "bench"
SEED = 1
SCRIPTS = sorted((Path(__file__).parents[1] / "examples" / "scripts").glob("*.txt"))
BOTS = dict.fromkeys(("usa", "ussr", "europe", "china", "africa", "south-america"), "bot:easy")


class Game(NamedTuple):
    path: Path
    turns: int
    events: int
    copies: dict[int, Path]
    """The store as it stood when some turns were about to be resolved."""

    def __str__(self) -> str:
        return f"{self.turns} turns and {self.events:,} events"


def play(folder: Path, turns: int, keep_at: Collection[int] = (), seed: int = SEED) -> Game:
    path = folder / f"seed-{seed}-turns-{turns}.db"
    copies = {turn: path.with_suffix(f".at-{turn}.db") for turn in keep_at}
    with Ledger.open(path) as ledger:
        ledger.create_game(NAME, BOTS, rules="printed", turns=turns, seed=seed)
        status = ledger.status(NAME)
        while not status.ending:
            if status.turn in copies:
                ledger.store.backup(copies[status.turn])
            status = ledger.advance(NAME)
    return Game(path, status.turn, status.events, copies)
