"""The one scheduler: what is due in each game, and when. `serve` and `mail run` only drive it."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from ledger import bots
from ledger.engine import rounds
from ledger.engine.status import beacon_due, everyone_has_filed
from ledger.game.state import State
from ledger.service.access import seats
from ledger.service.clock import (
    absences,
    beacon_rounds,
    heartbeat,
    objections,
    outages,
    resolution,
    timing,
)
from ledger.service.clock.timing import NO_WAITING, Timing
from ledger.service.commands import Ledger
from ledger.service.office import outbox, schedule
from ledger.service.rulings import proposals
from ledger.service.starting import rematches
from ledger.service.transactions import Transaction
from ledger.store.store import Store
from ledger.util.errors import LedgerError

_RETRY_AFTER_FAULT = timedelta(minutes=1)
_RETRY_RELAY = timedelta(seconds=5)
_MOMENT = timedelta(seconds=1)
_MOST_THREADS = 16


class MailRead(NamedTuple):
    """How far the mailbox has been read. What is still in it may hold orders that came in time."""

    started: datetime | None = None
    """None if it has not been read."""
    finished: datetime | None = None
    held: frozenset[str] = frozenset()
    """The games with a message that could not be fetched."""


class Attended(NamedTuple):
    game: str
    played: int | None = None
    """The turn of the round that was played."""
    locked: bool = False
    """The round has just been locked for the beacon."""
    problem: str = ""
    """What the game waits for, if the game master must put that right."""
    error: Exception | None = None


class Scheduler:
    """As `mail run` drives it. It closes the rounds of the games that are played by mail."""

    worker: schedule.Worker = "mail"

    def __init__(self, ledger: Ledger, rules: Timing = NO_WAITING) -> None:
        self.ledger, self.rules = ledger, rules
        self.mail_read: MailRead | None = None
        """None where there is no mailbox."""
        self._bots_have_seen: dict[str, int] = {}
        self._bots_due: set[str] = set()

    def run(self) -> Iterator[Attended]:
        """Look at each game that is due. One that fails stops no other."""
        for game in self._due():
            attended = self._try(game)
            if game in self._bots_due and not (attended.played or attended.error):
                attended = self._try(game)
            yield attended
            if attended.locked:  # This notes when the beacon's value is due.
                yield self._try(game)

    def next_wake(self) -> datetime | None:
        ledger = self.ledger
        return schedule.next_wake(ledger.store, self.worker, repr(self.rules), ledger.clock())

    def _due(self) -> list[str]:
        return schedule.due(self.ledger.store, self.worker, repr(self.rules), self.ledger.clock())

    def _try(self, game: str) -> Attended:
        try:
            return self._attend(game)
        except Exception as error:
            return Attended(game, error=error)

    def _attend(self, game: str) -> Attended:
        if not self._is_ours(game):
            self._hand_back_seats(game)
            return Attended(game)
        beacon_rounds.fetch(self.ledger, game)
        if game in self._bots_due:
            self._bots_due.discard(game)
            self._bots_have_seen[game] = self.ledger.wait_for_bots(game)
        started = self.ledger.clock()
        with self.ledger.transaction(game) as transaction:
            self._adjust_clock(transaction)
            attended = self._play_if_due(transaction, started)
            self._sleep(game, self._wake_time(transaction))
        return attended

    def _hand_back_seats(self, game: str) -> None:
        """An absence ends on time, even in a game whose rounds are left to another."""
        store = self.ledger.store
        if None in store.secrets(game) or not store.find(game, "AbsenceBegun"):
            self._sleep(game, None)
            return
        with self.ledger.transaction(game) as transaction:
            absences.hand_back(transaction)
            self._sleep(game, absences.next_return(transaction.state, transaction.now))

    def _is_ours(self, game: str) -> bool:
        """A game that was imported without its secrets can only be read."""
        ledger, store = self.ledger, self.ledger.store
        if None in store.secrets(game):
            return False
        is_locked = ledger.terms(game).beacon and beacon_due(store.state(game))
        return bool(is_locked) or is_by_mail(store, game)

    def _bots_must_think(self, transaction: Transaction) -> bool:
        game, state = transaction.game, transaction.state
        seen = self._bots_have_seen.get(game, 0)
        if not bots.may_owe_packets(state) or seen == state.seq:
            return False
        find = partial(self.ledger.store.find, game, turn=state.public.turn)
        filed = [*find("PacketFiled"), *find("OfferAnswered")]
        return bool(bots.awaited_bots(state)) or max([state.public.round.seq, *filed]) > seen

    def _adjust_clock(self, transaction: Transaction) -> None:
        absences.hand_back(transaction)
        timing.lapse_hold(transaction)
        outages.adjust_clock(transaction)
        objections.wait_for_voter(transaction)

    def _play_if_due(self, transaction: Transaction, started: datetime) -> Attended:
        game, state = transaction.game, transaction.state
        turn, as_of = state.public.turn, self._filed_upto(transaction, started)
        if as_of:
            proposals.carry_unopposed(transaction, as_of)
        rules = _rules_for(transaction.store, game, self.rules)
        if as_of and timing.is_due(transaction, rules, as_of):
            if self._bots_must_think(transaction):
                return Attended(game)
            is_played = resolution.resolve(transaction)
            return Attended(game, turn if is_played else None, locked=not is_played)
        return Attended(game, problem=_problem(transaction))

    def _filed_upto(self, transaction: Transaction, started: datetime) -> datetime | None:
        """All that arrived by this time has been filed. None if no round may close."""
        store, game, state = transaction.store, transaction.game, transaction.state
        if beacon_due(state) or not is_by_mail(store, game):
            return started
        is_announced = outbox.mailed(store, game) >= state.public.round.seq
        if not is_announced and rounds.deadline_passed(state, started):
            return None
        if self.mail_read is None:
            return started
        (upto, finished, held), filed_at = self.mail_read, state.public.round.filed_at
        if not (upto and finished) or game in held:
            return None
        # A round closes early only after a look in the mailbox that followed the last packet.
        is_stale = filed_at and finished < datetime.fromisoformat(filed_at)
        return None if is_stale and not rounds.deadline_passed(state, upto) else min(upto, started)

    def _wake_time(self, transaction: Transaction) -> datetime | None:
        if self._bots_must_think(transaction):
            self._bots_due.add(transaction.game)
            return transaction.now
        rules = _rules_for(transaction.store, transaction.game, self.rules)
        back = absences.next_return(transaction.state, transaction.now)
        return min(filter(None, (timing.next_check(transaction, rules), back)), default=None)

    def _sleep(self, game: str, until: datetime | None) -> None:
        schedule.sleep(self.ledger.store, self.worker, repr(self.rules), game, until)


class Arrivals:
    """The requests that have reached this process, and may yet file something."""

    def __init__(self) -> None:
        self._times: list[datetime] = []
        self._lock = threading.Lock()

    @contextmanager
    def under_way(self, arrived: datetime) -> Iterator[None]:
        with self._lock:
            self._times.append(arrived)
        try:
            yield
        finally:
            with self._lock:
                self._times.remove(arrived)

    def earliest(self) -> datetime | None:
        with self._lock:
            return min(self._times, default=None)


class ServerScheduler(Scheduler):
    """As `serve` drives it. It closes every game's rounds, and answers for the server's outages.

    With `only`, it runs that game and its rematches. It lets `settling` pass after it finds a
    deadline gone, for any request that arrived in time and waits in another process for the lock.
    """

    worker = "web"

    def __init__(
        self,
        ledger: Ledger,
        rules: Timing = NO_WAITING,
        *,
        only: str = "",
        settling: timedelta = _MOMENT,
    ) -> None:
        super().__init__(ledger, rules)
        self.arrivals = Arrivals()
        self.under_way: dict[str, Future[Attended]] = {}
        """A game that waits for its bots or a relay does so in a thread, and holds up no other."""
        self._only, self._settling = only, settling
        self._found_overdue: dict[str, tuple[str, datetime]] = {}
        self._threads = ThreadPoolExecutor(_MOST_THREADS)
        self._last_beat: datetime | None = None

    def run(self) -> Iterator[Attended]:
        yield from self.keep_time()
        for game in [game for game, work in self.under_way.items() if work.done()]:
            yield self.under_way.pop(game).result()
        if self._only and (rematch := rematches.find(self.ledger.store, self._only)):
            self._only = rematch.game
        for game in self._due():
            if game in self.under_way or self._only not in ("", game):
                continue
            if not self._may_wait(game):
                yield self._try(game)
                yield from self.keep_time()
            if self._may_wait(game):
                self.under_way[game] = self._threads.submit(self._try, game)

    def keep_time(self) -> Iterator[Attended]:
        """Note that the server runs. If it has not been running, first give that time back."""
        store, now = self.ledger.store, self.ledger.clock()
        if self._only and not self._last_beat:  # It leaves no beats, so it cannot tell how long.
            with self.ledger.transaction(self._only) as transaction:
                outages.server_is_back(transaction, None)
            self._last_beat = now
        if self._only or (self._last_beat and now - self._last_beat < heartbeat.INTERVAL):
            return
        # A server that has just started knows that none ran since the last beat.
        since = heartbeat.down_since(store, now) if self._last_beat else heartbeat.last_beat(store)
        if since:
            yield from self._make_up_for(since, now)
        self._last_beat = self.ledger.clock()
        heartbeat.beat(store, self._last_beat)

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        if self._last_beat and not self._only:
            heartbeat.beat(self.ledger.store, self.ledger.clock(), stopping=True)

    def _make_up_for(self, since: datetime, now: datetime) -> Iterator[Attended]:
        """A short outage matters only to the games that are due soon after it."""
        store, lost = self.ledger.store, now - since
        horizon = now + lost * outages.NEGLIGIBLE_SHARE if lost <= outages.NEGLIGIBLE else None
        for game in schedule.due_by(store, self.worker, horizon):
            try:
                if self._is_ours(game):
                    with self.ledger.transaction(game) as transaction:
                        outages.server_is_back(transaction, since)
            except Exception as error:
                yield Attended(game, error=error)

    def _may_wait(self, game: str) -> bool:
        with suppress(LedgerError):  # Attending to a damaged game reports it.
            return game in self._bots_due or bool(self.ledger.terms(game).beacon)
        return False

    def _try(self, game: str) -> Attended:
        attended = super()._try(game)
        if attended.error:
            self._sleep(game, self.ledger.clock() + _RETRY_AFTER_FAULT)
        return attended

    def _is_ours(self, game: str) -> bool:
        return None not in self.ledger.store.secrets(game)

    def _adjust_clock(self, transaction: Transaction) -> None:
        if schedule.is_new_to(transaction.store, self.worker, transaction.game):
            outages.server_is_back(transaction, None)
        super()._adjust_clock(transaction)

    def _filed_upto(self, transaction: Transaction, started: datetime) -> datetime | None:
        game, state, now = transaction.game, transaction.state, transaction.now
        if not (upto := super()._filed_upto(transaction, started)):
            return None
        upto = min(upto, self.arrivals.earliest() or upto)
        if not rounds.deadline_passed(state, upto):
            return upto
        deadline, found = self._found_overdue.get(game, ("", now))
        if deadline != state.public.round.deadline:
            found = now
            self._found_overdue[game] = state.public.round.deadline, now
        return upto if now - found >= self._settling else None

    def _wake_time(self, transaction: Transaction) -> datetime | None:
        until, now = super()._wake_time(transaction), transaction.now
        if until and until <= now:
            return now + (_RETRY_RELAY if beacon_due(transaction.state) else _MOMENT)
        return until


def is_by_mail(store: Store, game: str) -> bool:
    return any(player.address for player in seats.players(store, game).values())


def _rules_for(store: Store, game: str, rules: Timing) -> Timing:
    return rules if is_by_mail(store, game) else NO_WAITING


def plays_at(ledger: Ledger, game: str, view: State, rules: Timing) -> datetime | None:
    """When a round for which everyone has filed will be played, unless that is now."""
    if not everyone_has_filed(view) or view.public.round.beacon_round:
        return None
    end = timing.early_end(ledger.store, game, view, _rules_for(ledger.store, game, rules))
    if end and view.public.round.deadline:
        end = min(end, datetime.fromisoformat(view.public.round.deadline))
    return end if end and end > ledger.clock() else None


def _problem(transaction: Transaction) -> str:
    game, outage = transaction.game, outages.stopped_by(transaction)
    if outage and outage.cause == "server":
        return (
            f"{game} waits for its server. Start `supremacy serve`, or go on without it with"
            f" `supremacy mail resume {game}`."
        )
    if beacon_due(transaction.state):
        wait = transaction.status().beacon
        return f"{game} waits for the beacon. {wait.problem}" if wait and wait.problem else ""
    return ""
