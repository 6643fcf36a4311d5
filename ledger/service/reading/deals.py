"""Reading a game's deals, without decoding the events that lie between them."""

from typing import get_args

from ledger.game import events as ev
from ledger.service.reading.sight import Sight
from ledger.store.selection import before, select_events, visible_to
from ledger.store.store import Store

_KINDS = (*get_args(ev.OfDeal), ev.DefaultAnnounced, ev.PositionSet, ev.SecretsSet)


def deal_events(store: Store, game: str, sight: Sight, upto: int) -> list[ev.Event]:
    """All that a viewer may see of deals, with the starting position, which may hold some."""
    found = select_events(store, game, _KINDS, visible_to(sight.of_play), before(upto + 1))
    return list(sight.events(found))
