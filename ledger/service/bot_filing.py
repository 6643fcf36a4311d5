"""A game's bots think with no lock held, and then file as any player does."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from ledger import bots
from ledger.engine.filing import file_packet
from ledger.game import events as ev
from ledger.service.access import seats
from ledger.service.transactions import LedgerWriter, Transaction
from ledger.store.selection import has_any
from ledger.util.errors import StoreError

if TYPE_CHECKING:
    from ledger.service.workers import Workers

_MAY_SEAT_A_BOT = (ev.PlayerReplaced, ev.SeatDeclined, ev.AbsenceBegun, ev.AbsencesKept)


class BotFiler(LedgerWriter):
    """By default, a command returns once the bots have filed whatever it made them owe."""

    waits_for_bots = True
    """A server leaves them to its scheduler."""
    bot_workers: "Workers[Any] | None" = None
    """Where they think, if not in this process."""

    def committed(self, transaction: Transaction) -> None:
        super().committed(transaction)
        state = transaction.state
        has_news = any(
            isinstance(event, ev.PacketFiled | ev.OfferAnswered)
            and not state.public.seats[event.power].bot
            for event in transaction.events
        )
        is_due = has_news or bots.awaited_bots(state)
        if is_due and bots.may_owe_packets(state):
            self.let_bots_follow(transaction.game)

    def let_bots_follow(self, game: str) -> None:
        """After a command that is stored, and so must not seem to fail.

        Bots that cannot file now do so before the round closes.
        """
        if self.waits_for_bots:
            with suppress(StoreError):
                self.wait_for_bots(game)

    def wait_for_bots(self, game: str) -> int:
        """Returns the last event that they have taken into account.

        Inside a transaction it does nothing, since a bot may think for seconds.
        """
        has_bots = self.creation(game).bots or has_any(self.store, game, *_MAY_SEAT_A_BOT)
        if self.in_transaction or not has_bots:
            return 0
        while True:
            seen, due = self._think(game)
            if not due.packets:
                return seen
            with self.transaction(game) as transaction:
                is_current = transaction.state.seq == seen
                if is_current or not _has_moved_on(transaction, seen):
                    _file(transaction, due)
            if is_current:
                return transaction.state.seq

    def _think(self, game: str) -> tuple[int, bots.DuePackets]:
        if self.bot_workers:
            return self.bot_workers.submit(game, _due_packets, game).result()
        return _due_packets(self, game)


def _due_packets(ledger: BotFiler, game: str) -> tuple[int, bots.DuePackets]:
    """The last event that the bots saw, and their packets."""
    store, state = ledger.store, ledger.store.state(game)
    if not bots.may_owe_packets(state):
        return state.seq, bots.DuePackets([], [])
    history = partial(store.history, game, state.seq)
    return state.seq, bots.write_due_packets(state, seats.secrets_of(store, game), history)


def _has_moved_on(transaction: Transaction, seen: int) -> bool:
    """Whether the round has changed, an offer has gone, or another process has filed for them."""
    for event in transaction.store.history(transaction.game, after=seen):
        if isinstance(event, ev.PacketCommitted | ev.PressSent):
            seat = transaction.state.public.seats.get(event.power)
            if seat and seat.has_bot:
                return True
        elif event.has(ev.Trait.CHANGES_ROUND) or isinstance(
            event, ev.OfferAnswered | ev.OfferDropped
        ):
            return True
    return False


def _file(transaction: Transaction, due: bots.DuePackets) -> None:
    state, secret, events = transaction.state, transaction.secrets.dice, []
    for power, text in due.to_file(state):
        events += file_packet(state, secret, power, text, transaction.now).events
    transaction.append(events, state)
