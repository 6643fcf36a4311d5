"""Taking one message: who wrote it, whether it is new, and the one reply that it gets."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime

import msgspec
from msgspec.structs import replace

from ledger.engine.receipts import Receipt
from ledger.frontends.mail.context import HOUR, MailContext, short_hash
from ledger.frontends.mail.incoming import unkeyed
from ledger.frontends.mail.incoming.known_packets import KnownPackets, remember_sent
from ledger.frontends.mail.incoming.submission import Prepared, carry_out, prepare, submit_packet
from ledger.frontends.mail.letters import titles
from ledger.frontends.mail.letters.model import Notice, Recipient, Reply
from ledger.frontends.mail.outgoing.notifications import announce
from ledger.frontends.mail.outgoing.undelivered import take_bounce
from ledger.frontends.mail.parsing.bare_requests import BareRequests, find_bare_requests
from ledger.frontends.mail.parsing.packets import HEADER_FORM, NO_END, Packet, refused
from ledger.frontends.mail.parsing.reading import Incoming, without_keys
from ledger.frontends.mail.parsing.requests import Contents
from ledger.frontends.mail.parsing.selection import find_packet
from ledger.game.state import State
from ledger.service.access import seats
from ledger.service.access.identity import Identity
from ledger.service.filing.submissions import refusal
from ledger.util.errors import StoreError

_WRITTEN_BY_PROGRAM = ("bounce", "automatic reply")
_HOW_TO_SEND = (
    f"Write {HEADER_FORM}, then one order a line (or `pass`), then `end`, above any quoted mail, "
    "or attach that as a text, RTF, .docx or .odt file. To learn more, send just `help`."
)
_BY_PROGRAM = (
    "A message with your key is marked as an automatic reply, such as an out-of-office note, so "
    "its packet was not filed. If you meant to send it, send it again as an ordinary message."
)
_NOT_KEYED = (
    "The game, the power or the key in the packet's first line is wrong. "
    "Copy that line from your latest report."
)


def receive(context: MailContext, message: Incoming, arrived: datetime) -> Receipt:
    """Its effects and its reply are committed together. Delivered again, it has neither."""
    ignored = refusal(f"The message was ignored, as automatic mail ({message.automatic}).")
    packet = find_packet(message.bodies, KnownPackets(context).origin_of, message.subject)
    if message.bounce:
        take_bounce(context, message.bounce, message.id)
        if packet is None or packet.problem:  # It only returns our own letter.
            return ignored
    if packet and message.problem:
        packet = refused(packet.header, message.problem)
    asked = None if message.automatic in _WRITTEN_BY_PROGRAM else find_bare_requests(message)
    if asked:
        packet = _as_packet(context, asked, packet) or packet
    if packet and packet.is_repeat and message.automatic:
        return ignored
    if packet and (receipt := _take_if_keyed(context, message, packet, arrived)):
        return receipt
    if asked:
        return unkeyed.answer_requests(context, message, arrived, asked.lines)
    if message.automatic:
        return ignored
    no_packet = " ".join(["The message holds no orders.", *message.skipped, _HOW_TO_SEND])
    reason = message.problem or (_NOT_KEYED if packet else no_packet)
    return unkeyed.reject(context, message, arrived, reason)


def _as_packet(context: MailContext, asked: BareRequests, found: Packet | None) -> Packet | None:
    """Requests under any right key in the message, unless `found` may hold new orders."""
    lacks_only_end = found and found.problem == NO_END and not asked.has_other_text
    if found and found.header.key and not (found.is_repeat or lacks_only_end):
        return None
    for header in asked.headers:
        if context.ledger.authenticate(header.game, header.power, header.key):
            return Packet(header, asked.lines, exact=True)
    return None


def _take_if_keyed(
    context: MailContext, message: Incoming, packet: Packet, arrived: datetime
) -> Receipt | None:
    header, ledger = packet.header, context.ledger
    player = ledger.authenticate(header.game, header.power, header.key)
    if not player or not context.takes_mail(player.game):
        return None
    prepared = None
    with suppress(Exception):  # It is tried again under the lock, where its failure is reported.
        prepared = None if packet.is_repeat else prepare(context, player, packet, arrived)
    with ledger.transaction(player.game):
        # Asked again under the lock, in case the key has just been withdrawn.
        if not ledger.authenticate(player.game, player.power, header.key):
            return None
        if message.automatic in _WRITTEN_BY_PROGRAM:
            # Told once for each packet, so that two programs cannot answer each other for ever.
            return _explain(context, player, message, arrived, _BY_PROGRAM, packet.fingerprint)
        if packet.is_repeat:
            return _explain(context, player, message, arrived, packet.problem or "", message.id)
        return _take(context, player, message, packet, arrived, prepared)


def _explain(
    context: MailContext,
    player: Identity,
    message: Incoming,
    arrived: datetime,
    reason: str,
    once_for: str,
) -> Receipt:
    """Say why nothing was filed. It was no attempt at orders, so it earns no grace."""
    to = context.sender_of(player)
    topic, item = f"explained {player.power}", short_hash(once_for)
    if to and context.may_tell(player.game, topic, item, arrived, context.settings.rate_limit):
        message = without_keys(message, seats.key_remover(context.store, player.game))
        context.post(to, Notice(title="Nothing new was filed", text=reason), answering=message)
    return refusal(reason)


def _take(
    context: MailContext,
    player: Identity,
    message: Incoming,
    packet: Packet,
    arrived: datetime,
    prepared: Prepared | None,
) -> Receipt:
    game, power = player
    # Some clients keep the Message-ID when a sent mail is edited and sent again.
    written = [message.id, power, packet.header.turn, packet.lines, packet.problem]
    digest = short_hash(repr(written))
    taken = context.memos(game, f"messages {power}")
    excess = context.memos(game, f"excess {power}")
    if earlier := taken.recall(digest) or excess.recall(digest):
        return msgspec.json.decode(earlier, type=Receipt)
    message = without_keys(message, seats.key_remover(context.store, game))
    to = context.sender_of(player)
    if taken.count_since(arrived - HOUR) >= context.settings.rate_limit:
        reason = (
            f"The limit is {context.settings.rate_limit} messages an hour. Nothing was filed from "
            "this one, and others over the limit get no answer. Send it again in an hour."
        )
        if to and context.may_tell(game, f"limits {power}", digest, arrived, most=1):
            context.post(to, Notice(title="Too much mail", text=reason), answering=message)
        receipt = refusal(reason)
        excess.note(digest, arrived, msgspec.json.encode(receipt))
        return receipt
    _announce(context, game)
    receipt = _file_and_reply(
        context,
        player,
        message,
        lambda: prepared or prepare(context, player, packet, arrived),
        digest,
    )
    remember_sent(context, player, packet)
    taken.note(digest, arrived, msgspec.json.encode(receipt))
    _announce(context, game)
    return receipt


def _file_and_reply(
    context: MailContext,
    player: Identity,
    message: Incoming,
    read: Callable[[], Prepared],
    digest: str,
) -> Receipt:
    to = context.sender_of(player)
    try:
        with context.ledger.transaction(player.game):
            prepared = read()
            contents = prepared.contents
            receipt = submit_packet(context, player, prepared, f"{message.id} {digest}")
            # A vote may carry a proposal that moves the game on, so the receipt is dated first.
            reply = _reply(context.ledger.current_state(player.game), message, receipt, contents)
            if receipt.accepted and not contents.asking("check"):
                reply = replace(reply, requests=carry_out(context, player, prepared))
            if to:
                context.post(to, reply, answering=message)
            return receipt
    except StoreError:
        raise
    except Exception as error:
        return _report_failure(context, player, to, message, context.explain(error, player.game))


def _report_failure(
    context: MailContext, player: Identity, to: Recipient | None, message: Incoming, why: str
) -> Receipt:
    """Trying it again at each run would only hold the game up for ever."""
    reason = "The referee failed on this message, and nothing was filed. The game master knows."
    context.fault(f"{player.game}, mail from {player.power}: {why}")
    text = f"Nothing was filed from {message.id}, sent by {player.power}. {why}"
    context.tell_game_master(player.game, "A message could not be handled", text)
    if to:
        context.post(to, Notice(title="Nothing was filed", text=reason), answering=message)
    return refusal(reason)


def _announce(context: MailContext, game: str) -> None:
    """A fault in another letter must not cost a player their orders. It is tried again later."""
    with context.isolated(game):
        announce(context, game)


def _reply(state: State, message: Incoming, receipt: Receipt, contents: Contents) -> Reply:
    """Some clients thread by subject. A refusal keeps its own, so that it stands out."""
    shown = receipt if contents.orders or not receipt.accepted else None
    prefix = "" if message.subject.lower().startswith("re:") else "Re: "
    return Reply(
        title=titles.reply(state.public.turn, shown),
        seq=state.seq,
        receipt=shown,
        lines=contents.lines,
        requests=contents.requests,
        in_thread=f"{prefix}{message.subject}"[:200]
        if receipt.accepted and message.subject
        else "",
    )
