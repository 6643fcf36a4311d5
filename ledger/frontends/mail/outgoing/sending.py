"""Emptying the outbox. A letter is removed only once a server has taken it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import lru_cache

from ledger.frontends.mail.context import Envelope, MailContext, read_envelope
from ledger.frontends.mail.letters.compose import Attachment, compose
from ledger.frontends.mail.letters.model import MAP_FILE, Letter, Recipient
from ledger.frontends.mail.outgoing.notifications import announce
from ledger.frontends.mail.outgoing.undelivered import mark_unreachable
from ledger.frontends.mail.transport.connection import Refused, Unavailable
from ledger.frontends.mail.transport.sender import Send, open_sender
from ledger.game.state import REFEREE
from ledger.service.access import friends
from ledger.service.clock import outages
from ledger.service.office import deliveries, outbox, schedule
from ledger.service.office.deliveries import Addressee
from ledger.service.office.notice_targets import FORMER
from ledger.service.office.sending_lock import sending_lock
from ledger.util.errors import NotReady, StoreError

_TRIES = 28  # About five days.
_TRIES_UNCONFIRMED = 3  # Each may have arrived, and be one more copy.
_MOST_REFUSED = 5
"""When the account is refused for so many recipients in a row, the rest is not tried."""

Draw = Callable[[str, int], tuple[Attachment, ...]]


def send_queued(context: MailContext, game: str = "") -> None:
    """Send one game's mail, or all. If another run is sending, this one leaves the outbox to it."""
    store, clock = context.store, context.ledger.clock
    _note_unaddressed(context)
    if not outbox.due(store, clock(), game):
        return
    with sending_lock(store) as alone:
        if not alone:
            return
        try:
            with open_sender(context.settings) as send:
                _Pass(context, send).send_all(game)
        except Unavailable as error:
            _note_outage(context, str(error))
    _note_unaddressed(context)


def _note_unaddressed(context: MailContext) -> None:
    while context.unaddressed:
        to, spec = context.unaddressed.pop(0)
        with context.isolated(to.game):
            if letter := context.writer.write(to, spec, context.settings.address):
                context.summary.notes.append(f"{letter.subject}\n{letter.text}")


def _note_outage(context: MailContext, reason: str, token: str = "") -> None:
    context.fault(reason)
    for game in outbox.note_outage(context.store, reason, context.ledger.clock(), token):
        with context.store.writing(game):
            schedule.wake(context.store, game)  # The scheduler may have to stop its clock.


class _Pass:
    """One pass over the outbox. A refusal that names no cause is judged by how the rest fare."""

    def __init__(self, context: MailContext, send: Send) -> None:
        self._context, self._send = context, send
        self._draw = lru_cache(maxsize=8)(self._map)
        self._doubtful: list[tuple[outbox.Item, Refused]] = []
        self._refused_in_a_row: dict[str, str] = {}

    def send_all(self, only: str) -> None:
        store, clock = self._context.store, self._context.ledger.clock
        tried = set(self._context.returned)
        while fresh := [token for token in outbox.due(store, clock(), only) if token not in tried]:
            tried.update(fresh)
            for token in fresh:
                if item := outbox.fetch(store, token):
                    self._try(item)
            self._judge_doubtful(provider_works=False)

    def _map(self, game: str, seq: int) -> tuple[Attachment, ...]:
        with self._context.isolated(game, what=f"{game}, the map"):
            return (Attachment(MAP_FILE, self._context.writer.map(game, seq), "image/png"),)
        return ()

    def _try(self, item: outbox.Item) -> None:
        context = self._context
        if reason := self._refused_in_a_row.get(item.recipient):
            return _note_outage(context, reason, item.token)
        try:
            if message := _message(context, item, self._draw):
                self._send(item.recipient, message)
        except (Unavailable, StoreError):
            raise
        except Refused as refusal:
            self._note(item, refusal)
        except Exception as error:
            reason = f"Not sent: {context.explain(error, item.game)}"
            outbox.postpone(context.store, item, reason, context.ledger.clock(), blocked=True)
            context.fault(f"{item.game}: {reason}")
        else:
            with _settling(context, item) as now:
                outbox.remove(context.store, item.token)
                deliveries.note_sent(
                    context.store, item.token, _addressee(item), item.envelope, now
                )
            if message:
                context.summary.sent += 1
                self._refused_in_a_row = {}
                self._judge_doubtful(provider_works=True)

    def _note(self, item: outbox.Item, refusal: Refused) -> None:
        is_known_bad = item.own_failures and not item.blocked_at
        if refusal.blame == "account":
            self._refused_in_a_row[item.recipient] = str(refusal)
            if len(self._refused_in_a_row) >= _MOST_REFUSED:
                raise Unavailable(str(refusal))
            _note_outage(self._context, str(refusal), item.token)
        elif refusal.blame == "letter" or is_known_bad:
            _note_refusal(self._context, item, refusal)
        else:
            self._doubtful.append((item, refusal))

    def _judge_doubtful(self, *, provider_works: bool) -> None:
        """A player is blamed only if a later letter goes, or the provider names just that one."""
        doubtful, self._doubtful = self._doubtful, []
        recipients = {item.recipient for item, _ in doubtful}
        for item, refusal in doubtful:
            if provider_works or (len(recipients) == 1 and refusal.blame == "likely letter"):
                _note_refusal(self._context, item, refusal)
            else:
                _note_outage(self._context, str(refusal), item.token)


