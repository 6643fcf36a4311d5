"""Scripted games, against figures worked out here from the rules."""

from math import sqrt

import pytest
from msgspec.structs import astuple

from ledger.service.commands import Ledger
from ledger.service.rulings import rule
from projections.statistics.all_games import all_games_statistics
from projections.statistics.sources import load_facts
from projections.statistics.summary import game_statistics
from projections.statistics.tables import Loss
from projections.statistics.text import statistics_blocks
from tests.projections.statistics.scripts import (
    armies_killed,
    border_war,
    only_seq,
    play_turn,
    start,
)


def rows(figures):
    return [astuple(row) for row in figures]


def test_the_whole_of_a_border_war(database):
    with Ledger.open(database) as ledger:
        border_war(ledger)
        stats = game_statistics(ledger, "g")
        battle, nuke = only_seq(ledger, "BattleFought"), only_seq(ledger, "NukeDetonated")
        turn_2, turn_3 = ledger.store.find("g", "TurnEnded")

    # An army's salary is 10. USA sells 2 oil at 500; USSR buys 1 at 400, and sells 1 grain at 500.
    usa = [7000, 7000 - 30 + 1000, 7000 - 30 + 1000 - 30]
    ussr = [7000, 7000 - 30 - 400, 7000 - 30 - 400 - 10 + 500]
    assert stats.by_turn("cash") == {
        "usa": dict(enumerate(usa, 1)),
        "ussr": dict(enumerate(ussr, 1)),
    }
    # The track shows 400 on the two spaces below 500.
    assert stats.prices_by_turn() == {
        "grain": {1: 500, 2: 500, 3: 400},
        "oil": {1: 500, 2: 400, 3: 400},
        "minerals": {1: 500, 2: 500, 3: 500},
    }
    # Cash, then grain, oil and minerals at the market, then armies and the nuke at half price.
    # Each side pays a set for the battle, and USA's 2 armies eat a grain each to move in.
    worth = {
        "usa": {
            1: usa[0] + 9 * 500 + 3 * 50,
            2: usa[1] + 0 * 500 + 0 * 400 + 2 * 500 + 3 * 50,
            3: usa[2] + 0 * 400 + 0 * 400 + 2 * 500 + 2 * 50,
        },
        "ussr": {
            1: ussr[0] + 9 * 500 + 3 * 50 + 250,
            2: ussr[1] + 2 * 500 + 3 * 400 + 2 * 500 + 1 * 50 + 250,
            3: ussr[2] + 1 * 400 + 3 * 400 + 2 * 500 + 1 * 50,
        },
    }
    assert stats.by_turn("worth") == worth
    assert stats.by_turn("territories") == {"usa": {1: 4, 2: 5, 3: 4}, "ussr": {1: 7, 2: 6, 3: 6}}
    assert stats.by_turn("units") == {"usa": {1: 3, 2: 3, 3: 2}, "ussr": {1: 3, 2: 1, 3: 1}}
    # Oil's mean price is 467, and grain's 500. USSR ends with 3 oil and 1 grain, at 400.
    profits = 2 * (500 - 467), (467 - 400) + 3 * (400 - 467) + (400 - 500)
    assert rows(stats.trading) == [
        ("usa", 2, 1000, 0, 0, profits[0]),
        ("ussr", 1, 500, 1, 400, profits[1]),
    ]
    assert rows(stats.casualties) == [
        ("usa", "army", 2, 200, 1, 100),
        ("ussr", "army", 1, 100, 2, 200),
    ]

    # USA has a second die for its greater firepower, and USSR has two for paying.
    (hoped, spread), (feared, their_spread) = armies_killed(2, 2), armies_killed(2, 3)
    luck = (200 - hoped) + feared
    deviations = luck / sqrt(spread + their_spread)
    assert rows(stats.battles) == [
        pytest.approx(("usa", 1, 0, 1, 200, hoped, 0, feared, luck, deviations)),
        pytest.approx(("ussr", 0, 1, 0, 0, feared, 200, hoped, -luck, -deviations)),
    ]
    assert astuple(stats.dice) == ([0] * 6, 4, None, None)

    assert [(r.place, r.power, r.won, r.worth) for r in stats.results] == [
        (1, "ussr", True, worth["ussr"][3]),
        (2, "usa", False, worth["usa"][3]),
    ]
    lead = {turn: worth["ussr"][turn] - worth["usa"][turn] for turn in (1, 2, 3)}
    assert lead == {1: 250, 2: 950, 3: 670}
    assert [(p.seq, p.kind) for p in stats.turning_points] == [
        (battle, "costliest battle"),
        (battle, "luckiest roll"),
        (turn_2, "swing"),
        (nuke, "nuke"),
    ]
    assert (
        stats.turning_points[2].text == "The biggest move in worth: USSR gains $700M on its rivals."
    )
    assert turn_3 == stats.standings[-1].seq
    assert not stats.careers + stats.missions + stats.fortuna


