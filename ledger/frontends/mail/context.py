"""What every part of the mail front end works with: the ledger, the settings and the writer."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import sha256
from uuid import uuid4

import msgspec
from msgspec import Struct

from ledger.frontends.mail.account.settings import Settings
from ledger.frontends.mail.letters.model import (
    Letter,
    Messages,
    News,
    Notice,
    Question,
    Recipient,
    Reminder,
    Report,
    Spec,
    Welcome,
)
from ledger.frontends.mail.letters.writer import LetterWriter
from ledger.frontends.mail.parsing.reading import Incoming
from ledger.game.state import REFEREE
from ledger.service.access import friends, seats
from ledger.service.access.identity import AsFriend, Identity
from ledger.service.clock.timing import Timing
from ledger.service.commands import Ledger
from ledger.service.office import outbox
from ledger.service.office.memos import Memos
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.store.store import Store
from ledger.util.errors import LedgerError, NotReady, StoreError

OFFLINE_GAME_MASTER = "game-master@supremacy.invalid"
HOUR = timedelta(hours=1)
ROUND_NEWS = (Welcome, Report, Question)
"""The letters without which a player cannot play the round."""
_FOR_FRIENDS_TOO = (Report, Question, News, Messages, Reminder)


class Envelope(Struct, frozen=True):
    letter: Letter | None
    """Written already, where an earlier release queued it."""
    date: datetime
    thread: str = ""
    """The token of the welcome mail, under which the rest of a player's game hangs."""
    in_reply_to: str | None = None
    references: tuple[str, ...] = ()
    spec: Spec | None = None
    returns: int = 0
    """How often the provider has taken it, and then reported that it did not send it."""


def read_envelope(item: outbox.Item) -> Envelope:
    return msgspec.msgpack.decode(item.envelope, type=Envelope)


def short_hash(text: str) -> str:
    """For the names of memos and queued letters. Stores hold them, so it may not change."""
    return sha256(text.encode()).hexdigest()[:32]


class RunSummary(Struct):
    """What one run has done."""

    received: int = 0
    resolved: list[str] = []
    sent: int = 0
    notices: int = 0
    notes: list[str] = []
    """What the game master would have been mailed, with an address in the settings."""
    faults: list[str] = []


