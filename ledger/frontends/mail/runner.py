"""One mail run: take the mail, resolve what is due, and send what is queued."""

import time
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO

from ledger.engine.receipts import Receipt
from ledger.engine.status import beacon_due
from ledger.frontends.mail.account.settings import ImapServer
from ledger.frontends.mail.context import MailContext, RunSummary
from ledger.frontends.mail.incoming.intake import receive
from ledger.frontends.mail.letters import titles
from ledger.frontends.mail.letters.model import Reminder
from ledger.frontends.mail.outgoing.notifications import announce
from ledger.frontends.mail.outgoing.sending import send_queued
from ledger.frontends.mail.parsing.reading import MAX_BYTES, read_message
from ledger.frontends.mail.transport.connection import Unavailable
from ledger.frontends.mail.transport.imap import Delivery, Withheld, open_mailbox
from ledger.service.access import seats
from ledger.service.clock import timing
from ledger.service.filing.submissions import with_outlook
from ledger.service.office import outbox, schedule
from ledger.service.scheduler import MailRead, Scheduler
from ledger.service.transactions import Transaction
from ledger.util.errors import StoreError


def run_once(context: MailContext) -> RunSummary:
    context.summary, context.returned = RunSummary(), set()
    scheduler = Scheduler(context.ledger, context.timing)
    scheduler.mail_read = read_mail(context)
    _queue_letters(context)
    for game, played, locked, problem, error in scheduler.run():
        if error or problem:
            context.fault(f"{game}: {context.explain(error, game)}" if error else problem)
        if played is not None:
            context.summary.resolved.append(f"{game}, turn {played}")
        if locked:
            _queue_letters(context)
    send_letters(context)
    return context.summary


def run_forever(context: MailContext, seconds: float) -> Iterator[RunSummary]:
    while True:
        with context.isolated(what="The run failed"):
            run_once(context)
        yield context.summary
        time.sleep(_seconds_to_wait(context, seconds))


def _seconds_to_wait(context: MailContext, longest: float) -> float:
    """Less than `longest` if a deadline or a beacon's value falls due sooner."""
    now = context.ledger.clock()
    with context.isolated(what="The run failed"):
        if wake_at := Scheduler(context.ledger, context.timing).next_wake():
            return max(0, min(longest, (wake_at - now).total_seconds()))
    return longest


def take_piped(context: MailContext, pipe: BinaryIO) -> Receipt:
    """One message that has just arrived, and its reply. Rounds are left to `run_once`."""
    arrived, raw = context.ledger.clock(), pipe.read(MAX_BYTES + 1)
    receipt = receive(context, read_message(raw), arrived)
    context.summary.received += 1
    with context.isolated(what="The mail was not sent"):
        send_queued(context)
    return context.ledger.receipt_for_host(with_outlook(context.ledger, receipt))


def send_news(context: MailContext, game: str) -> RunSummary:
    """Tell the players at once of what a command has just done."""
    with context.isolated(game):
        if context.takes_mail(game):
            announce(context, game)
            send_queued(context, game)
    return context.summary


def send_letters(context: MailContext) -> None:
    """Queue what the players have yet to hear of, and send all that is queued."""
    _queue_letters(context)
    send_queued(context)


def has_letters_due(scheduler: Scheduler) -> bool:
    store, now = scheduler.ledger.store, scheduler.ledger.clock()
    return bool(
        schedule.due(store, "letters", repr(scheduler.rules), now) or outbox.due(store, now)
    )


def _queue_letters(context: MailContext) -> None:
    store, settings = context.store, repr(context.timing)
    for game in schedule.due(store, "letters", settings, context.ledger.clock()):
        with context.isolated(game):
            with context.ledger.transaction(game) as transaction:
                takes_mail, until = context.takes_mail(game), None
                if takes_mail:
                    announce(context, game)
                    until = _remind(context, transaction)
                schedule.sleep(store, "letters", settings, game, until)
            # A notice of locking proves something only if it arrives before the beacon's value.
            if takes_mail and beacon_due(transaction.state):
                send_queued(context, game)


def _remind(context: MailContext, transaction: Transaction) -> datetime | None:
    """Returns when the next reminders fall due."""
    if not (recipients := context.recipients(transaction.game)):
        return None
    state = transaction.state
    title = titles.reminder(state.public.turn, of_answer=bool(state.public.round.asked))
    for power in timing.take_due_reminders(transaction, context.timing):
        if to := recipients.get(power):
            context.post(to, Reminder(title=title, seq=state.seq))
    return timing.next_reminder(transaction, context.timing)


def read_mail(context: MailContext) -> MailRead | None:
    """Take all that is in the mailbox, if there is one."""
    started, server = context.ledger.clock(), context.settings.imap
    if server is None:
        return None
    withheld = _read_mailbox(context, server)
    if withheld is None:
        return MailRead()
    return MailRead(started, context.ledger.clock(), frozenset(_games_held_by(context, withheld)))


def _read_mailbox(context: MailContext, server: ImapServer) -> list[Withheld] | None:
    """The messages that the server would not hand over; None if the reading itself failed."""
    try:
        with open_mailbox(server) as mailbox:
            for delivery in mailbox.unread():
                if _take(context, delivery):
                    mailbox.mark_read(delivery.uid)
            return list(mailbox.withheld)
    except (Unavailable, StoreError) as error:
        context.fault(f"{error} No round resolves until the mail has been read.")
        return None


def _games_held_by(context: MailContext, withheld: list[Withheld]) -> set[str]:
    """Such a message holds up only its sender's games, and only for the grace time."""
    held, now = set(), context.ledger.clock()
    for message in withheld:
        context.fault(message.reason)
        for game, power in seats.seats_of(context.store, message.sender) if message.sender else ():
            if now < message.arrived + context.settings.grace:
                held.add(game)
            with context.isolated(game), context.ledger.transaction(game) as transaction:
                if transaction.memos("withheld").note(str(message.uid), now):
                    advice = f"It seems to be from {power}. Ask them to send it again."
                    title = "A message cannot be fetched"
                    context.tell_game_master(game, title, f"{message.reason} {advice}")
    return held


def _take(context: MailContext, delivery: Delivery) -> bool:
    """A store that fails ends the reading, so that no packet overtakes an earlier one."""
    try:
        receive(context, delivery.message, delivery.arrived)
    except StoreError:
        raise
    except Exception as error:
        context.fault(f"Message {delivery.uid} was left unread: {context.explain(error)}")
        return False
    context.summary.received += 1
    return True
