"""A figure that makes no sense under a game's rules gets a warning with its likely meaning."""

from functools import cache

import pytest

from ledger.engine.figure_warnings import figure_warnings
from ledger.game import events as ev
from ledger.game.presets import PRESETS
from ledger.orders import parse_order, vocabulary
from ledger.orders.verbs import VERBS
from projections.text.teaching.examples import own_examples
from tests.games import FINE_MARKET, SIX, Game
from tests.orders.games import EXAMPLES
from tests.orders.test_manual import lines_in


@cache
def started(rules, expansions="all"):
    return Game(rules=rules, expansions=expansions).state


def warnings(state, line, power="usa"):
    return list(figure_warnings(state, power, parse_order(line, vocabulary(state))))


@pytest.mark.parametrize("rules", PRESETS)
@pytest.mark.parametrize(
    ("line", "fault", "meant"),
    [
        ("if grain < 300: buy 2 grain", "always true", "`grain price < 300`"),
        ("if oil > 12: sell 1 oil", "never true", "`oil >= 12`"),
        ("if nukes < 20: build 1 nuke", "always true", "`nukes < 12`"),
        ("if oil price > 5: sell 2 oil", "`oil price > 5`", "`oil > 5`"),
        ("if oil price > 5000: sell 2 oil", "never true", "write 500."),
        ("if oil price = 498: sell 2 oil", "never true", "The nearest is $500M"),
        ("if cash < 0: borrow 1000", "never true", "`cash = 0`"),
        ("if cash > 2: build 1 nuke", "2 is $2M", "`2bn`"),
        ("if cash > 500000: build 1 nuke", "is $500,000M", "`500`"),
        ("if debt <= 12000: borrow 1000", "always true", "at most $12,000M"),
        ("if oil > 5 and oil < 3: sell 1 oil", "never both true", "with `or`"),
        ("if I hold Kola and ussr holds Kola: resign", "never both true", "with `or`"),
        ("sell 3 oil min 5", "`min 5`", "`min 500`"),
        ("sell 3 oil min 1500", "never be met", "`min 500`"),
        ("sell 3 oil min $400,000", "never be met", "write 400."),
        ("buy 2 oil max 5000", "stops nothing", "write 500."),
        ("buy 2 oil max 1000", "stops nothing", "`max 500`"),
        ("buy 2 oil max 1", "`max 1`", "in millions"),
        ("prospect oil max 3", "never be met", "`max 600`"),
        ("research nuke max 200000", "stops nothing", "in millions"),
        ("borrow 2", "2 is $2M", "`2bn`"),
        ("trade with ussr give 3 oil get 2", "2 is $2M", "`2bn`"),
        ("standing earthquake pay up to 1", "1 is $1M", "`1bn`"),
        ("standing counterattack if odds > 100%", "never true", "0% to 100%"),
    ],
)
def test_a_senseless_figure_is_named_with_its_likely_meaning(rules, line, fault, meant):
    (warning,) = warnings(started(rules), line)
    assert fault in warning
    assert meant in warning


def test_a_figure_is_judged_by_the_rules_of_its_game():
    assert not warnings(started("printed"), "sell 3 oil min 50")
    fine = Game(rules=FINE_MARKET).state
    assert "stops nothing" in warnings(fine, "sell 3 oil min 50")[0]
    assert not warnings(started("printed"), "if warlord holds Kola: resign")
    assert "no warlords" in warnings(started("printed", "none"), "if warlord holds Kola: resign")[0]


def test_a_line_for_a_later_turn_is_warned_of_and_filed_as_written():
    filing = Game(players=SIX[:2]).file("usa", "turn 3\nif grain < 300: buy 2 grain")
    assert [warning.line for warning in filing.receipt.warnings] == [2]
    assert [line.text for line in filing.packet.lines] == ["if grain < 300: buy 2 grain"]


@pytest.mark.parametrize("rules", PRESETS)
def test_sound_lines_and_the_examples_draw_no_warning(rules):
    sound = [
        "if oil > 3 and oil < 5 and cash = 0: sell up to 99 oil",
        "if I hold North Pacific and ussr holds North Pacific: resign",
        "standing shield 2",
    ]
    shown = [*(verb.example for verb in VERBS.values()), *lines_in("orders")]
    state = started(rules).copy()
    assert not [line for line in (*sound, *EXAMPLES, *shown) if warnings(state, line)]
    for space in range(len(state.rules.market.track)):
        state.public.market.update(dict.fromkeys(state.public.market, space))
        examples = own_examples(state.view("usa"), "usa").values()
        assert not [line for line in examples if warnings(state, line)]


@pytest.mark.parametrize("rules", PRESETS)
def test_bots_draw_no_warning(rules):
    game = Game(players=SIX[:3], level="normal", rules=rules, turns=5)
    while not game.over:
        state, seen = game.state.copy(), len(game.events)
        game.play_round()
        filed = [event for event in game.events[seen:] if isinstance(event, ev.PacketFiled)]
        assert not [x.text for e in filed for x in e.lines if warnings(state, x.text, e.power)]
