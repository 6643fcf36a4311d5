"""The web application."""

from importlib.metadata import version

from litestar import Litestar, Router
from litestar.config.compression import CompressionConfig
from litestar.datastructures import State
from litestar.openapi import OpenAPIConfig
from litestar.openapi.plugins import JsonRenderPlugin
from litestar.openapi.spec import Components, SecurityScheme
from litestar.params import QueryParameter
from litestar.types import ASGIApp

from ledger.frontends.web.access import ADMITS, Site, identify
from ledger.frontends.web.arrivals import StampArrivals
from ledger.frontends.web.errors import error_response
from ledger.frontends.web.protection import MAX_BODY, Protection
from ledger.frontends.web.routes import (
    absences,
    deals,
    history,
    lobbies,
    master,
    newcomers,
    orders,
    pages,
    seat,
    table,
    talk,
    teaching,
    whatif,
)
from ledger.frontends.web.routes.club import me, notices, organiser, records
from ledger.frontends.web.routes.costly import ALREADY_COMPRESSED

_ABOUT = (
    "Send `Authorization: Bearer TOKEN` with a token from `supremacy links`. A wrong one gets 401."
    ' Only a public game answers without one. A refusal is `{"error": SENTENCE}`.'
)


def create_app(site: Site) -> ASGIApp:
    game_routes = Router(
        "/api/games/{game:str}",
        route_handlers=[
            *seat.ROUTES,
            *absences.ROUTES,
            *notices.GAME_ROUTES,
            *orders.ROUTES,
            *table.ROUTES,
            *talk.ROUTES,
            *deals.ROUTES,
            *history.ROUTES,
            *master.ROUTES,
            *newcomers.ROUTES,
            me.mark_press_read,
            *teaching.ROUTES,
            *whatif.ROUTES,
        ],
        opt={ADMITS: identify},
        parameters={
            "role": QueryParameter(
                annotation=str, name="as", required=False, description="Whose cookie to use."
            )
        },
    )
    app = Litestar(
        route_handlers=[
            game_routes,
            notices.PERSON_ROUTER,
            *lobbies.ROUTES,
            me.ROUTER,
            organiser.ROUTER,
            records.read_records,
            *pages.ROUTES,
        ],
        state=State({"site": site}),
        exception_handlers={Exception: error_response},
        request_max_body_size=MAX_BODY,
        compression_config=CompressionConfig(
            "gzip", minimum_size=2_000, gzip_compress_level=4, exclude_opt_key=ALREADY_COMPRESSED
        ),
        logging_config=None,
        openapi_config=OpenAPIConfig(
            title="supremacy-ledger",
            version=version("supremacy-ledger"),
            description=_ABOUT,
            path="/api",
            render_plugins=[JsonRenderPlugin()],
            use_handler_docstrings=True,
            components=Components(
                security_schemes={"token": SecurityScheme("http", scheme="bearer")}
            ),
            security=[{"token": []}, {}],
        ),
    )
    return Protection(StampArrivals(app), site.url)
