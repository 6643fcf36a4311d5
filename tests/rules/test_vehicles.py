"""The figures of each vehicle, as play shows them, and the sheets' worked examples."""

import pytest

from ledger.game import events as ev
from tests.rules import play

HOME, NEXT = "Alaska", "Western Canada"
ATTACK = f"attack {NEXT} from {HOME}"
LEVELS = range(6)
# Each territory borders the one before.
ROAD = (
    HOME,
    "Northern Canada",
    NEXT,
    "Western USA",
    "Midwest USA",
    "Eastern Canada",
    "Eastern USA",
)


def facing(ours, theirs):
    return {HOME: {"usa": ours}, NEXT: {"ussr": theirs}}


def left(trial, area, owner):
    return trial.position["forces"].get(area, {}).get(owner, {})


def battle_of(trial):
    (battle,) = (event for event in trial.events if isinstance(event, ev.BattleFought))
    return battle


def with_tech(level, **stock):
    return {"usa": {"tech": level, "oil": 12} | stock}


@pytest.mark.parametrize(
    ("kind", "count", "price", "worth"),
    [
        ("helicopters", 1, 500, 250),
        ("planes", 2, 400, 100),
        ("apcs", 1, 300, 150),
        ("tanks", 1, 500, 250),
    ],
)
def test_price_and_detente_value(kind, count, price, worth):
    usa = play(stages=[6], orders={"usa": f"build {count} {kind} in {HOME}"}).position["powers"][
        "usa"
    ]
    assert [usa[key] for key in ("cash", "grain", "oil", "minerals")] == [7000 - price, 2, 2, 2]
    assert usa["detente"] == 7000 - price + 6 * 500 + count * worth


@pytest.mark.parametrize(
    ("kind", "most"), [("helicopters", 5), ("planes", 20), ("apcs", 5), ("tanks", 5)]
)
def test_limit_and_salary(kind, most):
    trial = play(
        stages=[6],
        powers={"usa": {"grain": 12, "oil": 12, "minerals": 12}},
        orders={"usa": f"build up to 99 {kind} in {HOME}"},
    )
    assert left(trial, HOME, "usa") == {kind: most}
    paid = play(
        stages=[1], expansions="helicopters,air-units,apcs,tanks", forces=trial.position["forces"]
    )
    assert paid.state.cash("usa") == 7000 - 10 * most


@pytest.mark.parametrize(
    ("kind", "oil_by_level"),
    [
        ("helicopters", [6, 6, 3, 2, 2, 2]),
        ("planes", [12, 12, 6, 3, 2, 2]),
        ("apcs", [12, 12, 12, 6, 3, 2]),
        ("tanks", [12, 12, 12, 6, 3, 2]),
    ],
)
def test_oil_for_six_territories(kind, oil_by_level):
    orders = {"usa": f"move 1 {kind} from {HOME} to {ROAD[-1]} via {', '.join(ROAD[1:-1])}"}
    forces = {HOME: {"usa": {kind: 1}}}
    trials = [play(stages=[5], powers=with_tech(n), forces=forces, orders=orders) for n in LEVELS]
    assert [12 - trial.state.stock("usa", "oil") for trial in trials] == oil_by_level


@pytest.mark.parametrize(
    ("kind", "level", "reach"),
    [
        ("helicopters", 3, 3),
        ("helicopters", 4, 4),
        ("helicopters", 5, 5),
        ("planes", 4, 3),
        ("planes", 5, 4),
        ("apcs", 5, 3),
    ],
)
def test_how_far_one_oil_goes(kind, level, reach):
    orders = "\n".join(
        f"move 1 {kind} from {HOME} to {ROAD[steps]} via {', '.join(ROAD[1:steps])}"
        for steps in (reach + 1, reach)
    )
    forces = {HOME: {"usa": {kind: 1}}}
    trial = play(stages=[5], powers=with_tech(level, oil=1), forces=forces, orders={"usa": orders})
    assert left(trial, ROAD[reach], "usa") == {kind: 1}


@pytest.mark.parametrize(
    ("kind", "oil_by_level"),
    [
        ("helicopters", [8, 8, 6, 4, 2, 1]),
        ("apcs", [8, 8, 8, 6, 4, 2]),
        ("tanks", [8, 8, 8, 6, 4, 2]),
    ],
)
def test_oil_to_airlift_two(kind, oil_by_level):
    orders, forces = {"usa": f"airlift 2 {kind} from {HOME} to Japan"}, {HOME: {"usa": {kind: 2}}}
    trials = [play(stages=[5], powers=with_tech(n), forces=forces, orders=orders) for n in LEVELS]
    assert [12 - trial.state.stock("usa", "oil") for trial in trials] == oil_by_level


def test_planes_are_not_airlifted():
    orders, forces = (
        {"usa": f"airlift 1 plane from {HOME} to Japan"},
        {HOME: {"usa": {"planes": 1}}},
    )
    trial = play(stages=[5], powers=with_tech(5), forces=forces, orders=orders)
    assert trial.position["failed"]["usa"] == [1]


@pytest.mark.parametrize(("level", "needs"), [(0, 4), (3, 4), (4, 3), (5, 2)])
def test_tech_helps_bombers(level, needs):
    trial = play(
        powers=with_tech(level),
        forces=facing({"planes": 2}, {"silos": 3}),
        orders={"usa": f"bomb {NEXT} from {HOME} target silos"},
        dice={"usa": [needs - 1, needs]},
    )
    assert left(trial, NEXT, "ussr") == {"silos": 2}