@dataclass
class MailContext:
    ledger: Ledger
    """The host's own, with its limits. Only the writer looks past them, for each reader."""
    settings: Settings
    writer: LetterWriter
    summary: RunSummary = field(default_factory=RunSummary)
    unaddressed: list[tuple[Recipient, Spec]] = field(default_factory=list)
    """Letters for a game master who has no address. Sending turns them into notes."""
    returned: set[str] = field(default_factory=set)
    """The letters that the provider has handed back in this run. They wait for the next."""

    @property
    def store(self) -> Store:
        return self.ledger.store

    @property
    def timing(self) -> Timing:
        return self.settings.timing

    def takes_mail(self, game: str) -> bool:
        """Not a seeded game, whose keys anyone can work out, a fork, or an import with no keys."""
        try:
            terms = self.ledger.creation(game).terms
        except LedgerError as error:
            self.fault(f"{game}: {error}")
            return False
        return not (terms.seeded or terms.parent or None in self.store.secrets(game))

    def memos(self, game: str, topic: str) -> Memos:
        return Memos(self.store, game, topic)

    def recipients(self, game: str) -> dict[str, Recipient]:
        """The players who have an address, by power; or else a friend who plays for them."""
        keys = seats.keys(self.store, game)
        seated = seats.players(self.store, game)
        return self.friends(game) | {
            power: Recipient(game, power, keys[power], player.address)
            for power, player in sorted(seated.items())
            if player.address
        }

    def friends(self, game: str) -> dict[str, Recipient]:
        return {
            power: Recipient(game, power, friend.key, friend.address, is_friend=True)
            for power, friend in seats.friends_at(self.store, game, self.ledger.clock()).items()
            if friend.address
        }

    def sender_of(self, player: Identity) -> Recipient | None:
        """Whom to answer: the seat's player or their friend, whichever owns the key."""
        if isinstance(player, AsFriend):
            return self.friends(player.game).get(player.power)
        to = self.recipients(player.game).get(player.power)
        return None if to and to.is_friend else to

    def game_master(self, game: str) -> Recipient:
        fallback = "" if self.settings.smtp else OFFLINE_GAME_MASTER
        return Recipient(game, REFEREE, "", self.settings.game_master or fallback)

    def post(self, to: Recipient, spec: Spec, *, answering: Incoming | None = None) -> None:
        """Queue a letter in the running transaction. It is written when it is sent."""
        token, now = uuid4().hex, self.ledger.clock()
        if answering:
            envelope = Envelope(None, now, "", answering.id, answering.references, spec)
        elif isinstance(spec, Welcome):  # It starts the thread for its key.
            token, envelope = self.thread(to), Envelope(None, now, spec=spec)
        else:
            envelope = Envelope(None, now, self.thread(to), spec=spec)
        self._queue(to, token, spec, envelope, 0)
        is_shared = isinstance(spec, _FOR_FRIENDS_TOO) and not to.is_friend
        if is_shared and (friend := self.friends(to.game).get(to.power)):
            self.post(friend, spec)

    def post_later(self, to: Recipient, spec: Spec, token: str, at: datetime) -> None:
        """As `post`, in place of any queued letter with this token."""
        envelope = Envelope(None, at, self.thread(to), spec=spec)
        self._queue(to, token, spec, envelope, int(at.timestamp()))

    def queued_letter(self, token: str) -> Spec | None:
        item = outbox.fetch(self.store, token)
        return read_envelope(item).spec if item else None

    def may_tell(self, game: str, topic: str, item: str, at: datetime, most: int) -> bool:
        """Yes once for each item, and at most so often in an hour."""
        told = self.memos(game, topic)
        return told.count_since(at - HOUR) < most and told.note(item, at)

    def tell_game_master(self, game: str, title: str, text: str) -> None:
        self.post(self.game_master(game), Notice(title=title, text=text))

    def _queue(self, to: Recipient, token: str, spec: Spec, envelope: Envelope, at: int) -> None:
        if not to.address:
            self.unaddressed.append((to, spec))
            return
        encoded, subject = msgspec.msgpack.encode(envelope), spec.subject(to.game)
        # A round's clock does not run out on a player whose report has yet to go out.
        since = int(envelope.date.timestamp()) if isinstance(spec, ROUND_NEWS) else None
        role = friends.role(to.power) if to.is_friend else to.power
        item = outbox.Item(token, to.game, role, to.address, subject, encoded, 0, at, since)
        outbox.add(self.store, item)

    def fault(self, message: str) -> None:
        if message not in self.summary.faults:
            self.summary.faults.append(message)

    @contextmanager
    def isolated(self, game: str = "", *, what: str = "") -> Iterator[None]:
        """Report any failure and carry on: one bad game or message must not stop the rest."""
        try:
            yield
        except Exception as error:
            self.fault(f"{what or game}: {self.explain(error, game)}")

    def explain(self, error: Exception, game: str = "") -> str:
        """An unforeseen error's words might quote a key, so only its place is given.

        A foreseen one may quote an order, which a host who plays must not see.
        """
        if not isinstance(error, LedgerError):
            return f"{_place_of(error)}. This is a fault in the program."
        if game and not isinstance(error, NotReady | StoreError) and self._host_plays(game):
            return f"{_place_of(error)}. You play in this game, so its words are withheld."
        return str(error)

    def _host_plays(self, game: str) -> bool:
        try:
            return self.ledger.effective_viewer(game, WIDEST_VIEW) != REFEREE
        except LedgerError:  # The game cannot be read, so the error holds nothing of it.
            return False

    def thread(self, to: Recipient) -> str:
        """The token of the welcome for a seat's present key."""
        player = seats.players(self.store, to.game).get(to.power, seats.Player(None))
        seat = f"{self.ledger.creation(to.game).public_key} {to.game} {to.power}"
        return short_hash(f"{seat} {to.key if to.is_friend else player.key_version}")


def _place_of(error: Exception) -> str:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    place = f" in {trace.tb_frame.f_globals.get('__name__')}:{trace.tb_lineno}" if trace else ""
    return f"{type(error).__name__}{place}"
