"""The orders of a stage that wait for something to react to."""

from ledger.orders import forms
from ledger.orders.numbering import orders_tested
from ledger.rules.conditions.reasons import unmet
from ledger.rules.conditions.truth import tested_line
from ledger.rules.order_queue import Item, must_wait, refuse
from ledger.rules.table import Table


class WaitingOrders:
    """Each power's stay in the sequence written."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._items: list[Item] = []

    def put_off(self, item: Item) -> bool:
        """Research and the pooled market are each played once, so neither can wait."""
        order, table = item.order, self._table
        if not order.conditions or isinstance(order, forms.Research):
            return False
        is_pooled = isinstance(order, forms.MarketOrder) and table.rules.options.pooled_market
        if waits := not is_pooled and must_wait(table.state, item):
            self._items.append(item)
        return waits

    def take_when_one_can_go(self) -> list[Item]:
        """All that still wait, or none once they have all lapsed.

        Those that others wait on lapse first, since that may set off an attack to react to.
        """
        items, self._items = self._items, []
        state = self._table.state
        if not all(must_wait(state, item) for item in items):
            return items
        left = {(item.power, item.line): item for item in items}
        awaits = {
            key: [(item.power, tested_line(state, item.power, test)) for test in tests]
            for key, item in left.items()
            if (tests := orders_tested(item.order))
        }
        while awaited := {key for keys in awaits.values() for key in keys if key in left}:
            for key in dict(sorted(awaited, reverse=True)).items():  # Each power's first.
                self._lapse(left.pop(key))
                awaits.pop(key, None)
            if not all(must_wait(state, left[key]) for key in awaits):
                return [*left.values()]
        for item in left.values():
            self._lapse(item)
        return []

    def _lapse(self, item: Item) -> None:
        refuse(self._table, item, unmet(self._table.state, item.power, item.order.conditions))
