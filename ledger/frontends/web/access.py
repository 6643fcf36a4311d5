"""Who is calling: a bearer token or a cookie becomes a viewer."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple
from urllib.parse import quote

from litestar import Request
from litestar.datastructures import Cookie
from litestar.exceptions import (
    NotAuthorizedException,
    NotFoundException,
    PermissionDeniedException,
    ValidationException,
)

from ledger.frontends.web.costly_reads import CostlyReads
from ledger.frontends.web.rate_limits import RateLimit
from ledger.game.state import PUBLIC, State
from ledger.service.access import links, seats
from ledger.service.access.identity import AsFriend, Identity
from ledger.service.access.links import MASTER
from ledger.service.clock.timing import NO_WAITING, Timing
from ledger.service.commands import Ledger
from ledger.service.people import claims, directory
from ledger.service.people.directory import Person
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.service.scheduler import Arrivals
from ledger.service.workers import Workers

WebRequest = Request[Any, Any, Any]
HEAVY = 60
"""What a request that reads a whole game counts as, against the rate limit."""

PERSON_COOKIE, ORGANISER_COOKIE = "person", "organiser"
ADMITS = "admits"
"""In a route's `opt`: the function that refuses a request without the right link."""

_COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow.
_MAX_REQUEST_KEY = 100


@dataclass
class Site:
    """What every request shares."""

    ledger: Ledger
    url: str
    timing: Timing = NO_WAITING
    arrivals: Arrivals = field(default_factory=Arrivals)
    reads: CostlyReads = field(default_factory=CostlyReads)
    page_workers: Workers[Ledger] | None = None
    requests: RateLimit = field(default_factory=lambda: RateLimit(burst=600, per_second=20))
    commands: RateLimit = field(default_factory=lambda: RateLimit(burst=100, per_second=0.5))
    """For the requests that add to a ledger, and may send mail."""
    lines: RateLimit = field(default_factory=lambda: RateLimit(burst=300, per_second=3))
    """For a table's lines, each of which comes again with every answer to its questions."""


class Viewer(NamedTuple):
    site: Site
    game: str
    role: str
    """A power, `master` or `public`."""
    has_link: bool = True
    """False for a stranger who watches a public game."""
    is_friend: bool = False
    """They play the seat while its player is away, and must gain nothing that outlasts that."""

    @property
    def ledger(self) -> Ledger:
        """The game master's is the host's own, which keeps a host who plays to one view."""
        return self.site.ledger if self.role == MASTER else self.site.ledger.for_players()

    @property
    def power(self) -> str:
        return "" if self.role in (MASTER, PUBLIC) else self.role

    @property
    def sight(self) -> str:
        """The viewer to ask the service for."""
        return WIDEST_VIEW if self.role == MASTER else self.role

    def view(self) -> State:
        return self.ledger.state(self.game, viewer=self.sight)

    @property
    def player(self) -> Identity:
        if self.role == PUBLIC:
            raise unauthorised("This needs a player's link or token.")
        if self.role == MASTER:
            raise PermissionDeniedException("This needs a player's link, not the game master's.")
        return (AsFriend if self.is_friend else Identity)(self.game, self.role)

    def refuse_friend(self) -> None:
        if self.is_friend:
            raise PermissionDeniedException("Only the seat's own player can do this.")

    def spend_command(self) -> None:
        self.site.commands.spend(f"{self.game} {self.role}")


def site_of(request: WebRequest) -> Site:
    site: Site = request.app.state.site
    return site


def unauthorised(message: str = "") -> NotAuthorizedException:
    message = message or (
        "This link does not work, or has been replaced. Open your latest link, or ask the host"
        " for a new one. If you were standing in, the seat has gone back to its player."
    )
    return NotAuthorizedException(message, headers={"WWW-Authenticate": "Bearer"})


def spend_anonymously(request: WebRequest, cost: int = 1) -> None:
    site_of(request).requests.spend(request.client.host if request.client else "", cost)


def identify(request: WebRequest, *, cost: int = 1, token: str | None = None) -> Viewer:
    """The viewer of the game in the path. `?as=ROLE` says which of a browser's cookies to use.

    Without a right token, a game that is not public answers just as an unknown one does.
    """
    site, claimed = site_of(request), request.query_params.get("as", "")
    is_insisted = token is not None or "authorization" in request.headers
    if token is None:
        token = presented_token(request, seat_cookie(claimed or PUBLIC))
    store, name = site.ledger.store, request.path_params["game"]
    with store.reading():
        game = store.find_game(name) if store.has_game(name) else ""
        role = links.role_of(store, game, token) if game and token else None
        if game and not is_insisted and role is None:
            role = _role_by_other_link(request, game, claimed or PUBLIC)
        lent = _lent_seat(request, game, token) if game and token and not role else None
        role = role or lent
        may_watch = not (role or is_insisted) and claimed in ("", PUBLIC)
        is_stranger = may_watch and bool(game) and links.is_public(store, game)
    if role and claimed in ("", role):
        if role == PUBLIC:
            spend_anonymously(request, cost)
        else:
            site.requests.spend(f"{game} {role}", cost)
        return Viewer(site, game, role, is_friend=bool(lent))
    spend_anonymously(request, cost if is_stranger else 1)
    if is_stranger:
        return Viewer(site, game, PUBLIC, has_link=False)
    if may_watch and token is None:
        raise NotFoundException("No game of that name is open to you here. Ask for its link.")
    raise unauthorised()


