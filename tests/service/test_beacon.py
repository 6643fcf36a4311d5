"""Games with beacon dice, against a relay on loopback."""

import sys
import threading
from datetime import UTC, datetime, timedelta

import pytest

from ledger import Ledger, LedgerError, NotReady
from ledger.audit import audit_game
from ledger.audit.importing import import_game
from ledger.crypto.beacon import QUICKNET, QUICKNET_HASH
from ledger.exports import export_game
from ledger.game import events as ev
from ledger.service.access.identity import Identity
from ledger.service.clock import beacon_rounds
from ledger.service.clock import relay as relay_module
from ledger.service.clock.absences import Plan, go_away
from ledger.service.clock.timing import Timing, next_check
from ledger.service.rulings import fork, rewind, rule
from tests.crypto.test_beacon import PUBLISHED
from tests.relay import Clock, running_relay, signature
from tests.service.games import ATTACKS, dice, events, file, play, scheduled, start

GAME = "winter"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def relay(clock):
    with running_relay(clock) as running:
        yield running


@pytest.fixture
def ledger(tmp_path, clock):
    with Ledger.open(tmp_path / "store.db", clock=clock) as opened:
        yield opened


@pytest.fixture
def locked(ledger, relay):
    """Turn 2 is locked, an hour after the chain's genesis."""
    start(ledger, dice="beacon", beacon=relay.url, deadline="72h")
    play(ledger, ATTACKS)
    return ledger


def finish(ledger, game=GAME):
    ledger.clock.wait(seconds=63)
    return ledger.advance(game)


def test_a_round_is_locked_on_a_future_value_and_played_once_that_is_in(locked, relay, clock):
    wait = locked.status(GAME).beacon
    assert (wait.round, wait.due_at) == (1 + (3600 + 60) // 3, "2020-01-01T01:01:00+00:00")
    (lock,) = events(locked, ev.PacketsLocked, viewer="public")
    assert lock.commitments == {e.power: e.commitment for e in events(locked, ev.PacketCommitted)}
    clock.wait(seconds=59)
    for force in (False, True):
        with pytest.raises(NotReady, match="waits for round 1221 of the beacon"):
            locked.advance(GAME, force=force)
    assert (dice(locked), relay.asked) == ([], ["/info", "/public/latest"])
    clock.wait(seconds=1)
    assert locked.advance(GAME).turn == 3
    assert [e.signature for e in events(locked, ev.BeaconPublished)] == [signature(1221)]
    assert audit_game(locked, GAME).verdict == "passed"


def test_the_set_up_its_hidden_rolls_and_its_draws_depend_on_the_beacon(ledger, relay):
    chance = []
    for game in ("one", "two"):  # The same secret and no packets: only the beacon differs.
        ledger.create_game(
            game, ["usa", "ussr"], seed=1, dice="beacon", beacon=relay.url, rules="printed"
        )
        assert (ledger.status(game).turn, events(ledger, ev.DiceRolled, game)) == (0, [])
        refused = ledger.file_orders(game, "pass", power="usa")
        assert "set-up waits for the beacon" in refused.errors[0].message
        assert finish(ledger, game).turn == 1
        rolls = events(ledger, ev.DiceRolled, game)
        chance.append(
            [
                [roll.dice for roll in rolls if roll.source == "public"],
                [roll.dice for roll in rolls if roll.source == "hidden"],
                [drawn.card for drawn in events(ledger, ev.CardDrawn, game)],
            ]
        )
    assert all(first and first != second for first, second in zip(*chance, strict=True))
    assert audit_game(ledger, "two").verdict == "passed"


def test_a_real_quicknet_round_decides_a_game(ledger, relay, clock):
    relay.prefix = f"/{QUICKNET_HASH}"
    relay.info |= {"public_key": QUICKNET.public_key, "genesis_time": QUICKNET.genesis}
    relay.answer = lambda number: (200, {"round": number, "signature": PUBLISHED.get(number)})
    clock.now = datetime.fromtimestamp(QUICKNET.genesis + 999 * 3 - 60, UTC)
    start(ledger, dice="beacon", beacon=relay.url)
    assert play(ledger, ATTACKS).beacon.round == 1000
    assert finish(ledger).turn == 3
    audit = audit_game(ledger, GAME)
    assert (audit.verdict, audit.warnings) == ("passed", [])


@pytest.mark.parametrize(
    ("chain", "written"),
    [
        ("/v2/beacons/quicknet", "/v2/beacons/quicknet"),
        ("/v2/beacons/quicknet", "/v2/beacons/quicknet/info"),
        ("/v2/beacons/quicknet", "/v2/beacons/quicknet/rounds/42"),
        (f"/v2/chains/{QUICKNET_HASH}", f"/v2/chains/{QUICKNET_HASH}/rounds/latest/"),
        (f"/v2/chains/{QUICKNET_HASH}", "/v2"),
        (f"/{QUICKNET_HASH}", f"/{QUICKNET_HASH}/info"),
        (f"/{QUICKNET_HASH}", "/public/latest"),
    ],
)
def test_each_address_on_drands_own_pages_names_its_chain(relay, chain, written):
    relay.prefix = chain
    relay.info |= {"public_key": QUICKNET.public_key, "genesis_time": QUICKNET.genesis}
    relay.answer = lambda number: (200, {"round": 1000, "signature": PUBLISHED[1000]})
    pinned = relay_module.read_chain(relay.url + written)
    assert pinned.url == relay.url + chain
    assert relay_module.fetch_signature(pinned.url, pinned, 1000) == PUBLISHED[1000]
    assert relay_module.latest_round(pinned.url, pinned) == 1000


def test_a_game_moves_to_a_v2_address_of_its_chain(locked, relay):
    relay.prefix = "/v2/beacons/ours"
    locked.change_relay(GAME, f"{relay.url}/v2/beacons/ours/rounds/latest")
    assert finish(locked).turn == 3


def test_without_the_library_nothing_passes_and_each_refusal_says_what_to_install(
    locked, monkeypatch, tmp_path
):
    export_game(locked, GAME, tmp_path / "winter.jsonl")
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "py_arkworks_bls12381", None)
        for attempt in (
            lambda: locked.create_game("other", ["usa", "ussr"], dice="beacon", rules="printed"),
            lambda: finish(locked),
            lambda: audit_game(locked, GAME),
            lambda: import_game(locked, tmp_path / "winter.jsonl", "copy"),
        ):
            with pytest.raises(LedgerError, match="pip install py-arkworks-bls12381"):
                attempt()
        assert "py-arkworks-bls12381" in locked.status(GAME).beacon.problem
        locked.create_game("sealed", ["usa", "ussr"], rules="printed")
        assert audit_game(locked, "sealed").verdict == "passed"
    assert finish(locked).turn == 3


