"""The board projection: the whole position at the end of each turn."""

from collections.abc import Iterator
from typing import Literal

from ledger.game.accounts import PRIVATE_BOOKS
from ledger.game.events import Event, TurnEnded
from ledger.game.state import State
from projections.panels.areas import cloud_over
from projections.read_models.runner import Projection, Row
from projections.read_models.tables import board_areas, board_forces, board_holdings, board_prices

CONDITIONS: dict[str, Literal["active", "disabled", "stranded"]] = {
    "forces": "active",
    "disabled": "disabled",
    "stranded": "stranded",
}


def _rows(state: State, event: Event) -> Iterator[Row]:
    if isinstance(event, TurnEnded):
        for table, row in (*_forces(state), *_areas(state), *_holdings(state)):
            yield table, {"turn": event.turn, **row}
        for resource in state.public.market:
            price = state.price(resource)
            yield board_prices, {"turn": event.turn, "resource": resource, "price": price}


def _forces(state: State) -> Iterator[Row]:
    for book, condition in CONDITIONS.items():
        for area, here in getattr(state.public, book).items():
            for owner, pieces in here.items():
                place = {"area": area, "owner": owner, "condition": condition}
                for kind, count in pieces.items():
                    yield board_forces, {**place, "kind": kind, "count": count}


def _areas(state: State) -> Iterator[Row]:
    for area in state.rules.board.territories:
        controller, cloud = state.public.control.get(area, ""), cloud_over(state, area)
        if controller or cloud:
            yield board_areas, {"area": area, "controller": controller, "cloud": cloud}


def _holdings(state: State) -> Iterator[Row]:
    books = [(power, "stocks", held) for power, held in state.public.stocks.items()]
    books += [(area, "arsenal", held) for area, held in state.public.arsenals.items()]
    books += [(p, b, getattr(own, b)) for p, own in state.private.items() for b in PRIVATE_BOOKS]
    for owner, book, held in books:
        for item, count in held.items():
            yield board_holdings, {"owner": owner, "book": book, "item": item, "count": count}


BOARD = Projection("board", (board_forces, board_areas, board_holdings, board_prices), _rows)
