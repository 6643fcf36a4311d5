"""Where notices go: a seat's, the game master's, the group's channel's, or a person's."""

from collections.abc import Callable

from litestar import Router, delete, get, post
from litestar.params import JSONBody
from msgspec import Struct

from ledger.frontends.notices.queueing import owner_for, queue_test, subscribe
from ledger.frontends.notices.urls import checked_url
from ledger.frontends.web.access import ADMITS, WebRequest, identify, identify_person, site_of
from ledger.frontends.web.routes.master import game_master
from ledger.game.state import PUBLIC
from ledger.service.access.links import MASTER
from ledger.service.office import notice_targets
from ledger.service.office.notice_targets import Owner
from projections.panels.notices import health

_COST = 10
"""Of a request that makes the server call out, against the limit on commands."""


class NewUrl(Struct):
    url: str


class TargetData(Struct, frozen=True):
    id: str
    label: str
    health: str
    is_failing: bool
    is_waiting: bool


def _listed(request: WebRequest, owner: Owner) -> list[TargetData]:
    store = site_of(request).ledger.store
    found = notice_targets.listed(store, notice_targets.owned_by(store, owner))
    return [TargetData(t.id, t.label, health(t), bool(t.error), t.waiting) for t in found]


def _router(path: str, find_owner: Callable[[WebRequest], Owner]) -> Router:
    def calling_out(request: WebRequest) -> Owner:
        owner = find_owner(request)
        site_of(request).commands.spend(f"notices {owner}", _COST)
        return owner

    @get(sync_to_thread=True)
    def list_urls(request: WebRequest) -> list[TargetData]:
        """Where notices go, and how each fares. No URL is ever given back."""
        return _listed(request, find_owner(request))

    @post(status_code=200, sync_to_thread=True)
    def add_url(request: WebRequest, data: JSONBody[NewUrl]) -> list[TargetData]:
        """Send notices, and first a test, to an Apprise URL of a public service."""
        owner, ledger = calling_out(request), site_of(request).ledger
        queue_test(ledger, subscribe(ledger, owner, checked_url(data.url, trusted=False)))
        return _listed(request, owner)

    @post("/{id:str}/test", status_code=200, sync_to_thread=True)
    def test_url(request: WebRequest) -> list[TargetData]:
        """Queue a test. The list says how it went."""
        owner, ledger = calling_out(request), site_of(request).ledger
        queue_test(ledger, *notice_targets.pick(ledger.store, owner, request.path_params["id"]))
        return _listed(request, owner)

    @delete("/{id:str}", status_code=200, sync_to_thread=True)
    def remove_url(request: WebRequest) -> list[TargetData]:
        """Send no more notices there."""
        owner, store = find_owner(request), site_of(request).ledger.store
        notice_targets.remove(store, notice_targets.pick(store, owner, request.path_params["id"]))
        return _listed(request, owner)

    return Router(
        path, route_handlers=[list_urls, add_url, test_url, remove_url], opt={ADMITS: find_owner}
    )


def _viewers_own(request: WebRequest) -> Owner:
    viewer = identify(request)
    return Owner(viewer.game, MASTER) if viewer.role == MASTER else owner_for(viewer.player)


GAME_ROUTES = [
    _router("/notices", _viewers_own),
    _router("/channel", lambda request: Owner(game_master(request).game, PUBLIC)),
]
PERSON_ROUTER = _router(
    "/api/me/notices", lambda request: Owner(person=identify_person(request).id)
)
