"""Recording a game at a table. Only the game master's link can."""

from litestar import post
from litestar.params import JSONBody

from ledger.engine.choices import Choice
from ledger.frontends.web.access import WebRequest, request_key
from ledger.frontends.web.order_forms import FormOnMap
from ledger.frontends.web.routes.master import game_master
from ledger.frontends.web.views.table import forms
from ledger.frontends.web.views.table.forms import TableFormQuery, TableQuery
from ledger.frontends.web.views.table.lines import LineResult, SentLine, send_line


@post("/table/lines", status_code=200, sync_to_thread=True)
def record_a_line(request: WebRequest, data: JSONBody[SentLine]) -> LineResult:
    """Record one line, or say what it lacks. With an `Idempotency-Key`, it is recorded once."""
    viewer = game_master(request)
    viewer.site.lines.spend(viewer.game)
    return send_line(viewer, data, request_key(request))


@post("/table/choices", status_code=200, sync_to_thread=True)
def table_menu(request: WebRequest, data: JSONBody[TableQuery]) -> list[Choice]:
    """What a power can do now; with `area`, what starts or ends there. Nothing is stored."""
    return forms.menu(game_master(request), data)


@post("/table/form", status_code=200, sync_to_thread=True)
def table_form(request: WebRequest, data: JSONBody[TableFormQuery]) -> FormOnMap:
    """One form's fields for the values so far, with the line that it spells. Nothing is stored."""
    return forms.fill(game_master(request), data)


ROUTES = [record_a_line, table_menu, table_form]
