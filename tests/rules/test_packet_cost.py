"""A packet costs in proportion to its length. Work is counted in function calls, not in time."""

from bisect import bisect_left
from functools import cache

import pytest

from ledger.engine import choices, preview
from ledger.engine.receipts import add_outlook
from ledger.orders import OrderError, read_packet, vocabulary
from ledger.orders.limits import MOST, ORDERS
from ledger.orders.verbs import VERBS
from ledger.rules.forces import movement
from tests.games import Game
from tests.work import count_calls

LINES = [
    "place apc in Alaska",
    "borrow {n}000",
    "repay up to {n}",
    "idle Alaska oil",
    "disband {n} armies in Alaska",
    "sell up to {n} oil",
    "sell up to 9999 tanks to warlord Iran",
    "buy up to {n} oil max 900",
    "buy up to 9999 nukes from warlord Iran",
    "prospect oil max {n}",
    "attack Western Canada from Alaska with up to {n} armies times 99",
    "dogfight Western Canada from Alaska with {n} planes",
    "bomb Western Canada from Alaska with {n} planes target company",
    "launch up to {n} nukes at Kola",
    "duel l-star against ussr l-star",
    "envirowar cloud burst on Kola target armies",
    "move up to {n} armies from Western USA to Midwest USA",
    "airlift up to {n} armies from Alaska to Eastern USA",
    "unload in Alaska",
    "clean Alaska",
    "repair Alaska oil",
    "build up to {n} armies in Alaska",
    "research nuke max {n}",
    "assassinate Orlov in Kola",
    "spy on ussr for cash",
    "sabotage ussr oil",
    "coup Iran",
    "post Kellaway to Kola",
    "trade with ussr give {n} get 1 oil",
    "trade with ussr give {n} get Kellaway",
    "pact with ussr until turn 9 forfeit {n}",
    "if oil > 1: accept e{n}",
    "if oil > 1: decline e{n}",
    "if oil > 1: withdraw e{n}",
    "default on e{n}",
    "reserve stage 6",
    "vote detente",
    "resign",
    "standing earthquake pay up to {n}",
    "press to ussr: {n}",
    "pass",
    "wait",
]
CALLS_A_LINE = 2500


@cache
def second_turn():
    game = Game(players=("usa", "ussr"), rules="campaign")
    game.play_round(lambda game, power: "pass")
    return game, game.state.copy()


def repeated(line, length):
    return "\n".join(line.format(n=n % 999 + 1) for n in range(length))


def most_of(line):
    """How many of a line fit in a packet."""
    words = vocabulary(second_turn()[1])

    def is_refused(length):
        try:
            read_packet(repeated(line, length), words, 2)
        except OrderError:
            return True
        return False

    if not is_refused(MOST[ORDERS]):
        return MOST[ORDERS]
    return bisect_left(range(1, MOST[ORDERS] + 1), True, key=is_refused)


def calls(line, length, reply="pass", forces=None):
    """To file a packet, write its receipt and play the turn."""
    game, start = second_turn()
    game.state = start.copy()
    game.state.public.forces |= forces or {}
    vocabulary(game.state).forget_lines()

    def play():
        game.file("ussr", repeated(reply, 1 if reply == "pass" else length))
        filing = game.file("usa", repeated(line, length))
        add_outlook(filing.receipt, game.state, filing.packet)
        game.resolve()

    return count_calls(play)


def test_every_verb_is_measured():
    verbs = {line.removeprefix("if oil > 1: ").split()[0] for line in LINES}
    assert verbs == VERBS.keys() - {"answer"}  # One is the limit.


@pytest.mark.parametrize("line", LINES)
def test_a_full_packet_costs_no_more_a_line_than_a_short_one(line):
    full = most_of(line)
    short = max(full // 5, 25)
    calls(line, 1)  # The first use builds the game's lexicons.
    each = calls(line, short) / short
    assert each < CALLS_A_LINE
    assert calls(line, full) / full < 1.2 * each


@pytest.mark.parametrize("amount", ["{n}", "1"], ids=["different", "alike"])
def test_two_full_packets_of_matching_trades(amount):
    lines = f"trade with ussr give {amount} get 1", f"trade with usa give 1 get {amount}"
    short, full = (calls(lines[0], n, lines[1]) / n for n in (20, most_of(lines[0])))
    assert full < 1.2 * short


def test_fitting_cargo_to_a_fleet_costs_no_more_a_ship_for_a_large_one():
    line = "move up to 999 navies carrying up to 9999 armies from Caribbean Sea to North Atlantic"

    def each(ships):
        fleet = {"Caribbean Sea": {"usa": {"navy": ships, "army": 4 * ships}}}
        return calls(line, 1, forces=fleet) / ships

    assert each(200) < each(20)


def test_a_battle_costs_the_same_however_many_it_kills():
    def cost(tanks):
        forces = {
            "Alaska": {"usa": {"tank": tanks, "army": 1}},
            "Western Canada": {"warlord": {"army": 500}},
        }
        return calls("attack Western Canada from Alaska", 1, forces=forces)

    assert cost(600) < 1.2 * cost(120)


def test_a_long_packet_is_previewed_in_few_scenarios_and_then_nothing_is_called_doomed(monkeypatch):
    plays, play = [], preview._play
    monkeypatch.setattr(preview, "_play", lambda *all: plays.append(all) or play(*all))
    kinds = [line.format(n=1) for line in LINES if line not in ("pass", "resign")]

    def outlook(lines):
        plays.clear()
        planner = choices.Planner(second_turn()[1], "usa", "\n".join(lines))
        return str(planner.receipt.warnings), len(plays)

    warnings, in_full = outlook(kinds)
    assert "looks doomed" in warnings
    warnings, in_part = outlook([*kinds, *["disband 9 armies in Kola"] * 460])
    assert in_part < in_full
    assert "looks doomed" not in warnings
    assert "depends on what happens before it" in warnings


def test_a_form_repeats_a_part_only_so_often():
    values = {"amount": 1000} | {f"if_{n}": "own oil" for n in range(5000)}
    filled, _ = choices.fill_form(choices.Planner(second_turn()[1], "usa", ""), "borrow", values)
    assert filled.line.count("oil >= 0") == 20


def test_the_menu_seeks_no_far_routes_for_units_with_no_fuel(monkeypatch):
    state = second_turn()[1].copy()
    state.public.stocks["usa"], state.private["usa"].companies = {}, {}
    del state.public.forces["Kola"]
    goals, find_route = [], movement.find_route

    def noting(table, power, units, stops):
        goals.append(stops[-1])
        return find_route(table, power, units, stops)

    monkeypatch.setattr(movement, "find_route", noting)
    menu = choices.legal_choices(choices.Planner(state, "usa", ""))
    assert "grain" in next(choice.blocked for choice in menu.choices if choice.form == "move")
    assert "Midwest USA" in goals
    assert "Kola" not in goals
