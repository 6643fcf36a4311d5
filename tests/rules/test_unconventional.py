from collections import Counter

import pytest

from ledger.engine.preview import preview
from ledger.game.rulebook import load_rules
from ledger.rules.decks import card_deck
from tests.rules import events_of, play

RULES = load_rules("all", "printed")
ORLOV = {"Orlov": {"offense": 1, "defense": 2, "post": "Kola"}}
VICTIM = {
    "powers": {
        "nukes": 2,
        "neutron_bombs": 2,
        "l_stars": 2,
        "k_sats": 2,
        "companies": ["Russia grain", "Kola oil", "Siberia minerals"],
    },
    "pieces": dict.fromkeys(("armies", "apcs", "helicopters", "planes", "silos", "spaceports"), 2),
}
BOARD = {
    **{area: {"ussr": VICTIM["pieces"]} for area in ("Russia", "Kola", "Siberia")},
    "Barents Sea": {"ussr": {"navies": 3}},
    "North Sea": {"usa": {"navies": 1}},
    "Scandinavia": {"usa": {"armies": 1}},
    "Yakutsk": {"usa": {"armies": 1}},
}


def test_the_decks_hold_80_and_65_cards():
    state = play(stages=[]).state
    suits = {
        deck: Counter(RULES.cards[card].suit for card in card_deck(state, deck))
        for deck in ("services", "weapons")
    }
    assert suits["services"] == {"assassin": 15, "spy": 25, "saboteur": 40}
    assert suits["weapons"] == {"biowar": 20, "antidote": 5, "chemwar": 20, "envirowar": 20}


def test_an_empty_deck_gives_nothing_and_charges_nothing():
    fresh = play(stages=[]).state
    cards = [*card_deck(fresh, "services"), *card_deck(fresh, "weapons")]
    state = play(
        expansions=["unconventional"],
        stages=[1, 6],
        powers={"ussr": {"cards": cards}},
        orders={"usa": "research special weapon"},
    ).state
    assert (state.cash("usa"), state.private["usa"].hand) == (7000, {})


def test_a_lost_agent_goes_back_into_the_deck():
    state = play(
        powers={"usa": {"cards": ["spy 5", "spy 5"]}},
        orders={"usa": "spy on ussr for cash"},
        dice={"usa": [1, 1], "ussr": [1]},
    ).state
    assert card_deck(state, "services").count("spy 5") == 4


@pytest.mark.parametrize(
    ("secret", "needs", "facts"),
    [
        ("cash", 4, ("$1,234M",)),
        ("companies", 5, ("Kola oil",)),
        ("officers", 6, ("Orlov 1/2 in Kola",)),
        ("tech", 7, ("level 3",)),
        ("services", 7, ("saboteur 2",)),
        ("weapons", 7, ("anthrax", "anthrax")),
    ],
)
def test_a_spy_learns_each_secret_at_its_threshold_and_nobody_else_does(secret, needs, facts):
    victim = {"cash": 1234, "tech": 3, "companies": ["Kola oil"], "officers": ORLOV}
    victim["cards"] = ["anthrax", "saboteur 2", "anthrax"]
    for total, expected in ((needs - 1, []), (needs, [facts])):
        trial = play(
            players=["usa", "ussr", "china"],
            powers={"usa": {"cards": ["spy 1"]}, "ussr": victim},
            forces={"Kola": {"ussr": {"armies": 1}}},
            orders={"usa": f"spy on ussr for {secret}"},
            dice={"usa": [6, total - 1], "ussr": [6]},
        )
        assert [e.intel[0].facts for e in events_of(trial, "SecretsLearned", "usa")] == expected
        for viewer in ("ussr", "china", "public"):
            assert not events_of(trial, "SecretsLearned", viewer)
            assert events_of(trial, "SecretSought", viewer)[0].found == bool(expected)