def test_a_lead_changes_hands_only_when_it_is_passed(ledger):
    # USA starts 20 ahead, and pays its army 10 a turn: ahead, level, behind, behind.
    position = {"turn": 2, "powers": {"usa": {"cash": 6970}}}
    start(ledger, position | {"forces": {"Alaska": {"usa": {"armies": 1}}}}, turns=5)
    for _ in range(4):
        play_turn(ledger)
    leads = [p for p in game_statistics(ledger, "g").turning_points if p.kind == "lead"]
    assert [(p.turn, p.text) for p in leads] == [(4, "USSR takes the lead from USA, by $10M.")]


def test_a_conquest(ledger):
    position = {
        "turn": 2,
        "clouds": dict.fromkeys(("Nigeria", "Zaire", "Mozambique"), "nuke"),
        "forces": {
            "South Africa": {"africa": {"armies": 1}},
            "Cape of Good Hope": {"usa": {"navies": 1, "armies": 4}},
        },
    }
    start(ledger, position, players=["usa", "africa"])
    play_turn(ledger, answers=["3 3", "1 1"], usa="attack South Africa from Cape of Good Hope")
    stats = game_statistics(ledger, "g")
    said = {point.kind: point.text for point in stats.turning_points}
    assert said["home taken"].endswith("USA takes South Africa from Africa.")
    assert said["elimination"] == "Africa is out: conquered by USA."
    assert [(r.power, r.place, r.ending) for r in stats.results] == [
        ("usa", 1, "conquest"),
        ("africa", 2, "conquest"),
    ]
    assert statistics_blocks(stats)[1].rows[1][3].startswith("Out in turn 2: conquered by USA")
    assert [(r.turn, r.playing) for r in stats.standings if r.power == "africa"] == [
        (1, True),
        (2, False),
    ]


def test_officers_careers(ledger):
    kellaway = {"rank": "general", "offense": 3, "defense": 2, "post": "Alaska"}
    orlov = {"rank": "general", "offense": 2, "defense": 0, "post": "Western Canada"}
    position = {
        "turn": 2,
        "powers": {
            "usa": {"officers": {"Kellaway": kellaway}},
            "ussr": {"officers": {"Orlov": orlov}},
        },
        "forces": {"Alaska": {"usa": {"armies": 3}}, "Western Canada": {"ussr": {"armies": 2}}},
    }
    start(ledger, position, expansions="unconventional")
    play_turn(ledger, answers=["1 2", "1 1"], usa="attack Western Canada from Alaska occupy none")
    winner, loser = game_statistics(ledger, "g").careers
    # 1 + 2, and 3 for the general, kills both armies without loss: a decisive victory, for +2.
    assert astuple(winner)[4:] == (1, 1, 3, 2, 5, 2, "active", "", None)
    death = only_seq(ledger, "OfficerKilled")
    assert astuple(loser)[4:] == (1, 0, 2, 0, 2, 0, "dead", "killed (vanquished)", death)
    # To the public, who commanded is a secret, but a death is not.
    assert astuple(game_statistics(ledger, "g", "public").careers[1])[4:] == (
        *[None] * 6,
        *("dead", "killed (vanquished)", death),
    )


@pytest.mark.parametrize(
    ("card", "order", "dice", "kind", "succeeded"),
    [
        ("assassin 3/1", "assassinate Orlov in Kola", ["6", "1"], "assassin", 1),
        ("assassin 3/1", "assassinate Orlov in Kola", ["3", "2"], "assassin", 1),  # Both die.
        ("assassin 3/1", "assassinate Orlov in Kola", ["1", "6"], "assassin", 0),
        ("assassin 3/1", "assassinate Orlov in Russia", [], "assassin", 0),
        ("spy 1", "spy on ussr for cash", ["6", "1", "3"], "spy", 1),
        ("spy 1", "spy on ussr for cash", ["6", "1", "2"], "spy", 0),
        ("spy 1", "spy on ussr for cash", ["2", "3", "6"], "spy", 0),  # USSR learns the secret.
        ("saboteur 2", "sabotage ussr oil", ["4", "4"], "saboteur", 1),
        ("saboteur 2", "sabotage ussr army in Kola", ["1"], "saboteur", 0),
        ("saboteur 4", "coup India", ["5", "2"], "coup", 1),
        ("saboteur 4", "coup India", ["4"], "coup", 0),
    ],
)
def test_missions(ledger, card, order, dice, kind, succeeded):
    orlov = {"rank": "general", "offense": 2, "defense": 4, "post": "Kola"}
    position = {
        "turn": 2,
        "powers": {"usa": {"cards": [card]}, "ussr": {"officers": {"Orlov": orlov}}},
        "forces": {
            "Scandinavia": {"usa": {"armies": 1}},
            "Kola": {"ussr": {"armies": 1}},
            "India": {"warlord": {"armies": 3}},
        },
    }
    start(ledger, position, expansions="unconventional,warlords")
    play_turn(ledger, answers=dice, usa=f"{order} with {card}")
    stats = game_statistics(ledger, "g")
    assert rows(stats.missions) == [("usa", kind, 1, succeeded)]
    taken = [("usa", "army", 3, 300, 0, 0), ("warlord", "army", 0, 0, 3, 300)]
    assert rows(stats.casualties) == (taken if (kind, succeeded) == ("coup", 1) else [])