def test_the_default_chain_is_pinned_with_no_request(ledger, monkeypatch):
    monkeypatch.setattr(relay_module, "_get", lambda *_: pytest.fail("a relay was asked"))
    start(ledger, dice="beacon")
    assert ledger.creation(GAME).terms.beacon == QUICKNET


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (lambda n: (503, "down"), "HTTP status 503"),
        (lambda n: (200, "<html>"), "as a drand relay does"),
        (lambda n: (200, {"round": n, "signature": signature(n - 1)}), "did not sign"),
        (lambda n: (200, {"round": n, "signature": signature(n, key=7)}), "did not sign"),
        (lambda n: (200, {"round": n, "signature": "\x1b[2J"}), "did not sign"),
    ],
)
def test_a_bad_relay_delays_the_round_says_so_and_loses_nothing(locked, relay, answer, problem):
    relay.answer, length = answer, locked.status(GAME).events
    with pytest.raises(NotReady, match=problem):
        finish(locked)
    assert scheduled(locked) is None
    status = locked.status(GAME)
    assert (status.events, problem in status.beacon.problem) == (length, True)
    relay.answer = None
    locked.clock.wait(seconds=5)
    assert scheduled(locked) == 2
    assert len(events(locked, ev.AttackDeclared)) == 2


def test_a_slow_relay_is_given_up_on_and_holds_no_lock(locked, relay, clock, monkeypatch):
    release = threading.Event()

    def answer(number):
        file(locked, "usa", "press to all: Written while the relay is being asked.")
        release.wait(5)
        return 503, ""

    monkeypatch.setattr(relay_module, "TIMEOUT", 1.5)
    relay.answer = answer
    with pytest.raises(NotReady, match=r"did not answer within 1\.5 seconds"):
        finish(locked)
    release.set()
    assert events(locked, ev.PressSent)
    with locked.transaction(GAME), pytest.raises(RuntimeError, match="inside a transaction"):
        beacon_rounds.fetch(locked, GAME)


