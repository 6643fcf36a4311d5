"""A mail front end with no servers and a clock of its own, and players who write to it."""

from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from itertools import count

from msgspec.structs import replace

from ledger.frontends.mail.account.settings import Settings
from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.incoming.intake import receive
from ledger.frontends.mail.letters import LetterWriter
from ledger.frontends.mail.letters.compose import RememberedHeaders
from ledger.frontends.mail.outgoing.sending import send_queued
from ledger.frontends.mail.parsing.reading import read_message
from ledger.frontends.mail.runner import run_once
from ledger.service.commands import Ledger
from tests.games import with_printed

PLAYERS = {"usa": "ann@example.org", "ussr": "bob@example.org", "china": "cy@example.org"}
GAME_MASTER = "gm@example.org"
BORDER = {
    "turn": 2,
    "expansions": [],
    "forces": {
        "Alaska": {"usa": {"armies": 5}},
        "Western Canada": {"ussr": {"armies": 2}},
        "Manchuria": {"china": {"armies": 1}},
    },
}
_serial = count()
_POLICY = policy.default.clone(header_factory=RememberedHeaders())


def parsed(raw):
    return message_from_bytes(raw, policy=_POLICY)


def written(sender, body, subject="My orders", **headers):
    message = EmailMessage(_POLICY)
    message["From"], message["To"], message["Subject"] = sender, "referee@example.org", subject
    message["Message-ID"] = f"<{next(_serial)}@example.org>"
    for name, value in headers.items():
        message[name.replace("_", "-")] = value
    message.set_content(body)
    return bytes(message)


def text_of(message, kind="plain"):
    return message.get_body((kind,)).get_content().replace("\r\n", "\n")


def words_of(message):
    return " ".join(text_of(message).split())


def quoted(message):
    return "\n".join(f"> {line}" for line in text_of(message).splitlines())


def files_of(message):
    return {
        p.get_filename(): p.get_payload(decode=True) for p in message.walk() if p.get_filename()
    }


class SketchingWriter(LetterWriter):
    """A real map takes half a second to draw. The campaign test draws them."""

    drawn = 0

    def map(self, game, seq):
        self.drawn += 1
        return b"a sketch"


class Club:
    def __init__(self, database, folder):
        self.now = datetime(2026, 11, 2, 12, tzinfo=UTC)
        self.ledger = Ledger.open(database, clock=lambda: self.now)
        self.folder = folder / "outbox"
        settings = Settings(outbox=str(self.folder), game_master=GAME_MASTER)
        self.context = MailContext(self.ledger, settings, SketchingWriter(self.ledger))

    def start(self, game="winter", players=PLAYERS, **options):
        """A game at turn 2, with its welcome mail already read."""
        options = {"position": BORDER, "deadline": "72h"} | options
        self.keys = self.ledger.create_game(game, players, **with_printed(options))
        self.welcome = self.run()

    def configure(self, **settings):
        self.context.settings = replace(self.context.settings, **settings)

    def wait(self, **time):
        self.now += timedelta(**time)

    def packet(self, power, *lines, turn=2):
        header = f"orders winter {power} turn {turn} key {self.keys[power]}"
        return "\n".join([header, *lines, "end"])

    def send(self, power, *lines, turn=2, arrived=None, **headers):
        raw = written(PLAYERS[power], self.packet(power, *lines, turn=turn), **headers)
        return self.deliver(raw, arrived)

    def deliver(self, raw, arrived=None):
        return receive(self.context, read_message(raw), arrived or self.now)

    def all_pass(self, turn=2):
        for power in PLAYERS:
            assert self.send(power, "pass", turn=turn).filed

    def run(self):
        run_once(self.context)
        return self.mail()

    def mail(self):
        """What has been sent since the last look, by recipient."""
        send_queued(self.context)
        assert self.context.summary.faults == []
        boxes = {}
        for path in sorted(self.folder.glob("*.eml")):
            message = parsed(path.read_bytes())
            boxes.setdefault(str(message["To"]), []).append(message)
            path.unlink()
        return boxes

    def reply_to(self, power):
        (reply,) = self.mail()[PLAYERS[power]]
        return reply

    @property
    def status(self):
        return self.ledger.status("winter")

    def events(self, type):
        return [event for event in self.ledger.history("winter") if event.type == type]

    def filed(self, power, turn=2):
        packet = self.ledger.state("winter").private[power].packets.get(turn)
        return packet and [line.text for line in packet.lines]


def subjects(boxes):
    return {to: sorted(str(message["Subject"]) for message in box) for to, box in boxes.items()}
