"""Conditions that cannot change, and limits that cannot bind or be met, with their likely meaning.

Such a line is legal, so it is filed as written. Only its author's own holdings are looked at.
"""

from collections.abc import Iterable
from itertools import combinations, repeat

from msgspec.structs import replace

from ledger.engine.forecast.prices import opening_price
from ledger.game.accounts import NEUTRALS
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.game.state import STRIKES, State
from ledger.orders import vocabulary
from ledger.orders.conditions import simple_tests, spell_condition
from ledger.orders.forms import (
    Comparison,
    DeedTest,
    ForceTest,
    Holding,
    Mission,
    Order,
    SimpleTest,
    Standing,
    StrengthTest,
)
from ledger.orders.standing.strength_tests import spell_test
from ledger.orders.verbs import FORM_OF
from ledger.orders.verbs.declaration import PriceLimit, SearchLimit
from ledger.rules.conditions.truth import OPERATORS
from ledger.rules.stages import stage_of

_FAR = 20
"""A figure this many times smaller or larger than what it is set against is suspect."""
_MOST_PAIRED = 8  # A packet is filed under a lock, and pairs grow as the square.


def figure_warnings(state: State, power: str, order: Order) -> list[str]:
    warnings = _on_conditions(state, power, order) if order.conditions else []
    figures = FORM_OF[type(order)].figures
    for figure in figures(order) if figures else ():
        match figure:
            case PriceLimit():
                warning = _on_price_limit(state, figure)
            case SearchLimit():
                warning = _on_search_limit(state, figure.amount)
            case StrengthTest():
                warning = _on_strength(figure)
            case _:
                warning = _on_sum(state, power, figure)
        if warning:
            warnings.append(warning)
    return [*dict.fromkeys(warnings)] if warnings else warnings


def _on_conditions(state: State, power: str, order: Order) -> list[str]:
    warnings = []
    for test, _ in simple_tests(order.conditions):
        if warning := _on_test(state, power, order, test):
            warnings.append(warning)
    if warnings or len(order.conditions) == 1:
        return warnings
    tests = [test for test in order.conditions if isinstance(test, Comparison | Holding)]
    for first, second in combinations(tests[:_MOST_PAIRED], 2):
        if _exclude_each_other(state, power, first, second):
            both = f"{_quoted(state, first)} and {_quoted(state, second)}"
            return [f"{both} are never both true. For either one, join them with `or`."]
    return []


def _on_test(state: State, power: str, order: Order, test: SimpleTest) -> str:
    match test:
        case Holding():
            return _on_holder(state, test)
        case Comparison():
            return _on_comparison(state, power, test)
        case DeedTest():
            return _on_deed(state, order, test)
        case ForceTest() if verdict := _verdict(
            test.operator, test.value, _around([test.value], None)
        ):
            return f"{_quoted(state, test)} is {verdict} true. For none, write `= 0`."
    return ""


def _on_deed(state: State, order: Order, test: DeedTest) -> str:
    """An order that is played before Stage 4's battles cannot answer them."""
    is_to_come = test.when == "this turn" and state.public.round.first_stage <= 4
    if test.act not in {*STRIKES, "breach"} or not is_to_come:
        return ""
    verdict = "never true here" if test.act in STRIKES else "true here only after a mission"
    opening = f"{_quoted(state, test)} is {verdict}"
    if isinstance(order, Standing):
        return f"{opening}: this line is taken up as the round opens."
    if isinstance(order, Mission) and order.stage <= 4:
        return f"{opening}: this mission goes before any attack. Add `at stage 5`."
    if (stage := stage_of(state, order) or 4) < 4:
        return f"{opening}: Stage {stage} comes before any attack. Did you mean `last turn`?"
    return ""


def _quoted(state: State, test: SimpleTest) -> str:
    return f"`{spell_condition(test, vocabulary(state))}`"


def _verdict(operator: str, figure: int, values: Iterable[int]) -> str:
    """`always` or `never`, if the test comes out the same for every value."""
    outcomes = set(map(OPERATORS[operator], values, repeat(figure)))
    return "" if len(outcomes) > 1 else "always" if True in outcomes else "never"


def _around(figures: Iterable[int], most: int | None) -> set[int]:
    """Enough of the numbers from 0 to `most` to give every outcome of a test of these figures."""
    values = {0}
    for figure in figures:
        for value in (figure - 1, figure, figure + 1):
            if value > 0:
                values.add(value if most is None or value < most else most)
    return values


def _most(state: State, power: str, item: str) -> int | None:
    if item == "cash":
        return None
    if item == "debt":
        return max(state.rules.money.debt_limit, state.debt(power))
    return state.stock(power, item) + state.room(power, item)


def _values(state: State, power: str, *tests: Comparison) -> Iterable[int]:
    if tests[0].subject == "price":
        return state.rules.market.track
    return _around([test.value for test in tests], _most(state, power, tests[0].item))


def _on_comparison(state: State, power: str, test: Comparison) -> str:
    verdict = _verdict(test.operator, test.value, _values(state, power, test))
    if test.subject == "price":
        return _on_price_test(state, test, verdict)
    most = _most(state, power, test.item)
    if not verdict:
        return _on_sum(state, power, test.value) if test.item in ("cash", "debt") else ""
    opening = f"{_quoted(state, test)} is {verdict} true"
    if most is None or not test.value:
        having, operator = ("none", "=") if verdict == "never" else ("some", ">")
        meant = _quoted(state, replace(test, operator=operator))
        return f"{opening}: it cannot fall below 0. For having {having}, write {meant}."
    if test.item == "debt":
        return f"{opening}: you can owe at most {money(most)}. Money is counted in millions."
    opening += f": it tests your stock, and you can store {most}."
    if test.item in RESOURCES and test.value > most:
        return f"{opening} For the price, write {_quoted(state, replace(test, subject='price'))}."
    store, operator = ("a full store", ">=") if verdict == "never" else ("a store with room", "<")
    meant = _quoted(state, replace(test, operator=operator, value=most))
    return f"{opening} For {store}, write {meant}."


