"""The web application, called in this process."""

from functools import cache

from anyio.from_thread import start_blocking_portal
from litestar.testing import TestClient

from ledger.frontends.web.access import Site
from ledger.frontends.web.app import create_app
from ledger.service.access import links
from tests.service.games import scheduled
from tests.support import until_the_end

URL = "http://testserver.local"
_ROUTES_OF_PAGES = {
    "games": "/api/games",
    "join": "/api/lobbies",
    "organise": "/api/organiser",
    "me": "/api/me",
}


@cache
def _application():
    """Building the routes takes longer than most tests, so they share one set."""
    return create_app(Site(None, URL))


@cache
def _event_loop():
    """Else each request would start a thread and a loop of its own."""
    return until_the_end.enter_context(start_blocking_portal())


class Caller:
    """A browser, with its own cookies; or, given a token, a script."""

    def __init__(self, site, prefix, token=None, **params):
        self.site, self.prefix = site, prefix
        self.client = TestClient(_application(), base_url=URL)
        self.client.blocking_portal = _event_loop()
        self.client.params = params
        if token is not None:
            self.client.headers["Authorization"] = f"Bearer {token}"

    def request(self, method, path, **options):
        _application().app.app.state.site = self.site
        address = path if path.startswith("/") else f"{self.prefix}/{path}".rstrip("/")
        return self.client.request(method, address, **options)

    def call(self, method, path, status, **options):
        response = self.request(method, path, **options)
        assert response.status_code == status, response.text
        return response.json() if response.content else None

    def get(self, path="", status=200, **params):
        return self.call("GET", path, status, params=params)

    def post(self, path, status=200, headers=None, **body):
        return self.call("POST", path, status, json=body, headers=headers)

    def put(self, path, status=200, **body):
        return self.call("PUT", path, status, json=body)

    def save(self, text, seen, status=200):
        """Save a draft, having last seen another."""
        known = {key: seen[key] for key in ("revision", "base", "turn")}
        return self.put("draft", status, text=text, **known)


class Web:
    def __init__(self, ledger):
        self.ledger, self.site = ledger, Site(ledger, URL)

    def token(self, role, game="winter"):
        return links.token_for(self.ledger.store, game, role)

    def bearer(self, token, game="winter"):
        return Caller(self.site, f"/api/games/{game}", token)

    def seat(self, role, game="winter"):
        return self.bearer(self.token(role, game), game)

    def browser(self, link):
        """One that has opened a link, as the page does."""
        address, _, token = link.removeprefix(URL).partition("#")
        _, page, *names = address.split("/")
        prefix = _ROUTES_OF_PAGES[page]
        params = {"as": names[1]} if names[1:] else {}
        caller = Caller(self.site, "/".join([prefix, *names[:1]]), **params)
        caller.post("session", token=token)
        return caller

    def resolve(self):
        scheduled(self.ledger)
