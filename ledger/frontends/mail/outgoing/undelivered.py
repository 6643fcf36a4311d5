"""Mail that does not arrive: the seat is marked in `status`, and the game master is told once."""

from datetime import timedelta

import msgspec
from msgspec.structs import replace

from ledger.frontends.mail.context import HOUR, ROUND_NEWS, Envelope, MailContext
from ledger.frontends.mail.parsing.bounces import Bounce
from ledger.game.state import REFEREE
from ledger.service.access import seats
from ledger.service.office import deliveries, outbox, schedule
from ledger.service.office.deliveries import Addressee, Sent

_LONGEST_LIMIT = timedelta(days=2)
"""A daily limit is over by then. A player who forges such notices can cost a round no more."""


def take_bounce(context: MailContext, bounce: Bounce, message_id: str) -> None:
    """Anyone can forge one, so it counts only against mail that we have sent lately."""
    tokens = [each.strip("<>").partition("@")[0] for each in bounce.message_ids]
    if bounce.is_sending_limit:
        for letter in deliveries.sent_letters(context.store, tokens):
            _send_again(
                context, letter, f"The provider did not send it: {bounce.reason}.", message_id
            )
        return
    for to in deliveries.addressees(context.store, tokens, bounce.recipients):
        mark_unreachable(context, to, f"A letter came back: {bounce.reason}")


def _send_again(context: MailContext, letter: Sent, reason: str, notice: str) -> None:
    store, (game, _, address) = context.store, letter.to
    envelope = msgspec.msgpack.decode(letter.envelope, type=Envelope)
    with context.ledger.transaction(game) as transaction:
        now, reason = transaction.now, seats.key_remover(store, game)(reason)
        is_new = transaction.memos("limit notices").note(f"{letter.token} {notice}"[:500], now)
        if not is_new or envelope.spec is None or now - envelope.date > _LONGEST_LIMIT:
            return
        wait = outbox.backoff(envelope.returns, longest=HOUR)
        again = outbox.Item(
            letter.token,
            *letter.to,
            envelope.spec.subject(game),
            msgspec.msgpack.encode(replace(envelope, returns=envelope.returns + 1)),
            attempts=envelope.returns + 1,
            retry_at=int((now + wait).timestamp()) if wait else 0,
            blocked_at=letter.at if isinstance(envelope.spec, ROUND_NEWS) else None,
            error=reason,
        )
        outbox.add(store, again)
        schedule.wake(store, game)
    context.returned.add(letter.token)
    context.fault(f"{game}: a letter for {address} will be sent again. {reason}")


def mark_unreachable(context: MailContext, to: Addressee, reason: str) -> None:
    store, (game, power, address) = context.store, to
    with context.ledger.transaction(game) as transaction:
        reason = seats.key_remover(store, game)(reason)
        player = seats.players(store, game).get(power)
        if power != REFEREE and (player is None or player.address != address):
            return  # The seat has moved on since, or the letter was for a friend.
        if not deliveries.note_failure(store, to, reason, transaction.now):
            return
        if power == REFEREE:
            context.fault(f"Mail does not reach the game master at {address}. {reason}")
            return
        context.tell_game_master(
            game,
            f"Mail does not reach {transaction.state.rules.name(power)}",
            f"Mail for {power} does not reach {address}. {reason}\n"
            "Deadlines still run. To send it elsewhere, with a new key: "
            f"`supremacy mail key {game} {power} --address ADDRESS`.",
        )
