import json
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from ledger import LedgerError
from ledger.engine import odds
from ledger.engine.cases import try_case
from ledger.game import events as ev
from ledger.game.rulebook import load_rules
from ledger.rules.table import Roll, Table
from ledger.rules.turn import play_stages
from ledger.service.rulings import rule
from projections.text.grids import as_text
from projections.text.odds import odds_blocks

ORDER = "attack Western Canada from Alaska"


def frozen(*losses):
    return tuple(frozenset(lost.items()) for lost in losses)


def joint(found):
    return {frozen(ours, theirs): chance for ours, theirs, chance in found.outcomes()}


class Thrown:
    def __init__(self, faces):
        self.faces = list(faces)

    def roll(self, roller, count, step, hidden):
        return Roll(tuple(self.faces.pop() for _ in range(count)), "given")


def played_out(state, dice):
    """The whole of Stage 4, once for every way that the dice can fall."""
    ways = Counter()
    for faces in product(range(1, 7), repeat=dice):
        table = Table(state.copy(), thrown := Thrown(faces), can_ask=False)
        play_stages(table, [4], ends_turn=False)
        assert not thrown.faces
        (battle,) = (event for event in table.events if isinstance(event, ev.BattleFought))
        ways[frozen(battle.attacker_losses, battle.defender_losses)] += 1
    return {outcome: Fraction(count, 6**dice) for outcome, count in ways.items()}


@pytest.mark.parametrize(
    ("attacker", "defender", "clauses", "powers", "sides", "dice"),
    [
        (
            {"armies": 3, "helicopters": 1},
            {"armies": 2},
            "",
            {},
            ("3 armies, 1 helicopter", "2 armies"),
            4,
        ),
        (
            {"armies": 4},
            {"armies": 2, "tanks": 1, "apcs": 1},
            "using nerve gas target tanks",
            {
                "usa": {
                    "cards": ["nerve gas"],
                    "officers": {"Harlan": {"offense": 3, "post": "Alaska"}},
                },
                "ussr": {"grain": 0},
            },
            ("4 armies, officer 3, nerve gas, target tanks", "2 armies, 1 tank, 1 apc, resisting"),
            3,
        ),
        (
            {"armies": 3},
            {"armies": 3},
            "",
            {"usa": {"tech": 1, "l_stars": 1}, "ussr": {"minerals": 0}},
            ("3 armies, tech 1, 1 l-star", "3 armies, resisting"),
            4,
        ),
    ],
)
def test_the_odds_are_those_of_the_drill(attacker, defender, clauses, powers, sides, dice):
    case = {"players": ["usa", "ussr"], "expansions": "all", "stages": [], "powers": powers}
    case["forces"] = {"Alaska": {"usa": attacker}, "Western Canada": {"ussr": defender}}
    state = try_case(case | {"orders": {"usa": f"{ORDER} {clauses}"}}).state
    truth = played_out(state, dice)
    assert joint(odds.between(state.rules, *sides)) == truth
    assert joint(odds.of_order(state, "usa", f"{ORDER} {clauses}")) == truth


def test_one_army_against_one(run):
    # An army dies to 3 points: 4 faces of the attacker's die, and 35 of the defender's 36 throws.
    found = json.loads(run("odds", "1 army", "1 army", "--with", "none", "--json").stdout)
    assert (found["clears"], found["wins"]) == ("2/3", "1/54")
    assert found["attacker"]["expected_losses"] == {"army": "35/36"}
    assert "66.7% (2/3)" in run("odds", "1 army vs 1 army").stdout


def test_a_player_gets_the_same_odds_whatever_the_defenders_secrets(winter):
    def told():
        view = winter.state("winter", viewer="usa")
        view.seq = 0
        return as_text(odds_blocks(view, "usa", ORDER))

    before = told()
    rule(winter, "winter", "officer Orlov defense 6", "A slip.")
    rule(winter, "winter", "give ussr 2 tech", "A slip.")
    assert told() == before
    assert "2 officer" in before
    assert "USSR has no officer and no card, tech level 0" in " ".join(before.split())
    assert odds.of_order(winter.state("winter"), "", ORDER).defender.bonuses["officer"] == 6


def test_an_attack_that_cannot_be_paid_for_yet_is_weighed(winter, run):
    rule(winter, "winter", "take usa 6 oil", "A slip.")
    assert "is paid for, though" in run("odds", ORDER, "--game", "winter", "--as", "USA").stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("attack Russia from Alaska", "does not border"),
        ("attack Kola from Scandinavia", "Nothing defends Kola"),
        ("3 armies", "Give two sides"),
        ("officer 3 against 1 army", "no units"),
        ("1 plane against 1 army", "expansion"),
        ("1 tank against 1 helicopter", "cannot fire"),
        ("1 army, resisting against 1 army", "resisting"),
        ("1 army against 1 navy, nerve gas", "land forces"),
    ],
)
def test_an_impossible_battle_is_refused(winter, text, message):
    with pytest.raises(LedgerError, match=message):
        odds_blocks(winter.state("winter", viewer="usa"), "usa", text)


def test_a_site_does_not_fight():
    with pytest.raises(LedgerError, match="no part for silos"):
        odds.between(load_rules("all", "printed"), "1 army", "1 army, 1 silo")
