"""Following the games, and handing what is due to couriers. Nothing waits for a courier."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import timedelta

import msgspec

from ledger.frontends.notices import courier, queueing
from ledger.frontends.notices.courier import Batch, Message, Outcome
from ledger.service.clock.timing import Timing
from ledger.service.office import notice_outbox, notice_targets, schedule
from ledger.service.office.notice_outbox import Parcel
from ledger.service.transactions import LedgerWriter
from ledger.util.errors import LedgerError

SECONDS = 15.0
"""For one message, however slowly its answer trickles in."""
_MOST_COURIERS, _MOST_MESSAGES = 8, 50
_RETRY_AFTER_FAULT = timedelta(minutes=10)
_TICK = 0.02


class Notifier:
    def __init__(self, ledger: LedgerWriter, rules: Timing) -> None:
        self._ledger, self._rules = ledger, rules
        self._under_way: list[threading.Thread] = []
        self._failed: set[str] = set()
        self._problems: list[str] = []
        self.sent = 0

    def run(self) -> None:
        """Queue what has happened, and start to send what is due."""
        self._failed = set()
        if notice_targets.exist(self._ledger.store):
            self._queue()
            self._dispatch()

    def finish(self, only: Collection[str] = ()) -> None:
        """Until all that is due, perhaps `only` to some targets, has gone or failed once."""
        while self._dispatch(only):
            time.sleep(_TICK)

    def problems(self) -> Iterator[str]:
        """Those that have come up since this was last asked. None quotes a URL."""
        while self._problems:
            yield self._problems.pop(0)

    def _queue(self) -> None:
        ledger, store, settings = self._ledger, self._ledger.store, repr(self._rules.reminder)
        for game in schedule.due(store, "notices", settings, ledger.clock()):
            try:
                with ledger.transaction(game) as transaction:
                    until = queueing.queue_due(transaction, self._rules)
                    schedule.sleep(store, "notices", settings, game, until)
            except Exception as error:  # One damaged game must not silence the others.
                self._problems.append(f"{game}: its notices were not queued. {_explain(error)}")
                schedule.sleep(
                    store, "notices", settings, game, ledger.clock() + _RETRY_AFTER_FAULT
                )

    def _dispatch(self, only: Collection[str] = ()) -> bool:
        """Says whether anything is under way."""
        store, now = self._ledger.store, self._ledger.clock()
        self._under_way = [thread for thread in self._under_way if thread.is_alive()]
        if len(self._under_way) > _MOST_COURIERS - 2:
            return True
        due = [each for each in notice_outbox.due(store, now) if each not in self._failed]
        due = [each for each in due if each in only or not only][:_MOST_MESSAGES]
        parcels = notice_outbox.claim(store, due, now) if due else []
        for trusted in (False, True):
            if some := [parcel for parcel in parcels if parcel.target.trusted == trusted]:
                # A server that stops does not wait. The parcel's lease runs out, and it goes again.
                thread = threading.Thread(target=self._try, args=(some, trusted), daemon=True)
                thread.start()
                self._under_way.append(thread)
        return bool(self._under_way)

    def _try(self, parcels: list[Parcel], trusted: bool) -> None:
        try:
            self._send(parcels, trusted)
        except Exception as error:
            self._problems.append(f"Notices were not sent. {_explain(error)}")

    def _send(self, parcels: list[Parcel], trusted: bool) -> None:
        messages = [message for parcel in parcels if (message := self._write(parcel))]
        by_id = {parcel.target.id: parcel for parcel in parcels}
        for outcome in deliver(messages, trusted=trusted) if messages else ():
            if outcome.error:
                self._postpone(by_id[outcome.id], outcome.error)
            else:
                notice_outbox.settle(self._ledger.store, by_id[outcome.id], self._ledger.clock())
                self.sent += 1

    def _write(self, parcel: Parcel) -> Message | None:
        try:
            message = queueing.write_message(self._ledger, parcel)
        except Exception as error:
            self._postpone(parcel, f"The notice could not be written. {_explain(error)}")
            return None
        if message is None:
            notice_outbox.settle(self._ledger.store, parcel, None)
        return message

    def _postpone(self, parcel: Parcel, error: str) -> None:
        """The log names only the first failure, and not whose it is: the host may be a rival."""
        target = parcel.target
        self._failed.add(target.id)
        notice_outbox.postpone(self._ledger.store, target, error, self._ledger.clock())
        if not target.failures:
            self._problems.append(f"A notice for URL {target.id} will be tried again. {error}")


def _explain(error: BaseException) -> str:
    """The words of any other error might quote a URL."""
    if isinstance(error, LedgerError):
        return str(error)
    return f"The cause was a {type(error).__name__}."


def deliver(messages: list[Message], *, trusted: bool) -> Iterator[Outcome]:
    """One outcome for each message, as soon as it is known."""
    # `requests` would hand the logins in ~/.netrc to any host, and a proxy would hide the address.
    environment = os.environ | {"NETRC": os.devnull}
    if not trusted:
        environment = {k: v for k, v in environment.items() if not k.lower().endswith("_proxy")}
        environment["no_proxy"] = "*"
    unanswered, pipe = {message.id for message in messages}, subprocess.PIPE
    command = [sys.executable, "-P", courier.__file__]
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
    ) as process:
        assert process.stdin and process.stdout
        with suppress(OSError), process.stdin:
            process.stdin.write(msgspec.json.encode(Batch(messages, SECONDS, trusted)))
        for line in process.stdout:
            with suppress(msgspec.DecodeError):  # A plugin may print too.
                outcome = msgspec.json.decode(line, type=Outcome)
                unanswered.discard(outcome.id)
                yield outcome
    late = "Apprise has failed." if process.returncode else f"It did not answer in {SECONDS:g} s."
    yield from (Outcome(each, late) for each in unanswered)