def test_a_relay_that_has_gone_can_be_replaced_by_one_of_the_same_chain(ledger, clock, relay):
    with running_relay(clock) as first:
        start(ledger, dice="beacon", beacon=first.url)
        play(ledger)
    with pytest.raises(NotReady, match="cannot be reached"):
        finish(ledger)
    with running_relay(clock, key=7) as other, pytest.raises(LedgerError, match="another chain"):
        ledger.change_relay(GAME, other.url)
    ledger.change_relay(GAME, relay.url)
    assert ledger.advance(GAME).turn == 3


def test_nothing_can_change_a_locked_round(locked):
    for lines in ("pass", "wait"):
        assert "locked" in locked.file_orders(GAME, lines, power="ussr").errors[0].message
    for change in (
        lambda: rule(locked, GAME, "give ussr 9 armies in Russia", "I have seen the dice."),
        lambda: rule(locked, GAME, "replace ussr bot", "Likewise."),
        lambda: locked.extend(GAME, "1h"),
        lambda: locked.pause(GAME),
    ):
        with pytest.raises(LedgerError, match="locked"):
            change()
    file(locked, "ussr", "turn 3\nborrow 1000")
    locked.dispute(Identity(GAME, "ussr"), 1, "A dispute does not hold it either.")
    locked.clock.wait(seconds=60)
    assert scheduled(locked, Timing(cooling_off=timedelta(hours=1))) == 2
    assert locked.status(GAME).filed_ahead == ["ussr"]
    assert audit_game(locked, GAME).verdict == "passed"


def test_a_rerun_keeps_its_value_and_a_reopened_round_needs_a_new_one(locked):
    finish(locked)
    first = dice(locked)
    rewind(locked, GAME, 2, "Once more.")
    assert (locked.advance(GAME).turn, dice(locked)) == (3, first)
    rewind(locked, GAME, 2, "With new packets.", reopen=True)
    assert locked.advance(GAME, force=True).beacon.round == 1221 + 21
    finish(locked)
    audit = audit_game(locked, GAME)
    assert (audit.verdict, "forced 1 round" in str(audit)) == ("passed", True)


@pytest.mark.parametrize("locks_again", [False, True])
def test_a_value_that_arrives_after_its_round_was_reopened_is_not_stored(
    locked, relay, locks_again
):
    def answer(number):
        relay.answer = None
        rewind(locked, GAME, 2, "Reopened while the relay is being asked.", reopen=True)
        if locks_again:
            locked.advance(GAME, force=True)
        return 200, {"round": number, "signature": signature(number)}

    relay.answer = answer
    with pytest.raises(NotReady):
        finish(locked)
    assert events(locked, ev.Rewound)
    assert (events(locked, ev.BeaconPublished, voided=True), dice(locked)) == ([], [])
    assert audit_game(locked, GAME).ok


@pytest.mark.parametrize("way_out", ["reopen", "end"])
def test_setting_a_locked_round_aside_is_named_by_the_audit(locked, way_out):
    if way_out == "end":
        rule(locked, GAME, "end", "The beacon has stopped.")
    else:
        rewind(locked, GAME, 2, "The clock was a year fast.", reopen=True)
    audit = audit_game(locked, GAME)
    assert audit.ok, audit
    assert any("may have known its dice" in warning for warning in audit.warnings)


def test_a_clock_that_is_behind_a_known_value_locks_nothing(locked, clock):
    finish(locked)
    rewind(locked, GAME, 2, "Again.", reopen=True)
    clock.wait(minutes=-30)
    with pytest.raises(NotReady, match="clock is behind"):
        locked.advance(GAME, force=True)


def test_a_clock_that_is_set_back_locks_nothing_while_the_relay_answers(ledger, relay, clock):
    start(ledger, dice="beacon", beacon=relay.url)
    relay.clock = lambda: clock() + timedelta(minutes=5)
    with pytest.raises(NotReady, match=r"clock is behind.*01:05:00"):
        play(ledger)
    relay.clock = lambda: clock() + timedelta(seconds=5)
    assert ledger.advance(GAME).beacon.round == 1221


