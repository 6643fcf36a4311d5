"""The game master's page and commands."""

from typing import Annotated, Any

from litestar import get, post
from litestar.exceptions import PermissionDeniedException
from litestar.params import JSONBody
from msgspec import Meta, Struct

from ledger.frontends.web.access import Viewer, WebRequest, identify, request_key, unauthorised
from ledger.frontends.web.views import master_actions
from ledger.frontends.web.views.master import MasterData, master_data
from ledger.frontends.web.views.master_actions import ActionForm, ActionResult
from ledger.game.state import PUBLIC
from ledger.service.access.links import MASTER
from projections.disputes.effects import Effect


class FormValues(Struct):
    values: dict[str, Any] = {}
    seen: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    """The `at` of a ruling's effect. The ruling is refused if the game has moved on since."""


def game_master(request: WebRequest) -> Viewer:
    viewer = identify(request, cost=2)
    if viewer.role == PUBLIC:
        raise unauthorised("This needs the game master's link or token.")
    if viewer.role != MASTER:
        raise PermissionDeniedException("Only the game master can do this.")
    return viewer


@get("/master", sync_to_thread=True)
def master_page(request: WebRequest) -> MasterData:
    """Who is late, the disputes, and a form for each command that applies now."""
    return master_data(game_master(request))


@post("/master/{action:str}", status_code=200, sync_to_thread=True)
def master_command(request: WebRequest, data: JSONBody[FormValues]) -> ActionResult:
    """Carry out one of the `actions` of the game master's page."""
    viewer = game_master(request)
    viewer.spend_command()
    action = request.path_params["action"]
    return master_actions.perform(viewer, action, data.values, request_key(request), data.seen)


@post("/master/{action:str}/form", status_code=200, sync_to_thread=True)
def master_form(request: WebRequest, data: JSONBody[FormValues]) -> ActionForm:
    """An action's fields, given the values so far. Nothing changes."""
    action = request.path_params["action"]
    return master_actions.action_form(game_master(request), action, data.values)


@post("/master/{action:str}/effect", status_code=200, sync_to_thread=True)
def ruling_effect(request: WebRequest, data: JSONBody[FormValues]) -> Effect:
    """As `supremacy rule --check`: what a ruling would change. Nothing changes."""
    action = request.path_params["action"]
    return master_actions.ruling_effect(game_master(request), action, data.values)


ROUTES = [master_page, master_command, master_form, ruling_effect]