@pytest.mark.parametrize(
    ("kind", "ours", "theirs", "bonuses"),
    [
        ("helicopters", 6, 1, {"edge": 1}),
        ("planes", 6, 1, {"edge": 1}),
        ("apcs", 4, 2, {}),
        ("tanks", 7, 2, {"edge": 1}),
    ],
)
def test_a_vehicle_and_two_armies_against_two_armies(kind, ours, theirs, bonuses):
    forces = facing({kind: 1, "armies": 2}, {"armies": 2})
    battle = battle_of(
        play(forces=forces, orders={"usa": ATTACK}, dice={"usa": [1, 1], "ussr": [1, 1]})
    )
    assert (battle.attacker.firepower, battle.defender.firepower) == (ours, theirs)
    assert battle.attacker.bonuses == bonuses


@pytest.mark.parametrize(
    ("kind", "armies", "target", "shield", "roll", "survivors"),
    [
        ("apcs", 2, "armies", "always", 7, {"apcs": 1, "armies": 2}),
        ("apcs", 2, "armies", "never", 7, {"apcs": 1}),
        ("apcs", 3, "armies", "always", 12, {"armies": 2}),
        ("planes", 3, "planes", "never", 12, {"armies": 1}),
        ("planes", 3, "planes", "never", 7, {"armies": 3}),
        ("planes", 3, "planes", "never", 5, {"planes": 1, "armies": 3}),
        *(
            row
            for kind in ("helicopters", "apcs", "tanks")
            for row in (
                (kind, 3, kind, "never", 12, {"armies": 2}),
                (kind, 3, kind, "never", 8, {"armies": 3}),
                (kind, 3, kind, "never", 7, {kind: 1, "armies": 3}),
            )
        ),
        *(
            row
            for kind in ("helicopters", "apcs", "planes")
            for row in (
                (kind, 3, "armies", "never", 12, {kind: 1}),
                (kind, 3, "armies", "never", 7, {kind: 1, "armies": 1}),
            )
        ),
    ],
)
def test_spending_a_roll(kind, armies, target, shield, roll, survivors):
    # An L-star gives the lone army its second die, and no bonus.
    trial = play(
        powers={"usa": {"l_stars": 1}},
        forces=facing({"armies": 1}, {kind: 1, "armies": armies}),
        orders={"usa": f"{ATTACK} target {target}", "ussr": f"standing shield {shield}"},
        dice={"usa": [roll // 2, roll - roll // 2], "ussr": [1, 1, 1]},
    )
    assert left(trial, NEXT, "ussr") == survivors


@pytest.mark.parametrize("kind", ["helicopters", "planes", "apcs", "tanks"])
def test_one_neutron_point_kills_one(kind):
    trial = play(
        powers={"usa": {"neutron_bombs": 1}},
        forces=facing({"silos": 1}, {kind: 3}),
        orders={"usa": f"launch 1 neutron bomb at {NEXT}"},
        dice={"usa": [2]},
    )
    assert trial.position["stranded"][NEXT]["ussr"] == {kind: 1}


@pytest.mark.parametrize("short", [0, 1])
@pytest.mark.parametrize(
    ("kind", "needs"), [("helicopters", 8), ("planes", 6), ("apcs", 8), ("tanks", 8)]
)
class TestThresholds:
    def test_saboteur(self, kind, needs, short):
        trial = play(
            powers={"usa": {"cards": ["saboteur 3"]}},
            forces={NEXT: {"ussr": {kind: 2}}},
            orders={"usa": f"sabotage ussr {kind} in {NEXT}"},
            dice={"usa": [needs - 4] if short else [needs - 3, 1]},
        )
        assert left(trial, NEXT, "ussr") == {kind: 1 + short}

    def test_envirowar(self, kind, needs, short):
        trial = play(
            powers={"usa": {"cards": ["sun dust"]}},
            forces=facing({"armies": 1}, {kind: 2}),
            orders={"usa": f"envirowar sun dust on {NEXT} target {kind}"},
            dice={"usa": [needs - 3 - short]},
        )
        assert left(trial, NEXT, "ussr") == {kind: 1 + short}


@pytest.mark.parametrize("kind", ["helicopters", "apcs", "tanks"])
@pytest.mark.parametrize(
    ("level", "cards"),
    [
        (1, ("small pox", "cyanide")),
        (2, ("yellow fever", "mustard gas")),
        (3, ("botulin a", "phosgene")),
        (4, ("black plague", "prussic acid")),
        (5, ("anthrax", "nerve gas")),
    ],
)
def test_each_level_brings_immunity_to_two_cards(kind, level, cards):
    def survives(card, tech):
        """A roll of 7 is a point short without the gas."""
        trial = play(
            powers={"usa": {"tech": tech, "l_stars": 1, "cards": [card]}, "ussr": {"tech": tech}},
            forces=facing({"armies": 1}, {kind: 1}),
            orders={"usa": f"{ATTACK} using {card}"},
            dice={"usa": [3, 4], "ussr": [1, 1, 1]},
        )
        return bool(left(trial, NEXT, "ussr"))

    for card in cards:
        assert [survives(card, tech) for tech in (level - 1, level, 5)] == [False, True, True]


def test_a_tech_level_counts_only_with_its_set():
    trial = play(
        expansions="helicopters",
        stages=[5],
        powers=with_tech(5),
        forces={HOME: {"usa": {"helicopters": 1}}},
        orders={"usa": f"move 1 helicopter from {HOME} to Western USA"},
    )
    assert trial.state.stock("usa", "oil") == 10
