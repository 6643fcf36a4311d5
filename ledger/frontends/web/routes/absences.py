"""A player's absence."""

from functools import partial
from typing import Any

from litestar import delete, get, post
from litestar.params import JSONBody
from msgspec import Struct

from ledger.frontends.web.access import WebRequest, commanding_player, identify
from ledger.frontends.web.routes.master import FormValues
from ledger.frontends.web.views.absences import Told, end_absence, own_form
from ledger.util.forms import Field, describe_form, read_form


class AbsenceForm(Struct):
    fields: list[Field]
    values: dict[str, Any]


@get("/absence", sync_to_thread=True)
def absence_form(request: WebRequest) -> AbsenceForm:
    """The form with which a player says that they are away."""
    viewer = identify(request)
    return AbsenceForm(*describe_form(partial(own_form, viewer=viewer, view=viewer.view())))


@post("/absence", status_code=200, sync_to_thread=True)
def go_away(request: WebRequest, data: JSONBody[FormValues]) -> Told:
    """Go away `until` a day. `cover` is `delay`, `bot` or `friend`, who has a name in `friend`."""
    viewer, _ = commanding_player(request)
    return read_form(partial(own_form, viewer=viewer, view=viewer.view()), data.values)()


@delete("/absence", status_code=200, sync_to_thread=True)
def come_back(request: WebRequest) -> Told:
    """End one's absence early."""
    viewer, player = commanding_player(request)
    return end_absence(viewer, viewer.view(), player)


ROUTES = [absence_form, go_away, come_back]
