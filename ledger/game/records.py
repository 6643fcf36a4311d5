"""Bases for small values that are made by the thousand.

mypyc drops a class's keywords, so a Struct in a compiled module has to inherit its options.
"""

from msgspec import Struct


class Record(Struct, frozen=True, gc=False):
    """It must never be part of a reference cycle, as the garbage collector does not see it."""


class Row(Record, frozen=True, array_like=True):
    """A record that is stored as an array."""
