"""Every type of order has a handler, and one that has none is an error."""

import inspect

import pytest

from ledger.orders import forms
from ledger.rules.order_queue import Item
from ledger.rules.stages import OrderQueues

ORDER_TYPES = [
    kind
    for _, kind in inspect.getmembers(forms, inspect.isclass)
    if issubclass(kind, forms.Order) and not kind.__subclasses__()
]


def line_of(kind):
    required = [p for p in inspect.signature(kind).parameters.values() if p.default is p.empty]
    return Item("usa", 1, "", kind(**{parameter.name: None for parameter in required}))


def test_every_order_type_has_a_handler():
    assert len(ORDER_TYPES) > 40
    OrderQueues([line_of(kind) for kind in ORDER_TYPES])


@pytest.mark.parametrize("base", [forms.Order, forms.Mission, forms.Sell])
def test_an_order_type_with_no_handler_raises(base):
    class Blockade(base, frozen=True):
        pass

    with pytest.raises(NotImplementedError, match="No rule handles Blockade orders"):
        OrderQueues([line_of(Blockade)])
