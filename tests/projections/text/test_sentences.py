import msgspec
import pytest

from ledger.game import events as ev
from ledger.game.accounts import Transfer
from ledger.game.deals import Deal
from ledger.game.state import Ending, Intel, Line, Private, Public, Terms
from ledger.rules.war.combat import Force, casualties, line_up
from projections.text.sentences import areas_in, describe, is_routine, powers_in
from projections.text.sentences.words import sentence
from tests.games import shared_game

ARMY = {"army": 1}
SIDE = ev.Combatant("usa", ARMY, "army", 1, 1, {"base": 1}, {}, ("army",))
BY_NAME = {
    "power": "usa",
    "how": "bankrupt",
    "outcome": "killed",
    "mode": "land",
    "resource": "oil",
    "kind": "army",
    "dice": (1, 2),
    "route": ("Alaska", "Western Canada"),
    "deadline": "2030-01-07T20:00:00+00:00",
    "until": "2030-01-07T20:00:00+00:00",
    "at": "2030-01-07T20:00:00+00:00",
    "due_at": "2030-01-07T20:00:00+00:00",
    "terms": Terms(("usa", "ussr")),
    "public": Public(),
    "private": Private(),
    "lines": (Line(1, 2, "pass"),),
    "ending": Ending("detente", ("usa",), {"usa": 1}),
    "shots": (ev.Shot("nuke", "Alaska"),),
    "intel": (Intel("ussr", "cash", 2, ("$1M",)),),
    "losers": ("usa",),
    "attacker": SIDE,
    "attacker_dice": (3,),
    "defender_dice": (3,),
}


def sample(kind, rules):
    """An event with every required field filled in."""
    by_type = {
        "str": "Alaska",
        "int": 2,
        "bool": True,
        "dict[str, int]": ARMY,
        "dict[str, str]": {},
        "dict[str, dict[str, int]]": {"ussr": ARMY},
        "tuple[str, ...]": ("usa", "ussr"),
        "tuple[int, ...]": (2,),
        "Combatant": SIDE,
        "Ruleset": rules,
        "Deal": Deal(2, "pact", "usa", "ussr", 2, until=3),
    }
    values = {}
    for field in msgspec.structs.fields(kind):
        if field.required:
            name = field.type.__name__ if isinstance(field.type, type) else str(field.type)
            choices = field.type.__args__ if name.startswith("typing.Literal") else ()
            values[field.name] = (
                choices[0] if choices else BY_NAME.get(field.name, by_type.get(name))
            )
    return kind(**values)


def test_every_type_of_event_has_its_own_sentence():
    assert set(ev.EVENT_TYPES.values()) <= set(sentence.registry)


@pytest.mark.parametrize("name", ev.EVENT_TYPES)
def test_every_sentence_can_be_told_and_filtered(name, rules):
    event = sample(ev.EVENT_TYPES[name], rules)
    text = describe(event, rules)
    assert text[0].isupper()
    assert not set("{}[]") & set(text)
    assert areas_in(event, rules) <= {"Alaska", "Western Canada"}
    assert ("usa" in powers_in(event)) >= hasattr(event, "power")


def test_a_bot_game_reads_cleanly():
    game = shared_game("printed")
    rules, events = game.state.rules, game.events
    prose = [e for e in events if not is_routine(e) and not hasattr(e, "text")]
    story = "\n".join(describe(event, rules) for event in prose)
    assert "Battle for" in story
    for blemish in ("  ", " .", " ,", "None", " 1 armies", " 1 navies", "armys", " apc", "l-star"):
        assert blemish not in story


def battle(rules, attacker, defender, our_dice, their_dice, shields=0):
    ours, theirs = line_up(rules, attacker, defender)
    our_losses = casualties(rules, sum(their_dice), theirs, ours)
    their_losses = casualties(rules, sum(our_dice), ours, theirs, shields)
    event = ev.BattleFought(
        *("Alaska", "Western Canada", "land", ours, theirs),
        *(our_dice, their_dice, our_losses, their_losses),
    )
    return describe(event, rules)


def test_a_battle_can_be_redone_by_hand(rules):
    attacker = Force("usa", {"helicopter": 1, "army": 2}, 1)
    assert battle(rules, attacker, Force("ussr", {"army": 2}, 2), (2, 3), (1, 1)).split("\n") == [
        "Battle for Western Canada: USA's 1 helicopter and 2 armies against USSR's 2 armies.",
        "Firepower 6 (4 + 2) against 1 (2, halved: no air cover). "
        "A lead of 5 gives +1 edge (1 for each 3).",
        "Dice: USA 1, +1 for more firepower; USSR 2.",
        "USA rolls 2+3, +1 edge = 6: 2 armies destroyed (2 x 3 points).",
        "USSR rolls 1+1 = 2, aimed at armies: nothing (an army takes 3).",
    ]


