"""From a mailed packet whose key is right to the service's `Submission`."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from ledger.engine.receipts import Receipt, Remark
from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.parsing.packets import Packet
from ledger.frontends.mail.parsing.requests import VOTES, Contents, Request, unpack
from ledger.frontends.mail.parsing.wrapping import AmbiguousPacket
from ledger.orders import vocabulary
from ledger.service.access import seats
from ledger.service.access.identity import Identity
from ledger.service.filing.disputes import Dispute
from ledger.service.filing.submissions import Submission, Submitted
from ledger.util.errors import LedgerError, StoreError


class Prepared(NamedTuple):
    submission: Submission
    contents: Contents
    checked: Submitted | None
    """The result of a `check`."""


def prepare(context: MailContext, player: Identity, packet: Packet, arrived: datetime) -> Prepared:
    """The slow part of taking a packet, which needs no lock."""
    ledger, turn = context.ledger, packet.header.turn
    remove_keys = seats.key_remover(context.store, player.game)
    header = f"orders {player.game} {player.power}" + f" turn {turn}" * (turn is not None)
    try:
        words = vocabulary(ledger.current_state(player.game))
        contents, unreadable = unpack(packet, header, words, remove_keys), ""
    except AmbiguousPacket as error:
        contents, unreadable = Contents((header,)), remove_keys(str(error))
    submission = Submission(
        channel="mail",
        power=player.power,
        text=contents.orders,
        arrived=arrived,
        check=bool(contents.asking("check")),
        disputes=tuple(Dispute(d.event, d.text, d.line) for d in contents.asking("dispute")),
        unreadable=unreadable,
    )
    checked = ledger.submit(player.game, submission) if submission.check else None
    return Prepared(submission, contents, checked)


def submit_packet(
    context: MailContext, player: Identity, prepared: Prepared, request_id: str
) -> Receipt:
    ledger, submission = context.ledger, replace(prepared.submission, request_id=request_id)
    receipt, *_ = prepared.checked or ledger.submit(player.game, submission, context.timing)
    receipt.warnings += [Remark(0, warning) for warning in prepared.contents.warnings]
    return receipt


def cast_votes(
    context: MailContext, player: Identity, requests: tuple[Request, ...]
) -> tuple[Request, ...]:
    """The same requests, with what came of each vote as its text."""

    def cast(vote: Request) -> Request:
        try:
            outcome = context.ledger.vote(player, vote.event, agrees=vote.word == "agree")
        except StoreError:
            raise
        except LedgerError as error:
            outcome = str(error)
        return vote._replace(text=outcome)

    return tuple(cast(request) if request.word in VOTES else request for request in requests)
