"""What the normal and hard bots do in positions where sound play is plain."""

import pytest

from ledger.bots import suggest
from ledger.bots.planner.packets import start_plan
from ledger.bots.planner.situation import Situation
from ledger.bots.planner.style import Style
from ledger.bots.planner.tactics.movement import plan_moves
from ledger.bots.randomness import RandomStream
from ledger.game import events as ev
from ledger.game.rulebook import load_rules
from ledger.orders.forms import Clean
from ledger.util.conversion import merge
from tests.bots.tables import Table

RICH = {"cash": 20_000, "grain": 10, "oil": 12, "minerals": 10}
BASE = {
    "turn": 4,
    "powers": {"usa": RICH},
    "forces": {
        "Alaska": {"usa": {"armies": 8}},
        **{home: {"usa": {"armies": 1}} for home in ("Western USA", "Midwest USA", "Eastern USA")},
    },
}


RIVALS_AT_HOME = {
    home: {power: {"armies": 8}}
    for power in ("ussr", "china")
    for home in load_rules("all", "printed").board.homes(power)
}
"""Otherwise the bot rightly spends its supplies on taking their empty homes."""


def companies_of(power):
    board = load_rules("all", "printed").board
    return [name for home in board.homes(power) for name in board.companies_in(home)]


def table(changes=None, **terms):
    return Table(merge(BASE, changes or {}), **terms)


@pytest.mark.parametrize("level", ["normal", "hard"])
def test_it_takes_a_rivals_empty_homes(level):
    game = table(
        {"powers": {"ussr": {"companies": ["Kazakh grain"]}}}, level=level, people=["ussr"]
    )
    game.play_turn()
    assert "usa" in map(game.state.public.control.get, game.state.rules.board.homes("ussr"))


def test_it_builds_satellites_against_missiles_and_not_otherwise():
    def satellites(nukes):
        usa = {"researched": ["l-star"], "companies": companies_of("usa")}
        powers = {"usa": usa, "ussr": {"nukes": nukes}}
        game = table({"powers": powers, "forces": RIVALS_AT_HOME}, expansions="none")
        game.play_turn()
        return game.state.stock("usa", "l-star")

    assert satellites(7) >= 4
    assert satellites(0) <= 1


def test_it_reinforces_a_home_that_a_rival_stands_next_to():
    def garrison(armies):
        companies = load_rules("all", "printed").board.companies
        owned = [name for name, company in companies.items() if "USA" in company.area]
        forces = RIVALS_AT_HOME | {"Central America": {"ussr": {"armies": armies}}}
        game = table({"powers": {"usa": {"companies": owned}}, "forces": forces})
        game.play_turn()
        links = game.state.rules.board.links("Central America")
        return sum(sum(game.state.units(area, "usa").values()) for area in links)

    assert garrison(4) > garrison(0)


def test_it_sells_arms_only_where_the_rules_make_that_pay():
    changes = {
        "powers": {"usa": {"researched": ["neutron bomb"]}},
        "forces": {
            sea: {"pirate": {"navies": 2}} for sea in ("Java Sea", "Timor Sea", "Shark Bay")
        },
    }
    cheap = {"weapons": {"neutron bomb": {"neutral": {"pays": 700}}}}
    assert any(isinstance(event, ev.ArmsSold) for event in table(changes).play_turn())
    assert not any(isinstance(e, ev.ArmsSold) for e in table(changes, rules=cheap).play_turn())


@pytest.mark.parametrize("leader", ["ussr", "china"])
def test_it_turns_against_the_leader(leader):
    powers = {"usa": {"cards": ["saboteur 5"]}, leader: {"l_stars": 12, "oil": 12, "grain": 12}}
    lines = table({"powers": powers}).let_the_bot_file()
    assert any(line.startswith(f"sabotage {leader}") for line in lines)


@pytest.mark.parametrize("pace", ["turn", "stage"])
def test_a_suggestion_can_be_filed_and_gives_a_reason_for_each_line(pace):
    game = Table(merge(BASE, {"forces": {"Kola": {"ussr": {"armies": 3}}}}), pace=pace)
    lines = suggest(game.state, "ussr", game.events)
    assert lines
    assert all(reason.endswith(".") for _, reason in lines)
    game.file("ussr", "\n".join(line for line, _ in lines))


