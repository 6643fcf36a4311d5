"""Roughly how much output a power's forces could take next turn, and how much it could lose."""

from typing import NamedTuple

from ledger.bots.evaluation.holdings import Holdings
from ledger.engine.forecast.rivals import logistic
from ledger.game.state import State

_ATTACKS_A_TURN = 3
_DEFENDERS_EDGE = 1.3


class Prizes(NamedTuple):
    """Each is in units of output a turn. A territory with no company counts as one."""

    neutral: float
    """In the best few territories next to its forces, by the chance of taking each."""
    rival: float
    threatened: float
    """Its own, by the chance that a rival next door would take it."""
    unguarded: float
    thinly_guarded: float
    """Its own, by how few paratroops would take it."""


class Fronts:
    def __init__(self, state: State, powers: list[Holdings]) -> None:
        self._state, self._board, units = state, state.rules.board, state.rules.units
        self._holders = {area: power for power in powers for area in power.territories}
        self._garrisons = {
            area: sum(
                [units[kind].firepower * n for own in here.values() for kind, n in own.items()]
            )
            for area, here in state.public.forces.items()
        }
        self._chances = {power: self._chances_of(power) for power in powers}

    def _chances_of(self, power: Holdings) -> dict[str, float]:
        """Of taking each territory next to its forces, with the strongest of them."""
        strongest: dict[str, int] = {}
        for area, firepower in power.firepower.items():
            for link in self._board.links(area) if firepower > 1 else ():
                if firepower > strongest.get(link, 0) and self._holders.get(link) is not power:
                    strongest[link] = firepower
        return {
            area: logistic((firepower - 1 - _DEFENDERS_EDGE * self._garrisons.get(area, 0)) / 1.5)
            for area, firepower in strongest.items()
            if self._board.is_land(area) and area not in self._state.public.nuked
        }

    def prizes(self, power: Holdings) -> Prizes:
        neutral, rival = [], []
        for area, chance in self._chances[power].items():
            if holder := self._holders.get(area):
                rival.append(chance * holder.yields.get(area, 1))
            else:
                companies = [self._board.companies[name] for name in self._board.companies_in(area)]
                neutral.append(chance * max(1, sum([company.output for company in companies])))
        threatened = unguarded = thinly_guarded = 0.0
        for area, output in power.yields.items():
            threatened += output * max([each.get(area, 0) for each in self._chances.values()])
            firepower = self._garrisons.get(area, 0)
            unguarded += output * (not firepower)
            thinly_guarded += output / (1 + firepower)
        return Prizes(_best_few(neutral), _best_few(rival), threatened, unguarded, thinly_guarded)


def _best_few(prizes: list[float]) -> float:
    return sum(sorted(prizes)[-_ATTACKS_A_TURN:])
