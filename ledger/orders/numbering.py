"""The numbers by which a condition names an earlier order.

A turn's orders count from 1. Headers, comments, blank lines and lines that act at once, such as
press, do not count, so a packet means the same by mail, in a file, on the page and as it is stored.
"""

from bisect import bisect_left
from collections import defaultdict
from typing import Final

from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from ledger.orders.conditions import rewritten, simple_tests
from ledger.orders.forms import Comparison, Condition, Holding, Order, OrderTest, SimpleTest
from ledger.orders.words import OrderError

_PLAIN: Final = frozenset({Comparison, Holding})


@mypyc_attr(native_class=False)
class NumberingError(OrderError):
    """A line reads well, but tests no order that it can."""


def orders_tested(order: Order) -> list[OrderTest]:
    if not order.conditions or _PLAIN.issuperset(map(type, order.conditions)):
        return []
    return [test for test, _ in simple_tests(order.conditions) if isinstance(test, OrderTest)]


class Numbering:
    """Follows a packet down its lines."""

    def __init__(self) -> None:
        self._lines: defaultdict[int, list[int]] = defaultdict(list)
        self._orders: dict[int, Order | None] = {}
        self.turns: dict[int, int] = {}
        """By line, the turn of each order that counts."""

    def add(self, line: int, turn: int, order: Order | None) -> None:
        """A line that cannot be read has no order, but its writer has counted it."""
        if order is None or order.is_queued:
            self._lines[turn].append(line)
            self._orders[line] = order
            self.turns[line] = turn

    def number_of(self, line: int, turn: int) -> int:
        """0 unless the line is an order of that turn."""
        lines = self._lines[turn]
        place = bisect_left(lines, line)
        return place + 1 if lines[place : place + 1] == [line] else 0

    def line_of(self, number: int, turn: int) -> int:
        return self._lines[turn][number - 1]

    def resolved(self, order: Order, turn: int) -> Order:
        """The next line's order, with each that it tests named by its number."""
        if not order.conditions or not orders_tested(order):
            return order

        def resolve(test: SimpleTest) -> Condition:
            if not isinstance(test, OrderTest):
                return test
            return OrderTest(self._number_meant(test, turn), test.succeeded)

        return replace(order, conditions=rewritten(order.conditions, resolve))

    def _number_meant(self, test: OrderTest, turn: int) -> int:
        above = len(self._lines[turn])
        if test.counts == "order" and not test.number:
            raise NumberingError(
                "The order that this line tested is gone. Put another's number in place of '?', "
                "or remove the test."
            )
        meant = {above if test.counts == "above" else test.number}
        if test.counts == "line":
            meant.add(self.number_of(test.number, turn))
        possible = sorted(number for number in meant if 0 < number <= above)
        if not possible:
            choice = {0: "There is none", 1: "That is order 1"}.get(
                above, f"Those are 1 to {above}"
            )
            raise NumberingError(
                f"A condition can test only an order above it, for the same turn. {choice}."
            )
        if possible[1:]:
            by_line, by_count = possible
            raise NumberingError(
                f"'line {test.number}' could mean two orders. For the one on line {test.number} as "
                f"a receipt counts, write 'order {by_line}'. For the one on line "
                f"{self.line_of(by_count, turn)}, write 'order {by_count}'."
            )
        tested = self._orders[self.line_of(possible[0], turn)]
        if tested and not tested.has_outcome:
            raise NumberingError(
                f"Order {possible[0]} is of a kind that neither succeeds nor fails."
            )
        return possible[0]
