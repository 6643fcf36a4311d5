"""The unit of work: one command on one game, under its lock, with the state loaded once."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial

from ledger.crypto.dice import event_salt
from ledger.crypto.keys import Secrets
from ledger.engine.status import Status
from ledger.game.events import Event
from ledger.game.state import State
from ledger.rules.table import Recorder
from ledger.service.access import seats
from ledger.service.office import schedule
from ledger.service.office.memos import Memos
from ledger.service.people import listings
from ledger.service.reading.holds import E, events_of_round
from ledger.service.reading.queries import Clock, LedgerReader, utc_now
from ledger.store.store import Store

Listener = Callable[[Store, str, Sequence[Event]], None]
"""Told of a game's new events, once they are committed."""


class Transaction:
    """It holds a lock that others wait for, so nothing in it thinks, draws, sends or fetches."""

    def __init__(self, ledger: LedgerReader, game: str) -> None:
        self.ledger, self.store, self.game = ledger, ledger.store, game
        self.arrived = self.now = ledger.clock()
        """When the command was given, and when it got the lock."""
        self.length_on_arrival = self.store.head(game)[0]
        self.events: list[Event] = []
        self._state: State | None = None

    @property
    def state(self) -> State:
        """The referee's. Whoever changes it must append the events that did so."""
        if self._state is None:
            self._state = self.store.state(self.game)
        return self._state

    @cached_property
    def secrets(self) -> Secrets:
        return seats.secrets_of(self.store, self.game)

    def status(self) -> Status:
        return self.ledger.status_from(self.game, self.state)

    def memos(self, topic: str) -> Memos:
        return Memos(self.store, self.game, topic)

    def of_round(self, kind: type[E]) -> list[E]:
        """The events of one type since the round opened."""
        return events_of_round(self.store, self.game, self.state, kind)

    def append(self, events: Sequence[Event], state: State) -> None:
        """Store the events that led to a state."""
        self.store.append(self.game, events, partial(event_salt, self.secrets.dice), state)
        self.events += events
        self._state = state

    def record(self, event: Event, rule: str) -> None:
        """Append one event that no rule decides, such as a moved deadline."""
        recorder = Recorder(self.state)
        recorder.emit(event, rule)
        self.append(recorder.events, self.state)

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """A part that is undone alone if it raises."""
        stored = len(self.events)
        try:
            with self.store.writing(self.game):
                yield
        except BaseException:
            del self.events[stored:]
            self._state = None
            raise


class _OpenTransactions(threading.local):
    def __init__(self) -> None:
        self.by_game: dict[str, Transaction] = {}


class LedgerWriter(LedgerReader):
    def __init__(self, store: Store, clock: Clock = utc_now) -> None:
        super().__init__(store, clock)
        self.listeners: list[Listener] = []
        self._open = _OpenTransactions()

    @contextmanager
    def transaction(self, game: str) -> Iterator[Transaction]:
        """Commands that are called inside this join it, and share its state."""
        if running := self._open.by_game.get(game.casefold()):
            with running.savepoint():
                yield running
            return
        with self.store.reading():
            game = self.store.find_game(game)
            transaction = Transaction(self, game)
        with self.store.writing(game):
            self._open.by_game[game.casefold()], transaction.now = transaction, self.clock()
            try:
                yield transaction
                if transaction.events:
                    schedule.wake(self.store, game)
                    listings.update(self.store, game, transaction.state, transaction.now)
                    listings.count_press(self.store, game, transaction.state, transaction.events)
            finally:
                del self._open.by_game[game.casefold()]
        if transaction.events:
            self.committed(transaction)

    def committed(self, transaction: Transaction) -> None:
        """What follows a change, once its lock is free."""
        for listener in self.listeners:
            listener(self.store, transaction.game, transaction.events)

    @property
    def in_transaction(self) -> bool:
        return self.store.in_transaction

    def current_state(self, game: str) -> State:
        running = self._open.by_game.get(game.casefold())
        return running.state if running else super().current_state(game)
