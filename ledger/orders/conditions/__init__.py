"""The tests between `if` and the colon."""

from ledger.orders.conditions.logic import joined, negated, rewritten, simple_tests
from ledger.orders.conditions.reading import FORM, read_conditions
from ledger.orders.conditions.spelling import spell_condition, spell_conditions

__all__ = [
    "FORM",
    "joined",
    "negated",
    "read_conditions",
    "rewritten",
    "simple_tests",
    "spell_condition",
    "spell_conditions",
]
