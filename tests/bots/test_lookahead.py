"""The chances at a turn's end, with the next turn played forward."""

import pytest

from ledger.bots import chances_after_turn, win_chances
from ledger.bots.lookahead import LAST_TURNS
from tests.bots.tables import Table


def after_turn(turn, powers, rules=None, **position):
    state = Table({"turn": turn, "powers": powers, **position}, rules=rules).state
    state.public.stage = 7
    return state


def test_a_sale_that_will_decide_the_last_turn_is_foreseen():
    """Twelve L-stars count 6,000 but sell for 24,000, and the rivals have nothing to earn with."""
    idle = {"companies": [], "oil": 0, "grain": 0, "minerals": 0}
    powers = {
        "usa": idle | {"cash": 1000, "l_stars": 12},
        "ussr": idle | {"cash": 18_000},
        "china": idle,
    }
    fixed_values = {"detente": {"supply": 100}}  # Or a last purchase could revalue a stock.
    state = after_turn(11, powers, fixed_values, forces={"Iran": {"warlord": {"armies": 1}}})
    before = state.copy()
    chances = chances_after_turn(state)
    assert chances["usa"] > max(0.6, win_chances(state)["usa"])
    assert sum(chances.values()) == pytest.approx(1)
    assert state == before


def test_looking_ahead_ignores_what_the_view_cannot_see():
    poor, rich = (after_turn(10, {"usa": {"cash": cash}}) for cash in (0, 50_000))
    for viewer in ("public", "ussr"):
        assert chances_after_turn(poor.view(viewer)) == chances_after_turn(rich.view(viewer))
    assert chances_after_turn(poor)["usa"] < chances_after_turn(rich)["usa"]


@pytest.mark.parametrize("turn", [11 - LAST_TURNS, 12])
def test_nothing_is_played_early_on_or_after_the_last_turn(turn):
    state = after_turn(turn, {})
    assert chances_after_turn(state) == win_chances(state)
