"""Orders that react: to a rival's deed, to a pact, and to how an earlier order turned out."""

import pytest

from ledger.engine.cases import try_case
from ledger.engine.choices import Planner, fill_form
from ledger.game import events as ev
from ledger.game.evolve import fold
from ledger.positions.writing import position_of
from tests.games import Game

FORCES = {
    "Alaska": {"usa": {"armies": 3}},
    "Western Canada": {"ussr": {"armies": 3}},
    "Scandinavia": {"usa": {"armies": 3}},
    "Russia": {"ussr": {"armies": 1}},
}
STRIKE, REPLY = "attack Alaska from Western Canada", "attack Russia from Scandinavia"
PLAYERS = ("usa", "ussr", "china")


def played(usa, ussr="pass", ones=(), **more):
    """Every die is a 6, but for the powers in `ones`. Of two bidders, USA goes first."""
    dice = {power: [1 if power in ones else 6] * 40 for power in (*PLAYERS, "referee")}
    dice["ussr"][0] = dice["china"][0] = 1
    case = {
        "players": PLAYERS,
        "powers": {"usa": dict.fromkeys(("grain", "oil", "minerals"), 6)},
        "forces": FORCES,
        "dice": dice,
        "orders": {"usa": usa, "ussr": ussr},
    }
    return try_case(case | more)


def of(trial, kind):
    return [event for event in trial.events if isinstance(event, kind)]


def attackers(trial):
    return [attack.power for attack in of(trial, ev.AttackDeclared)]


def test_a_reaction_bids_only_when_it_is_set_off():
    calm = played(f"if ussr attacks me: {REPLY}")
    [lapse] = of(calm, ev.OrderLapsed)
    assert not of(calm, ev.BidsShown) and "USSR did not attack you this turn" in lapse.reason
    war = played(f"if ussr attacks me: {REPLY}", STRIKE)
    assert [bids.powers for bids in of(war, ev.BidsShown)] == [("ussr",), ("usa",)]
    assert attackers(war) == ["ussr", "usa"]


def test_it_waits_although_its_go_comes_first():
    trial = played(
        f"if ussr attacks Alaska: {REPLY}\nattack Kola from Scandinavia occupy none", STRIKE
    )
    assert of(trial, ev.OrderOfPlaySet)[0].powers == ("usa", "ussr")
    targets = [attack.target for attack in of(trial, ev.AttackDeclared)]
    assert targets[-2:] == ["Alaska", "Russia"] and len(of(trial, ev.BidsShown)) == 1


def test_an_attack_behind_a_false_condition_is_answered_too():
    feint = f"if china attacks me: {STRIKE}\nif that failed: {STRIKE}"
    assert attackers(played(f"if ussr attacks me: {REPLY}", feint)) == ["ussr", "usa"]


def test_a_late_bid_is_one_of_the_three():
    usa = f"sell 1 oil\nif ussr attacks me: {REPLY}\nbuild 1 army in Eastern USA\nbuy 1 grain"
    assert played(usa).position["failed"]["usa"] == [2]
    assert played(usa, STRIKE).position["failed"]["usa"] == [4]
    reserved = f"{usa}\nreserve stage 6\nreserve stage 7"
    assert played(reserved, STRIKE).position["failed"]["usa"] == [2]


@pytest.mark.parametrize("reply", ["yes", "yes by bombing company"])
def test_a_counterattack_is_no_attack(reply):
    forces = FORCES | {"Western Canada": {"ussr": {"armies": 9, "planes": 1}}}
    usa = "attack Western Canada from Alaska with 3 armies\nif ussr attacked me: buy 1 oil"
    ussr, sets = f"standing counterattack {reply}", ["air-units", "high-tech"]
    trial = played(usa, ussr, ones=["ussr"], forces=forces, expansions=sets)
    assert "ussr" in [each.power for each in of(trial, ev.AttackDeclared | ev.RaidFlown)]
    assert trial.position["failed"]["usa"] == [2]


def test_a_deed_is_remembered_for_one_more_turn_and_a_position_carries_it():
    after = played("pass", STRIKE).position
    deed = {"turn": 2, "power": "ussr", "act": "battle", "victim": "usa", "area": "Alaska"}
    assert after["deeds"] == [deed]
    tests = (
        "attacked me",
        "attacked me last turn",
        "attacks me",
        "attacked Kola",
        "launched at me",
    )
    usa = "\n".join(f"if ussr {test}: borrow 1000" for test in tests)
    later = played(usa, turn=3, deeds=after["deeds"]).position
    assert later["failed"]["usa"] == [3, 4, 5] and "deeds" not in later


ARMED = {
    "usa": {"nukes": 1, "cards": ["spy 2", "saboteur 2"], "researched": ["nuke"]},
    "ussr": {"l_stars": 1},
}


@pytest.mark.parametrize(
    ("order", "succeeds_with_ones", "succeeds_with_sixes"),
    [
        (REPLY, False, True),
        ("spy on ussr for cash", False, True),
        ("sabotage ussr l-stars", False, True),
        ("launch 1 nuke at Russia", False, True),
        ("sell 1 oil", True, True),
        ("sell 1 oil min 900", False, False),
    ],
)
def test_an_order_succeeds_by_what_it_achieves(order, succeeds_with_ones, succeeds_with_sixes):
    usa = f"{order}\nif that succeeded: buy 1 grain\nif order 1 failed: buy 1 minerals"
    for ones, succeeds in ((PLAYERS, succeeds_with_ones), ((), succeeds_with_sixes)):
        dice = {power: [1 if ones else 6] * 20 for power in PLAYERS}
        rules = {"options": {"pooled_market": bool(ones)}}
        trial = played(usa, powers=ARMED, dice=dice, expansions=["unconventional"], rules=rules)
        bought = [purchase.resource for purchase in of(trial, ev.ResourceBought)]
        assert bought == ["grain" if succeeds else "minerals"]


