"""What a change does, what it leaves alone, and who may ask."""

import json

import pytest

from ledger import Ledger, LedgerError
from ledger.audit import audit_file, audit_game
from ledger.engine.whatif.spread import Spread, Topic
from ledger.exports import export_game
from ledger.game import events as ev
from ledger.service.access.identity import Identity
from ledger.service.rulings import rewind, rule
from ledger.service.whatif import keeping
from projections.text.sentences.words import Words
from projections.whatif.outcomes import of_many
from projections.whatif.verdict import attachment, verdict_of
from tests.frontends.web.clients import Web
from tests.service.games import events, file, play, start
from tests.whatif.games import CANADA, FRONTS, MAILED, RUSSIA, ask, in_canada, roll_for, verdict


@pytest.fixture(scope="module")
def fought(tmp_path_factory):
    """Both sell oil, and USA attacks on both fronts. No test may change this game."""
    with Ledger.open(tmp_path_factory.mktemp("fought") / "store.db") as ledger:
        start(ledger, position=FRONTS)
        play(ledger, f"sell 1 oil\n{CANADA}\n{RUSSIA}", "sell 1 oil")
        length = ledger.status("winter").events
        yield ledger
        assert (ledger.games(), ledger.status("winter").events) == (["winter"], length)


def rolls(run):
    return {e.purpose: e.dice for e in run.events if isinstance(e, ev.DiceRolled) and e.stage == 4}


def test_other_dice_decide_their_battle_and_no_other(fought):
    won, lost = (ask(fought, dice=in_canada(fought, dice, "1,1")) for dice in ("3,3", "2 + 3"))
    assert won.run.state.holder("Western Canada") == "usa"
    assert lost.run.state.pieces("Western Canada", "ussr") == {"army": 2 - 1}
    for found in (won, lost):
        assert found.run.state.public.forces["Russia"] == found.actual.public.forces["Russia"]
        assert not found.run.fresh


def test_a_changed_packet_keeps_the_dice_of_the_orders_that_it_still_has(fought):
    found = ask(fought, orders={"USA": f"orders winter usa turn 2 key a-b-c\n{RUSSIA}\nend"})
    real = {p: roll_for(fought, p).dice for p in ("the attack on Russia", "the defense of Russia")}
    assert rolls(found.run) == real
    assert found.run.state.pieces("Western Canada", "ussr") == {"army": 2}


def attacks(events, power):
    """The dice of each of a power's attacks, by its units and whether it is a counterattack."""
    declared = {e.seq: e for e in events if isinstance(e, ev.AttackDeclared) and e.power == power}
    return {
        (attack.units["army"], attack.counterattack): (roll.dice, roll.number)
        for roll in events
        if isinstance(roll, ev.DiceRolled) and (attack := declared.get(roll.cause))
        if roll.roller == power
    }


def test_an_order_keeps_its_dice_when_a_like_one_before_it_comes_or_goes(ledger):
    forces = {"Scandinavia": {"usa": {"armies": 30}}, "Russia": {"ussr": {"armies": 30}}}
    start(ledger, position=FRONTS | {"forces": forces})
    first, second, new = (f"{RUSSIA} with {count} armies" for count in (5, 6, 7))
    own = "sell 1 oil\nattack Iran from Russia\nattack Scandinavia from Russia with 4 armies"
    play(ledger, f"{first}\n{second}", f"standing counterattack\n{own}")
    ours, theirs = (attacks(list(ledger.history("winter")), power) for power in ("usa", "ussr"))
    assert any(is_counter for _, is_counter in theirs)

    def replayed(power, *lines):
        return attacks(ask(ledger, orders={"usa": "\n".join(lines)}).run.events, power)

    assert replayed("usa", second) == {(6, False): ours[6, False]}
    assert replayed("usa", new, first, second).items() > ours.items()
    assert replayed("usa", new, second) == {(7, False): ours[5, False], (6, False): ours[6, False]}
    assert replayed("ussr", "pass") == {(4, False): theirs[4, False]}


