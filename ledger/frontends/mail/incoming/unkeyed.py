"""Mail without a right key. Anyone can forge a sender, so a player is told only what is public."""

from datetime import datetime

from ledger.engine.receipts import Receipt
from ledger.frontends.mail.context import MailContext, short_hash
from ledger.frontends.mail.letters.model import Notice, PublicReply, Recipient
from ledger.frontends.mail.parsing.reading import Incoming, without_keys
from ledger.frontends.mail.parsing.requests import without_url
from ledger.service.access import seats
from ledger.service.filing.submissions import refusal

HINTS_AN_HOUR = 3
ANSWERS_AN_HOUR = 10


def reject(context: MailContext, message: Incoming, arrived: datetime, reason: str) -> Receipt:
    """A player gets a fixed hint, rarely, and others get nothing."""
    if to := _senders_seat(context, message):
        digest = short_hash(f"{message.id} {reason}")
        with context.store.writing(to.game):
            if context.may_tell(to.game, f"hints {to.power}", digest, arrived, HINTS_AN_HOUR):
                text = f"Nothing was filed from a message that bore your address. {reason}"
                letter = Notice(title="Nothing was filed", text=text, anonymous=True)
                context.post(to, letter, answering=message)
    return refusal(reason)


def answer_requests(
    context: MailContext, message: Incoming, arrived: datetime, lines: tuple[str, ...]
) -> Receipt:
    to = _senders_seat(context, message)
    if to is None:
        return refusal("The message has no key, and its sender plays in no game here.")
    topic, digest = f"public answers {to.power}", short_hash(f"{message.id} {lines!r}")
    remove_keys = seats.key_remover(context.store, to.game)
    with context.store.writing(to.game):
        if context.may_tell(to.game, topic, digest, arrived, ANSWERS_AN_HOUR):
            letter = PublicReply(
                title="The answer to your request",
                lines=tuple(remove_keys(without_url(line)) for line in lines),
            )
            context.post(to, letter, answering=without_keys(message, remove_keys))
        elif context.memos(to.game, topic).recall(digest) is None:
            return refusal(f"Without a key, {ANSWERS_AN_HOUR} messages an hour are answered.")
    return Receipt(accepted=True, game=to.game, power=to.power)


def _senders_seat(context: MailContext, message: Incoming) -> Recipient | None:
    """Of several: in the game that the subject names, or else in one that is still going."""
    store, words = context.store, {word.strip("[]:,") for word in message.subject.lower().split()}
    seated = sorted(
        seats.seats_of(store, message.sender),
        key=lambda seat: (
            seat[0].lower() not in words,
            bool(store.find(seat[0], "SecretRevealed")),
        ),
    )
    for game, power in seated:
        if context.takes_mail(game):
            return context.recipients(game).get(power)
    return None
