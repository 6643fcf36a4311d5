"""Creating a game, joining it, and starting it."""

from contextlib import suppress

from litestar import Response, Router, get, post
from litestar.params import JSONBody
from litestar.types import ControllerRouterHandler
from msgspec import Struct

from ledger.frontends.web.access import (
    ADMITS,
    ORGANISER_COOKIE,
    PERSON_COOKIE,
    WebRequest,
    is_organiser,
    known_person,
    need_organiser,
    presented_token,
    session_cookie,
    site_cookie,
    site_of,
    spend_anonymously,
)
from ledger.frontends.web.routes.master import FormValues
from ledger.frontends.web.routes.seat import Session, Token
from ledger.frontends.web.views.lobby import (
    LobbyData,
    TermsForm,
    lobby_data,
    new_game_form,
    terms_form,
)
from ledger.service.starting import lobbies
from ledger.service.starting.lobbies import Caller, Visitor, WrongToken
from ledger.util.forms import describe_form, read_form

_LOBBY = "lobby"


class NewLobby(Struct):
    game: str
    invitation: str
    link: str
    """The host's own."""


class Name(Struct):
    name: str


class Entry(Name):
    address: str = ""
    ranking: list[str] = []


@post("/api/organiser/session", status_code=200, sync_to_thread=True)
def organiser_sign_in(request: WebRequest, data: JSONBody[Token]) -> Response[Session]:
    """Exchange the organiser link's token for a cookie."""
    need_organiser(request, token=data.token)
    cookie = site_cookie(request, ORGANISER_COOKIE, data.token)
    return Response(Session("organiser"), cookies=[cookie])


@get("/api/organiser", sync_to_thread=True)
def organiser_page(request: WebRequest) -> TermsForm:
    """The form for a new game."""
    need_organiser(request)
    return TermsForm(*describe_form(new_game_form))


@post("/api/lobbies", status_code=200, sync_to_thread=True, opt={ADMITS: need_organiser})
def create_lobby(request: WebRequest, data: JSONBody[FormValues]) -> NewLobby:
    """Open a lobby. It needs the organiser's token."""
    need_organiser(request)
    site = site_of(request)
    site.commands.spend("organiser")
    lobby = lobbies.create(site.ledger, *read_form(new_game_form, data.values))
    invitation, link = (
        lobbies.lobby_link(site.url, lobby.game, token)
        for token in (lobby.invitation, lobby.host_token)
    )
    return NewLobby(lobby.game, invitation, link)


def _credentials(request: WebRequest) -> tuple[str, Caller]:
    """The lobby's game, and what the caller has shown."""
    spend_anonymously(request)
    token = presented_token(request, _LOBBY) or ""
    return request.path_params["game"], Caller(token, known_person(request), is_organiser(request))


def _visitor(request: WebRequest) -> Visitor:
    return lobbies.visit(site_of(request).ledger.store, *_credentials(request))


def _signed_in(request: WebRequest, visitor: Visitor) -> Response[LobbyData]:
    cookies = [session_cookie(request, _LOBBY, visitor.token)]
    if visitor.person:
        cookies.append(site_cookie(request, PERSON_COOKIE, visitor.person.token))
    return Response(lobby_data(site_of(request), visitor), cookies=cookies)


@post("/session", status_code=200, sync_to_thread=True)
def lobby_sign_in(request: WebRequest, data: JSONBody[Token]) -> Response[LobbyData]:
    """Exchange an invitation's, a member's or the host's token for a cookie."""
    store, (game, held) = site_of(request).ledger.store, _credentials(request)
    visitor = lobbies.visit(store, game, held._replace(token=data.token, is_organiser=False))
    if not (visitor.is_host or visitor.member):
        # Opening the invitation again must not cost anyone their place.
        with suppress(WrongToken):
            visitor = lobbies.visit(store, game, held._replace(is_organiser=False))
    return _signed_in(request, visitor)


@get(sync_to_thread=True)
def read_lobby(request: WebRequest) -> LobbyData:
    """The terms and the members; once the game has started, the draw and one's own link."""
    return lobby_data(site_of(request), _visitor(request))


@post("/members", status_code=200, sync_to_thread=True)
def join(request: WebRequest, data: JSONBody[Entry]) -> Response[LobbyData]:
    """Join, or change one's entry."""
    store, (game, caller) = site_of(request).ledger.store, _credentials(request)
    return _signed_in(
        request, lobbies.join(store, game, caller, data.name, data.address, data.ranking)
    )


@post("/remove", status_code=200, sync_to_thread=True)
def remove_member(request: WebRequest, data: JSONBody[Name]) -> Response[LobbyData]:
    """Leave; or, for the host, remove a member."""
    store, (game, caller) = site_of(request).ledger.store, _credentials(request)
    return _signed_in(request, lobbies.remove(store, game, caller, data.name))


@post("/invitation", status_code=200, sync_to_thread=True)
def replace_invitation(request: WebRequest) -> LobbyData:
    """For the host: void the invitation, and make another."""
    site = site_of(request)
    return lobby_data(site, lobbies.replace_invitation(site.ledger.store, *_credentials(request)))


@post("/terms", status_code=200, sync_to_thread=True)
def change_terms(request: WebRequest, data: JSONBody[FormValues]) -> LobbyData:
    """For the host: set every term anew."""
    _visitor(request)  # A stranger is told nothing about the form.
    site, terms = site_of(request), read_form(terms_form, data.values)
    return lobby_data(site, lobbies.change_terms(site.ledger, *_credentials(request), terms))


@post("/cancel", status_code=204, sync_to_thread=True)
def cancel_game(request: WebRequest) -> None:
    """For the host: remove the lobby."""
    lobbies.cancel(site_of(request).ledger.store, *_credentials(request))


@post("/start", status_code=200, sync_to_thread=True)
def start_game(request: WebRequest) -> LobbyData:
    """For the host: draw the powers, seat bots in the rest, and begin."""
    site = site_of(request)
    return lobby_data(site, lobbies.start(site.ledger, *_credentials(request)))


ROUTES: list[ControllerRouterHandler] = [
    organiser_sign_in,
    organiser_page,
    create_lobby,
    Router(
        "/api/lobbies/{game:str}",
        opt={ADMITS: _visitor},
        route_handlers=[
            lobby_sign_in,
            read_lobby,
            join,
            remove_member,
            replace_invitation,
            change_terms,
            cancel_game,
            start_game,
        ],
    ),
]
