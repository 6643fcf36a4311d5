"""The same scenarios through every front end, since the rules about time and identity are one."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import pytest
from sqlalchemy import select

from ledger import Ledger
from ledger.engine.preview import preview
from ledger.frontends.mail.account.settings import Settings
from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.runner import run_once
from ledger.service.access import seats
from ledger.service.filing.submissions import Submission
from ledger.service.scheduler import Scheduler
from ledger.store.store import Store
from projections.read_models.tables import checkpoints
from tests.frontends.contract.drivers import DRIVERS
from tests.frontends.mail.club import BORDER, PLAYERS, SketchingWriter
from tests.games import with_printed
from tests.relay import running_relay
from tests.service.games import scheduled


def clock_behind(hours):
    return lambda: datetime.now(UTC) - timedelta(hours=hours)


def start(ledger, hours_ago, **options):
    """A game at turn 2, whose 72 hours began some hours ago."""
    ledger.clock = clock_behind(hours_ago)
    ledger.create_game("winter", PLAYERS, position=BORDER, deadline="72h", **with_printed(options))
    # The referee has done its part, so no time is owed to the players.
    settings = Settings(outbox=str(Path(ledger.store.name).with_name("welcomes")))
    run_once(MailContext(ledger, settings, SketchingWriter(ledger)))
    scheduled(ledger)
    return Game(ledger)


class Game:
    def __init__(self, ledger):
        self.ledger, self.keys = ledger, seats.keys(ledger.store, "winter")

    @property
    def status(self):
        return self.ledger.status("winter")

    def events(self, type):
        return [event for event in self.ledger.history("winter") if event.type == type]

    def filed(self, power):
        packet = self.ledger.state("winter").private[power].packets.get(2)
        return packet and [line.text for line in packet.lines]


@pytest.fixture(params=DRIVERS)
def front_end(request, ledger, tmp_path, monkeypatch):
    monkeypatch.setattr("ledger.frontends.mail.letters.LetterWriter", SketchingWriter)
    with closing(DRIVERS[request.param](ledger.store.name, tmp_path)) as driver:
        yield driver


@pytest.fixture(scope="module")
def copy_started(tmp_path_factory):
    """Fills an open ledger with a game that has been started once for all the tests."""

    @cache
    def original(hours_ago, **options):
        with Ledger.open(tmp_path_factory.mktemp("started") / "store.db") as ledger:
            start(ledger, hours_ago, **options)
        return ledger.store.name

    def fill(ledger, hours_ago, **options):
        with (
            closing(sqlite3.connect(original(hours_ago, **options))) as source,
            closing(sqlite3.connect(ledger.store.name)) as target,
        ):
            source.backup(target)
        ledger.clock = clock_behind(hours_ago)
        return Game(ledger)

    return fill


@pytest.fixture
def game(ledger, copy_started):
    return copy_started(ledger, hours_ago=1)


@pytest.fixture
def overdue(ledger, copy_started):
    return copy_started(ledger, hours_ago=73)


def all_pass(front_end, game):
    for power, key in game.keys.items():
        assert front_end.send(power, key, "pass")["filed"]


def test_a_receipt_warns_of_a_condition_that_cannot_change(front_end, game):
    receipt = front_end.send("usa", game.keys["usa"], "if grain < 300: buy 2 grain")
    assert sum("`grain price < 300`" in each["message"] for each in receipt["warnings"]) == 1


def test_a_packet_is_filed_and_replaces_the_earlier_one(front_end, game):
    front_end.send("usa", game.keys["usa"], "borrow 1000")
    receipt = front_end.send("usa", game.keys["usa"], "BORROW 2bn")
    assert (receipt["orders"], receipt["dropped"]) == (["borrow 2000"], ["borrow 1000"])
    assert receipt["commitment"] == game.events("PacketCommitted")[-1].commitment
    assert game.filed("usa") == ["borrow 2000"]


def test_a_wrong_key_does_nothing(front_end, game):
    length = game.status.events
    assert not front_end.send("usa", "not-the-right-key", "resign")["accepted"]
    assert not front_end.dispute("usa", "not-the-right-key", 3, "Not so")
    assert game.status.events == length


def test_a_withdrawn_key_does_nothing(front_end, game):
    _, key = game.ledger.reissue_key("winter", "usa")
    assert not front_end.send("usa", game.keys["usa"], "pass")["accepted"]
    assert front_end.send("usa", key, "pass")["filed"]


def test_an_unreadable_packet_leaves_the_earlier_one(front_end, game):
    front_end.send("usa", game.keys["usa"], "borrow 1000")
    receipt = front_end.send("usa", game.keys["usa"], "borrow 2000", "borow 1000")
    assert (receipt["accepted"], len(receipt["errors"])) == (False, 1)
    assert game.filed("usa") == ["borrow 1000"]


def test_a_late_packet_is_refused_but_late_press_is_sent(front_end, overdue):
    receipt = front_end.send("usa", overdue.keys["usa"], "borrow 1000")
    assert "after the deadline" in receipt["errors"][0]["message"]
    assert overdue.filed("usa") is None
    assert front_end.send("usa", overdue.keys["usa"], "press to all: Sorry")["filed"]
    assert [press.text for press in overdue.events("PressSent")] == ["Sorry"]


def test_the_game_master_may_file_a_late_packet(overdue, run):
    keyed = f"orders winter usa turn 2 key {overdue.keys['usa']}\nborrow 1000\nend"
    assert overdue.ledger.file_orders("winter", keyed).filed
    run("orders", "winter", "-", "--power", "ussr", input="borrow 2000")
    assert (overdue.filed("usa"), overdue.filed("ussr")) == (["borrow 1000"], ["borrow 2000"])


def test_a_round_resolves_when_all_are_in_and_not_before(front_end, game):
    front_end.send("usa", game.keys["usa"], "pass")
    front_end.resolve_if_due()
    assert game.status.turn == 2
    all_pass(front_end, game)
    front_end.resolve_if_due()
    assert game.status.turn == 3
    assert not front_end.send("usa", game.keys["usa"], "borrow 1000", turn=2)["accepted"]


def test_a_round_resolves_at_its_deadline_and_the_sql_tables_follow(front_end, overdue):
    front_end.resolve_if_due()
    assert overdue.events("RoundClosed")[-1].missed == tuple(PLAYERS)
    with overdue.ledger.store.reading() as connection:
        assert set(connection.scalars(select(checkpoints.c.seq))) == {overdue.status.events}


def test_a_dispute_holds_the_round_and_is_recorded_once(front_end, game):
    all_pass(front_end, game)
    assert not front_end.dispute("usa", game.keys["usa"], 99999, "No such event")
    for _ in range(2):
        assert front_end.dispute("usa", game.keys["usa"], 3, "Not so")
    front_end.resolve_if_due()
    assert (game.status.turn, game.status.holding) == (2, ["referee"])
    assert [(e.power, e.event) for e in game.events("DisputeRaised")] == [("usa", 3)]


def test_an_extension_lets_a_late_player_file(front_end, overdue):
    assert not front_end.change_clock("extend", "soon")
    assert front_end.change_clock("extend", "1h")
    assert front_end.send("usa", overdue.keys["usa"], "borrow 1000")["filed"]


def test_a_paused_game_takes_packets_and_does_not_resolve(front_end, overdue):
    assert front_end.change_clock("pause")
    assert not front_end.change_clock("pause")
    all_pass(front_end, overdue)
    front_end.resolve_if_due()
    assert overdue.status.turn == 2
    assert front_end.change_clock("resume")
    front_end.resolve_if_due()
    assert overdue.status.turn == 3


def test_a_beacon_round_is_locked_first_and_then_takes_no_packet(front_end, ledger):
    with running_relay(lambda: ledger.clock()) as relay:
        game = start(ledger, hours_ago=1, dice="beacon", beacon=relay.url)
        all_pass(front_end, game)
        front_end.resolve_if_due()
    assert (game.status.turn, len(game.events("PacketsLocked"))) == (2, 1)
    assert not front_end.send("usa", game.keys["usa"], "borrow 1000")["accepted"]
    assert not front_end.change_clock("extend", "1h")


def test_a_locked_round_is_played_once_its_value_is_published(front_end, ledger):
    with running_relay(lambda: ledger.clock()) as relay:
        game = start(ledger, hours_ago=1, dice="beacon", beacon=relay.url)
        ledger.advance("winter", force=True)
        relay.clock = lambda: datetime.now(UTC)
        front_end.resolve_if_due()
    assert (game.status.turn, len(game.events("BeaconPublished"))) == (3, 1)


@pytest.mark.parametrize("front_end", ["mail", "web"], indirect=True)  # The terminal is the host's.
@pytest.mark.parametrize(("agrees", "turn"), [(True, 3), (False, 2)])
def test_a_playing_hosts_proposal_needs_most_of_the_others(
    front_end, ledger, copy_started, agrees, turn
):
    game = copy_started(ledger, hours_ago=1, play_as="usa")
    (proposal,) = ledger.advance("winter", force=True).proposals
    front_end.vote("usa", game.keys["usa"], proposal.seq, True)
    front_end.vote("china", "not-the-right-key", proposal.seq, True)
    front_end.vote("ussr", game.keys["ussr"], proposal.seq, True)
    assert (game.status.turn, [vote.power for vote in game.events("VoteCast")]) == (2, ["ussr"])
    front_end.vote("china", game.keys["china"], proposal.seq, agrees)
    assert (game.status.turn, game.status.proposals) == (turn, [])


def test_a_command_loads_the_state_once(game, monkeypatch):
    loads, load = [], Store.state
    monkeypatch.setattr(Store, "state", lambda *given: loads.append(1) or load(*given))
    # A receipt's preview reads the position for itself, after the lock is released.
    monkeypatch.setattr(
        "ledger.service.filing.submissions.with_outlook", lambda _, receipt, filed: receipt
    )
    ledger: Ledger = game.ledger
    player = ledger.authenticate("Winter", "United States", game.keys["usa"].upper())
    assert (player, loads) == (("winter", "usa"), [])
    keyed = f"orders winter usa key {game.keys['usa']}\nend"
    commands = [
        lambda: ledger.submit("winter", Submission(channel="terminal", text=keyed)),
        lambda: ledger.submit(
            "winter", Submission(channel="web", power="usa", text="press all: Hi")
        ),
        lambda: ledger.dispute(player, 3, "Not so"),
        lambda: ledger.extend("winter", "1h"),
        lambda: ledger.pause("winter"),
        lambda: ledger.resume("winter"),
        lambda: list(Scheduler(ledger).run()),
        lambda: ledger.advance("winter", force=True),
    ]
    for done, command in enumerate(commands, 1):
        command()
        assert len(loads) == done


def test_a_failed_part_of_a_transaction_is_undone_in_its_state_too(game):
    ledger = game.ledger
    with ledger.transaction("winter") as transaction:
        with pytest.raises(KeyError), ledger.transaction("winter"):
            ledger.pause("winter")
            raise KeyError
        assert (transaction.state.public.round.paused, transaction.events) == (False, [])
    assert not game.status.paused


def test_the_preview_is_made_with_no_lock_held(front_end, game, monkeypatch):
    def preview_if_free(*given):
        with closing(sqlite3.connect(game.ledger.store.name, timeout=0)) as other:
            other.execute("BEGIN IMMEDIATE")
        return preview(*given)

    monkeypatch.setattr("ledger.engine.receipts.preview", preview_if_free)
    assert front_end.send("usa", game.keys["usa"], "borrow 1000")["preview"][0]["cash"] > 7000
