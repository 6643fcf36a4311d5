import pytest
from msgspec.structs import astuple

from projections.statistics.finishes import Finish
from projections.statistics.ratings import head_to_head, ratings


def games(*rankings):
    """Each ranking lists the players from first to last."""
    return [
        Finish(f"game{number}", who, f"power{place}", place, len(players), place == 1, 0, "detente")
        for number, ranking in enumerate(rankings)
        for players in [ranking.split()]
        for place, who in enumerate(players, 1)
    ]


def test_ratings_follow_results_and_grow_surer():
    once, often = ratings(games("ann bob cy")), ratings(games(*["ann bob cy"] * 10))
    assert [row.who for row in often] == ["ann", "bob", "cy"]
    assert often[0].rating > once[0].rating > 25 > once[2].rating
    assert often[0].uncertainty < once[0].uncertainty < 25 / 3


def test_beating_a_strong_player_counts_for_more():
    found = {r.who: r.rating for r in ratings(games(*["ann bob"] * 5, "cy ann", "di bob"))}
    assert found["cy"] > found["di"]


def test_a_bot_with_many_seats_is_one_player_and_does_not_play_itself():
    finishes = games("bot bot bot", "bot ann bot")
    assert {row.who: row.games for row in ratings(finishes)} == {"ann": 1, "bot": 1}
    assert [astuple(row) for row in head_to_head(finishes)] == [("ann", "bot", 1, 0, 0, 1)]


def test_head_to_head_counts_who_finished_ahead():
    found = head_to_head(games("ann bob cy", "bob ann", "cy ann bob"))
    assert [astuple(row) for row in found] == [
        ("ann", "bob", 3, 2, 0, 1),
        ("ann", "cy", 2, 1, 0, 1),
        ("bob", "cy", 2, 1, 0, 1),
    ]


def test_a_nuclear_winter_favours_nobody():
    lost = [Finish("g", who, who, 2, 2, False, 0, "nuclear winter") for who in ("ann", "bob")]
    assert [row.rating for row in ratings(lost)] == pytest.approx([25, 25])
