"""Signing in to a game, and reading its present state."""

from typing import Any

from litestar import Response, delete, get, post
from litestar.params import JSONBody
from msgspec import Struct

from ledger.frontends.web import map_data
from ledger.frontends.web.access import (
    ORGANISER_COOKIE,
    PERSON_COOKIE,
    WebRequest,
    identify,
    known_person,
    seat_cookie,
    session_cookie,
    site_cookie,
    unauthorised,
)
from ledger.frontends.web.routes.costly import apart
from ledger.frontends.web.views.seat import SeatData, seat_data
from ledger.game.state import PUBLIC
from ledger.service import drafts
from ledger.service.access import links
from ledger.service.people import claims
from ledger.service.starting import link_lists


class Token(Struct):
    token: str

    def __post_init__(self) -> None:
        self.token = links.token_in(self.token)


class Session(Struct):
    role: str


class NewLink(Struct):
    link: str


class Pulse(Struct):
    event: int
    revision: int


@post("/session", status_code=200, sync_to_thread=True)
def sign_in(request: WebRequest, data: JSONBody[Token]) -> Response[Session]:
    """Exchange a link's token for a cookie."""
    site, game, role, _, is_friend = identify(request, token=data.token)
    if (person := known_person(request)) and not is_friend:
        claims.claim(site.ledger.store, person, game, role)
    return Response(Session(role), cookies=[session_cookie(request, seat_cookie(role), data.token)])


@delete("/session", status_code=200, sync_to_thread=True)
def sign_out(request: WebRequest) -> Response[Session]:
    """Remove this browser's cookie, and those that would open the page too. No link is voided."""
    cookie = session_cookie(request, seat_cookie(request.query_params.get("as", PUBLIC)), "")
    others = [site_cookie(request, name, None) for name in (PERSON_COOKIE, ORGANISER_COOKIE)]
    return Response(Session(PUBLIC), cookies=[cookie, *others])


@post("/link", status_code=200, sync_to_thread=True)
def replace_link(request: WebRequest) -> Response[NewLink]:
    """Replace one's own link. The old one stops working, in every other browser too."""
    viewer = identify(request)
    if viewer.role == PUBLIC:
        raise unauthorised("Only the game master can replace the spectators' link.")
    viewer.refuse_friend()
    viewer.spend_command()
    token = link_lists.replace_link(viewer.ledger.store, viewer.game, viewer.role)
    link = links.game_link(viewer.site.url, viewer.game, viewer.role, token)
    cookie = session_cookie(request, seat_cookie(viewer.role), token)
    return Response(NewLink(link), cookies=[cookie])


@get("/spectators", sync_to_thread=True)
def spectators_link(request: WebRequest) -> NewLink:
    """The link with which others can watch."""
    site, game, _, has_link, _ = identify(request)
    if not has_link:
        return NewLink(links.game_page(site.url, game, PUBLIC))
    token = links.token_for(site.ledger.store, game, PUBLIC)
    return NewLink(links.game_link(site.url, game, PUBLIC, token))


@get("/pulse", sync_to_thread=True)
def pulse(request: WebRequest) -> Pulse:
    """Two numbers that change when the game or one's draft does. It is cheap to poll."""
    viewer = identify(request)
    store = viewer.ledger.store
    with store.reading():
        revision = drafts.revision_of(store, viewer.player) if viewer.power else 0
        return Pulse(store.head(viewer.game)[0], revision)


@get("/position", sync_to_thread=True)
def position(request: WebRequest) -> dict[str, Any]:
    """As `supremacy show --json --as` that viewer."""
    viewer = identify(request)
    return viewer.ledger.position(viewer.game, viewer=viewer.sight)


@get("/board", sync_to_thread=True)
def board(request: WebRequest) -> map_data.Board:
    """The map and the names, which no move changes."""
    return map_data.board(identify(request).view())


@get("/seat")
async def seat(request: WebRequest) -> SeatData:
    """All that the game's page shows."""
    return await apart(request, seat_data, cost=2)


ROUTES = [sign_in, sign_out, replace_link, spectators_link, pulse, position, board, seat]