def test_at_the_stage_pace_a_change_must_fall_in_the_round_that_is_named(ledger):
    start(ledger, position=FRONTS, pace="stage")
    play(ledger, f"sell 1 oil\n{CANADA}")
    while ledger.status("winter").turn == 2:
        ledger.advance("winter", force=True)
    for asked in ({"orders": {"usa": f"sell 1 oil\n{RUSSIA}"}}, {"first": ["usa:4"]}):
        with pytest.raises(LedgerError, match=r"only Stages 1 and 2, .* such as 2\.4"):
            ask(ledger, **asked)
    # The sale has been played already, and does not lapse for being late.
    found = verdict(ledger, at="2.4", orders={"usa": f"sell 1 oil\n{CANADA}"})
    assert (found.stages, found.parting) == ((4,), None)


def test_whoever_goes_first_gets_the_opening_price(fought):
    for first in ("usa", "ussr"):
        sales = [
            e for e in ask(fought, first=[f"{first}:3"]).run.events if e.type == "ResourceSold"
        ]
        assert sales[0].power == first
        assert [t.count for t in sales[0].transfers if t.item == "cash"] == [500]
    [order] = [each for each in events(fought, ev.OrderOfPlaySet) if each.stage == 3]
    assert verdict(fought, first=[order.powers[0]]).verdict == "It would have made no difference."
    assert ask(fought, at="2.4", first=["ussr:3", "usa"]).changes.goes_first[3] == "ussr"
    assert verdict(fought, first=[order.powers[1]]).parting.seq == order.seq


def test_another_rule_shows_in_its_effects_alone(fought):
    found = verdict(fought, settings=["units.army.salary=0"])
    cash = {c.path[1]: c.after - c.before for c in found.changes if c.path[-1] == "cash"}
    assert cash == {"usa": 18 * 10, "ussr": 10 * 10}
    assert found.verdict == (
        "USA would have been worth $180M more and USSR would have been worth $100M more."
    )
    assert {change.path[0] for change in found.changes} == {"powers"}


def test_a_roll_that_never_happened_is_fresh_and_its_results_are_marked(winter):
    start(winter, "quiet", position=FRONTS)
    play(winter, "pass", "pass", "quiet")
    found = verdict(winter, game="quiet", orders={"usa": CANADA, "ussr": "borrow 1000"})
    assert found.verdict.startswith("On one throw of fresh dice, ")
    assert [text.partition(" for ")[2] for text in found.fresh_dice] == [
        "the attack on Western Canada",
        "the defense of Western Canada",
    ]
    assert ("forces", "Western Canada", "ussr", "armies") in found.rests_on_fresh_dice


def test_results_that_no_fresh_die_reaches_are_not_marked(ledger):
    start(ledger, position=FRONTS | {"players": ["usa", "ussr", "china"]})
    file(ledger, "china", "pass")
    play(ledger)
    found = verdict(ledger, orders={"usa": CANADA, "china": "borrow 1000"})
    assert ("powers", "china", "debt") in [change.path for change in found.changes]
    assert not [path for path in found.rests_on_fresh_dice if "china" in path]


def test_many_runs_give_the_chance_that_the_dice_do(fought):
    found = ask(fought, dice=in_canada(fought, "fresh", "1,1"), runs=400)
    [share] = [each for each in found.spread.shares() if each.topic.subject == "Western Canada"]
    chance_for_usa = 26 / 36  # Of 6 or more on two dice.
    expected = chance_for_usa if share.value == "usa" else 1 - chance_for_usa
    assert share.share == pytest.approx(expected, abs=0.07)  # Three standard errors.


def test_an_average_within_the_luck_of_the_runs_is_not_told_as_a_difference(fought):
    worth, words = Topic("worth", "usa"), Words(fought.state("winter").rules)
    for gap, told in ((10, ""), (30, "On average over 100 runs, USA is worth $30M more")):
        spread = Spread({worth: 1000})
        for swing in (-50, 50) * 50:  # The mean has a standard error of 5.
            spread.add({worth: 1000 + gap + swing})
        assert of_many(100, [], spread.ranges(), words, "now").partition(", compared")[0] == told