@pytest.mark.parametrize(
    ("aim", "needs"),
    [
        *[(aim, 3) for aim in ("grain", "oil", "minerals", "silo")],
        *[(aim, 6) for aim in ("Kola oil", "army", "navy", "plane", "spaceport")],
        *[(aim, 7) for aim in ("nuke", "neutron bomb")],
        *[(aim, 8) for aim in ("l-star", "k-sat", "apc", "helicopter")],
    ],
)
def test_sabotage_thresholds(aim, needs):
    for total, count in ((needs - 1, 0), (needs, 1), (11, 3 if needs == 3 else 1)):
        card = f"saboteur {max(1, total - 6)}"
        trial = play(
            powers={"usa": {"cards": [card]}, "ussr": VICTIM["powers"]},
            forces=BOARD,
            orders={"usa": f"sabotage ussr {aim}"},
            dice={"usa": [total - int(card[-1]), 6][: 2 if count else 1]},
        )
        (attempt,) = events_of(trial, "SabotageAttempted")
        assert attempt.destroyed == ({aim: count} if count else {})
        assert sum(t.count for t in attempt.transfers) == (0 if aim == "Kola oil" else count)
        assert trial.position["powers"]["usa"]["cards"] == [card] * bool(count)


POINTS = {"cloud burst": 1, "harvest wind": 2, "sun dust": 3, "star drop": 4, "babbling brook": 5}
WIND, STARS = ["harvest wind"], ["star drop", "babbling brook"]


