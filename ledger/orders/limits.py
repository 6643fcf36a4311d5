"""How much of each costly thing a new packet may hold. A round is played under the store's lock."""

from collections.abc import Iterable
from typing import Final

from ledger.game.ruleset import Ruleset
from ledger.orders.conditions import simple_tests
from ledger.orders.forms import Lot, Order
from ledger.orders.numbering import orders_tested
from ledger.orders.verbs import FORM_OF
from ledger.orders.verbs.declaration import LEGS, RAIDS, SEARCHES, TRADES, UNLIMITED_UNITS
from ledger.orders.words import OrderError

FEW_PIECES: Final = 20

ORDERS: Final = "orders"
CHARACTERS: Final = "characters of orders, spelt in full"
TURNS: Final = "'turn' lines"
CONDITIONS: Final = "conditions"
ORDER_TESTS: Final = "tests of whether an order succeeded"
OPEN_COUNTS: Final = f"counts of 'up to' more than {FEW_PIECES} pieces"

MOST: Final = {
    ORDERS: 500,
    CHARACTERS: 40_000,
    TURNS: 50,
    CONDITIONS: 500,
    ORDER_TESTS: 50,
    LEGS: 150,
    OPEN_COUNTS: 50,
    TRADES: 100,
    SEARCHES: 30,
    RAIDS: 30,
    UNLIMITED_UNITS: 1_000,
}


class PacketSize:
    """Counts a packet as it is read, so that one past a limit is refused before the rest is."""

    def __init__(self) -> None:
        self._left = MOST.copy()

    def add(self, sizes: Iterable[tuple[str, int]]) -> None:
        left = self._left
        for what, count in sizes:
            left[what] -= count
            if left[what] < 0 and count:
                raise OrderError(f"A packet holds at most {MOST[what]:,} {what}.")


def sizes_of(length: int, order: Order | None, rules: Ruleset) -> list[tuple[str, int]]:
    """What a line counts for against each limit. One that cannot be read has no order."""
    sizes = [] if order and order.is_message else [(ORDERS, 1), (CHARACTERS, length)]
    if order is None:
        return sizes
    if order.conditions:
        sizes.append((CONDITIONS, len([*simple_tests(order.conditions)])))
        if tested := orders_tested(order):
            sizes.append((ORDER_TESTS, len(tested)))
    form = FORM_OF[type(order)]
    if form.counts_as:
        sizes.append((form.counts_as, form.count(order, rules)))
    for lot in open_lots(order) if form.fitted else ():
        if lot.count > FEW_PIECES:
            sizes.append((OPEN_COUNTS, 1))
    return sizes


def open_lots(order: Order) -> list[Lot]:
    """The `up to` lots that the rules fit by trying each count, from the largest down."""
    form = FORM_OF.get(type(order))
    return [lot for lot in form.fitted(order) if lot.up_to] if form and form.fitted else []