def test_another_answer_to_a_question(ledger):
    start(ledger, position=FRONTS)
    question = play(ledger, CANADA, "standing defend ask").question
    file(ledger, "ussr", f"answer e{question.seq} pay")
    ledger.advance("winter")
    found = ask(ledger, orders={"ussr": f"answer e{question.seq} resist"})
    paid_for = roll_for(ledger, "the defense of Western Canada").dice
    assert rolls(found.run)["the defense of Western Canada"] == paid_for[:1]
    assert found.run.state.stock("ussr", "oil") == 6


def test_a_tables_roll_is_also_known_by_the_question_that_asked_for_it(ledger):
    start(ledger, position=FRONTS, dice="table")
    status = play(ledger, CANADA)
    asked = f"e{status.question.seq}"
    while question := status.question:
        file(ledger, question.power, f"answer e{question.seq} 1 1")
        status = ledger.advance("winter")
    for change in ({"dice": [f"{asked}=3,3"]}, {"orders": {"usa": f"answer {asked} 3 3"}}):
        assert verdict(ledger, **change).verdict.startswith("USA would have held Western Canada")


def test_an_answer_stays_with_its_attack(ledger):
    forces = FRONTS["forces"] | {"Poland": {"usa": {"armies": 9}}}
    start(ledger, position=FRONTS | {"forces": forces})
    second = "attack Russia from Poland"
    status = play(ledger, f"{RUSSIA}\n{second}", "standing defend ask")
    for value in ("pay", "resist"):
        file(ledger, "ussr", f"answer e{status.question.seq} {value}")
        status = ledger.advance("winter")
    decided = [e for e in ask(ledger, orders={"usa": second}).run.events if e.type == "Decided"]
    assert [each.value for each in decided if each.kind == "defend"] == ["resist"]


def test_a_changed_roll_that_no_longer_comes_is_pointed_out(fought):
    found = verdict(fought, orders={"usa": RUSSIA}, dice=in_canada(fought, "6,6", "1,1"))
    assert "has no effect" in found.notes[0]


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"at": "3"}, "has yet to be played"),
        ({"at": "9.4"}, "has yet to be played"),
        ({"first": ["usa", "ussr"]}, "Only one power can go first"),
        ({"dice": ["{roll}=1,1", "{roll}=2,2"]}, "each roll's dice once"),
        ({"at": ""}, "Name the round"),
        ({"dice": ["{roll}=7,1"]}, "No die shows 7"),
        ({"dice": ["{roll}=6"]}, "is a roll of 2 dice"),
        ({"dice": ["{battle}=6,6"]}, r"no roll of dice: it is a BattleFought.*e\d+ for the attack"),
        ({"dice": ["e2=6"]}, "no roll of that round"),
        ({"dice": ["6,6"]}, "names no roll"),
        ({"orders": {"usa": "pass\natack Russia"}}, "USA's packet cannot be read. Line 2"),
        ({"orders": {"china": "pass"}}, "China is not in this game"),
        ({"orders": {"usa": "answer e5 pay"}}, "no question that USA met"),
        ({"first": ["usa:2"]}, "Only Stages 3 to 7"),
        ({"settings": ["units.army.salry=0"]}, "salry"),
        ({"runs": 0}, "from 1 to 10,000 times"),
        ({"runs": 10**9}, "from 1 to 10,000 times"),
    ],
)
def test_bad_input_is_told_its_cause(fought, asked, cause):
    roll, battle = roll_for(fought, "the attack on Russia"), events(fought, ev.BattleFought)[0]
    numbers = {"roll": f"e{roll.seq}", "battle": f"e{battle.seq}"}
    dice = [each.format(**numbers) for each in asked.get("dice", [])]
    with pytest.raises(LedgerError, match=cause):
        ask(fought, **asked | {"dice": dice})


def test_the_command_keeps_a_result_as_a_fork_even_of_the_last_turn(ledger, run):
    start(ledger, position=FRONTS, turns=2)
    play(ledger, CANADA)
    dice = [word for each in in_canada(ledger, "6,6", "6,6") for word in ("--dice", each)]
    found = json.loads(run("whatif", "winter", *dice, "--save", "other", "--json").stdout)
    compared = json.loads(run("diff", "winter", "other", "--json").stdout)["changes"]
    on_the_board = [
        [c for c in each if c["path"][0] == "forces"] for each in (found["changes"], compared)
    ]
    assert on_the_board[0] == on_the_board[1] != []
    assert ledger.state("other").owned("usa", "army") == 18 - 12 // 3
    assert audit_game(ledger, "other").verdict == "passed"


