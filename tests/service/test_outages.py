"""Time in which players could not file is given back, in public."""

from datetime import datetime, timedelta

import pytest

from ledger import Ledger, NotReady
from ledger.audit import audit_game
from ledger.audit.importing import import_game
from ledger.exports import export_game
from ledger.game import events as ev
from ledger.service.access import links
from ledger.service.clock import heartbeat
from ledger.service.filing.submissions import Submission
from ledger.service.scheduler import Scheduler, ServerScheduler
from tests.relay import Clock
from tests.service.games import events, file, scheduled, start
from tests.support import on_sqlite

GAME = "winter"
HOUR = timedelta(hours=1)


@pytest.fixture
def ledger(empty_store):
    with Ledger.open(empty_store, clock=Clock()) as opened:
        yield opened


def serve(ledger, **options):
    """A server that has just started, after its first pass."""
    server = ServerScheduler(ledger, **{"settling": timedelta()} | options)
    run(server)
    return server


def run(scheduler):
    assert not [each.error for each in scheduler.run() if each.error]


def serve_for(ledger, hours):
    server = serve(ledger)
    ledger.clock.wait(hours=hours)
    heartbeat.beat(ledger.store, ledger.clock())
    return server


def time_left(ledger, game=GAME):
    return datetime.fromisoformat(ledger.status(game).deadline) - ledger.clock()


def on_the_page(ledger, power, text, **options):
    return ledger.submit(GAME, Submission(channel="web", power=power, text=text, **options)).receipt


@on_sqlite
@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize(
    ("up", "down", "left"),
    [(60, 100, 12), (10, 5, 62), (71.9, 30, 1), (10, 0.1, 61.9), (71.9, 0.05, 0.1)],
    ids=["over the deadline", "before it", "an hour to hear", "brief", "brief and at the end"],
)
def test_the_round_stays_open_for_the_time_that_was_lost(ledger, is_killed, up, down, left):
    start(ledger, deadline="72h")
    server = serve_for(ledger, up)
    if not is_killed:
        server.stop()
    ledger.clock.wait(hours=down)
    serve(ledger)
    assert (ledger.status(GAME).turn, time_left(ledger)) == (2, left * HOUR)
    ledger.clock.wait(hours=left)
    assert scheduled(ledger) == 2


def test_the_event_is_public_and_names_the_outage(ledger):
    start(ledger, deadline="72h")
    serve_for(ledger, 60).stop()
    ledger.clock.wait(hours=20)
    serve(ledger)
    (moved,) = events(ledger, ev.DeadlineMoved, viewer="public")
    since, until = "2020-01-03T13:00:00+00:00", "2020-01-04T09:00:00+00:00"
    assert moved.outage == ev.Outage("server", since, until)
    assert "server was down" in ledger.status(GAME).deadline_moved
    assert audit_game(ledger, GAME).verdict == "passed"


def test_a_machine_that_sleeps_is_an_outage_too(ledger):
    start(ledger, deadline="72h")
    server = serve_for(ledger, 70)
    ledger.clock.wait(hours=9)
    run(server)
    assert (ledger.status(GAME).turn, time_left(ledger)) == (2, 2 * HOUR)


def test_a_server_killed_while_it_gives_time_back_gives_it_only_once(ledger):
    start(ledger, deadline="72h")
    serve_for(ledger, 10)
    last = ledger.clock()
    ledger.clock.wait(hours=5)
    serve(ledger)
    heartbeat.beat(ledger.store, last)
    serve(ledger)
    assert time_left(ledger) == 62 * HOUR


def test_nothing_is_owed_where_everyone_has_filed_or_the_deadline_came_first(ledger):
    start(ledger, deadline="72h")
    start(ledger, "spring", deadline="1h")
    serve_for(ledger, 2)
    for power in ("usa", "ussr"):
        file(ledger, power, "pass")
    ledger.clock.wait(hours=100)
    serve(ledger)
    assert [ledger.status(game).turn for game in (GAME, "spring")] == [3, 3]
    assert not events(ledger, ev.DeadlineMoved) + events(ledger, ev.DeadlineMoved, "spring")