def test_a_search_succeeds_if_it_finds():
    usa = "prospect oil max 200\nif that failed: buy 1 oil"
    for card, failed in (("Iran oil", [2]), ("nuke", [])):
        assert played(usa, draws={"resource": [card]}).position["failed"]["usa"] == failed


def test_forces_are_counted_by_owner_and_kind():
    tests = {
        "ussr armies in Russia = 1 and my units in Russia = 0": True,
        "enemy units in Alaska > 0 or navies in Alaska > 0": False,
        "not (Kola is empty and I have 4 armies in Alaska)": True,
    }
    trial = played("\n".join(f"if {test}: borrow 1000" for test in tests))
    assert trial.position["failed"]["usa"] == [
        n for n, so in enumerate(tests.values(), 1) if not so
    ]


def game(**terms):
    return Game(1, PLAYERS, position={"turn": 2, "forces": FORCES}, expansions="none", **terms)


def test_a_stage_that_a_question_stops_resumes_with_its_reactions():
    asked = game()
    asked.file("usa", f"standing defend ask\nif ussr attacks me: {REPLY}")
    asked.file("ussr", f"attack Kola from Russia occupy none\nif that succeeded: {STRIKE}")
    asked.resolve()
    asked.file("usa", f"answer e{asked.state.open_question().seq} pay")
    asked.resolve()
    assert [each.target for each in asked.of_type(ev.AttackDeclared)] == [
        "Kola",
        "Alaska",
        "Russia",
    ]
    assert position_of(fold(asked.events)) == position_of(asked.state)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f"if ussr attacks me: {REPLY}", "depends on what your rivals do"),
        ("if ussr attacks me: attack Russia from Brazil", "lapse because Brazil"),
        (f"if ussr attacked me last turn: {REPLY}", "looks doomed"),
        (f"{REPLY}\nif that succeeded: sell 1 oil", "doomed: its condition does not hold (order 1"),
        (f"{REPLY}\nif that failed: buy 1 oil", "depends on how order 1 turns out"),
        ("if ussr attacks me: sell 1 oil", "Stage 3 comes before any attack"),
    ],
)
def test_a_receipt_says_what_a_reaction_depends_on(text, warning):
    warnings = Planner(game().state, "usa", text).receipt.warnings
    assert any(warning in each.message for each in warnings)


def test_the_form_writes_them():
    planner = Planner(game().state, "usa", f"# War\n{REPLY}\nsell 1 oil")
    given = {"if_0": "deed battle", "if_1": "order", "if_2": "forces", "if_joint": "or"}
    given |= {"if_2_area": "Kola", "if_0_is": "not", "replaces": 3}
    assert fill_form(planner, "borrow", given)[0].line == (
        "if ussr did not attack me this turn or order 1 succeeded or enemy units in Kola >= 1: "
        "borrow 1000"
    )


def test_a_broken_pact_is_answered_in_its_own_stage():
    pact = "pact with {} until turn 5 secret\n"
    usa = f"if ussr breaks his word: {REPLY}\nif my pact with ussr stands: buy 1 oil"
    kept = played(pact.format("ussr") + usa, pact.format("usa"))
    broken = played(pact.format("ussr") + usa, pact.format("usa") + STRIKE)
    assert (kept.position["failed"]["usa"], broken.position["failed"]["usa"]) == ([2], [3])
    assert attackers(broken) == ["ussr", "usa"]


def test_a_deal_succeeds_if_it_is_made_and_only_the_creditor_knows_whom_a_default_hurt():
    loan = "trade with ussr give 100 get 90000 on turn 3"
    tests = "turn 3\nif ussr defaulted on me: buy 1 oil\nif ussr defaults: buy 1 grain"
    orders = {
        "usa": f"press to ussr: Here.\n{loan}\nif that succeeded: buy 1 minerals\n{tests}",
        "ussr": "trade with usa give 90000 on turn 3 get 100",
        "china": f"pact with usa until turn 3\nif that succeeded: buy 1 minerals\n{tests}",
    }
    bought = of(played("", orders=orders, turns=2), ev.ResourceBought)
    assert sorted((each.power, each.resource) for each in bought) == [
        ("china", "grain"),
        ("usa", "grain"),
        ("usa", "minerals"),
        ("usa", "oil"),
    ]


def test_a_packet_that_is_sent_again_in_mid_turn_keeps_its_results():
    staged, text = game(pace="stage"), "sell 1 oil\nif that succeeded: buy 1 grain"
    while staged.state.public.turn == 2:
        staged.file("usa", f"# again\n{text}" if staged.state.public.stage > 2 else text)
        staged.resolve()
    assert [purchase.resource for purchase in staged.of_type(ev.ResourceBought)] == ["grain"]


@pytest.mark.parametrize(
    ("test", "is_warned"),
    [("ussr attacks me", False), ("I have no pact with ussr", False), ("ussr defaults", True)],
)
def test_an_order_that_waits_for_a_pact_to_end_is_not_said_to_break_it(test, is_warned):
    text = f"pact with ussr until turn 5\nif {test}: {REPLY}"
    warnings = Planner(game().state, "usa", text).receipt.warnings
    assert any("would break" in each.message for each in warnings) == is_warned