@pytest.mark.parametrize(
    ("card", "dice", "toll"),
    [
        ("earthquake", "2", (200, 0, 0, 0)),  # Paid, since the armies are worth more.
        ("earthquake", "6", (0, 3, 300, 0)),
        ("black plague", "5", (0, 2, 200, 0)),  # An army for every 2 points.
        ("revolt", "6 6", (0, 3, 300, 0)),
        ("revolt", "1 1", (0, 0, 0, 0)),
    ],
)
def test_fortunas_toll(ledger, card, dice, toll):
    position = {"turn": 2, "forces": {"India": {"usa": {"armies": 3}}}}
    start(ledger, position, expansions="fortuna,warlords")
    play_turn(ledger, answers=[card, "India", dice])
    stats = game_statistics(ledger, "g")
    assert rows(stats.fortuna) == [("usa", 1, *toll)]
    # Nobody is credited with Fortuna's kills.
    assert rows(stats.casualties) == ([("usa", "army", 0, 0, *toll[1:3])] if toll[1] else [])


@pytest.mark.parametrize(
    ("order", "dice", "lost"),
    [
        # The bomb kills an army for each point. The third is stranded, but not lost.
        ("launch 1 neutron bomb at Kola", ["2"], [("ussr", "army", "neutron bomb", "usa", 2)]),
        ("launch 1 nuke at Kola", [], [("ussr", "army", "nuke", "usa", 3)]),
        ("launch 1 nuke at Alaska", [], [("usa", "silo", "nuke", "", 1)]),
        ("duel k-sat against china l-star", ["6", "1"], [("china", "l-star", "duel", "usa", 1)]),
        ("duel k-sat against china l-star", ["1", "6"], [("usa", "k-sat", "duel", "china", 1)]),
    ],
)
def test_who_is_credited_with_strategic_losses(ledger, order, dice, lost):
    position = {
        "turn": 2,
        "powers": {"usa": {"nukes": 1, "neutron_bombs": 1, "k_sats": 1}, "china": {"l_stars": 1}},
        "forces": {"Kola": {"ussr": {"armies": 3}}, "Alaska": {"usa": {"silos": 1}}},
    }
    start(ledger, position, players=["usa", "ussr", "china"], expansions="neutron")
    play_turn(ledger, answers=dice, usa=order)
    found = load_facts(ledger, "g", "referee")[Loss]
    assert [(r.owner, r.kind, r.cause, r.enemy, r.count) for r in found] == lost


def test_every_change_of_lead_is_listed_with_the_power_that_its_margin_is_over(ledger):
    start(ledger, {"turn": 2}, players=["usa", "ussr", "china"], turns=9)
    for gifts in (
        ["usa 150", "ussr 50"],
        ["ussr 300"],
        ["china 950", "usa 400"],
        ["ussr 700"],
        ["usa 600"],
    ):
        for gift in gifts:
            rule(ledger, "g", f"give {gift}", "A gift")
        play_turn(ledger)
    assert [p.text for p in game_statistics(ledger, "g").turning_points if p.kind == "lead"] == [
        "USA takes the lead, and is $100M ahead of USSR.",
        "USSR takes the lead from USA, by $200M.",
        "China takes the lead from USSR, and is $400M ahead of USA.",
        "USSR takes the lead from China, by $100M.",
        "USA takes the lead from USSR, by $100M.",
    ]


def test_nobody_comes_first_in_a_nuclear_winter(ledger):
    position = {"turn": 2, "powers": {"usa": {"nukes": 1}}}
    start(ledger, position, rules={"strategic": {"winter_clouds": 1}})
    play_turn(ledger, usa="launch 1 nuke at Kola")
    stats = game_statistics(ledger, "g")
    assert [(row.place, row.won) for row in stats.results] == [(2, False), (2, False)]
    assert [row[1] for row in statistics_blocks(stats)[1].rows] == ["lost", "lost"]
    assert {row.mean_place for row in all_games_statistics(ledger).by_power} == {2}
