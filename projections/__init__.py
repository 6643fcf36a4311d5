"""Everything that is read from the events: tables, sentences, reports and pictures.

The names in `__all__` are the public API, as docs/api.md describes it. The rest may change.
"""

from typing import TYPE_CHECKING

from ledger.lazy import lazy_names

if TYPE_CHECKING:
    from projections.detente import valuations
    from projections.officers import careers
    from projections.sentences import describe

__all__ = ["careers", "describe", "valuations"]

__getattr__ = lazy_names(
    __name__, {"careers": "officers", "describe": "sentences", "valuations": "detente"}
)
