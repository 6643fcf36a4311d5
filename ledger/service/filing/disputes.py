"""A player's dispute of an event. It is public, and holds a running round for a time."""

from datetime import datetime
from typing import NamedTuple, cast

from ledger.engine.rounds import CLOSING_RULE
from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders.words import MAX_LINE_LENGTH, printable
from ledger.service.access import seats
from ledger.service.reading.holds import DISPUTE_HOLD, disputes_of_round
from ledger.service.transactions import Transaction
from ledger.util.errors import LedgerError

FORM = "Write a dispute as `dispute e812: TEXT`, with an event's number from your report."
MOST_DISPUTES = 20
"""From one power in a round, or after the end."""


class Dispute(NamedTuple):
    event: int
    text: str
    line: int = 0
    """Its place in a packet, if it came in one."""


class Raised(NamedTuple):
    dispute: ev.DisputeRaised
    is_new: bool
    """A corrected packet repeats its disputes."""


class TooManyDisputes(LedgerError):
    def __init__(self) -> None:
        super().__init__(f"A power may raise up to {MOST_DISPUTES} disputes in a round.")


def is_valid(state: State, dispute: Dispute) -> bool:
    return bool(printable(dispute.text)) and 1 <= dispute.event <= state.seq


def raise_dispute(transaction: Transaction, power: str, dispute: Dispute) -> Raised:
    state, now = transaction.state, transaction.now
    if not is_valid(state, dispute):
        raise LedgerError(FORM)
    remove_keys = seats.key_remover(transaction.store, transaction.game)
    text = remove_keys(printable(dispute.text))[:MAX_LINE_LENGTH]
    own = disputes_of_round(transaction.store, transaction.game, state, power)
    for each in own:
        if (each.event, each.text) == (dispute.event, text):
            return Raised(each, is_new=False)
    if len(own) >= MOST_DISPUTES:
        raise TooManyDisputes
    # A power's later disputes share the time of its first, or it could hold the round for ever.
    earlier = [datetime.fromisoformat(each.until) for each in own if each.until]
    until = min(earlier, default=now + DISPUTE_HOLD)
    is_waiting = not (state.public.round.beacon_round or state.public.ending)
    holds = state.is_playing(power) and now < until and is_waiting
    spelt = until.isoformat(timespec="seconds") if holds else ""
    transaction.record(ev.DisputeRaised(power, dispute.event, text, holds, spelt), CLOSING_RULE)
    return Raised(cast(ev.DisputeRaised, transaction.events[-1]), is_new=True)
