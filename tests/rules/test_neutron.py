from collections import Counter
from itertools import product

import pytest

from tests.rules import events_of, play

KEYS = {"l-star": "l_stars", "k-sat": "k_sats"}


@pytest.mark.parametrize(
    ("ours", "theirs", "losers"),
    [
        ("k-sat", "l-star", {("ussr",): 30, ("usa",): 6}),
        ("l-star", "k-sat", {("usa",): 26, ("usa", "ussr"): 4, ("ussr",): 6}),
        ("k-sat", "k-sat", {("ussr",): 21, ("usa",): 15}),
        ("l-star", "l-star", {("ussr",): 15, ("usa",): 15, (): 6}),
    ],
)
def test_duels_over_all_36_throws(ours, theirs, losers):
    found = Counter()
    for our_die, their_die in product(range(1, 7), repeat=2):
        state = play(
            powers={"usa": {KEYS[ours]: 1}, "ussr": {KEYS[theirs]: 1}},
            orders={"usa": f"duel {ours} against ussr {theirs}"},
            dice={"usa": [our_die], "ussr": [their_die]},
        ).state
        sides = (("usa", ours), ("ussr", theirs))
        found[tuple(power for power, kind in sides if not state.stock(power, kind))] += 1
    assert found == losers


def test_agendas_are_shown_to_all_before_any_card_is_turned():
    trial = play(
        stages=[6],
        orders={"usa": "research nuke\nresearch k-sat", "ussr": "research neutron bomb"},
        dice={"usa": [6], "ussr": [1]},
        draws={"resource": ["nuke", "nuke", "l-star"]},
    )
    agendas, cards = (events_of(trial, kind, "public") for kind in ("AgendaRevealed", "CardDrawn"))
    assert [agenda.weapons for agenda in agendas] == [("nuke", "k-sat"), ("neutron bomb",)]
    assert [card.card for card in cards] == ["nuke", "nuke", "l-star"]
    assert agendas[-1].seq < cards[0].seq


@pytest.mark.parametrize("missile", ["nuke", "neutron bomb"])
def test_a_missile_tells_no_bystander_who_owned_a_company(missile):
    def seen_by_china(companies):
        trial = play(
            players=["usa", "ussr", "china"],
            powers={"usa": {"nukes": 1, "neutron_bombs": 1}, "ussr": {"companies": companies}},
            forces={"Alaska": {"usa": {"silos": 1}}},
            orders={"usa": f"launch 1 {missile} at Kola"},
            dice={"usa": [1] * (missile != "nuke")},
        )
        return [(e.type, e.transfers) for e in trial.events if e.visible_to("china")]

    assert seen_by_china(["Kola oil"]) == seen_by_china([])
