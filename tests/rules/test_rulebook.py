"""Rules files: what a game master may change, what is refused, and where each value comes from."""

import tomllib

import pytest

from ledger.game.presets import DATA, preset_settings
from ledger.game.rulebook import load_rules, settings
from ledger.positions.soundness import faults
from ledger.util.conversion import flatten, merge, nested
from ledger.util.errors import LedgerError
from ledger.util.text_files import read_toml
from tests.games import Game, printed
from tests.rules import POWERS, play

HOVERCRAFT = """
[units.hovercraft]
plural = "hovercraft"
price = 250
per_set = 1
salary = 20
firepower = 7
kill = 5
fuel = "minerals"
move = [[1, 2]]
"""
TWO_SHORES = """
[board]
replace = true
[board.areas]
West = { terrain = "land", home = "usa", links = ["Ford", "Lake"], companies = { oil = 2 } }
East = { terrain = "land", home = "ussr", links = ["Ford", "Lake"] }
Ford = { terrain = "land" }
Lake = { terrain = "light" }
"""


@pytest.fixture
def rules_file(tmp_path):
    def write(text):
        path = tmp_path / "house.toml"
        preset = "" if "preset" in text else 'preset = "printed"\n'
        path.write_text(preset + text, encoding="utf-8")
        return path

    return write


def sourced(overrides=None):
    return {
        key: (value, source)
        for key, value, source in settings(load_rules("all", printed(overrides)))
    }


def test_a_unit_of_ones_own_is_built_paid_moved_and_fought_with(rules_file):
    orders = """
        build 1 hovercraft in Eastern USA
        turn 3
        move 1 hovercraft from Eastern USA to Western USA
        turn 4
        attack Western Canada from Western USA
    """
    trial = play(
        expansions="none",
        rules=read_toml(rules_file(HOVERCRAFT)),
        turns=3,
        stages=[1, 4, 5, 6],
        powers={"usa": {"minerals": 5}},
        forces={"Western Canada": {"ussr": {"armies": 1}}},
        orders={"usa": orders},
        # Firepower 7 against 1 earns a die and 2 edge points. The reply of 4 is a point short.
        dice={"usa": [1, 1], "ussr": [2, 2]},
    )
    assert trial.position["forces"] == {"Western Canada": {"usa": {"hovercraft": 1}}}
    assert trial.state.cash("usa") == 7000 - 250 - 2 * 20
    assert trial.state.balance("usa") == {"grain": 1, "oil": 1, "minerals": 1}


def test_a_replaced_board_is_played_on(rules_file):
    game = Game(players=POWERS, expansions="none", rules=rules_file(TWO_SHORES))
    assert set(game.state.rules.board.areas) == {"West", "East", "Ford", "Lake"}
    game.file("usa", "move 1 army from West to Ford")
    game.file("ussr", "move 1 army from East to Ford via Lake")
    game.resolve()
    assert game.state.territories("usa") == ["Ford", "West"]
    assert game.state.stock("usa", "oil") == 5


def test_a_power_with_no_home_on_the_board_cannot_play(rules_file):
    with pytest.raises(LedgerError, match="China has no home"):
        Game(players=("usa", "china"), rules=rules_file(TWO_SHORES))