def test_until_the_end_only_a_game_master_who_does_not_play_may_ask(ledger, run):
    for game, host in (("winter", None), ("hosted", "usa")):
        start(ledger, game, position=FRONTS, turns=3, players=MAILED, play_as=host)
        web = Web(ledger)
        for power in ("usa", "ussr"):
            assert web.seat(power, game).post("orders", text="pass")["filed"]
        ledger.advance(game)
    for game, role in (("winter", "usa"), ("winter", "public"), ("hosted", "master")):
        caller = web.seat(role, game)
        assert "sandbox" in caller.post("whatif", 400, at="2")["error"]
        assert caller.get("whatif", event=15)["form"] is None
    assert "sandbox" in run("whatif", "hosted", "--at", "2", status=1).stderr
    assert "sandbox" in run("whatif", "winter", "--at", "2", "--as", "usa", status=1).stderr
    master = web.seat("master")
    assert master.post("whatif", at="2")["verdict"] == "It would have made no difference."
    assert "KEY=VALUE" in master.post("whatif", 400, at="2", settings=["house.toml"])["error"]
    play(ledger)
    assert web.seat("public").post("whatif", at="3", orders={"usa": CANADA})["areas"]


def test_an_attached_verdict_shows_only_what_is_public_and_outlives_a_rewind(ledger, tmp_path):
    start(ledger, position=FRONTS)
    play(ledger, CANADA)
    ledger.dispute(Identity("winter", "usa"), events(ledger, ev.BattleFought)[0].seq, "Misread")
    [dispute] = events(ledger, ev.DisputeRaised)
    found = ask(ledger, orders={"usa": f"borrow 7000\n{CANADA}"})
    assert ("powers", "usa", "debt") in [c.path for c in verdict_of(found).changes]
    event = keeping.attach(ledger, "winter", f"e{dispute.seq}", attachment(found))
    assert event.verdict == "It would have made no difference to anything that is public."
    assert keeping.attach(ledger, "winter", f"e{dispute.seq}", attachment(found)).seq == event.seq
    for wrong in ("e1", "last"):
        with pytest.raises(LedgerError, match="Name a dispute or a ruling"):
            keeping.attach(ledger, "winter", wrong, attachment(found))

    rewind(ledger, "winter", 2, "It was misread", [dispute.seq])
    shown = Web(ledger).seat("ussr").get("whatif", event=dispute.event, dispute=dispute.seq)
    assert [each["verdict"] for each in shown["attached"]] == [event.verdict]
    export_game(ledger, "winter", tmp_path / "ussr.jsonl", "ussr")
    assert "borrow" not in (tmp_path / "ussr.jsonl").read_text(encoding="utf-8")
    assert audit_file(tmp_path / "ussr.jsonl").verdict == "passed"


def test_an_ending_that_never_came_does_not_publish_the_scores(winter):
    play(winter)
    with pytest.raises(LedgerError, match="would show who is richest"):
        attachment(ask(winter, orders=dict.fromkeys(("usa", "ussr"), "vote detente")))
    forces = {"Scandinavia": {"usa": {"armies": 9}}}
    control = dict.fromkeys(winter.state("winter").rules.board.homes("ussr"), "usa")
    start(
        winter,
        "last",
        position=FRONTS | {"forces": forces, "control": control | {"Russia": "ussr"}},
    )
    play(winter, game="last")
    ending = attachment(ask(winter, game="last", orders={"usa": RUSSIA})).position.ending
    assert (ending.winners, ending.worth) == (("usa",), {})


def test_a_verdict_can_be_attached_to_the_ruling_on_an_appeal(ledger, run):
    start(ledger, position=FRONTS, turns=2)
    play(ledger, CANADA)
    ruling = rule(ledger, "winter", "dismiss", "It changed nothing")
    printed = run("whatif", "winter", "--at", "2", "--attach", ruling.event).stdout
    assert "Everyone reads: It would have made no difference." in " ".join(printed.split())
    assert audit_game(ledger, "winter").verdict == "passed"