def test_a_relay_cannot_stop_the_lock_with_a_false_latest_round(ledger, relay):
    start(ledger, dice="beacon", beacon=relay.url)
    relay.answer = lambda number: (200, {"round": number + 9999, "signature": signature(number)})
    assert play(ledger).beacon.round == 1221


def test_a_scheduler_is_woken_when_the_value_is_due(ledger, relay, clock):
    ledger.create_game(
        GAME, ["usa", "ussr"], dice="beacon", beacon=relay.url, deadline="72h", rules="printed"
    )
    with ledger.transaction(GAME) as transaction:
        assert next_check(transaction, Timing()) == clock() + timedelta(seconds=60)


def test_the_dice_after_an_answer_wait_for_a_value_of_their_own(ledger, relay):
    start(ledger, dice="beacon", beacon=relay.url)
    play(ledger, ATTACKS, "standing defend ask in Western Canada")
    question = finish(ledger).question
    file(ledger, "ussr", f"answer e{question.seq} resist")
    assert ledger.advance(GAME).beacon
    assert not ledger.file_orders(GAME, f"answer e{question.seq} pay", power="ussr").accepted
    assert finish(ledger).turn == 3
    assert audit_game(ledger, GAME).verdict == "passed"


def test_a_game_that_is_exported_while_locked_plays_on_with_the_same_dice(locked, tmp_path):
    export_game(locked, GAME, tmp_path / "locked.jsonl")
    import_game(locked, tmp_path / "locked.jsonl", "copy")
    assert (finish(locked).turn, finish(locked, "copy").turn) == (3, 3)
    assert dice(locked, "copy") == dice(locked) != []


def test_a_fork_needs_no_beacon(locked):
    fork(locked, GAME, "what-if", bots=["all"])
    assert locked.advance("what-if").turn == 3


@pytest.mark.parametrize(
    ("info", "path", "error"),
    [
        ({"schemeID": "pedersen-bls-chained"}, "", "Games need bls-unchained-g1-rfc9380"),
        ({"public_key": "00"}, "", "no valid public key"),
        ({"period": 0}, "", "as a drand relay does"),
        ({}, f"/{QUICKNET_HASH}", "names quicknet, but serves another"),
        ({}, "/v2/beacons/quicknet", "names quicknet, but serves another"),
        ({"schemeID": "pedersen-bls-chained"}, "/v2/beacons/default", "give only the relay's"),
    ],
)
def test_an_unusable_chain_starts_no_game(ledger, relay, info, path, error):
    relay.info, relay.prefix = relay.info | info, path
    with pytest.raises(LedgerError, match=error):
        start(ledger, dice="beacon", beacon=relay.url + path)
    assert ledger.games() == []


@pytest.mark.parametrize(
    "url", ["relay", "ftp://127.0.0.1", "http://me:secret@127.0.0.1", "http://["]
)
def test_only_a_plain_web_address_names_a_relay(url):
    with pytest.raises(LedgerError, match="not a relay's address"):
        relay_module.checked_url(url)


def test_the_delay_can_be_chosen_and_goes_only_with_beacon_dice(ledger, relay):
    with pytest.raises(LedgerError, match="--dice beacon"):
        start(ledger, beacon=relay.url)
    with pytest.raises(LedgerError, match="at least"):
        start(ledger, dice="beacon", beacon=relay.url, beacon_delay="2s")
    start(ledger, dice="beacon", beacon=relay.url, beacon_delay="10m")
    assert play(ledger).beacon.due_at == "2020-01-01T01:10:00+00:00"


def test_an_absence_leaves_a_locked_round_as_it_is_and_holds_the_next(locked):
    assert not go_away(locked, Identity(GAME, "usa"), Plan("the 10th")).deadline
    go_away(locked, Identity(GAME, "ussr"), Plan("the 10th", "bot"))
    status = finish(locked)
    assert (status.deadline, status.waiting_for) == ("2020-01-11T23:59:00+00:00", ["usa"])
    assert audit_game(locked, GAME).verdict == "passed"
