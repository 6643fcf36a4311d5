"""A letter as it is queued, which only says what to write, and as it is sent."""

from typing import NamedTuple

from msgspec import Struct

from ledger.engine.receipts import Receipt
from ledger.frontends.mail.letters.compose import Attachment
from ledger.frontends.mail.parsing.requests import Request
from ledger.game import events as ev

MAP_FILE = "map.png"


class Letter(Struct, frozen=True):
    subject: str
    text: str
    html: str | None = None
    attachments: tuple[Attachment, ...] = ()
    map_at: int = 0
    """The event after which to draw `MAP_FILE`. One drawing serves all the players."""


class Recipient(NamedTuple):
    """Whom a letter is for: a power's player or, as `referee`, the game master."""

    game: str
    power: str
    key: str
    address: str
    is_friend: bool = False
    """They play the seat while its player is away, and the key is their own."""


class _Spec(Struct, frozen=True, tag=True, kw_only=True):
    """The outbox stores these by class and field name, so neither may change."""

    title: str
    seq: int = 0
    """The game's last event when the letter was queued, or the event that it is about."""

    def subject(self, game: str) -> str:
        return f"[{game}] {self.title}"


class Welcome(_Spec, frozen=True, kw_only=True):
    again: bool
    """The seat has had another key before."""
    takes_over: bool = False
    """It has had another player, whose orders may still stand."""


class Report(_Spec, frozen=True, kw_only=True):
    after: int


class Question(_Spec, frozen=True, kw_only=True):
    """The open question, and the story since an event. Others learn only who is asked."""

    after: int


class News(_Spec, frozen=True, kw_only=True):
    """One event that a player must hear of at once, such as a ruling."""


Message = ev.PressSent | ev.DisputeRaised | ev.Negotiation


class Messages(_Spec, frozen=True, kw_only=True):
    """What players have sent to one reader: press, trade offers or disputes."""

    events: tuple[int, ...] = ()


class Reminder(_Spec, frozen=True, kw_only=True):
    pass


class Reply(_Spec, frozen=True, kw_only=True):
    receipt: Receipt | None
    """None where the mail held only requests."""
    lines: tuple[str, ...]
    """The packet, from its header on."""
    requests: tuple[Request, ...]
    in_thread: str = ""
    """The subject that keeps it in its sender's thread."""

    def subject(self, game: str) -> str:
        return self.in_thread or super().subject(game)


class PublicReply(_Spec, frozen=True, kw_only=True):
    """To requests that came with no key. It holds no key, link or secret."""

    lines: tuple[str, ...]


class Notice(_Spec, frozen=True, kw_only=True):
    """A few words from the referee. It carries no key."""

    text: str
    anonymous: bool = False
    """It may answer a forgery, so it names no game and holds no link."""

    def subject(self, game: str) -> str:
        return self.title if self.anonymous else super().subject(game)


Spec = Welcome | Report | Question | News | Messages | Reminder | Reply | PublicReply | Notice