def _lent_seat(request: WebRequest, game: str, token: str) -> str | None:
    """The seat that a friend's link opens. It opens none in a rival's browser."""
    ledger = site_of(request).ledger
    lent = seats.friends_at(ledger.store, game, ledger.clock())
    power = next((each for each in lent if links.same_token(token, lent[each].token)), None)
    if power and (person := known_person(request)):
        seated = seats.players(ledger.store, game)
        if any(seated[other].person == person.id for other in seated if other != power):
            raise PermissionDeniedException(
                f"You play another seat in {game}, so you cannot play this one as a friend."
            )
    return power


def _role_by_other_link(request: WebRequest, game: str, role: str) -> str | None:
    """The role, if a person's link or the organiser's opens it."""
    ledger = site_of(request).ledger
    if person := known_person(request):
        if role == PUBLIC:
            if claims.has_sat_in(ledger.store, person, game):
                return role
        elif claims.opens(ledger, person, game, role):
            return role
    # The page of a host who plays shows their secrets, and there may be several organisers.
    may_oversee = role == PUBLIC or (role == MASTER and not ledger.terms(game).host)
    return role if may_oversee and is_organiser(request) else None


def known_person(request: WebRequest) -> Person | None:
    """Whose link this browser has opened."""
    return directory.holder_of(
        site_of(request).ledger.store, request.cookies.get(PERSON_COOKIE, "")
    )


def identify_person(request: WebRequest, *, token: str | None = None) -> Person:
    """For a route of a person's own page."""
    site = site_of(request)
    token = presented_token(request, PERSON_COOKIE) if token is None else token
    if person := directory.holder_of(site.ledger.store, token or ""):
        site.requests.spend(f"#{person.id}")
        return person
    spend_anonymously(request)
    raise unauthorised(
        "This needs your own link, which may have been replaced. The organiser can give you one."
    )


def is_organiser(request: WebRequest) -> bool:
    token = request.cookies.get(ORGANISER_COOKIE)
    return token is not None and links.is_organiser(site_of(request).ledger.store, token)


def need_organiser(request: WebRequest, *, token: str | None = None) -> None:
    spend_anonymously(request)
    token = presented_token(request, ORGANISER_COOKIE) if token is None else token
    if not links.is_organiser(site_of(request).ledger.store, token or ""):
        raise unauthorised("This needs this server's organiser link.")


def commanding_player(request: WebRequest, *, cost: int = 1) -> tuple[Viewer, Identity]:
    """For a request with which a player adds to the ledger."""
    viewer = identify(request, cost=cost)
    player = viewer.player
    viewer.spend_command()
    return viewer, player


def arrival_of(request: WebRequest) -> datetime:
    """When the last of its body came, which may be long before a thread or the lock is free."""
    arrived: datetime = request.scope["state"]["arrived"]
    return arrived


def presented_token(request: WebRequest, cookie: str) -> str | None:
    """The bearer token, else the cookie's. Any other kind of authorization is a wrong token."""
    if (header := request.headers.get("authorization")) is not None:
        scheme, _, token = header.strip().partition(" ")
        return token.strip() if scheme.lower() == "bearer" else ""
    return request.cookies.get(cookie) if cookie else None


def seat_cookie(role: str) -> str:
    """A rules file may give a power a name that a cookie cannot have."""
    return f"seat-{sha256(role.encode(errors='replace')).hexdigest()[:12]}"


def session_cookie(request: WebRequest, name: str, token: str) -> Cookie:
    """For the routes beside the one requested. With no token, it removes the cookie."""
    folder = request.scope["path"].rpartition("/")[0]
    return Cookie(
        key=name,
        value=token,
        path=quote(folder),
        max_age=_COOKIE_SECONDS if token else 0,
        httponly=True,
        samesite="strict",
        secure=request.headers.get("origin", site_of(request).url).startswith("https:"),
    )


def site_cookie(request: WebRequest, name: str, token: str | None) -> Cookie:
    """As `session_cookie`, for every route."""
    return replace(session_cookie(request, name, token or ""), path="/api")


def request_key(request: WebRequest) -> str:
    key = request.headers.get("idempotency-key", "")
    if len(key) > _MAX_REQUEST_KEY or not key.isprintable():
        raise ValidationException(f"An Idempotency-Key has up to {_MAX_REQUEST_KEY} characters.")
    return key
