"""The odds of whole attacks and of missile strikes, against sums worked by hand and real play."""

import json
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from ledger import LedgerError
from ledger.engine import odds
from ledger.engine.cases import try_case
from ledger.engine.odds import budget
from ledger.game.rulebook import load_rules
from ledger.rules import table as table_module
from ledger.rules.table import Roll, Table
from ledger.rules.turn import play_stages
from tests.games import printed

BASE = load_rules("none", "printed")
ORDER = "attack Western Canada from Alaska"


def position(attacker, defender, orders=None, expansions="none", **more):
    forces = {"Alaska": {"usa": attacker}, "Western Canada": {"ussr": defender}}
    case = {"players": ["usa", "ussr", "china"], "expansions": expansions, "stages": []}
    return try_case(case | {"forces": forces, "orders": orders or {}} | more).state


@cache
def kills(dice, armies):
    """The chance of each number of armies killed, at 3 points each."""
    ways = Counter(min(armies, sum(throw) // 3) for throw in product(range(1, 7), repeat=dice))
    return {count: Fraction(n, 6**dice) for count, n in ways.items()}


def one_roll(attackers, defenders):
    """The base game: one die against two, and one more for the larger force."""
    ours = kills(1 + (attackers > defenders), defenders)
    theirs = kills(2 + (defenders > attackers), attackers)
    for (killed, first), (lost, second) in product(ours.items(), theirs.items()):
        yield attackers - lost, defenders - killed, first * second


@cache
def chance_to_clear(attackers, defenders, rolls, counterattacks):
    if not (attackers and defenders and rolls):
        return Fraction(not defenders)
    total = Fraction()
    for ours, theirs, chance in one_roll(attackers, defenders):
        replies = (
            one_roll(theirs, ours) if counterattacks and ours and theirs else [(theirs, ours, 1)]
        )
        if counterattacks and theirs and not ours:
            replies = [(theirs - 1, 0, 1)]  # One army marches into the empty origin.
        for theirs_left, ours_left, share in replies:
            total += (
                chance * share * chance_to_clear(ours_left, theirs_left, rolls - 1, counterattacks)
            )
    return total


def test_a_repeated_attack_matches_the_sum_by_hand():
    whole = odds.answer(BASE, "4 armies times 3 against 3 armies").whole
    assert whole["no_counterattack"].clears == chance_to_clear(4, 3, 3, counterattacks=False)
    assert whole["no_counterattack"].samples == 0
    assert whole["no_counterattack"].origin_falls == 0 < whole["counterattack"].origin_falls


def test_a_counterattack_matches_the_sum_by_hand():
    # USA outlasts any one roll, so that the origin is never left empty.
    whole = odds.answer(BASE, "14 armies against 6 armies").whole["counterattack"]
    assert whole.clears == chance_to_clear(14, 6, 1, counterattacks=True)


def test_the_attack_stops_when_the_supplies_do():
    state = position({"armies": 9}, {"armies": 9}, powers={"usa": {"oil": 2}})
    assert odds.answer(BASE, f"{ORDER} times 5", state, "usa").whole["no_counterattack"].rolls == 2


class Totals:
    """Dice with chosen totals. Asking for one more raises its number of dice."""

    def __init__(self, totals):
        self.totals = list(totals)

    def roll(self, roller, count, step, hidden):
        if not self.totals:
            raise LookupError(count)
        each, extra = divmod(self.totals.pop(0), count)
        return Roll(tuple(each + (die < extra) for die in range(count)), "given")


def real_endings(state, totals=(), chance=Fraction(1)):
    """Stage 4 as a game plays it, once for every total of every roll."""
    table = Table(state.copy(), Totals(totals), can_ask=False)
    try:
        play_stages(table, [4], ends_turn=False)
    except LookupError as wanted:
        [dice] = wanted.args
        for total, ways in Counter(map(sum, product(range(1, 7), repeat=dice))).items():
            yield from real_endings(state, (*totals, total), chance * Fraction(ways, 6**dice))
    else:
        yield table.state, chance


def test_the_whole_attack_is_what_a_real_stage_plays():
    orders = {"usa": f"{ORDER} times 2", "ussr": "standing counterattack"}
    state = position({"armies": 1}, {"armies": 1}, orders)
    ends = list(real_endings(state))
    whole = odds.answer(BASE, orders["usa"], state, "usa").whole["counterattack"]
    assert whole.takes == sum(p for end, p in ends if end.occupants("Western Canada") == ["usa"])
    assert whole.origin_falls == sum(p for end, p in ends if end.occupants("Alaska") == ["ussr"])
    assert whole.attacker_losses == {"army": sum(p for e, p in ends if not e.owned("usa", "army"))}


def test_a_large_attack_is_sampled_and_says_so(monkeypatch, run):
    monkeypatch.setattr(budget, "MOST_EXACT_STEPS", 5)
    monkeypatch.setattr(budget, "MOST_STEPS", 30_000)
    whole = odds.answer(BASE, "5 armies times 2 against 4 armies").whole["no_counterattack"]
    assert whole.samples >= 200
    assert float(whole.clears) == pytest.approx(float(chance_to_clear(5, 4, 2, False)), abs=0.07)
    assert "so it was played" in run("odds", "4 nukes", "3 l-stars").stdout


def test_missiles_against_satellites(run):
    # An L-star hits on 1 to 5, and fires once.
    found = json.loads(run("odds", "2 nukes", "2 l-stars", "--json").stdout)
    assert found["targets"][0]["through"] == ["25/36", "5/18", "1/36"]
    assert "gets through: 2.8% (1/36)" in run("odds", "1 nuke", "2 l-stars").stdout
    assert "100.0%" in run("odds", "1 nuke against nothing").stdout


def test_a_champion_counts_only_for_a_viewer_who_can_know_of_it():
    powers = {"usa": {"nukes": 1}, "ussr": {"l_stars": 1}, "china": {"l_stars": 1}}
    state = position({"armies": 1}, {"armies": 1}, powers=powers)
    state.private["china"].standing["champion"] = "all"
    as_champion = Fraction(BASE.weapons["l-star"].champion_hits, 6)
    order = "launch 1 nuke at Western Canada"
    assert odds.answer(BASE, order, state).all_hit == Fraction(1, 6) * (1 - as_champion)
    seen = odds.answer(BASE, order, state.view("usa"), "usa")
    assert (seen.all_hit, seen.defenses) == (Fraction(1, 6), {"ussr": {"l-star": 1}})
    assert "secret" in seen.assumed[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("launch 1 nuke at North Atlantic", "dark blue sea"),
        ("launch 500 nukes at Russia", "up to 50"),
        ("2 nukes against 3 armies", "satellite"),
        ("2 nukes, 1 army against 1 l-star", "missile"),
        ("2 armies times 99 against 1 army", "from 1 to 20"),
        ("9999 tanks against 9999 apcs", "up to 100 apcs on a side"),
        ("50 nukes, 1 nuke against 1 l-star", "up to 50 weapons of a kind"),
        ("1 army, " * 300 + "1 army against 1 army", "limit of 2,000 characters"),
        ("europe: launch 1 nuke at Russia", "Europe is not in the game"),
    ],
)
def test_an_impossible_question_is_refused(text, message):
    with pytest.raises(LedgerError, match=message):
        odds.answer(
            load_rules("all", "printed"), text, position({"armies": 1}, {"armies": 1}), "usa"
        )


def test_a_viewer_with_no_seat_says_whose_order_it_is():
    view, order = position({"armies": 1}, {"armies": 1}).view("public"), "launch 1 nuke at Kola"
    with pytest.raises(LedgerError, match="`usa: ORDER`"):
        odds.answer(BASE, order, view)
    assert odds.answer(BASE, f"China: {order}", view).all_hit == 1


@pytest.fixture
def events_played(monkeypatch):
    """With a tenth of the budget, to be quick."""
    monkeypatch.setattr(budget, "MOST_STEPS", budget.MOST_STEPS // 10)
    monkeypatch.setattr(budget, "MOST_EXACT_STEPS", budget.MOST_EXACT_STEPS // 10)
    played, evolve = [], table_module.evolve
    monkeypatch.setattr(table_module, "evolve", lambda *both: played.append(evolve(*both)))
    return played


@pytest.mark.parametrize(
    ("house_rules", "text"),
    [
        ({}, "100 armies until 9999 lost against 100 armies"),
        ({}, "50 apcs, 50 tanks, tech 5, nerve gas times 20 against 90 apcs, 5 planes"),
        ({}, "9999 armies against 9999 armies, 100 apcs"),
        ({}, "12 nukes against 12 l-stars"),
        ({"battle": {"attacker_dice": 10, "defender_dice": 10}}, "90 armies against 90 armies"),
    ],
)
def test_a_question_keeps_to_its_budget_and_always_gets_one_answer(
    events_played, house_rules, text
):
    rules = load_rules("all", printed(house_rules))
    first = odds.answer(rules, text)
    assert len(events_played) < budget.MOST_STEPS
    assert odds.answer(rules, text) == first


def test_an_attack_that_is_too_long_to_sample_gets_its_first_roll(events_played):
    state = position({"armies": 1000}, {"armies": 1000})
    found = odds.answer(BASE, f"{ORDER} until 999 lost", state, "usa")
    state.public.stocks["usa"] |= dict.fromkeys(("grain", "oil", "minerals"), 100)
    longer = odds.answer(BASE, f"{ORDER} until 999 lost", state, "usa")
    assert found.whole["no_counterattack"].rolls == 3
    assert (longer.whole, longer.first_roll.clears) == ({}, 0)
    assert "too long to work out" in longer.first_roll.assumed[-1]
    assert len(events_played) < 2 * budget.MOST_STEPS


def test_a_strike_that_is_too_long_to_sample_is_refused(events_played):
    with pytest.raises(LedgerError, match="fewer missiles"):
        odds.answer(BASE, "50 nukes against 50 l-stars")
    assert len(events_played) < budget.MOST_STEPS
