"""Taking up the invitation to a seat, and going on to another game."""

from litestar import Response, get, post
from litestar.params import JSONBody
from msgspec import Struct

from ledger.engine.seating import may_decline
from ledger.frontends.web.access import (
    PERSON_COOKIE,
    Viewer,
    WebRequest,
    commanding_player,
    identify,
    known_person,
    seat_cookie,
    session_cookie,
    site_cookie,
    site_of,
    spend_anonymously,
)
from ledger.frontends.web.routes.seat import NewLink, Token
from ledger.game.state import PUBLIC
from ledger.service.access import links
from ledger.service.starting import newcomers, rematches


class InvitationData(Struct):
    power: str
    """Its name."""
    player: str
    visitor: str
    """The name of the person whose link the browser holds."""


class Acceptance(Token):
    name: str = ""


class RematchData(Struct):
    can_open: bool
    game: str
    """The next game, once it has begun."""
    link: str
    """Once it has begun: the viewer's own way in."""
    master_link: str = ""
    """For a host who plays."""
    can_decline: bool = False
    """This game is itself a rematch, and has only just begun."""


class RematchChoice(Struct):
    rotate: bool = False


@post("/invitation", status_code=200, sync_to_thread=True)
def read_invitation(request: WebRequest, data: JSONBody[Token]) -> InvitationData:
    """Which seat an invitation is for. Reading it does not use it up."""
    spend_anonymously(request)
    ledger = site_of(request).ledger
    game, power, player = newcomers.find(ledger, request.path_params["game"], data.token)
    person = known_person(request)
    return InvitationData(
        ledger.creation(game).rules.name(power), player, person.name if person else ""
    )


@post("/acceptance", status_code=200, sync_to_thread=True)
def accept_invitation(request: WebRequest, data: JSONBody[Acceptance]) -> Response[NewLink]:
    """Exchange an invitation for the seat's new link. Every player is told."""
    spend_anonymously(request)
    site, asked = site_of(request), request.path_params["game"]
    (game, power, _), token, person = newcomers.accept(
        site.ledger, asked, data.token, data.name, known_person(request)
    )
    cookies = [session_cookie(request, seat_cookie(power), token)]
    cookies += [site_cookie(request, PERSON_COOKIE, person.token)] if person else []
    return Response(NewLink(links.game_link(site.url, game, power, token)), cookies=cookies)


@get("/rematch", sync_to_thread=True)
def read_rematch(request: WebRequest) -> RematchData:
    """Whether the viewer can open another game on the same terms, or join one."""
    return _rematch(identify(request))


@post("/rematch", status_code=200, sync_to_thread=True)
def open_rematch(request: WebRequest, data: JSONBody[RematchChoice]) -> RematchData:
    """For the host, or the only person, of a game that is over."""
    viewer = identify(request)
    viewer.refuse_friend()
    viewer.spend_command()
    rematches.open_rematch(viewer.site.ledger, viewer.game, viewer.role, rotate=data.rotate)
    return _rematch(viewer)


@post("/decline", status_code=204, sync_to_thread=True)
def decline_rematch(request: WebRequest) -> None:
    """Leave a rematch before its first turn is played. A bot takes the seat."""
    viewer, player = commanding_player(request)
    rematches.decline(viewer.ledger, player)


def _rematch(viewer: Viewer) -> RematchData:
    view, store, url, role = viewer.view(), viewer.ledger.store, viewer.site.url, viewer.role
    role = PUBLIC if viewer.is_friend else role
    found = rematches.find(store, viewer.game)

    def link(old_role: str) -> str:
        if not found or not (new := found.roles.get(old_role)):
            return ""
        if links.issued_tokens(store, found.game).get(new) == found.tokens[new]:
            return links.game_link(url, found.game, new, found.tokens[new])
        has_declined = new in viewer.ledger.current_state(found.game).bot_levels()
        return "" if has_declined else links.game_page(url, found.game, new)

    return RematchData(
        can_open=not found and rematches.may_open(view, role),
        game=found.game if found and role != PUBLIC else "",
        link=link(view.terms.host if role == links.MASTER else role) or link(role),
        master_link=link(links.MASTER)
        if view.terms.host and links.is_host(view.terms, role)
        else "",
        can_decline=may_decline(view, role),
    )


ROUTES = [read_invitation, accept_invitation, read_rematch, open_rematch, decline_rematch]
