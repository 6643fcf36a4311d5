"""The referee: rules, orders and the event store.

The names in `__all__` are the public API, as docs/api.md describes it. The rest may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ledger.application import Ledger
    from ledger.game.errors import LedgerError, NotFound, NotReady, StoreError
    from ledger.game.events import Event
    from ledger.game.state import State
    from ledger.receipts import Receipt
    from ledger.status import Status

__all__ = [
    "Event",
    "Ledger",
    "LedgerError",
    "NotFound",
    "NotReady",
    "Receipt",
    "State",
    "Status",
    "StoreError",
]

_HOMES = {
    "Event": "game.events",
    "Ledger": "application",
    "Receipt": "receipts",
    "State": "game.state",
    "Status": "status",
}


def __getattr__(name: str) -> object:
    """Import on first use, so that a command pays only for the parts that it needs."""
    if name not in __all__:
        raise AttributeError(f"module 'ledger' has no attribute '{name}'")
    return getattr(import_module(f"ledger.{_HOMES.get(name, 'game.errors')}"), name)