@pytest.mark.parametrize(
    ("aim", "area", "needs", "cards"),
    [
        ("Russia grain", "Russia", 7, POINTS),
        ("Kola oil", "Kola", 7, WIND),
        ("Siberia minerals", "Siberia", 7, WIND),
        ("army", "Kola", 7, POINTS),
        ("navy", "Barents Sea", 4, WIND),
        ("spaceport", "Kola", 5, WIND),
        ("silo", "Kola", 0, []),
        ("l-star", "Kola", 8, STARS),
        ("k-sat", "Kola", 8, STARS),
        ("apc", "Kola", 8, POINTS),
        ("helicopter", "Kola", 8, POINTS),
        ("plane", "Kola", 6, POINTS),
    ],
)
def test_what_each_envirowar_operation_destroys(aim, area, needs, cards):
    for card, points in POINTS.items():
        dice = {6, needs - points, needs - points - 1} & set(range(1, 7)) if card in cards else [0]
        for die in dice:
            trial = play(
                powers={"usa": {"cards": [card]}, "ussr": VICTIM["powers"]},
                forces=BOARD,
                orders={"usa": f"envirowar {card} on {area} target {aim}"},
                dice={"usa": [die] if die else []},
            )
            struck = [sum(e.destroyed.values()) for e in events_of(trial, "EnvirowarStruck")]
            most = 3 if aim == "navy" else 1
            assert struck == ([min(most, (die + points) // needs)] if die else [])
            assert trial.state.cash("usa") == 7000 - (100 * points if die else 0)


@pytest.mark.parametrize("vehicle", ["apc", "helicopter"])
@pytest.mark.parametrize(
    ("primary", "roll", "army_dies", "vehicle_dies"),
    [
        *(("vehicle", 7, 0, 0), ("vehicle", 8, 0, 1), ("vehicle", 9, 1, 1)),
        *(("army", 2, 1, 0), ("army", 8, 1, 0), ("army", 9, 1, 1)),
    ],
)
def test_mustard_gas_on_an_army_beside_an_immune_vehicle(
    vehicle, primary, roll, army_dies, vehicle_dies
):
    # Equal forces and equal tech; an L-star gives the attacker its second die.
    force = {"armies": 1, f"{vehicle}s": 1}
    target = vehicle if primary == "vehicle" else primary
    trial = play(
        powers={"usa": {"cards": ["mustard gas"], "tech": 2, "l_stars": 1}, "ussr": {"tech": 2}},
        forces={"Scandinavia": {"usa": force}, "Kola": {"ussr": force}},
        orders={
            "usa": f"attack Kola from Scandinavia target {target} using mustard gas",
            "ussr": "standing shield never",
        },
        dice={"usa": [roll // 2, roll - roll // 2], "ussr": [1, 1]},
    )
    lost = events_of(trial, "BattleFought")[0].defender_losses
    assert (lost.get("army", 0), lost.get(vehicle, 0)) == (army_dies, vehicle_dies)


def test_a_wrong_guess_shows_neither_the_card_nor_the_post():
    trial = play(
        powers={"usa": {"cards": ["assassin 5/3"]}, "ussr": {"officers": ORLOV}},
        forces={"Kola": {"ussr": {"armies": 1}}},
        orders={"usa": "assassinate Orlov in Russia"},
    )
    assert events_of(trial, "AssassinationAttempted", "public")[0].outcome == "not there"
    assert "5/3" not in repr([e for e in trial.events if e.visible_to("ussr")])
    assert "Kola" not in repr([e for e in trial.events if e.visible_to("usa")])


def test_a_battle_shows_the_bonus_and_keeps_the_commander_secret():
    trial = play(
        powers={"ussr": {"officers": ORLOV}},
        forces={"Scandinavia": {"usa": {"armies": 3}}, "Kola": {"ussr": {"armies": 3}}},
        orders={"usa": "attack Kola from Scandinavia"},
        dice={"usa": [1], "ussr": [1, 1]},
    )
    assert events_of(trial, "BattleFought", "usa")[0].defender.bonuses == {"officer": 2}
    assert "Orlov" not in repr([e for e in trial.events if e.visible_to("usa")])


def test_the_victim_learns_the_questions_and_only_the_captor_the_answers():
    trial = play(
        players=["usa", "ussr", "china"],
        powers={"ussr": {"officers": ORLOV | {"Belkina": {"offense": 3, "post": "Kola"}}}},
        forces={"Scandinavia": {"usa": {"armies": 3}}, "Kola": {"ussr": {"armies": 3}}},
        orders={"usa": "attack Kola from Scandinavia", "ussr": "standing surrender yes"},
        dice={"usa": [1], "ussr": [1, 1]},
    )
    assert events_of(trial, "PrisonerQuestioned")[0].audience == ("usa", "ussr")
    (answers,) = events_of(trial, "SecretsLearned")
    assert answers.audience == ("usa",)
    assert answers.intel[0].facts == ("Belkina 3/0 in Kola",)


def test_cards_drawn_and_standing_orders_reach_only_their_owner():
    trial = play(
        expansions=["unconventional"],
        stages=[1, 6],
        orders={"usa": "standing surrender yes\nresearch special weapon"},
        draws={"services": ["spy 4", "spy 1"], "weapons": ["phosgene"]},
    )
    own, rivals = (repr([e for e in trial.events if e.visible_to(p)]) for p in ("usa", "ussr"))
    for secret in ("spy 4", "phosgene", "surrender"):
        assert secret in own
        assert secret not in rivals
    assert trial.state.view("ussr").stock("usa", "cards") == 2


@pytest.mark.parametrize(
    "order",
    [
        "assassinate Orlov in Kola",
        "sabotage ussr Kola oil",
        "sabotage ussr company",
        "spy on ussr for weapons",
        "envirowar harvest wind on Kola target Kola oil",
    ],
)
def test_checking_an_order_says_the_same_whatever_the_victim_hides(order):
    def check(**secrets):
        state = play(
            stages=[],
            powers={
                "usa": {"cards": ["assassin 5/3", "saboteur 5", "spy 5", "harvest wind"]},
                "ussr": secrets,
            },
            forces=BOARD,
            orders={"usa": order},
        ).state
        return preview(state, "usa")

    right = check(officers=ORLOV, companies=["Kola oil"], cards=["anthrax"])
    assert right == check(officers={"Orlov": {"post": "Russia"}}, cards=["cyanide"])
    assert right.doomed == []