def _note_refusal(context: MailContext, item: outbox.Item, refusal: Refused) -> None:
    reason = str(refusal)
    most = _TRIES_UNCONFIRMED if refusal.unconfirmed else _TRIES
    with _settling(context, item) as now:
        if refusal.permanent or item.own_failures + 1 >= most:
            outbox.give_up(context.store, item, reason)
            mark_unreachable(context, _addressee(item), reason)
        else:
            outbox.postpone(context.store, item, reason, now)
    context.fault(reason)


@contextmanager
def _settling(context: MailContext, item: outbox.Item) -> Iterator[datetime]:
    """A letter leaves the queue. If it was held up, the time that it lost is given back."""
    with context.ledger.transaction(item.game) as transaction:
        since = None if item.power == REFEREE else item.blocked_since
        was_held = since and (item.attempts or transaction.now - since > outages.NEGLIGIBLE)
        if was_held:
            outages.adjust_clock(transaction)
        yield transaction.now
        if was_held:
            outages.adjust_clock(transaction)
            if transaction.events:
                announce(context, item.game)
        elif since:
            schedule.wake(context.store, item.game)


def _addressee(item: outbox.Item) -> Addressee:
    return Addressee(item.game, item.power, item.recipient)


def _letter(context: MailContext, item: outbox.Item, envelope: Envelope) -> Letter | None:
    if envelope.spec is None:
        return envelope.letter
    to = _recipient(context, item)
    return context.writer.write(to, envelope.spec, context.settings.address) if to else None


def _recipient(context: MailContext, item: outbox.Item) -> Recipient | None:
    if item.power == REFEREE:
        return context.game_master(item.game)
    if item.power == FORMER:
        return Recipient(item.game, FORMER, "", item.recipient)
    if power := friends.power_of(item.power):
        friend = context.friends(item.game).get(power)
        return friend if friend and friend.address == item.recipient else None
    # A seat that has changed hands since must not send its new key to its old address.
    to = context.recipients(item.game).get(item.power)
    if to is None or to.address != item.recipient:
        raise NotReady("The seat has a new address, which the next run will use.")
    return to


def _message(context: MailContext, item: outbox.Item, draw: Draw) -> bytes:
    """Empty if the letter is out of date. A copy sent again after a crash has the same id."""
    envelope, domain = read_envelope(item), context.settings.address.partition("@")[2]
    letter = _letter(context, item, envelope)
    if letter is None:
        return b""
    message = compose(
        context.settings,
        to=item.recipient,
        subject=letter.subject,
        text=letter.text,
        html=letter.html,
        images=draw(item.game, letter.map_at) if letter.map_at else (),
        attachments=letter.attachments,
        in_reply_to=envelope.in_reply_to,
        references=[f"<{envelope.thread}@{domain}>"] if envelope.thread else envelope.references,
        message_id=f"<{item.token}@{domain}>",
        date=envelope.date,
    )
    for number, part in enumerate(message.walk()):
        if part.is_multipart():
            part.set_boundary(f"=_{number}_{item.token}")  # Neither encoding can produce `=_`.
    return bytes(message)
