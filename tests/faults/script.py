"""Commands whose every byte is known beforehand, from a twin store that meets no fault."""

import time
from itertools import count
from typing import NamedTuple

from sqlalchemy import func, select

from ledger import Ledger
from ledger.store import tables
from projections.registry import catch_up
from tests import terminal
from tests.faults.sizes import size

TURNS = 4
# The quick trials play a smaller game, with a quarter of the events to store and audit.
BOT, EXPANSIONS = size("bot:easy", "bot"), size("none", None)
PLAYERS = {"usa": "", "ussr": BOT, "china": BOT}


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def supremacy(database, *words, input=None):
    """The command line. What would be a traceback is raised."""
    result = terminal.supremacy(*words, db=database, input=input)
    return Ran(result.exit_code, result.stdout, result.stderr)


def assert_audited(database):
    with Ledger.open(database, create=False) as ledger:
        games = ledger.games()
    assert games
    for game in games:
        ran = supremacy(database, "audit", game)
        assert ran.status == 0, ran
        assert ran.out.startswith(f"{game}: PASSED")


def assert_clear_error(ran, *causes):
    assert ran.status == 1, ran
    [line] = ran.err.splitlines()
    assert line.startswith("Error: Cannot "), line
    assert any(cause in line for cause in causes), line


class Step(NamedTuple):
    """Game after game: `new`, then `orders` and `advance` in turn until it is over."""

    number: int

    @property
    def game(self):
        return f"g{self.number // (1 + 2 * TURNS)}"

    @property
    def command(self):
        place = self.number % (1 + 2 * TURNS)
        return "orders" if place % 2 else "advance" if place else "new"

    @property
    def packet(self):
        return f"sell 1 oil\npress to all: This is step {self.number}."

    def call(self, ledger):
        """Through the API. It returns the answer that the caller is given."""
        request_id = f"step {self.number}"
        if self.command == "orders":
            receipt = ledger.file_orders(self.game, self.packet, power="usa", request_id=request_id)
            assert receipt.filed, receipt.errors
            return receipt.checkpoint
        if self.command == "advance":
            status = ledger.advance(self.game, force=True, request_id=request_id)
            catch_up(ledger.store, self.game)
            return status.events
        if self.game not in ledger.games():
            ledger.create_game(
                self.game,
                PLAYERS,
                expansions=EXPANSIONS,
                turns=TURNS,
                seed=self.number,
                rules="printed",
            )
        else:
            ledger.let_bots_follow(self.game)
        return self.game

    def type(self, database):
        """Through the command line, which makes no seeded game."""
        options = ["--request-id", f"step {self.number}"]
        if self.command == "advance":
            return supremacy(database, "advance", self.game, "--force", *options)
        if self.command == "orders":
            words = ["orders", self.game, "-", "--power", "usa", *options]
            return supremacy(database, *words, input=self.packet)
        raise ValueError("a seeded game is made through the API")


def contents(ledger):
    """Each game's chain, and the size of each table that is written in the same transaction."""
    store = ledger.store
    counted = (tables.events, tables.snapshots, tables.seats, tables.commands)
    with store.reading() as connection:
        rows = {t.name: connection.scalar(select(func.count()).select_from(t)) for t in counted}
        return rows | {game: store.head(game) for game in store.games()}


def stored(database):
    with Ledger.open(database, create=False) as ledger:
        return contents(ledger)


class Outcome(NamedTuple):
    answer: object
    before: dict
    stored: dict
    """The command is stored, and the bots have yet to follow it."""
    after: dict
    seconds: float

    @property
    def unfinished(self):
        return self.before, self.stored


class Twin:
    """`twin[n]` is what step n does when nothing goes wrong."""

    def __init__(self, ledger):
        self._ledger, self._outcomes = ledger, []

    def __getitem__(self, number):
        for step in map(Step, range(len(self._outcomes), number + 1)):
            before, started = contents(self._ledger), time.perf_counter()
            self._ledger.waits_for_bots = False
            step.call(self._ledger)
            alone, self._ledger.waits_for_bots = contents(self._ledger), True
            answer = step.call(self._ledger)
            seconds = time.perf_counter() - started
            self._outcomes.append(Outcome(answer, before, alone, contents(self._ledger), seconds))
        return self._outcomes[number]


def typed_steps(database):
    """The script's steps that can be typed. It makes each game when its time comes."""
    for step in map(Step, count()):
        if step.command != "new":
            yield step
            continue
        with Ledger.open(database) as ledger:
            step.call(ledger)
