import msgspec
import pytest
from msgspec.structs import astuple

from ledger.service.commands import Ledger
from ledger.service.rulings import fork, rule
from ledger.util.errors import LedgerError
from projections.statistics.all_games import all_games_statistics
from projections.statistics.summary import game_statistics
from tests.projections.statistics.scripts import start


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """With no armies, a power is worth its cash and 9 supplies at 500."""
    with Ledger.open(tmp_path_factory.mktemp("club") / "club.db") as ledger:
        for game, players, richer, expansions in (
            ("one", {"usa": "Ann <ann@example.org>", "ussr": "bob@example.org"}, "usa", "none"),
            ("two", {"usa": "bot", "ussr": "Ann@example.org"}, "ussr", "tanks,apcs"),
            ("three", {"usa": "bob@example.org", "china": "bot"}, "usa", "tanks"),
            ("live", {"usa": "cy@example.org", "ussr": "bot"}, "usa", "none"),
        ):
            start(
                ledger, {"turn": 2, "powers": {richer: {"cash": 8000}}}, game, players, expansions
            )
        fork(ledger, "live", "what-if")
        for game in ("one", "two", "three", "what-if"):
            rule(ledger, game, "end", "Time is up")
        yield ledger


def test_results_leave_out_forks_and_unfinished_games(club):
    stats = all_games_statistics(club)
    high, low = 8000 + 4500, 7000 + 4500
    assert sorted(stats.games) == ["one", "three", "two"]
    assert [astuple(row)[:6] for row in stats.by_power] == [
        pytest.approx(("usa", 3, 2, 1.5, 4 / 3, (2 * high + low) / 3)),
        ("ussr", 2, 1, 1, 1.5, (high + low) / 2),
        ("china", 1, 0, 0.5, 2, low),
    ]
    assert [astuple(row)[:3] for row in stats.by_player] == [
        ("Ann", 2, 2),
        ("Player 2", 2, 1),
        ("bot", 2, 0),
    ]
    assert [astuple(row) for row in stats.by_expansion] == [
        ("apcs", 1, 2, 0, 0, 0, 1, high),
        ("none", 1, 2, 0, 0, 0, 1, high),
        ("tanks", 2, 2, 0, 0, 0, 2, high),
    ]


@pytest.mark.parametrize("viewer", ["referee", "public", "China"])
def test_nobody_sees_an_address(club, viewer):
    stats = all_games_statistics(club, viewer)
    assert [row.name for row in stats.by_player] == ["Ann", "Player 2", "bot"]
    assert b"@" not in msgspec.json.encode(stats)


def test_an_unknown_viewer_is_refused(club):
    with pytest.raises(LedgerError, match="plays in no game"):
        all_games_statistics(club, "refree")


def test_a_copy_of_a_game_counts_once_and_so_do_the_dice_of_one_seed(ledger):
    for game in ("first", "second"):
        ledger.create_game(game, {"usa": "bot", "ussr": "bot"}, seed=1, turns=1, rules="printed")
        while not ledger.state(game).public.ending:
            ledger.advance(game)
    records = list(ledger.store.records("first"))
    ledger.store.add_game("imported", None, None)
    ledger.store.append_records("imported", records)
    stats = all_games_statistics(ledger)
    assert len(stats.games) == 2
    assert stats.dice == game_statistics(ledger, "first").dice
    assert sum(stats.dice.faces) >= 20  # Two dice for each of ten officers.
