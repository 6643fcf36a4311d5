"""The ways in which the hard bot varies the normal bot's judgment, to get packets worth trying."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ledger.bots.planner.plan import Plan
from ledger.bots.planner.style import Style
from ledger.bots.randomness import RandomStream
from ledger.engine.forecast.prices import SELL_STAGE
from ledger.game.state import State
from ledger.orders.forms import Mission, Order
from ledger.rules.stages import stage_of

Variation = dict[str, Any]
"""New values for some fields of `Style`, or for DRAW."""
DRAW = "draw"
"""The planner leaves close choices of targets to chance. Each number draws those lots afresh."""

_BID_STAGES = (3, 4, 5, 6, 7)
_RIVALS_TRIED = 2
_FIRST_SPENDING_STAGE = 4
_MIXTURES = 28
BOLD: Variation = {
    "contention": 0.2,
    "aggression": 0.6,
    "airborne": 0.8,
    "turnover": 0.12,
    "caution": 0.5,
    "survival": 0.6,
    "brinkmanship": 0.15,
    "card_thrift": 2.0,
    "prospecting": 0.3,
}
"""What every variation starts from. A bot that can try its ventures out may propose more."""
_NORMAL: Variation = {name: getattr(Style(), name) for name in BOLD}
_ALL_OUT: Variation = {"aggression": 1.5, "airborne": 1.0, "thrift": 0.35, "caution": 0.0}
"""For the last turn, when supplies fetch little and nothing taken has to be held for long."""
MOODS: tuple[Variation, ...] = (
    {"aggression": 1.1, "conquest": 2.0, "airborne": 1.0},
    {"aggression": 0.1, "conquest": 0.4, "coalition": 0.2},
    {"caution": 2.0, "risk_when_empty": 0.8},
    {"caution": 0.4, "preparation": 0.3},
    {"caution": 0.1, "risk_when_empty": 0.15, "risk_to_one_army": 0.08},
    {"contention": 0.1},
    {"contention": 0.1, "turnover": 0.1},
    {"preparation": 1.2, "airborne": 1.0},
    {"survival": 4.0},
    {"survival": 0.4, "deterrence": 0.0},
    {"brinkmanship": 0.0},
    {"brinkmanship": 1.2, "retaliation": 0.4, "champions": 0.4},
    {"strike_still_open": 1.0, "bombed_land": 0.8},
    {"thrift": 0.5, "turnover": 0.05},
    {"thrift": 2.0, "extra_die": 0.1},
    {"hoarding": 0.4},
    {"hoarding": 1.1},
    {"prospecting": 1.2},
    {"prospecting": 0.2},
    {"turnover": 0.03, "aggression": 0.6},
    {"aggression": 1.0, "airborne": 1.0, "thrift": 0.6, "preparation": 1.0},
    {"survival": 0.0, "brinkmanship": 0.0, "extra_die": 0.0},
    {"hoarding": 0.6},
    {"card_thrift": 3.0},
    {"card_thrift": 0.3, "extra_die": 1.2},
)


def variations(opening: Plan) -> Iterator[Variation]:
    """Moods, a drive against each strong rival, each choice of stages, and then random mixtures."""
    situation, rng = opening.situation, opening.rng.about("mixtures")
    yield _NORMAL
    if not situation.turns_left:
        yield _ALL_OUT
    yield from MOODS
    for rival in sorted(situation.rivals, key=lambda r: -situation.rivalry[r])[:_RIVALS_TRIED]:
        yield {"enemy": rival, "conquest": 3.0, "aggression": 0.8}
    stages = [stage for stage in _BID_STAGES if stage >= situation.first_stage]
    choices = list(combinations(stages, min(len(stages), situation.bids_left)))
    yield from ({"stages": chosen} for chosen in choices)
    selling = [chosen for chosen in choices if SELL_STAGE in chosen] or choices
    for number in range(_MIXTURES):
        mixture = rng.pick(MOODS) | rng.pick(MOODS) | {DRAW: number}
        yield mixture | ({"stages": rng.pick(selling)} if number % 2 else {})


def style_and_draw(variation: Variation, rng: RandomStream) -> tuple[Style, RandomStream]:
    settings = BOLD | variation
    draw = rng.about(settings.pop(DRAW)) if DRAW in settings else rng
    return Style(**settings), draw


def is_optional(view: State, order: Order) -> bool:
    """Whether an order is a venture that may not repay its cost, unlike upkeep or a sale."""
    stage = stage_of(view, order) or 0
    return stage >= _FIRST_SPENDING_STAGE or isinstance(order, Mission)
