"""The referee: rules, orders and the event store.

The names in `__all__` are the public API, as docs/api.md describes it. The rest may change.
"""

from typing import TYPE_CHECKING

from ledger.lazy import lazy_names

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

__getattr__ = lazy_names(
    __name__,
    {
        "Event": "game.events",
        "Ledger": "application",
        "LedgerError": "game.errors",
        "NotFound": "game.errors",
        "NotReady": "game.errors",
        "Receipt": "receipts",
        "State": "game.state",
        "Status": "status",
        "StoreError": "game.errors",
    },
)