def test_it_counts_on_champions_for_any_rival_but_the_strongest():
    def champions(richest):
        powers = {"china": {"l_stars": 4}, richest: {"cash": 90_000}}
        state = table({"powers": powers}).state
        return Situation(state, "usa", None, Style(champions=1.0)).champions.stop("ussr", "usa")

    assert champions("usa") == 4 * 3 / 6  # A champion's L-star hits on 1 to 3.
    assert champions("ussr") == 0


def test_a_rich_bot_guards_against_a_salvo_that_is_not_built_yet():
    def satellites(researched):
        mines = [
            n
            for n, c in load_rules("all", "printed").board.companies.items()
            if c.resource == "minerals"
        ]
        powers = {
            "usa": {"cash": 60_000, "minerals": 12, "researched": ["l-star"]},
            "ussr": {"researched": researched, "companies": mines[:6]},
        }
        game = table({"powers": powers, "forces": RIVALS_AT_HOME}, expansions="none")
        game.play_turn()
        return game.state.stock("usa", "l-star")

    assert satellites(["nuke"]) >= 4
    assert satellites([]) <= 1


def test_it_budgets_for_a_disabled_vehicle_but_not_for_a_damaged_company():
    def cash_left(changes):
        view = table(changes).state.view("usa")
        return start_plan(view, "usa", RandomStream(b"plan"), None, Style()).cash

    usual, salary = cash_left({}), load_rules("all", "printed").units["apc"].salary
    assert cash_left({"disabled": {"Alaska": {"usa": {"apcs": 1}}}}) == usual - salary < usual
    damaged = {"companies": ["Alaska oil"], "damaged": ["Alaska oil"]}
    assert cash_left({"powers": {"usa": damaged}}) == usual


def lines_of(changes, **terms):
    return table(merge({"forces": RIVALS_AT_HOME}, changes), **terms).let_the_bot_file()


def test_it_champions_neither_a_clear_leader_nor_a_power_with_a_stockpile():
    def champion(ussr):
        powers = {"usa": {"l_stars": 2}, "ussr": ussr}
        lines = lines_of({"powers": powers}, expansions="none")
        return next(line for line in lines if line.startswith("standing champion"))

    assert champion({}) == "standing champion china, ussr"
    assert champion({"l_stars": 100, "storage": 100}) == "standing champion china"
    assert champion({"nukes": 12}) == "standing champion china"


def test_its_satellites_guard_one_home_first_once_a_salvo_could_cover_them_all():
    def guards(nukes):
        powers = {"usa": {"l_stars": 2}, "ussr": {"nukes": nukes}}
        lines = lines_of({"powers": powers}, expansions="none")
        return sum(line.startswith("standing intercept nuke") for line in lines)

    assert (guards(3), guards(4)) == (0, 1)


@pytest.mark.parametrize(
    ("ussr", "fires"),
    [
        ({"l_stars": 1}, True),
        ({"l_stars": 12}, False),
        ({"l_stars": 1, "nukes": 12}, False),
    ],
    ids=["open", "shielded", "deterring"],
)
def test_it_fires_at_a_runaway_leader_unless_he_is_shielded_or_would_destroy_it(ussr, fires):
    powers = {"usa": {"nukes": 8, "companies": companies_of("usa")}, "ussr": ussr}
    runaway = {"Kola": {"ussr": {"armies": 900}}}
    lines = lines_of({"powers": powers, "forces": runaway}, expansions="none")
    assert any("launch" in line for line in lines) is fires


def test_it_sends_nukes_ahead_of_its_neutron_bombs_to_draw_the_satellites():
    changes = {
        "turn": 12,
        "powers": {
            "usa": {"nukes": 3, "neutron_bombs": 2},
            "ussr": {"companies": companies_of("ussr"), "l_stars": 3, "cash": 16_000},
        },
        "forces": {"Alaska": {"usa": {"silos": 5}}},
    }
    rules = {"detente": {"company": 1000}}
    launch = next(line for line in lines_of(changes, rules=rules) if "launch" in line)
    assert launch.index("nuke") < launch.index("neutron bomb")


def test_it_cleans_up_where_it_has_followed_its_bomb():
    changes = {
        "powers": {"usa": {"companies": ["Alaska oil"]}},
        "fallout": {"Alaska": {"firer": "usa", "turn": 2, "occupied": True}},
    }
    view = table(changes, rules="campaign").state.view("usa")
    plan_moves(plan := start_plan(view, "usa", RandomStream(b"plan"), None, Style()))
    assert plan.orders(Clean) == [Clean("Alaska")]
