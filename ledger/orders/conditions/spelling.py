"""A condition in its one standard spelling. Brackets show every grouping."""

from collections.abc import Sequence

from ledger.orders.conditions.happenings import WORDINGS
from ledger.orders.conditions.logic import GROUPS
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
    PactTest,
)
from ledger.orders.names import Vocabulary


def spell_conditions(conditions: Sequence[Condition], names: Vocabulary, joint: str = "and") -> str:
    if len(conditions) == 1:
        return spell_condition(conditions[0], names)
    return f" {joint} ".join(
        ("({})" if isinstance(each, GROUPS) else "{}").format(spell_condition(each, names))
        for each in conditions
    )


def spell_condition(test: Condition, names: Vocabulary) -> str:
    match test:
        case Comparison():
            subject = f"{test.item} price" if test.subject == "price" else names.plural(test.item)
            return f"{subject} {test.operator} {test.value}"
        case Holding(holder="me"):
            return f"I {'do not hold' if test.negated else 'hold'} {test.area}"
        case Holding():
            return f"{test.holder} {'does not hold' if test.negated else 'holds'} {test.area}"
        case ForceTest():
            owner = "my" if test.owner == "me" else test.owner
            pieces = f"{owner} {names.plural(test.kind) or 'units'}".strip()
            return f"{pieces} in {test.area} {test.operator} {test.value}"
        case AllOf() | AnyOf():
            return spell_conditions(test.parts, names, "or" if isinstance(test, AnyOf) else "and")
        case Not(DeedTest() | PactTest() | OrderTest() as part):
            return _happening(part, is_so=False)
        case Not():
            return f"not ({spell_condition(test.part, names)})"
    return _happening(test, is_so=True)


def _happening(test: DeedTest | PactTest | OrderTest, is_so: bool) -> str:
    if isinstance(test, DeedTest):
        return _deed(test, is_so)
    if isinstance(test, OrderTest):
        verb = "succeed" if test.succeeded else "fail"
        order = "that" if test.counts == "above" else f"{test.counts} {test.number or '?'}"
        return f"{order} {verb}ed" if is_so else f"{order} did not {verb}"
    if test.power == "me":
        return f"my pact with {test.partner} {'stands' if is_so else 'does not stand'}"
    return f"{test.power} has {'a' if is_so else 'no'} pact with {test.partner}"


def _deed(test: DeedTest, is_so: bool) -> str:
    wording = WORDINGS[test.act]
    power = test.power or ("anyone" if is_so else "nobody")
    verb = wording.past if is_so or not test.power else wording.denied
    whom = " in ".join(filter(None, (test.victim, test.area)))
    if test.act not in ("breach", "nonpayment"):
        whom = whom or "anyone"
    return " ".join(filter(None, (power, verb, whom and wording.preposition, whom, test.when)))
