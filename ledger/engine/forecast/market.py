"""The prices that a player's trades may meet, in each of a fixed set of imagined turns."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from math import inf, sqrt
from random import Random
from statistics import NormalDist

from ledger.engine.forecast.prices import BUY_STAGE, SELL_STAGE, opening_space
from ledger.engine.forecast.rivals import History, Rivals, history_of
from ledger.game.state import State
from ledger.game.track import mean_price

TURNS = 80
"""How many are imagined. They are the same every time, so that a forecast never wavers."""
LEFT_OUT = TURNS // 20
"""At each end of a range."""

_IN_STEP = 0.45
"""How far rivals, who all see the same board, tend to decide alike."""
_SIZE_SPREAD = 0.35
"""The standard deviation of a lot, as a part of its likely size."""
_RECENTRINGS = 4
_LOWEST_TAKEN = 0.25
"""Where lots trade one by one, the part of the opening price below which rivals do not sell."""
_EARLIER_ORDERS = (0, 0, 1)
"""Equally likely numbers of a rival's own orders that come before any one of his lots."""

_EVEN = [(n + 0.5) / TURNS for n in range(TURNS)]
_NORMAL = [NormalDist().inv_cdf(share) for share in _EVEN]


@cache
def _shuffled(topic: str) -> list[int]:
    return Random(topic).sample(range(TURNS), TURNS)


@cache
def _ranks(topic: str, seat: int) -> list[int]:
    """A rank for each imagined turn, which leans the same way for every seat."""
    pairs = zip(_shuffled(topic), _shuffled(f"{topic} {seat}"), strict=True)
    scores = [_IN_STEP * _NORMAL[a] + sqrt(1 - _IN_STEP**2) * _NORMAL[b] for a, b in pairs]
    return [*map(sorted(scores).index, scores)]


@cache
def _places(stage: int, resource: str, seat: int) -> list[float]:
    """When a seat's lot comes, in goes round the table. The player's own n-th order comes at n."""
    earlier, dice = _shuffled(f"orders {resource} {seat}"), _shuffled(f"dice {stage} {seat}")
    own_dice = _shuffled(f"dice {stage}")
    return [
        _EARLIER_ORDERS[n * len(_EARLIER_ORDERS) // TURNS] + (theirs - ours + 0.5) / (TURNS + 1)
        for n, theirs, ours in zip(earlier, dice, own_dice, strict=True)
    ]


class MarketForecast:
    """Each list has one figure for each imagined turn."""

    def __init__(self, view: State, power: str, history: History | None = None) -> None:
        self.rivals, self._rules = Rivals(view, power, history or history_of(())), view.rules
        self._lots, self._volumes = cache(self._imagine_lots), cache(self._add_lots)
        self.prices = cache(self._prices)

    def opening_space(self, resource: str) -> int:
        return opening_space(self.rivals.view, resource)

    def _imagine_lots(self, resource: str, stage: int) -> dict[int, list[int]]:
        """By seat. A rival who trades one resource in an imagined turn tends to trade the rest."""
        lots = {}
        for seat, (chance, size, most) in enumerate(self.rivals.habits(resource, stage).values()):
            if trading := round(chance * TURNS) if most else 0:
                ranks = _ranks(f"trades {stage}", seat), _ranks(f"size {stage} {resource}", seat)
                sizes = _sizes(round(4 * size), most)
                lots[seat] = [sizes[b] if a < trading else 0 for a, b in zip(*ranks, strict=True)]
        return lots

    def _add_lots(self, resource: str, stage: int, before: int | None = None) -> list[int]:
        """What all rivals trade; or only what they trade before the player's n-th order."""
        lots = self._lots(resource, stage)
        if before is not None:
            lots = {
                seat: [
                    lot if place < before else 0
                    for lot, place in zip(own, _places(stage, resource, seat), strict=True)
                ]
                for seat, own in lots.items()
            }
        totals, patience = [0] * TURNS, self._patience(resource, stage)
        for own in lots.values():
            totals = [n + lot if n <= patience else n for n, lot in zip(totals, own, strict=True)]
        return totals

    def _patience(self, resource: str, stage: int) -> float:
        """How many units can be traded before rivals' price limits stop the rest."""
        if self._rules.options.pooled_market or stage == BUY_STAGE:
            return inf
        track, space = self._rules.market.track, self.opening_space(resource)
        return space - bisect_left(track, _LOWEST_TAKEN * track[space])

    def spaces_after_sales(self, resource: str, space: int) -> list[int]:
        """`space` is where the player's own sales alone would leave the price."""
        return [max(0, space - sold) for sold in self._volumes(resource, SELL_STAGE)]

    def _prices(
        self, resource: str, stage: int, space: int, bought: int, count: int, earlier_orders: int
    ) -> Sequence[int]:
        """For `count` units, after the player's own sales have left `space` and he has `bought`."""
        rules, selling = self._rules, stage == SELL_STAGE
        starts = [space] * TURNS if selling else self.spaces_after_sales(resource, space)
        if rules.options.pooled_market:
            volumes = self._volumes(resource, stage)
            cases = [(start, count + others) for start, others in zip(starts, volumes, strict=True)]
        else:
            volumes = self._volumes(resource, stage, min(earlier_orders, len(_EARLIER_ORDERS)))
            step = 1 if stage == BUY_STAGE else -1
            cases = [(s + bought + step * n, 1) for s, n in zip(starts, volumes, strict=True)]
        known = {case: mean_price(rules, *case, selling=selling) for case in set(cases)}
        return [known[case] for case in cases]


@cache
def _sizes(quarters: int, most: int) -> list[int]:
    """The lots, from least to largest, of a rival whose likely lot is so many quarter units."""
    size = centre = quarters / 4
    for _ in range(_RECENTRINGS):  # A full store cuts off the large lots, which lowers their mean.
        lots = [min(most, max(1, centre + _SIZE_SPREAD * size * z)) for z in _NORMAL]
        centre += size - sum(lots) / TURNS
    return [*map(round, lots)]
