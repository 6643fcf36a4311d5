"""How much of each costly thing a new packet may hold. A round is played under the store's lock."""

from collections import Counter

from ledger.game.ruleset import Ruleset
from ledger.orders.conditions import simple_tests
from ledger.orders.forms import Lot, Order
from ledger.orders.numbering import orders_tested
from ledger.orders.verbs import FORM_OF
from ledger.orders.verbs.declaration import LEGS, RAIDS, SEARCHES, TRADES, UNLIMITED_UNITS
from ledger.orders.words import OrderError

FEW_PIECES = 20

ORDERS = "orders"
CHARACTERS = "characters of orders, spelt in full"
TURNS = "'turn' lines"
CONDITIONS = "conditions"
ORDER_TESTS = "tests of whether an order succeeded"
OPEN_COUNTS = f"counts of 'up to' more than {FEW_PIECES} pieces"

MOST = {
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

    def __init__(self, rules: Ruleset) -> None:
        self._rules = rules
        self._counts: Counter[str] = Counter()

    def add(self, what: str, count: int = 1) -> None:
        self._counts[what] += count
        if count and self._counts[what] > MOST[what]:
            raise OrderError(f"A packet holds at most {MOST[what]:,} {what}.")

    def add_line(self, length: int, order: Order | None) -> None:
        """A line that cannot be read has no order."""
        if not (order and order.is_message):
            self.add(ORDERS)
            self.add(CHARACTERS, length)
        if order is None:
            return
        if order.conditions:
            self.add(CONDITIONS, len([*simple_tests(order.conditions)]))
            if tested := orders_tested(order):
                self.add(ORDER_TESTS, len(tested))
        if (form := FORM_OF[type(order)]).counts_as:
            self.add(form.counts_as, form.count(order, self._rules))
        for lot in open_lots(order):
            self.add(OPEN_COUNTS, lot.count > FEW_PIECES)


def open_lots(order: Order) -> list[Lot]:
    """The `up to` lots that the rules fit by trying each count, from the largest down."""
    form = FORM_OF.get(type(order))
    return [lot for lot in form.fitted(order) if lot.up_to] if form and form.fitted else []
