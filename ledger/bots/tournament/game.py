"""One seeded game, played in memory through the real filing and adjudication."""

import random
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime

from ledger.bots.filing import write_due_packets
from ledger.bots.public_record import PublicRecord
from ledger.bots.tournament.entrants import Entrant
from ledger.crypto.keys import Secrets
from ledger.engine import rounds
from ledger.engine.filing import file_packet
from ledger.engine.new_game import GameSetup
from ledger.game.events import Event, GameCreated
from ledger.game.evolve import begin, evolve
from ledger.game.state import State
from ledger.util.errors import LedgerError

_NOW = datetime(2000, 1, 1, tzinfo=UTC)
"""A seeded game records no times, so any moment will do."""

RoundHook = Callable[[State, Sequence[Event]], None]
"""Called after each round with the referee's state, which it must not change, and its events."""


class Game:
    def __init__(self, setup: GameSetup, seats: Mapping[str, Entrant], seed: int) -> None:
        self.seats, self.seed = dict(seats), seed
        self.secrets = Secrets.from_seed(seed)
        levels = {power: entrant.level for power, entrant in seats.items() if entrant.level}
        self.setup = setup._replace(levels=levels)
        created = rounds.create(
            setup.name,
            setup.terms,
            setup.rules,
            self.secrets,
            _NOW,
            bots=tuple(levels),
            levels=levels,
            position=setup.position,
        )
        self.state, self.events = created.state, created.events
        self._record = PublicRecord()

    def play(self, on_round: RoundHook | None = None) -> "Game":
        # A Python entrant that uses `random` then plays the same game from the same seed.
        outer = random.getstate()
        random.seed(self.seed)
        try:
            while not self.state.public.ending:
                first = len(self.events)
                self.play_round()
                if on_round:
                    on_round(self.state, self.events[first:])
        finally:
            random.setstate(outer)
        return self

    def play_round(self) -> None:
        for power in self.state.waiting_for():
            if not (entrant := self.seats[power]).level:
                self.file(power, entrant.packet(self.state.view(power), power))
        self.let_bots_file()
        played = rounds.resolve(self.state, self.secrets.dice, _NOW, self._recall)
        self.state = played.state
        self.events += played.events

    def let_bots_file(self) -> None:
        styles = {power: entrant.style for power, entrant in self.seats.items() if entrant.style}
        due = write_due_packets(self.state, self.secrets, lambda: self.events, styles, self._record)
        for power, text in due.to_file(self.state):
            self.file(power, text)

    def file(self, power: str, text: str) -> None:
        entrant, turn = self.seats[power], self.state.public.turn
        filing = file_packet(self.state, self.secrets.dice, power, text, _NOW)
        if not filing.receipt.accepted:
            errors = "".join(
                f"\n  {f'Line {error.line}: ' if error.line else ''}{error.message}"
                for error in filing.receipt.errors
            )
            raise LedgerError(
                f"The packet of {entrant.name}, as {power} in turn {turn}, was refused:{errors}"
            )
        self.events += filing.events

    def _recall(self, seq: int) -> tuple[State, Sequence[Event]]:
        created = self.events[0]
        assert isinstance(created, GameCreated)
        state = begin(created)
        for event in self.events[1 : seq - 1]:
            evolve(state, event)
        return state, self.events[seq - 1 :]
