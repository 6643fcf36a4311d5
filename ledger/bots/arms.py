"""Counting missiles, satellites and the demand for them, for the planner and the evaluation."""

from collections.abc import Mapping
from math import ceil, sqrt

from ledger.game.state import State
from ledger.rules.war.interception import chance_to_intercept

WILLING_CHAMPIONS = 0.8
"""The part of the bystanders' satellites to expect in a target's defense."""
_SCATTER = 0.22
"""How far the luck of the satellites lets missiles through that they should stop."""
_SPARE_MISSILES = 1.1
"""A firer allows for this many times the interceptions that he expects."""


def interceptions(state: State, power: str, champion: bool = False) -> float:
    """How many missiles of a salvo a power's satellites should stop."""
    weapons = state.rules.weapons
    return sum(
        [
            count * chance_to_intercept(weapons[k].champion_hits if champion else weapons[k].hits)
            for k in state.rules.weapon_kinds("satellite")
            if (count := state.stock(power, k))
        ]
    )


def missiles_landing(salvo: int, stopped: float) -> float:
    """How many get through, on average."""
    margin = salvo - stopped
    return min(salvo, (margin + sqrt(margin * margin + _SCATTER * stopped)) / 2)


def chance_to_cover(homes: int, salvo: int, shield: float, landing: float) -> float:
    """That a salvo hits every home, though the victim's own satellites all guard one of them."""
    return max(0, min(1, salvo // homes - shield)) * max(0, min(1, landing - homes + 1))


def spare_missiles(stopped: float) -> int:
    """How many to add to a salvo, so that every target is still hit."""
    return ceil(_SPARE_MISSILES * stopped)


class Champions:
    """The satellites that might defend someone else."""

    def __init__(self, state: State, willing: Mapping[str, float]) -> None:
        """`willing` is the part of the bystanders who would defend each power."""
        self._stops = {power: interceptions(state, power, champion=True) for power in willing}
        self._all, self._willing = sum(self._stops.values()), willing

    def stop(self, target: str, firer: str = "") -> float:
        """How many missiles the bystanders should stop."""
        others = self._all - self._stops[target] - self._stops.get(firer, 0)
        return self._willing[target] * max(0, others)


def dealers_room(state: State, area: str, kind: str) -> int:
    """How many more of a weapon or unit the warlord or pirate in an area would buy at once."""
    rules = state.rules
    if kind in rules.weapons:
        held = state.public.arsenals.get(area, {})
    elif rules.board.is_land(area):
        here = state.public.forces[area]
        held = here[state.holder(area)] if len(here) > 1 else next(iter(here.values()))
    else:
        return 0
    room = max(0, (rules.piece(kind).neutral.limit or rules.market.storage) - held.get(kind, 0))
    return min(room, rules.neutrals.largest_sale or room)
