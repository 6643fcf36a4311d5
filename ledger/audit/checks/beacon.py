"""Checks a game with beacon dice: each round is locked, gets its true value, and is then played."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec.structs import replace

from ledger.audit.findings import Fault, differing_fields, require
from ledger.audit.saved_mail import Arrival
from ledger.crypto import beacon
from ledger.engine import rounds
from ledger.game import events as ev
from ledger.game.state import State, Terms
from ledger.util.deadlines import spell_instant

_NEVER_WHILE_LOCKED = (ev.PacketsLocked, ev.AnswerFiled, ev.WaitRequested, ev.DeadlineMoved)
_RULINGS_WHILE_LOCKED = ("ruling.ending", "ruling.dismissal")
_LOCK_FIELDS = ("commitments", "locked_at", "beacon_round", "due_at", "forced")


class BeaconCheck:
    def __init__(self, terms: Terms) -> None:
        chain = self._chain = terms.beacon
        require("beacon", "Its dice and its beacon disagree.", bool(chain), terms.dice == "beacon")
        if chain and not (
            0 < chain.period <= chain.delay and beacon.is_public_key(chain.public_key)
        ):
            raise Fault("beacon", "It pins no usable chain.", chain, "a key, a period and a delay")
        self.locks: list[ev.PacketsLocked] = []
        self.values = 0
        self.warnings: list[str] = []
        self._latest_value = 1
        self._notice_ends: dict[int, int] = {}
        """For each lock, the event at which its value came."""

    def take(self, state: State, event: ev.Event) -> None:
        """An event between rounds, before it is applied."""
        wait = state.public.round
        if wait.beacon_round and not (wait.frozen or state.public.ending):
            self._check_while_locked(state, event)
        elif self._chain and isinstance(event, ev.Rewound):
            self.warnings.append(f"e{event.seq} takes back play whose dice had been seen.")
        if isinstance(event, ev.PacketsLocked):
            self._check_lock(state, event)
        elif isinstance(event, ev.BeaconPublished):
            self._check_value(state, event)
        elif isinstance(event, ev.RoundClosed) and self._chain and not wait.beacon_signature:
            raise Fault("beacon", "The round is played without its beacon.", event, "its value")

    def _check_while_locked(self, state: State, event: ev.Event) -> None:
        wait = state.public.round
        if (
            isinstance(event, _NEVER_WHILE_LOCKED)
            or (isinstance(event, ev.RulingMade) and event.rule not in _RULINGS_WHILE_LOCKED)
            or (isinstance(event, ev.PacketCommitted) and state.public.turn in event.turns)
            or (isinstance(event, ev.PacketCommitted) and not event.turns)
        ):
            raise Fault("beacon", "It changes a round that is locked.", event, "the round's value")
        if isinstance(event, ev.Rewound | ev.GameEnded):
            self.warnings.append(
                f"e{event.seq} sets aside a round that was locked on beacon round"
                f" {wait.beacon_round}. The game master may have known its dice."
            )

    def _check_lock(self, state: State, event: ev.PacketsLocked) -> None:
        wait = state.public.round
        if not self._chain or wait.beacon_round:
            raise Fault("beacon", "This round cannot be locked.", event, "no lock")
        at = datetime.fromisoformat(event.locked_at)
        is_set_up = not wait.first_stage
        due = rounds.locking(state, at, forced=not (is_set_up or rounds.is_due(state, at)))
        due = replace(event, **{name: getattr(due, name) for name in _LOCK_FIELDS})
        if event != due:
            problem = (
                "It does not lock the packets that were filed on the beacon round that is due."
            )
            raise Fault("beacon", problem, *differing_fields(event, due))
        if at < (known := beacon.published_at(self._chain, self._latest_value)):
            problem = "The clock was set back: the game already holds a later value of the beacon."
            raise Fault("beacon", problem, event.locked_at, f"{known.isoformat()} or later")
        if wait.filed_at and at < datetime.fromisoformat(wait.filed_at):
            self.warnings.append(f"e{event.seq} is timed before a packet that it locks.")
        self.locks.append(event)

    def _check_value(self, state: State, event: ev.BeaconPublished) -> None:
        wait = state.public.round
        if not self._chain or not wait.beacon_round or wait.beacon_signature:
            raise Fault("beacon", "No round waits for a value.", event, "a lock before it")
        require("beacon", "It is another round's value.", event.beacon_round, wait.beacon_round)
        if not beacon.is_genuine(self._chain, event.beacon_round, event.signature):
            expected = "a signature by the key in e1"
            raise Fault("beacon", "The beacon did not sign it.", event.signature, expected)
        self._latest_value = event.beacon_round
        self._notice_ends[self.locks[-1].seq] = event.seq
        self.values += 1

    def unwitnessed(self, arrivals: Sequence[Arrival]) -> list[ev.PacketsLocked]:
        """The locks that no saved mail shows to be older than their values."""
        attested = [mail for mail in arrivals if mail.is_attested]
        return [
            lock
            for lock in self.locks
            if not any(mail.length >= lock.seq and mail.at < _due(lock) for mail in attested)
        ]

    def late_notices(self, arrivals: Sequence[Arrival], zone: str) -> Iterator[str]:
        for lock in self.unwitnessed(arrivals):
            end = self._notice_ends.get(lock.seq, lock.seq + 1)
            times = [mail.at for mail in arrivals if lock.seq <= mail.length < end]
            if times and min(times) >= _due(lock):
                came = spell_instant(min(times).isoformat(), zone)
                yield (
                    f"The notice of e{lock.seq} came {came}, when its beacon round was public"
                    f" already ({spell_instant(lock.due_at, zone)}). Either"
                    " the mail was slow, or the game master held it back or set the clock back,"
                    " and could see the dice."
                )


def _due(lock: ev.PacketsLocked) -> datetime:
    return datetime.fromisoformat(lock.due_at)