def test_a_further_coast_is_a_link_both_ways(rules_file):
    rules = load_rules("none", rules_file('board.areas.Tibet.links = ["Bay of Bengal"]'))
    assert "Tibet" in rules.board.links("Bay of Bengal")
    assert "India" in rules.board.links("Tibet")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("start.cahs = 1", "start.cahs: unknown key. Did you mean cash?"),
        ("strat.cash = 1", "strat: unknown key. Did you mean start"),
        ("units.helicoptor.kill = 1", "units.helicoptor: unknown key. Did you mean helicopter?"),
        ("units.zeppelin.price = 1", "units.zeppelin: needs the key plural"),
        ("start.cash = -1", "start.cash = -1"),
        ("start.cash = 1.5", "start.cash = 1.5"),
        ('start.cash = "lots"', "start.cash = 'lots'"),
        ("start.supplies = 13", "start.supplies = 13"),
        ("start = 3", "start = 3"),
        ("units = 3", "units = 3"),
        ("units.army.kill = 0", "units.army.kill = 0"),
        ("units.army.move = [[1, 0]]", "units.army.move"),
        ('units.army.branch = "navy"', "units.army.branch"),
        ('units.army.expansion = "tanks"', "units.army.expansion"),
        ("units.navy.free_at_setup = true", "units.navy.free_at_setup"),
        ("units.tank.bombed_on = 4", "units.tank.bombed_on"),
        ('units.apc.carries = ["armies"]', "units.apc.carries: 'armies' is not known"),
        ('units.oil = { plural = "oils", price = 1 }', "the name 'oil' is taken"),
        ('weapons.nuke.site = "navy"', "weapons.nuke.site: 'navy' is not a site"),
        ('weapons.nuke.site = "silo"', "weapons.nuke.site: silos belong to another expansion"),
        ('cards.cash = { suit = "spy", copies = 1 }', "the name 'cash' is taken"),
        ('search.cards."Iran oil" = 1', "the name 'Iran oil' is taken"),
        ('powers.arsenal = { name = "A", colour = "#000000" }', "the name 'arsenal' is taken"),
        ("battle.edge_step = 0", "battle.edge_step = 0"),
        ("battle.attacker_dice = 1000", "battle.attacker_dice = 1000"),
        ("market.storage = 101", "market.storage: 101 is over the limit of 100"),
        ("market.conquest_storage = 101", "conquest_storage: 101 is over the limit of 100"),
        (f"market.track = {[500] * 1001}", "market.track: 1,001 is over the limit of 1,000"),
        ("search.cards.nuke = 239", "Resource deck: 301 is over the limit of 300"),
        ('cards."spy 1".copies = 1000', "services deck: 1,075 is over the limit of 1,000"),
        ("fortuna.deck.revolt = 1000", "Fortuna deck: 1,020 is over the limit of 1,000"),
        (f"powers.usa.aliases = {['x'] * 21}", "aliases: 21 is over the limit of 20"),
        (f"powers.usa.name = '{'x' * 81}'", "81 is over the limit of 80"),
        (f"units.army.move = {[[1, 1]] * 15_000}", "over the limit of 100,000"),
        ("a." * 2000 + "a = 1", "nested deeper than the limit"),
        ("market.track = []", "market.track"),
        ("market.track = [500, 1]", "market.track: prices must rise"),
        ("market.start = 450", "market.start = 450"),
        ('board.areas.Alaska.links = ["Kolla"]', "cannot link to 'Kolla'. Did you mean Kola?"),
        ('board.areas.Alaska.home = "uas"', "board.areas.Alaska.home"),
        ('board.areas."Red Sea".companies.oil = 1', "a sea has no home power and no companies"),
        ("board.replace = true", "board: needs the key areas"),
        ('preset = "postl"', "choose 'campaign' or 'printed'"),
        ('expansions = ["tanks"]', "--with"),
        ("start.cash =", "is not valid TOML"),
    ],
    ids=lambda text: text[:50],
)
def test_a_faulty_rules_file_is_refused_by_name(rules_file, text, message):
    with pytest.raises(LedgerError) as refusal:
        load_rules("all", rules_file(text))
    assert "house.toml" in str(refusal.value)
    assert message in str(refusal.value)


def test_every_default_stands_under_a_source_and_is_listed_with_it():
    written = {}
    for key in flatten(read_toml(DATA / "rules.toml")):
        parts = key.split(".")
        (letter,) = (part for part in parts if part in ("S", "P", "H"))
        written[".".join(part for part in parts if part != letter)] = letter
    listed = {key: source for key, (_, source) in sourced().items()}
    assert {key: listed.pop(key) for key in written} == written
    assert {(key.partition(".")[0], source) for key, source in listed.items()} == {("board", "P")}


def test_a_changed_value_is_listed_as_the_game_masters():
    listed = sourced({"units": {"tank": {"kill": 3, "limit": 0}, "army": {"fuel": "oil"}}})
    assert listed["units.tank.kill"] == (3, "GM")
    assert listed["units.tank.limit"] == (0, "GM")
    assert listed["units.army.fuel"] == ("oil", "GM")
    assert listed["units.army.kill"] == (3, "S")


def test_the_campaigns_switches_are_house_values_and_a_change_to_one_is_the_game_masters():
    first, *others = flatten(preset_settings("campaign")["options"], "options.")
    printed_value, _ = sourced()[first]
    listed = sourced({"preset": "Campaign"} | nested(first.split("."), printed_value))
    assert {listed[key][1] for key in others} == {"H"}
    assert [key for key, (_, source) in listed.items() if source == "GM"] == [first]
    assert listed["units.apc.price"][1] == "S"


def extreme_rules(candidates, keep):
    """Each number that `keep` picks, at the first of the candidates that the rules accept."""
    changes = {}
    numbers = [s.key for s in settings(load_rules("all", "printed")) if type(s.value) is int]
    small = tomllib.loads(TWO_SHORES)  # A small board is quick to check.
    for key in filter(keep, numbers):
        for value in candidates:
            try:
                load_rules(
                    "all", printed(merge(merge(small, changes), nested(key.split("."), value)))
                )
            except LedgerError:
                continue
            changes = merge(changes, nested(key.split("."), value))
            break
    return changes


@pytest.mark.parametrize("candidates", [(0, 1), (1000, 100, 10, 5)], ids=["least", "greatest"])
@pytest.mark.parametrize("part", ["units.", "weapons.", "the rest"])
def test_bots_finish_a_game_at_the_ends_of_each_range(candidates, part):
    def keep(key):
        tables = ("units.", "weapons.", "cards.", "board.", "start.")
        return not key.startswith(tables) if part == "the rest" else key.startswith(part)

    rules = extreme_rules(candidates, keep)
    assert rules
    game = Game(players=("usa", "ussr", "china"), turns=4, rules=rules).play_on()
    assert list(faults(game.state)) == []