def _on_price_test(state: State, test: Comparison, verdict: str) -> str:
    track = state.rules.market.track
    if verdict:
        opening = f"is {verdict} true: {_range(state)}"
    elif _is_like_a_count(state, test.item, test.value):
        opening = f"changes only if the price falls to about {money(test.value)}."
    else:
        return ""
    if test.value <= state.rules.market.storage:
        advice = f" For your stock, write {_quoted(state, replace(test, subject='own'))}."
    elif min(track) < test.value < max(track):
        nearest = min(track, key=lambda price: abs(price - test.value))
        opening = f"is {verdict} true: the price is never exactly {money(test.value)}."
        advice = f" The nearest is {money(nearest)}. For a range, use `<` or `>`."
    else:
        advice = _in_millions(state, test.value)
    return f"{_quoted(state, test)} {opening}{advice}"


def _range(state: State) -> str:
    track = state.rules.market.track
    return f"prices run from {money(min(track))} to {money(max(track))}."


def _is_like_a_count(state: State, resource: str, price: int) -> bool:
    return price <= state.rules.market.storage and price * _FAR < opening_price(state, resource)


def _in_millions(state: State, figure: int) -> str:
    """For a price that is off the track by a power of ten."""
    track = state.rules.market.track
    scaled = [figure * 10, *(figure // scale for scale in (10, 100, 1000) if not figure % scale)]
    meant = [price for price in scaled if min(track) < price < max(track) and figure not in track]
    example = f": for {money(meant[0])}, write {meant[0]}" if meant else ""
    return f" They are counted in millions{example}."


def _on_price_limit(state: State, limit: PriceLimit) -> str:
    lot, price, track = limit.lot, limit.price, state.rules.market.track
    if verdict := _verdict(">=" if limit.keyword == "min" else "<=", price, track):
        outcome = "stops nothing" if verdict == "always" else "can never be met"
        opening = f"{outcome}: {_range(state)}"
    elif _is_like_a_count(state, lot.kind, price):
        opening = f"sets a price of only {money(price)}."
    else:
        return ""
    each = price // lot.count
    if price <= state.rules.market.storage:
        today = opening_price(state, lot.kind)
        advice = f" It is a price in millions, such as `{limit.keyword} {today}`, and not a count."
    elif lot.count > 1 and min(track) < each < max(track):
        total = f"for {money(price)} in all, write `{limit.keyword} {each}`"
        advice = f" It is the price of each one: {total}."
    elif price in track:
        advice = " For any price, leave it out."
    else:
        advice = _in_millions(state, price)
    return f"`{limit.keyword} {price}` {opening}{advice}"


def _on_search_limit(state: State, amount: int) -> str:
    search = state.rules.search
    deck = search.card_price * (len(state.rules.board.companies) + sum(search.cards.values()))
    if amount > deck > 0:
        whole = f"the whole deck costs {money(deck)}"
        return f"`max {amount}` stops nothing: {whole}. Money is counted in millions."
    if amount >= search.card_price:
        return ""
    opening = f"`max {amount}` can never be met: one card costs {money(search.card_price)}."
    if not 0 < amount <= _FAR:
        return f"{opening} It is the most to spend on all the cards."
    cards = f"For that many cards, write `max {amount * search.card_price}`"
    return f"{opening} {cards}; for billions, `max {amount}bn`."


def _on_sum(state: State, power: str, amount: int) -> str:
    step = state.rules.money.loan_step
    opening = f"Money is counted in millions, so {amount} is {money(amount)}."
    if 0 < amount * _FAR < step:
        return f"{opening} For {money(amount * 1000)}, write `{amount}bn`."
    if amount > _FAR * max(state.cash(power), state.rules.start.cash, step):
        return f"{opening} For {money(amount // 1000)}, write `{amount // 1000}`."
    return ""


def _on_strength(test: StrengthTest) -> str:
    figure, most = test.value, 100 if test.subject == "odds" else None
    if figure is None or not (verdict := _verdict(test.operator, figure, _around([figure], most))):
        return ""
    advice = "Odds run from 0% to 100%" if most else "To compare with the enemy's, write `theirs`"
    return f"`{spell_test(test)}` is {verdict} true. {advice}."


def _on_holder(state: State, test: Holding) -> str:
    if test.holder not in NEUTRALS or state.rules.uses("warlords") or state.areas_of(test.holder):
        return ""
    opening = f"{_quoted(state, test)} is {'always' if test.negated else 'never'} true"
    meant = _quoted(state, replace(test, holder="nobody"))
    return f"{opening}: this game has no {test.holder}s. For an empty area, write {meant}."


def _exclude_each_other(
    state: State, power: str, first: Comparison | Holding, second: Comparison | Holding
) -> bool:
    if isinstance(first, Comparison) and isinstance(second, Comparison):
        return (first.subject, first.item) == (second.subject, second.item) and not any(
            all(OPERATORS[test.operator](value, test.value) for test in (first, second))
            for value in _values(state, power, first, second)
        )
    if not (isinstance(first, Holding) and isinstance(second, Holding)):
        return False
    holders = {power if test.holder == "me" else test.holder for test in (first, second)}
    if first.area != second.area or len(holders) == 1:
        return first.area == second.area and first.negated != second.negated
    is_shared = not state.rules.board.is_land(first.area) and "nobody" not in holders
    return not (first.negated or second.negated or is_shared)
