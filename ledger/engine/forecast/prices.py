"""Where the market will stand when anyone can next trade, and how it works in this game."""

from collections.abc import Iterator

from ledger.game.ruleset import Ruleset, money
from ledger.game.state import State
from ledger.game.track import mean_price, recovered_space, space_of
from ledger.util.phrases import counted

SELL_STAGE, BUY_STAGE = 3, 7


def resets_first(view: State) -> bool:
    """Whether the prices return to their start before anyone can trade again."""
    public = view.public
    between_turns = public.stage == 0 or (public.stage == 7 and not public.stage_seq)
    return view.rules.options.prices_reset and between_turns and not public.ending


def opening_space(view: State, resource: str) -> int:
    """The space of the track from which the next trade starts."""
    rules = view.rules
    if resets_first(view) or resource not in view.public.market:
        return space_of(rules, rules.market.start)
    return min(view.public.market[resource], len(rules.market.track) - 1)


def opening_price(view: State, resource: str) -> int:
    return view.rules.market.track[opening_space(view, resource)]


def sales_are_over(view: State) -> bool:
    """Whether this turn's next trade can only be a purchase."""
    public = view.public
    return not public.ending and SELL_STAGE <= public.stage - bool(public.stage_seq) < BUY_STAGE


def first_price(view: State, resource: str, *, selling: bool) -> int:
    """What the next unit sold would bring, or the next one bought would cost."""
    rules = view.rules
    space = opening_space(view, resource)
    if selling and sales_are_over(view):
        space = recovered_space(rules, space)
    return mean_price(rules, space, 1, selling=selling)


def how_lots_trade(rules: Ruleset) -> str:
    if rules.options.pooled_market:
        return "Everyone's lots clear together, at the average of the prices that they cross."
    return "A whole lot trades at the price of its moment, so going first pays."


def market_rules(rules: Ruleset) -> Iterator[str]:
    """How a trade is priced, in sentences."""
    yield "Each unit sold lowers the price a step, and each one bought raises it."
    yield how_lots_trade(rules)
    if rules.market.spread:
        yield f"Buying costs {counted(rules.market.spread, 'step')} more than the price shown."
    if rules.options.prices_reset:
        yield f"Prices return to {money(rules.market.start)} as each turn opens."
    elif percent := rules.market.recovery_percent:
        top = money(rules.market.track[-1])
        yield f"Between turns, each price climbs {percent}% of the way to {top}."
