"""Forecasts of market prices, from the track and from what the other powers have to trade."""

from ledger.engine.forecast.prices import opening_space, sales_are_over
from ledger.game.state import State
from ledger.game.track import recovered_space, space_of

SOLD_SHARE = 0.7
"""The part of its production that a power usually sells."""
_FIRST_SELLER_CHANCE = 0.4
"""Where each lot moves the price for the next, a seller is often too late."""


def average_price(track: tuple[int, ...], space: int, volume: int) -> float:
    """The mean of the spaces crossed by a purchase, or by a sale if `volume` is negative."""
    last, count = len(track) - 1, max(1, abs(volume))
    space = max(0, min(last, space))
    low, high = (space - count + 1, space) if volume < 0 else (space, space + count - 1)
    beyond = max(0, -low) * track[0] + max(0, high - last) * track[last]
    return (sum(track[max(low, 0) : high + 1]) + beyond) / count


def usual_price(view: State, resource: str, total_output: int) -> float:
    """What one more unit of a resource will fetch next turn, if this one is ordinary."""
    rules = view.rules
    if not rules.options.pooled_market:
        return rules.market.start * _FIRST_SELLER_CHANCE
    volume, space = max(1, round(total_output * SOLD_SHARE)), space_of(rules, rules.market.start)
    if rules.market.recovery_percent:
        to_come = 0 if sales_are_over(view) else volume
        space = recovered_space(rules, max(0, opening_space(view, resource) - to_come))
    return average_price(rules.market.track, space, -volume)
