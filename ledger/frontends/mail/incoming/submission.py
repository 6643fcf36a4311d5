"""From a mailed packet whose key is right to the service's `Submission`."""

from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from ledger.engine.receipts import Receipt, Remark
from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.incoming.absences import change_absence
from ledger.frontends.mail.incoming.notices import Urls, change_notices, take_urls
from ledger.frontends.mail.parsing.packets import Packet
from ledger.frontends.mail.parsing.requests import VOTES, Contents, Request, unpack
from ledger.frontends.mail.parsing.wrapping import AmbiguousPacket
from ledger.orders import vocabulary
from ledger.service.access import seats
from ledger.service.access.identity import Identity
from ledger.service.filing.disputes import Dispute
from ledger.service.filing.submissions import Submission, Submitted
from ledger.service.starting import rematches
from ledger.util.errors import LedgerError, StoreError


class Prepared(NamedTuple):
    submission: Submission
    contents: Contents
    checked: Submitted | None
    """The result of a `check`."""
    urls: Urls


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
    contents, urls = take_urls(contents)
    submission = Submission(
        channel="mail",
        power=player.power,
        text=contents.orders,
        arrived=arrived,
        is_aside=True,
        check=bool(contents.asking("check")),
        disputes=tuple(Dispute(d.event, d.text, d.line) for d in contents.asking("dispute")),
        unreadable=unreadable,
    )
    checked = ledger.submit(player.game, submission) if submission.check else None
    return Prepared(submission, contents, checked, urls)


def submit_packet(
    context: MailContext, player: Identity, prepared: Prepared, request_id: str
) -> Receipt:
    ledger, submission = context.ledger, replace(prepared.submission, request_id=request_id)
    receipt, *_ = prepared.checked or ledger.submit(player.game, submission, context.timing)
    receipt.warnings += [Remark(0, warning) for warning in prepared.contents.warnings]
    return receipt


def carry_out(context: MailContext, player: Identity, prepared: Prepared) -> tuple[Request, ...]:
    """The same requests, with the outcome of each that changes something."""

    def outcome(request: Request) -> str:
        if request.word in VOTES:
            return context.ledger.vote(player, request.event, agrees=request.word == "agree")
        if request.word in ("away", "back"):
            return change_absence(context, player, request, prepared.submission.arrived)
        if request.word == "notify":
            return change_notices(context, player, request, prepared.urls)
        if request.word == "rematch":  # A letter of farewell takes the place of the reply.
            rematches.decline(context.ledger, player)
        return ""

    def attempt(request: Request) -> Request:
        try:
            return request._replace(outcome=outcome(request))
        except StoreError:
            raise
        except LedgerError as error:
            return request._replace(outcome=str(error))

    return tuple(map(attempt, prepared.contents.requests))
