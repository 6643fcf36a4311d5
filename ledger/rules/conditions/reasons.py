"""Why a condition does not hold, in words that tell its writer nothing new."""

from collections.abc import Iterator

from msgspec.structs import replace

from ledger.game.state import State
from ledger.orders import vocabulary
from ledger.orders.conditions import negated, spell_condition
from ledger.orders.forms import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    DeedTest,
    ForceTest,
    Holding,
    Not,
    OrderTest,
    SimpleTest,
)
from ledger.rules.conditions.truth import figure, holds, result_of
from ledger.rules.table import Lapse
from ledger.util.phrases import listed

RULE = "order.conditions"
_MOST_FACTS = 3


def unmet(state: State, power: str, conditions: tuple[Condition, ...]) -> Lapse:
    reason = "its condition does not hold"
    # Stored rounds give no more reason for these, and must play again word for word.
    if all(isinstance(test, Comparison | Holding) for test in conditions):
        return Lapse(reason, RULE)
    faults = _faults(state, power, AllOf(conditions), wanted=True)
    facts = [*dict.fromkeys(_fact(state, power, test) for test in faults)]
    return Lapse(f"{reason} ({listed(facts[:_MOST_FACTS])})", RULE)


def _faults(state: State, power: str, test: Condition, wanted: bool) -> Iterator[SimpleTest]:
    if holds(state, power, test) == wanted:
        return
    if isinstance(test, Not):
        yield from _faults(state, power, test.part, not wanted)
    elif isinstance(test, AllOf | AnyOf):
        for part in test.parts:
            yield from _faults(state, power, part, wanted)
    else:
        yield test


def _fact(state: State, power: str, test: SimpleTest) -> str:
    words, is_so = vocabulary(state), holds(state, power, test)
    if isinstance(test, OrderTest):
        outcome = {True: "succeeded", False: "failed", None: "has not been played"}
        return f"order {test.number} {outcome[result_of(state, power, test)]}"
    if isinstance(test, DeedTest):
        names = {"me": "you"} | {each: state.rules.name(each) for each in state.terms.players}
        told = replace(test, power=names.get(test.power, ""), victim=names.get(test.victim, ""))
        return spell_condition(told if is_so else negated(told), words)
    found = f" at {figure(state, power, test)}" if isinstance(test, ForceTest) else ""
    return f"'{spell_condition(test, words)}' is {str(is_so).lower()}{found}"
