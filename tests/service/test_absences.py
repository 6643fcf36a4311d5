"""Absences. The game opens on Monday 2 November 2026 at noon, with 72 hours for each round."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from ledger import Ledger
from ledger.audit import audit_game
from ledger.audit.checks.absences import AbsenceCheck
from ledger.audit.findings import Fault
from ledger.audit.importing import import_game
from ledger.exports.writing import export_game
from ledger.game import events as ev
from ledger.service import rulings
from ledger.service.access import seats
from ledger.service.access.identity import AsFriend, Identity
from ledger.service.clock.absences import Organiser, Plan, come_back, go_away, set_allowance
from ledger.service.clock.return_dates import read_return
from ledger.service.scheduler import Scheduler
from ledger.util.errors import LedgerError
from tests.games import with_printed
from tests.service.games import events, file, play, scheduled

START = datetime(2026, 11, 2, 12, tzinfo=UTC)
USA, USSR = Identity("winter", "usa"), Identity("winter", "ussr")
BORDER = {
    "turn": 2,
    "expansions": [],
    "forces": {"Alaska": {"usa": {"armies": 5}}, "Russia": {"ussr": {"armies": 2}}},
}


class Game:
    def __init__(self, database):
        self.now = START
        self.ledger = Ledger.open(database, clock=lambda: self.now)

    def start(self, players=("usa", "ussr"), **terms):
        self.ledger.create_game(
            "winter", players, position=BORDER, **with_printed({"deadline": "72h"} | terms)
        )
        scheduled(self.ledger)
        return self.ledger

    def wait(self, **time):
        self.now += timedelta(**time)
        return scheduled(self.ledger)

    @property
    def status(self):
        return self.ledger.status("winter")

    def friend(self, power="usa", game="winter"):
        return seats.friends_at(self.ledger.store, game, self.now).get(power)


@pytest.fixture
def game(tmp_path):
    """Whatever a test does to it must pass the audit."""
    game = Game(tmp_path / "store.db")
    with game.ledger:
        yield game
        assert audit_game(game.ledger, "winter").finding is None


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("until the 14th", "2026-12-14T22:59"),
        ("the 31st", "2026-12-31T22:59"),
        ("Monday", "2026-11-23T22:59"),
        ("Monday the 14th", "2026-12-14T22:59"),
        ("3 Jan 18:00", "2027-01-03T17:00"),
        ("2027-04-01", "2027-04-01T21:59"),
        ("14.1.", "2027-01-14T22:59"),
        ("for two weeks", "2026-12-04T22:59"),
    ],
)
def test_a_day_is_read_to_its_end_in_the_games_zone(written, meant):
    now = datetime(2026, 11, 20, 12, tzinfo=UTC)
    assert read_return(written, now, "Europe/Berlin").isoformat() == f"{meant}:00+00:00"


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("3/4", "two readings"),
        ("Tuesday the 14th", "is a Saturday"),
        ("May", "not a day"),
        ("soon", "not a day"),
        ("9" * 500, "not a day"),
    ],
)
def test_an_unclear_day_is_never_guessed(written, cause):
    with pytest.raises(LedgerError, match=cause):
        read_return(written, START, "UTC")


def test_the_game_waits_until_a_day_after_the_return(game):
    ledger = game.start()
    begun = go_away(ledger, USA, Plan("the 14th"))
    assert (begun.days, game.status.deadline) == (12, "2026-11-15T23:59:00+00:00")
    assert go_away(ledger, USA, Plan("14 Nov")).seq == game.status.events  # Nothing is added.
    file(ledger, "ussr", "pass")
    assert game.wait(days=12, hours=12) is None
    assert (game.status.away, game.status.waiting_for) == ({}, ["usa"])
    assert game.wait(days=1) == 2


def test_a_round_that_the_player_has_filed_for_is_played_and_the_next_waits(game):
    ledger = game.start(deadline="Mon,Thu 20:00 Europe/Berlin")
    file(ledger, "usa", "pass")
    assert not go_away(ledger, USA, Plan("the 14th")).deadline
    file(ledger, "ussr", "pass")
    assert game.wait(minutes=1) == 2
    assert game.status.deadline == "2026-11-16T19:00:00+00:00"


def test_the_allowance_bounds_the_waiting_and_an_early_return_gives_days_back(game):
    ledger = game.start(allowance=10)
    with pytest.raises(LedgerError, match="wait 12 days, and USA has 10 left"):
        go_away(ledger, USA, Plan("the 14th"))
    set_allowance(ledger, "winter", 12)
    go_away(ledger, USA, Plan("the 14th"))
    game.wait(days=2)
    # The others keep a whole round, to the 7th at noon: 8 whole days sooner than it was.
    assert come_back(ledger, USA).refund == 8
    assert game.status.deadline == "2026-11-07T12:00:00+00:00"
    with pytest.raises(LedgerError, match="USA has 8 left"):
        go_away(ledger, USA, Plan("the 14th"))
    assert go_away(ledger, USA, Plan("the 30th", "bot")).days == 0


def test_with_no_deadline_waiting_is_free_and_the_seat_still_comes_back(game):
    ledger = game.start(deadline="", allowance=0)
    assert go_away(ledger, USA, Plan("the 14th")).days == 0
    game.now += timedelta(days=13)
    list(Scheduler(ledger).run())  # As `mail run` does, though nobody has an address.
    assert (game.status.away, game.status.deadline) == ({}, "")


def test_a_bot_plays_the_seat_and_hands_it_back(game):
    ledger = game.start(deadline="7d")
    go_away(ledger, USA, Plan("the 4th", "bot"))
    assert game.status.waiting_for == ["ussr"]
    file(ledger, "ussr", "pass")
    assert game.wait(minutes=1) == 2
    assert game.status.filed == ["usa"]
    game.wait(days=3)
    assert game.status.waiting_for == ["usa", "ussr"]
    assert ledger.state("winter").people() == ["usa", "ussr"]


def test_a_bot_leaves_the_players_own_packet_and_does_not_race_through_an_empty_game(game):
    ledger = game.start()
    file(ledger, "usa", "trade with ussr give 1 oil get 400")
    go_away(ledger, USA, Plan("the 14th", "bot"))
    go_away(ledger, USSR, Plan("the 14th", "bot"))
    assert game.wait(hours=1) is None
    assert [each.power for each in events(ledger, ev.PacketFiled)].count("usa") == 1
    assert not ledger.status("winter").all_filed


def test_a_friends_key_works_until_the_hand_back_and_survives_an_export(game, tmp_path):
    ledger = game.start({"usa": None, "ussr": "bob@example.org"})
    with pytest.raises(LedgerError, match="plays another seat"):
        go_away(ledger, USA, Plan("the 4th", "friend", "Rob <BOB@example.org>"))
    go_away(ledger, USA, Plan("the 4th", "friend", "Dee Lee <dee@example.org>"))
    with pytest.raises(LedgerError, match="plays another seat"):
        go_away(ledger, USSR, Plan("the 4th", "friend", "dee lee"))
    key = game.friend().key
    friend = ledger.authenticate("winter", "usa", key)
    assert isinstance(friend, AsFriend)
    assert not ledger.authenticate("winter", "ussr", key)
    with pytest.raises(LedgerError, match="Only the player"):
        go_away(ledger, friend, Plan("the 30th", "friend", "Dee Lee"))
    assert ledger.file_orders(
        "winter", f"orders winter usa turn 2 key {key}\n# {key}\npass\nend"
    ).filed

    for viewer in ("referee", "usa"):
        export_game(ledger, "winter", tmp_path / viewer, viewer)
    assert not [word for word in ("Dee", "dee@", key) if word in (tmp_path / "usa").read_text()]
    import_game(ledger, tmp_path / "referee", "copy")
    assert game.friend(game="copy") == game.friend()

    game.now += timedelta(days=3)
    assert not ledger.authenticate("winter", "usa", key)  # Even before the scheduler has looked.


def test_a_new_player_is_not_away_and_the_friend_goes(game):
    ledger = game.start()
    go_away(ledger, USA, Plan("the 14th", "friend", "Dee"))
    rulings.rule(ledger, "winter", "replace usa person", "Gone for good")
    assert (game.status.away, game.friend()) == ({}, None)


@pytest.mark.parametrize("reopen", [True, False])
def test_a_rewind_leaves_absences_as_they_are(game, reopen):
    ledger = game.start()
    go_away(ledger, USSR, Plan("the 10th"))
    play(ledger)
    come_back(ledger, USSR)
    set_allowance(ledger, "winter", 20)
    go_away(ledger, USA, Plan("the 20th"))
    rulings.rewind(ledger, "winter", 2, "A slip", reopen=reopen)
    assert list(game.status.away) == ["usa"]
    assert ledger.state("winter").terms.allowance == 20
    ledger.advance("winter", force=True)
    assert game.status.deadline == "2026-11-21T23:59:00+00:00"
    assert not ledger.state(rulings.fork(ledger, "winter", "copy").game).absences()


def test_a_host_who_plays_chooses_only_for_the_silent_and_never_a_friend(game):
    ledger = game.start({"usa": None, "ussr": "bob@example.org"}, play_as="usa")
    rival = Organiser("winter", "ussr")
    with pytest.raises(LedgerError, match="only after 2 missed deadlines"):
        go_away(ledger, rival, Plan("the 14th", "bot"))
    for _ in range(2):
        file(ledger, "usa", "pass")
        game.now += timedelta(hours=72)
        ledger.advance("winter")
    assert game.status.silent == ["ussr"]
    with pytest.raises(LedgerError, match="may not choose who sees"):
        go_away(ledger, rival, Plan("the 14th", "friend", "Me Again"))
    go_away(ledger, rival, Plan("the 14th", "bot"))
    assert (game.status.silent, game.status.filed) == ([], ["ussr"])

    go_away(ledger, USSR, Plan("the 14th"))
    with pytest.raises(LedgerError, match="only its player"):
        come_back(ledger, rival)
    # Nor can the seat be taken for silence while its player is away.
    rulings.rule(ledger, "winter", "replace ussr bot", "Silent")
    assert [(each.silent, each.until) for each in game.status.proposals] == [("", "")]


@pytest.mark.parametrize(
    "forged", [{"days": 1}, {"deadline": ""}, {"until": "2026-12-24T00:00:00+00:00"}, {"at": "x"}]
)
def test_the_audit_works_each_absence_out_again(game, forged):
    before = game.start().state("winter")
    begun = go_away(game.ledger, USA, Plan("the 14th"))
    with pytest.raises(Fault):
        AbsenceCheck().take(before, replace(begun, **forged))


def test_the_default_allowance_covers_two_weeks(game):
    assert go_away(game.start(), USA, Plan("for two weeks")).days == 14
