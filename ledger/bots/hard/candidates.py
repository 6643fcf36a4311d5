"""The ways in which the hard bot varies the normal bot's judgment, to get packets worth trying."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from ledger.bots.planner.plan import Plan
from ledger.game.state import State
from ledger.orders.forms import Mission, Order
from ledger.rules.stages import stage_of

Variation = dict[str, Any]
"""New values for some fields of `Style`, or for DRAW."""
DRAW = "draw"
"""The planner leaves close choices of targets to chance. Each number draws those lots afresh."""

_BID_STAGES = (3, 4, 5, 6, 7)
_RIVALS_TRIED = 2
_DRAWS = 3
_FIRST_SPENDING_STAGE = 4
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
    """Other draws and moods, a drive against each strong rival, and each choice of stages."""
    situation = opening.situation
    yield from ({DRAW: number} for number in range(_DRAWS))
    yield from MOODS
    for rival in sorted(situation.rivals, key=lambda r: -situation.rivalry[r])[:_RIVALS_TRIED]:
        yield {"enemy": rival, "conquest": 3.0, "aggression": 0.8}
    stages = [stage for stage in _BID_STAGES if stage >= situation.first_stage]
    for chosen in combinations(stages, min(len(stages), situation.bids_left)):
        yield {"stages": chosen}


def is_optional(view: State, order: Order) -> bool:
    """Whether an order is a venture that may not repay its cost, unlike upkeep or a sale."""
    stage = stage_of(view, order) or 0
    return stage >= _FIRST_SPENDING_STAGE or isinstance(order, Mission)
