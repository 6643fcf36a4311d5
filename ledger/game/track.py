"""The market's track of prices. A panel can ask these without loading the order language."""

from ledger.game.ruleset import Ruleset
from ledger.game.state import State


def space_of(rules: Ruleset, price: int) -> int:
    """The upper of the spaces that show a price."""
    track = rules.market.track
    return len(track) - 1 - track[::-1].index(price)


def nearest_price(rules: Ruleset, price: int) -> int:
    return min(rules.market.track, key=lambda shown: abs(shown - price))


def markers_on(rules: Ruleset, state: State) -> dict[str, int]:
    """The spaces that keep a game's prices, or the nearest, if these rules have another track."""
    if rules.market.track == state.rules.market.track:
        return {}
    prices = {resource: state.price(resource) for resource in state.public.market}
    return {resource: space_of(rules, nearest_price(rules, p)) for resource, p in prices.items()}


def mean_price(rules: Ruleset, space: int, count: int, *, selling: bool) -> int:
    """The mean of the spaces that so many units cross. It is the price in a pooled market."""
    track, last = rules.market.track, len(rules.market.track) - 1
    low = space - count + 1 if selling else space + rules.market.spread
    below, above = min(count, max(0, -low)), min(count, max(0, low + count - 1 - last))
    within = track[max(0, low) : max(0, low + count)]
    return (below * track[0] + sum(within) + above * track[last]) // count


def recovered_space(rules: Ruleset, space: int) -> int:
    """Where the marker stands as the next turn opens, if it ends this one on `space`."""
    if rules.options.prices_reset:
        return space_of(rules, rules.market.start)
    return space + (len(rules.market.track) - 1 - space) * rules.market.recovery_percent // 100