def test_a_game_whose_deadline_passed_on_its_way_to_this_server_gets_a_round(ledger, tmp_path):
    serve(ledger)
    with Ledger.open(tmp_path / "old.db", clock=ledger.clock) as old:
        start(old, deadline="72h")
        export_game(old, GAME, tmp_path / "winter.jsonl")
    ledger.clock.wait(hours=80)
    import_game(ledger, tmp_path / "winter.jsonl")
    assert (scheduled(ledger), time_left(ledger)) == (None, 72 * HOUR)


class TestWhileTheServerIsDown:
    @pytest.fixture
    def down(self, ledger):
        """The host plays USA. The server stopped 12 hours before the deadline, which has passed."""
        players = {"usa": None, "ussr": "bob@example.org"}
        start(ledger, players=players, play_as="usa", deadline="72h", seed=None)
        links.token_for(ledger.store, GAME, "ussr")
        serve_for(ledger, 60).stop()
        ledger.clock.wait(hours=20)
        return ledger

    def test_the_host_cannot_close_the_round_alone(self, down):
        with pytest.raises(NotReady, match="server is not running"):
            down.advance(GAME)
        assert down.advance(GAME, force=True).proposals
        down.clock.wait(hours=5)
        serve(down)
        assert (down.status(GAME).turn, time_left(down)) == (2, 12 * HOUR)

    def test_a_late_packet_is_taken_only_with_a_public_event(self, down):
        assert down.file_orders(GAME, "pass", power="usa").filed
        assert [moved.paused for moved in events(down, ev.DeadlineMoved, viewer="public")] == [True]

    def test_the_mail_runner_waits_until_it_is_told_to_go_on_without_the_server(self, down):
        (attended,) = Scheduler(down).run()
        assert (attended.played, "mail resume winter" in attended.problem) == (None, True)
        down.resume(GAME)
        down.clock.wait(hours=72)
        assert down.advance(GAME).turn == 3


class TestArrival:
    @pytest.fixture
    def due(self, ledger):
        """A second before the deadline."""
        start(ledger, deadline="1h", seed=None)
        return serve_for(ledger, 1 - 1 / 3600)

    def test_a_packet_counts_from_when_it_arrived_and_the_round_waits_for_it(self, due, ledger):
        arrived = ledger.clock()
        with due.arrivals.under_way(arrived):
            ledger.clock.wait(seconds=5)
            run(due)
            assert not on_the_page(ledger, "ussr", "borrow 1000").accepted
            assert on_the_page(ledger, "usa", "borrow 1000", arrived=arrived).filed
        ledger.clock.wait(seconds=2)
        run(due)
        assert (ledger.state(GAME).debt("usa"), ledger.state(GAME).debt("ussr")) == (1000, 0)

    def test_the_wait_for_the_lock_is_not_the_players(self, due, ledger, monkeypatch):
        lock = type(ledger.store._database).lock_game
        monkeypatch.setattr(
            type(ledger.store._database),
            "lock_game",
            lambda *given: ledger.clock.wait(seconds=2) or lock(*given),
        )
        assert on_the_page(ledger, "usa", "pass").filed

    def test_another_process_gets_a_moment_to_bring_in_its_packet(self, due, ledger):
        server = serve(ledger, settling=timedelta(seconds=1))
        for turn in (2, 3):
            ledger.clock.wait(seconds=1)
            run(server)
            assert ledger.status(GAME).turn == turn

    def test_a_packet_that_a_round_overtakes_is_not_filed_for_the_next(self, due, ledger):
        with ledger.transaction(GAME):
            ledger.advance(GAME, force=True)
            receipt = on_the_page(ledger, "usa", "borrow 1000")
        assert "played just as this arrived" in receipt.errors[0].message
