"""An order's form as a page shows it, with the order's arrows for the map."""

from typing import Any

from msgspec import structs

from ledger.engine.choices import FilledForm
from ledger.frontends.web import map_data
from ledger.game.events import Event
from ledger.game.state import State
from ledger.util.forms import Field
from projections.maps import Arrow
from projections.maps.scene_builder import arrows_of
from projections.spelling import proper


class FormOnMap(FilledForm, kw_only=True):
    arrows: list[Arrow]
    map: list[str]


def on_map(filled: FilledForm, view: State, events: list[Event]) -> FormOnMap:
    filled.fields = [_in_prose(field) for field in filled.fields]
    return FormOnMap(**structs.asdict(filled), **drawn(view, events))


def drawn(view: State, events: list[Event]) -> dict[str, Any]:
    arrows = list(dict.fromkeys(arrow for event in events for arrow in arrows_of(view, event)))
    return {"arrows": arrows, "map": map_data.arrows(view, arrows)}


def _in_prose(field: Field) -> Field:
    options = [
        structs.replace(option, label=proper(option.label), note=proper(option.note))
        for option in field.options
    ]
    return structs.replace(field, label=proper(field.label), options=options)
