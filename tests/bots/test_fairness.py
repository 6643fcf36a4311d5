"""A bot sees no secret but its own, and knows no rule but those of the game in hand."""

import ast
from pathlib import Path

import pytest

import ledger.bots
from ledger.crypto.keys import Secrets
from ledger.engine.new_game import LEVELS
from ledger.game.rulebook import load_rules
from ledger.rules.deals.terms import order_of
from ledger.util.conversion import merge
from tests.bots.tables import Table

POSITION = {
    "turn": 5,
    "powers": {
        "usa": {
            "cash": 9000,
            "grain": 8,
            "oil": 8,
            "minerals": 8,
            "companies": ["Alaska oil"],
            "cards": ["saboteur 4", "assassin 4/2", "spy 4"],
            "officers": {"Kellaway": {"offense": 4, "defense": 2, "post": "Alaska"}},
        },
        "ussr": {
            "cash": 7000,
            "companies": ["Kazakh grain"],
            "cards": ["spy 1"],
            "officers": {"Orlov": {"offense": 1, "defense": 1, "post": "Siberia"}},
        },
    },
    "forces": {
        "Alaska": {"usa": {"armies": 7, "tanks": 1}},
        "Siberia": {"ussr": {"armies": 2}},
        "Kola": {"ussr": {"armies": 2}},
        "Tibet": {"china": {"armies": 3}},
    },
}
OTHER_SECRETS = {
    "cash": 90_000,
    "debt": 3000,
    "tech": 5,
    "companies": ["Kazakh grain", "Iran oil", "Arabia oil"],
    "cards": ["nerve gas"],
    "officers": {"Orlov": {"offense": 6, "defense": 6, "post": "Kola"}},
}


def packet(level, position=POSITION, rivals_orders="pass", secrets=None):
    return Table(position, level, secrets=secrets).file("ussr", rivals_orders)


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.usefixtures("short_search")
def test_games_that_differ_only_in_secrets_get_the_same_packet(level):
    usual, secrets = packet(level), Secrets.from_seed(1)
    other_dice = Secrets(Secrets.from_seed(2).dice, secrets.private_key)
    plot = "attack Alaska from Siberia by air\nstanding defend resist\nsell 3 oil"
    assert packet(level, merge(POSITION, {"powers": {"ussr": OTHER_SECRETS}}), plot) == usual
    assert packet(level, secrets=other_dice) == usual
    assert packet(level, merge(POSITION, {"powers": {"usa": {"cash": 0}}})) != usual


OWN_SECRETS = [
    {},
    {"cash": 50, "debt": 9000, "tech": 2, "wronged": {"china": 2}},
    {"cash": 90_000, "companies": ["Alaska oil", "Iran oil"], "cards": ["nerve gas", "spy 1"]},
]
WITH_CHINA = {
    "e900": {"power": "usa", "terms": "pact with china until turn 9 secret"},
    "e901": {"power": "usa", "terms": "trade with china give 3900 on turn 4 get 9 oil on turn 4"},
}


def table_with_secrets(number, level="normal", seed=1):
    usa = {"oil": 9, "cards": ["spy 2", "anthrax"]} | OWN_SECRETS[number]
    position = {"turn": 3, "powers": {"usa": usa}, "deals": WITH_CHINA if number == 1 else {}}
    return Table(position, level, secrets=Secrets.from_seed(seed))


@pytest.mark.parametrize("level", ["easy", "normal"])
@pytest.mark.parametrize(
    "offers",
    [
        ["give 6000 get nerve gas", "give 3 oil get 900", "give 10 get 2 oil"],
        [
            "give 1200 on turn 4 get 1000",
            "give 900 on turn 4 get 800",
            "give 900 get 950 on turn 5",
        ],
        ["give 2 oil on turn 4 get 100", "give 900 get 1 oil on turn 4", "until turn 5"],
    ],
)
def test_answers_are_the_same_whatever_the_bot_holds_in_secret_or_has_agreed_with_others(
    level, offers
):
    lines = [f"{'pact' if 'until' in offer else 'trade'} with usa {offer}" for offer in offers]
    answers = []
    for number in range(3):
        table = table_with_secrets(number, level)
        if number == 2:
            table.file("china", "trade with usa give 6000 get 5 oil\npact with usa until turn 4")
        table.file("ussr", "\n".join(lines))
        answers.append(table.answers())
    assert len(answers[0]) == 3
    assert answers == [answers[0]] * 3


def test_what_a_person_is_offered_is_the_same_whatever_the_bot_holds_in_secret():
    def offered(number, seed):
        table = table_with_secrets(number, seed=seed)
        table.let_the_bot_file()
        return [order_of(offer, "usa") for offer in table.offers() if offer.partner == "ussr"]

    usual = [offered(0, seed) for seed in range(4)]
    assert any(usual)
    assert [offered(2, seed) for seed in range(4)] == usual


def test_no_bot_names_a_unit_a_weapon_or_a_card():
    rules = load_rules("all", "printed")
    branches = {unit.branch for unit in rules.units.values()}
    names = {*rules.units, *rules.weapons, *rules.cards, *rules.board.areas} - branches
    for path in Path(ledger.bots.__file__).parent.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        assert not names & {node.value for node in nodes if isinstance(node, ast.Constant)}, path


@pytest.mark.parametrize(("price", "builds"), [(100, True), (100_000, False)])
def test_a_new_unit_is_built_if_it_is_worth_its_price(price, builds):
    golem = {"plural": "golems", "price": price, "firepower": 12, "kill": 12}
    position = merge(POSITION, {"forces": {"Western Canada": {"ussr": {"armies": 12}}}})
    lines = Table(position, rules={"units": {"golem": golem}}).let_the_bot_file()
    assert any("build" in line and "golem" in line for line in lines) == builds
