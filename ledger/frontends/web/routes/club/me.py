"""A person's own page."""

from typing import Annotated

from litestar import Response, Router, delete, get, post
from litestar.params import JSONBody, QueryParameter
from msgspec import Struct

from ledger.frontends.web.access import (
    ADMITS,
    PERSON_COOKIE,
    WebRequest,
    identify,
    identify_person,
    site_cookie,
    site_of,
)
from ledger.frontends.web.routes.seat import NewLink, Token
from ledger.service.club import forgetting, lists, roster
from ledger.service.people import directory, listings

Page = Annotated[int, QueryParameter(ge=0, le=1_000_000)]


class Me(Struct, frozen=True):
    id: int
    name: str
    link: str


@post("/session", status_code=200, sync_to_thread=True)
def person_sign_in(request: WebRequest, data: JSONBody[Token]) -> Response[Me]:
    """Exchange the token of a person's link for a cookie."""
    person = identify_person(request, token=data.token)
    return Response(
        _me(request, person), cookies=[site_cookie(request, PERSON_COOKIE, person.token)]
    )


@delete("/session", sync_to_thread=False)
def person_sign_out(request: WebRequest) -> Response[None]:
    """Remove this browser's cookie. The link goes on working."""
    return Response(None, cookies=[site_cookie(request, PERSON_COOKIE, None)])


@get(sync_to_thread=True)
def read_me(request: WebRequest) -> Me:
    """Whose link this is."""
    return _me(request, identify_person(request))


@get("/games", sync_to_thread=True)
def my_games(request: WebRequest, page: Page = 0) -> lists.OwnGames:
    """Twenty of their games, and of their lobbies. Those that wait for them come first."""
    return lists.games_of(site_of(request).ledger, identify_person(request), page)


@post("/link", status_code=200, sync_to_thread=True)
def replace_own_link(request: WebRequest) -> Response[NewLink]:
    """The old link stops working, and so does that of each seat that it opened."""
    site, person = site_of(request), identify_person(request)
    site.commands.spend(f"#{person.id}")
    person = roster.replace_link(site.ledger, person)
    cookie = site_cookie(request, PERSON_COOKIE, person.token)
    return Response(NewLink(directory.person_link(site.url, person)), cookies=[cookie])


@post("/forget", status_code=204, sync_to_thread=True)
def forget_me(request: WebRequest) -> Response[None]:
    """Erase one's name and address. The games stay."""
    forgetting.forget(site_of(request).ledger, identify_person(request), by_organiser=False)
    return Response(None, cookies=[site_cookie(request, PERSON_COOKIE, None)])


@post("/press/read", status_code=204, sync_to_thread=True)
def mark_press_read(request: WebRequest) -> None:
    """My games stops counting this seat's messages as unread."""
    viewer = identify(request)
    listings.mark_press_read(viewer.ledger.store, *viewer.player)


def _me(request: WebRequest, person: directory.Person) -> Me:
    return Me(person.id, person.title, directory.person_link(site_of(request).url, person))


ROUTER = Router(
    "/api/me",
    opt={ADMITS: identify_person},
    route_handlers=[
        person_sign_in,
        person_sign_out,
        read_me,
        my_games,
        replace_own_link,
        forget_me,
    ],
)
