"""The Deals tab, and the offers that wait for a player."""

from typing import Any

from msgspec import Struct

from ledger.engine.choices.forms.deals import counter_form
from ledger.frontends.web.access import Viewer
from ledger.game.state import State
from projections.deals.history import game_deals
from projections.deals.live import live_row
from projections.deals.model import DealRow, Due, Word

_MOST_ENDED = 30
"""Of each status."""


class OfferData(Struct, frozen=True):
    deal: DealRow
    form: str
    values: dict[str, Any]
    """The form in which to counter it, filled in with its terms."""


class DealsData(Struct, frozen=True):
    deals: list[DealRow]
    """The latest first."""
    left_out: int
    due: list[Due]
    record: list[Word]


def offers_to(view: State, power: str) -> list[OfferData]:
    waiting = [d for d in view.deals(power) if d.status == "offered" and power not in d.consents]
    if not waiting or view.public.ending:
        return []
    return [OfferData(live_row(view, d, power), *counter_form(d, power)) for d in waiting]


def deals_data(viewer: Viewer) -> DealsData:
    found = game_deals(viewer.ledger, viewer.game, viewer=viewer.sight)
    room = dict.fromkeys(("kept", "broken", "lapsed"), _MOST_ENDED)
    rows = []
    for row in reversed(found.deals):
        room[row.status] = room.get(row.status, len(found.deals)) - 1
        rows += [row] * (room[row.status] >= 0)
    return DealsData(rows, len(found.deals) - len(rows), found.due, found.record)
