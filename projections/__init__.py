"""Everything that is read from the events: tables, sentences, reports and pictures.

The names in `__all__` are the public API, as docs/api.md describes it. The rest may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from projections.detente import valuations
    from projections.officers import careers
    from projections.sentences import describe

__all__ = ["careers", "describe", "valuations"]

_HOMES = {"careers": "officers", "describe": "sentences", "valuations": "detente"}


def __getattr__(name: str) -> object:
    """Import on first use, so that a command pays only for the parts that it needs."""
    if name not in _HOMES:
        raise AttributeError(f"module 'projections' has no attribute '{name}'")
    return getattr(import_module(f"projections.{_HOMES[name]}"), name)
