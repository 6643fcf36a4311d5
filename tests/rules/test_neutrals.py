"""Warlords, pirates and Fortuna, and the set-up that places them and the officers."""

from collections import Counter

import pytest

from ledger.game import events as ev
from ledger.game.evolve import begin
from ledger.game.rulebook import load_rules
from ledger.game.state import Terms
from ledger.orders import OrderError, parse_order, spell, vocabulary
from ledger.rules.fortuna import full_deck
from ledger.rules.table import Pick, Roll, Table
from ledger.rules.turn import play_set_up
from tests.rules import POWERS, play

DISEASES = ("small pox", "yellow fever", "botulin a", "black plague", "anthrax")
GASES = ("cyanide", "mustard gas", "phosgene", "prussic acid", "nerve gas")
DEAR = (1000, 1250, 1500, 1750, 2000)


def cash_after(order, usa, **position):
    trial = play(
        stages=[6], powers={"usa": {"cash": 10_000} | usa}, orders={"usa": order}, **position
    )
    return trial.state.cash("usa") - 10_000


@pytest.mark.parametrize(
    ("card", "pays"),
    [
        *zip(DISEASES, (600, 700, 800, 900, 1000), strict=True),
        *zip((f"{disease} antidote" for disease in DISEASES), DEAR, strict=True),
        *zip(GASES, DEAR, strict=True),
    ],
)
def test_card_prices(card, pays):
    forces = {"India": {"warlord": {"armies": 1}}}
    sale = f"sell {card} to warlord India"
    assert cash_after(sale, {"cards": [card]}, forces=forces) == pays
    both = f"{sale}\nbuy {card} from warlord India"
    assert cash_after(both, {"cards": [card]}, forces=forces) == pays - 2 * pays


@pytest.mark.parametrize(
    ("kind", "pays", "most"),
    [("helicopters", 1000, 5), ("planes", 400, 20), ("apcs", 600, 5), ("tanks", 1000, 5)],
)
def test_vehicle_prices_and_limits(kind, pays, most):
    forces = {"India": {"warlord": {kind: most - 1}}, "Alaska": {"usa": {kind: 3}}}
    assert cash_after(f"sell up to 3 {kind} to warlord India", {}, forces=forces) == pays
    assert cash_after(f"sell 2 {kind} to warlord India", {}, forces=forces) == 0
    assert cash_after(f"buy 1 {kind} from warlord India", {}, forces=forces) == -2 * pays


@pytest.mark.parametrize(
    ("kind", "key", "pays"),
    [
        ("nukes", "nukes", 1000),
        ("neutron bombs", "neutron_bombs", 1500),
        ("l-stars", "l_stars", 2000),
        ("k-sats", "k_sats", 3000),
    ],
)
def test_weapon_prices_and_limits(kind, key, pays):
    sea = {"forces": {"Java Sea": {"pirate": {"navies": 1}}}, "neutrals": {"Java Sea": {key: 11}}}
    assert cash_after(f"sell up to 3 {kind} to pirate Java Sea", {key: 3}, **sea) == pays
    assert cash_after(f"buy 1 {kind} from pirate Java Sea", {}, **sea) == -2 * pays


def test_up_to_belongs_to_counted_deals_with_neutrals():
    words = vocabulary(play(stages=[]).state)
    text = "buy up to 2 tanks from warlord Iran to Alaska"
    assert spell(parse_order(text, words), words) == text
    for line in ("trade with ussr give up to 2 oil get 500", "sell up to anthrax to warlord Iran"):
        with pytest.raises(OrderError, match="Leave out 'up to'"):
            parse_order(line, words)


@pytest.mark.parametrize(("disease", "dead"), [*zip(DISEASES, (1, 1, 2, 3, 6), strict=True)])
def test_armies_that_each_disease_kills_on_a_six(disease, dead):
    state = play(
        stages=[1],
        forces={"Alaska": {"usa": {"armies": 7}}},
        draws={"fortuna": [f"{disease} Alaska"]},
        dice={"referee": [6]},
    ).state
    assert state.owned("usa", "army") == 7 - dead


def test_the_fortuna_deck_has_revolts_only_with_warlords():
    deck = {"earthquake": 6, "calm year": 9} | dict.fromkeys(DISEASES, 1)
    assert full_deck(play(stages=[], expansions=["fortuna"]).state) == deck
    assert full_deck(play(stages=[]).state) == deck | {"revolt": 4}


class ThreesAndFives:
    def roll(self, roller, count, step, hidden):
        return Roll((3, 5)[:count], "given")

    def pick(self, deck, cards, step, hoped):
        return Pick(cards[0], "given")


@pytest.fixture(scope="module")
def table():
    created = ev.GameCreated("test", Terms(POWERS), load_rules("all", "printed"), "", "")
    table = Table(begin(created), ThreesAndFives())
    play_set_up(table)
    return table


def test_set_up_gives_each_neutral_a_die_of_units(table):
    state = table.state
    assert len(state.areas_of("warlord")) == 52 - 4 - 6
    assert state.pieces("Iberia", "warlord") == {"army": 3}
    assert state.areas_of("pirate") == [
        *("Arabian Sea", "Bay of Bengal", "Hudson Strait", "Java Sea"),
        *("Shark Bay", "Tasman Sea", "Timor Sea", "Tokyo Bay"),
    ]
    assert state.owned("pirate", "navy") == 8 * 3


def test_set_up_rates_and_posts_five_officers_in_secret(table):
    state = table.state
    ratings = state.private["usa"].officers
    assert Counter(state.public.officers[s].rank for s in ratings) == {"general": 3, "admiral": 2}
    assert state.public.officers["Kellaway"].name == "Doug Kellaway"
    assert (ratings["Kellaway"].offense, ratings["Kellaway"].defense) == (3, 5)
    assert {rating.post for rating in ratings.values()} == set(table.board.homes("usa"))
    seen = [event for event in table.events if event.visible_to("ussr")]
    assert {e.power for e in seen if isinstance(e, ev.OfficerRated)} == {"ussr"}
    assert {e.roller for e in seen if isinstance(e, ev.DiceRolled)} == {"ussr", "referee"}


def test_set_up_deals_one_card_of_each_services_suit(table):
    for power in POWERS:
        suits = [table.rules.cards[card].suit for card in table.state.private[power].hand]
        assert sorted(suits) == ["assassin", "saboteur", "spy"]