def test_a_battle_says_why_points_were_wasted(rules):
    escorted = Force("ussr", {"army": 2, "apc": 1}, 2)
    shielded = battle(rules, Force("usa", {"army": 5}, 1), escorted, (3, 4), (1, 1), shields=1)
    assert "3+4 = 7, aimed at armies: nothing (an APC shields, and takes 8)" in shielded

    gassing = Force("usa", {"army": 1}, 1, card="mustard gas", officer=2)
    immune = Force("ussr", {"army": 1, "helicopter": 1}, 2, tech=2)
    gassed = battle(rules, gassing, immune, (1,), (1, 1, 1, 1))
    assert "mustard gas cannot harm helicopters" in gassed
    assert "1, +2 officer = 3, and 2 points of mustard gas" in gassed


def test_a_battle_says_why_firepower_is_less_than_the_pieces_show(rules):
    loaded = Force("usa", {"helicopter": 1}, 1, loaded={"helicopter": 1})
    note = battle(rules, loaded, Force("ussr", {"tank": 1}, 2), (1, 1), (6, 6))
    assert "Firepower 1 (4, cut to 1: a loaded flyer counts 1)" in note
    assert "against 0 (5, cut to 0: tanks count only against ground targets)" in note
    assert "6+6 = 12: nothing, as it can fire on none of the enemy" in note


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (ev.ResourceSold("usa", "oil", 5, 250, 0, 50), "USA sells 5 oil at $250M = $1,250M."),
        (ev.InterestPaid("usa", 2000, 100), "$100M in interest (5% of $2,000M)"),
        (ev.EarthquakeStruck("usa", "Alaska", 3, 300, True, {}), "3 x $100M = $300M"),
        (
            ev.InterceptionTried("ussr", "l-star", "nuke", "Kola", 6, 5, False),
            "an L-star at a nuke bound for Kola. It needs 5 or less, and rolls 6: a miss.",
        ),
        (
            ev.DuelFought("usa", "l-star", 5, 0, "ussr", "k-sat", 3, 2, ("usa", "ussr")),
            "rolls 3, +2 defense = 5.\nA tie: USA's L-star and USSR's K-sat are destroyed.",
        ),
        (
            ev.SabotageAttempted("usa", "ussr", "oil", "", "saboteur 2", 4, 2, 3, {"oil": 2}),
            "rolls 4, +2 card = 6, needing 3 for each: 2 oil destroyed.",
        ),
        (
            ev.SabotageAttempted("usa", "ussr", "oil", "", "saboteur 2", 4, 2, 3, {}),
            "enough, but it finds nothing to harm",
        ),
        (
            ev.UnitsBuilt("south-america", "Peru", {"apc": 2, "navy": 1}, 500, 1),
            "South America builds 2 APCs and 1 navy in Peru for $500M and 1 set of supplies.",
        ),
    ],
)
def test_a_sentence_shows_its_arithmetic(event, expected, rules):
    assert expected in describe(event, rules)


def test_a_players_text_cannot_drive_a_terminal_or_forge_a_line(rules):
    press = ev.PressSent("usa", "all", "Paix\x1b[2J\x07\u202e à tous\ne9  USSR resigns.")
    assert describe(press, rules) == 'USA writes to all: "Paix[2J à tous e9 USSR resigns."'


def test_only_bookkeeping_is_routine():
    assert is_routine(ev.Decided("usa", "defend", "Alaska", "default", "default"))
    assert not is_routine(ev.Decided("usa", "defend", "Alaska", "resist", "standing order"))
    assert is_routine(ev.HoldingsChanged(transfers=(Transfer("cards", 1, "bank", "usa"),)))
    assert not is_routine(ev.HoldingsChanged(transfers=(Transfer("oil", 1, "ussr", "usa"),)))
    assert not is_routine(ev.RoundClosed({}, 1, missed=("usa",)))


def test_filters_see_victims_routes_and_companies(rules):
    spy = ev.MissionDeclared("usa", "spy", "ussr", "cash")
    coup = ev.MissionDeclared("usa", "saboteur", "India", "coup", "India")
    assert (powers_in(spy), areas_in(spy, rules)) == ({"usa", "ussr"}, set())
    assert (powers_in(coup), areas_in(coup, rules)) == ({"usa"}, {"India"})
    assert areas_in(ev.CompanyDamaged("Kola oil", "usa", "bombing"), rules) == {"Kola"}
