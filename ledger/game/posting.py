"""Posting an event's transfers to the accounts in a state."""

from typing import Any, Final

from ledger.game.accounts import BANK, Transfers, locate
from ledger.game.state import State

_PLACES_KEPT: Final = 8192
_places: Final[dict[str, tuple[str, str, str]]] = {}


def post(state: State, transfers: Transfers) -> None:
    """A view skips the accounts that it does not hold."""
    for transfer in transfers:
        if transfer.source != BANK:
            _post(state, transfer.source, transfer.item, -transfer.count)
        if transfer.sink != BANK:
            _post(state, transfer.sink, transfer.item, transfer.count)


def _place(account: str) -> tuple[str, str, str]:
    """`locate` as a plain tuple from a plain dict, which is several times faster."""
    if (place := _places.get(account)) is None:
        if len(_places) >= _PLACES_KEPT:
            _places.clear()
        book, owner, area = locate(account)
        place = _places[account] = book, owner, area
    return place


def _post(state: State, account: str, item: str, change: int) -> None:
    book, owner, area = _place(account)
    if book == "stocks":
        counts = state.public.stocks[owner]
    elif not area:
        if owner not in state.private:
            return
        private = state.private[owner]
        counts = private.vault if book == "vault" else getattr(private, book)
    elif owner:
        counts = getattr(state.public, book).setdefault(area, {}).setdefault(owner, {})
    else:
        counts = state.public.arsenals.setdefault(area, {})
    if total := counts.get(item, 0) + change:
        counts[item] = total
        return
    counts.pop(item, None)
    if area and not counts:
        prune(getattr(state.public, book), area, owner)


def prune(book: dict[str, Any], area: str, owner: str) -> None:
    book[area].pop(owner, None)
    if not book[area]:
        del book[area]
