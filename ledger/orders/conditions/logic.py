"""Building and walking conditions. Each meaning is built in one shape, and so has one spelling."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec.structs import replace

from ledger.orders.forms import AllOf, AnyOf, Comparison, Condition, Holding, Not, SimpleTest

GROUPS = (AllOf, AnyOf)


def negated(condition: Condition) -> Condition:
    if isinstance(condition, Holding):
        return replace(condition, negated=not condition.negated)
    return condition.part if isinstance(condition, Not) else Not(condition)


def joined(kind: type[AllOf | AnyOf], conditions: Sequence[Condition]) -> Condition:
    if len(conditions) == 1:
        return conditions[0]
    return kind(tuple([part for each in conditions for part in parts_of(kind, each)]))


def parts_of(kind: type[AllOf | AnyOf], condition: Condition) -> tuple[Condition, ...]:
    return condition.parts if isinstance(condition, kind) else (condition,)


def simple_tests(
    conditions: Iterable[Condition], wanted: bool = True
) -> Iterator[tuple[SimpleTest, bool]]:
    """Each, with the value that would help the whole to hold."""
    for each in conditions:
        if type(each) is Holding or type(each) is Comparison:
            yield each, wanted
        elif isinstance(each, Not):
            yield from simple_tests([each.part], not wanted)
        elif isinstance(each, GROUPS):
            yield from simple_tests(each.parts, wanted)
        else:
            yield each, wanted


def rewritten(
    conditions: tuple[Condition, ...], change: Callable[[SimpleTest], Condition | bool]
) -> tuple[Condition, ...] | None:
    """A test may be changed for its value. None if the whole is then false."""
    whole = _rewritten(AllOf(conditions), change)
    if isinstance(whole, bool):
        return () if whole else None
    return parts_of(AllOf, whole)


def _rewritten(
    condition: Condition, change: Callable[[SimpleTest], Condition | bool]
) -> Condition | bool:
    if isinstance(condition, Not):
        part = _rewritten(condition.part, change)
        return not part if isinstance(part, bool) else negated(part)
    if not isinstance(condition, GROUPS):
        return change(condition)
    parts = [_rewritten(part, change) for part in condition.parts]
    deciding = isinstance(condition, AnyOf)
    if deciding in parts:
        return deciding
    left = [part for part in parts if not isinstance(part, bool)]
    return joined(type(condition), left) if left else not deciding
