"""Honest games, and helpers that forge them as a dishonest game master would."""

from email.utils import format_datetime
from pathlib import Path

from msgspec.structs import replace

from ledger import Ledger
from ledger.crypto import checkpoints, dice
from ledger.crypto.keys import Secrets
from ledger.engine.new_game import validate_setup
from ledger.exports import export_game, format
from ledger.game import events as ev
from ledger.service.access import seats
from ledger.service.clock.beacon_rounds import choose_chain
from ledger.service.rulings import rewind, rule
from ledger.store import chain, codec
from tests.games import with_printed
from tests.relay import Clock, running_relay

GAME = "winter"
ATTACK = "attack Western Canada from Alaska with 4 armies occupy none"
POSITION = {
    "turn": 2,
    "expansions": ["unconventional"],
    "forces": {"Alaska": {"usa": {"armies": 20}}, "Western Canada": {"ussr": {"armies": 20}}},
    "powers": {
        "usa": {
            "grain": 9,
            "oil": 9,
            "minerals": 9,
            "officers": {
                "Grant": {"rank": "general", "offense": 2, "defense": 2, "post": "Alaska"}
            },
        },
        "ussr": {"grain": 9, "oil": 9, "minerals": 9},
    },
}


def start(ledger, **options):
    players = {"usa": "ann@example.org", "ussr": "bo@example.org"}
    setup = validate_setup(
        GAME, players, now=ledger.clock(), position=POSITION, **with_printed(options)
    )
    ledger.start_game(setup, Secrets.from_seed(1))  # The same dice on every run, yet not `seeded`.


def file(ledger, power, text):
    receipt = ledger.file_orders(GAME, text, power=power)
    assert receipt.accepted, receipt.errors
    return receipt


def play_turn(ledger, usa=ATTACK, ussr="borrow 1000"):
    file(ledger, "usa", usa)
    file(ledger, "ussr", ussr)
    ledger.advance(GAME)


def answer(ledger, value):
    state = ledger.state(GAME)
    asked = state.public.round.asked
    file(ledger, asked, f"answer e{state.private[asked].question.seq} {value}")
    ledger.advance(GAME)


def play_war(ledger):
    start(ledger)
    play_turn(ledger, ussr="borrow 1000\npress to usa: parley at midnight")
    play_turn(ledger)


def play_with_corrections(ledger):
    start(ledger)
    play_turn(ledger)
    rewind(ledger, GAME, 2, "Armies cost too little.")
    rule(ledger, GAME, "set money.interest_percent=7", "As agreed.")
    ledger.advance(GAME)
    for words in (
        "give usa 500 cash, 1 oil, spy 2",
        "give ussr 2 armies in Eastern Canada",
        "officer Grant offense 3",
        "dismiss",
    ):
        rule(ledger, GAME, words, "A slip of mine.")
    play_turn(ledger, f"{ATTACK}\n{ATTACK}", "standing defend ask\nturn 4\nborrow 1000")
    answer(ledger, "pay")
    rewind(ledger, GAME, f"e{ledger.store.find(GAME, 'RoundOpened')[-2]}", "Once more.")
    ledger.advance(GAME)
    rule(ledger, GAME, "replace usa cy@example.org", "Ann has left.")
    answer(ledger, "resist")
    rewind(ledger, GAME, 3, "The mail was lost.")
    rewind(ledger, GAME, 3, "Better to file again.", reopen=True)
    play_turn(ledger, ussr="standing defend ask")
    ledger.advance(GAME, force=True)
    rewind(ledger, GAME, 2, "Back over all of it.", reopen=True)
    play_turn(ledger, ussr="standing defend ask")
    export_game(ledger, GAME, Path(ledger.store.name).with_name("live-usa.jsonl"), "usa")
    rule(ledger, GAME, "end", "The club is closing.")


def play_campaign(ledger):
    ledger.create_game(
        GAME, dict.fromkeys(("usa", "ussr", "china"), "bot:easy"), turns=4, seed=3, rules="printed"
    )
    for _ in range(3):
        ledger.advance(GAME)
    export_game(ledger, GAME, Path(ledger.store.name).with_name("live-usa.jsonl"), "usa")
    while not ledger.state(GAME).public.ending:
        ledger.advance(GAME)


def play_with_beacon(ledger):
    clock = ledger.clock = Clock()
    with running_relay(clock) as relay:
        start(ledger, dice="beacon", beacon=choose_chain("beacon", relay.url), deadline="72h")
        for _ in range(2):
            play_turn(ledger)
            clock.wait(minutes=2)
            ledger.advance(GAME)
    rewind(ledger, GAME, 3, "Once more.")
    ledger.advance(GAME)


def saved_mail(note, header, at):
    """A mail that holds a checkpoint, as a player would save it."""
    stamp = {"Received": "by mx.example.org; ", "Date": ""}[header] + format_datetime(at)
    return f"{header}: {stamp}\nContent-Type: text/plain; charset=utf-8\n\nKeep this.\n\n{note}"


class Played:
    def __init__(self, folder, play):
        self.folder, self.store, self.export = folder, folder / "store.db", folder / "game.jsonl"
        with Ledger.open(self.store) as ledger:
            play(ledger)
            export_game(ledger, GAME, self.export, "referee")
            self.secrets = seats.secrets_of(ledger.store, GAME)
            self.events = tuple(ledger.history(GAME, voided=True))
            self.notes = {e.seq: ledger.checkpoint(GAME, e.seq) for e in self.all(ev.RoundOpened)}
            for event in self.all(ev.PacketCommitted | ev.PacketsLocked):
                self.notes[event.seq] = ledger.checkpoint(GAME, event.seq)

    def all(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def lines(self):
        """The header, then each event at the index of its number."""
        return self.export.read_bytes().splitlines(keepends=True)

    def changed(self, event, /, **fields):
        return [replace(e, **fields) if e is event else e for e in self.events]

    def extended(self, *added):
        """More events after the last, in the round that is open."""
        last = self.events[-1]
        stamp = {"turn": last.turn, "stage": last.stage}
        numbered = enumerate(added, last.seq + 1)
        return [*self.events, *(replace(event, seq=seq, **stamp) for seq, event in numbered)]

    def forge(self, path, events, view="referee", secrets=None, withheld=None):
        """An export of any events, with every hash redone and a valid signature.

        `withheld` has the numbers to give as hashes. By default, those that the view may not see.
        """
        secrets, head, lines = secrets or self.secrets, chain.GENESIS, []
        for seq, event in enumerate(events, 1):
            data = codec.encode(replace(event, seq=seq))
            salt = None if event.audience is None else dice.event_salt(secrets.dice, seq)
            if salt and isinstance(event, ev.PressSent):
                salt = dice.derive(secrets.private_key, f"press salt {seq}")
            head = chain.link(head, chain.leaf(data, event.audience, salt))
            link = format.Link(seq, head, data, salt)
            if not event.visible_to(view) if withheld is None else seq in withheld:
                link = format.Link(seq, head, inner=chain.inner_hash(salt, event.audience, data))
            lines.append(format.event_line(link))
        with format.open_export(self.export) as export:
            header = export.header
        exported = header.secrets if view == "referee" else None
        exported = exported and replace(exported, private_key=secrets.private_key.hex())
        note = checkpoints.sign(secrets.private_key, GAME, len(lines), head)
        header = replace(header, view=view, events=len(lines), checkpoint=note, secrets=exported)
        path.write_bytes(b"".join([format.header_line(header), *lines]))
        return path
