"""How a route has another process work for it. It holds no thread while it waits."""

import asyncio
import gzip
from collections.abc import Callable
from concurrent.futures import Future
from typing import NamedTuple, TypeVar

from litestar import Response
from litestar.concurrency import sync_to_thread

from ledger.frontends.web.access import HEAVY, Site, Viewer, WebRequest, identify
from ledger.service.clock.timing import Timing
from ledger.service.commands import Ledger
from ledger.util.errors import LedgerError

MOST_EVENTS = 200_000
ALREADY_COMPRESSED = "already_compressed"
"""The option of a route that answers with a `File`."""

T = TypeVar("T")


class File(NamedTuple):
    """A worker compresses it, since that would hold up the server's event loop."""

    zipped: bytes
    media_type: str
    headers: dict[str, str]

    @classmethod
    def of(cls, data: bytes, media_type: str, headers: dict[str, str]) -> "File":
        return cls(gzip.compress(data, 4), media_type, headers)

    async def response(self, request: WebRequest) -> Response[bytes]:
        headers, body = self.headers | {"vary": "Accept-Encoding"}, self.zipped
        if "gzip" in request.headers.get("accept-encoding", ""):
            headers["content-encoding"] = "gzip"
        else:
            body = await sync_to_thread(gzip.decompress, body)
        return Response(body, media_type=self.media_type, headers=headers)


async def costly(
    request: WebRequest,
    read: Callable[..., T],
    *words: str,
    cost: int = HEAVY,
    for_player: bool = False,
) -> T:
    """The result of `read(viewer, *words)`."""

    def begin() -> Future[T]:
        viewer = identify(request, cost=cost)
        site, game = viewer.site, viewer.game
        role = viewer.player.power if for_player else viewer.role
        if site.ledger.store.head(game)[0] > MOST_EVENTS:
            raise LedgerError(
                f"The server does this for games of up to {MOST_EVENTS:,} events."
                " Ask whoever runs the server to do it for you."
            )
        return site.reads.get(site.ledger, game, role, _read_as, read, *words)

    return await asyncio.wrap_future(await sync_to_thread(begin))


def _read_as(ledger: Ledger, game: str, role: str, read: Callable[..., T], *words: str) -> T:
    return read(Viewer(Site(ledger, ""), game, role), *words)


async def apart(
    request: WebRequest,
    build: Callable[..., T],
    *given: object,
    cost: int = 1,
    for_player: bool = False,
) -> T:
    """The result of `build(viewer, *given)`, for a part of the page that takes tens of ms."""
    viewer = await sync_to_thread(identify, request, cost=cost)
    site = viewer.site
    who = (
        viewer.game,
        viewer.player.power if for_player else viewer.role,
        viewer.has_link,
        viewer.is_friend,
    )
    if site.page_workers is None:
        return await sync_to_thread(build, viewer, *given)
    lane, settings = f"{viewer.game} {viewer.role}", (site.url, site.timing)
    made: Future[T] = site.page_workers.submit(lane, _build_as, settings, who, build, *given)
    return await asyncio.wrap_future(made)


def _build_as(
    ledger: Ledger,
    settings: tuple[str, Timing],
    who: tuple[str, str, bool, bool],
    build: Callable[..., T],
    *given: object,
) -> T:
    return build(Viewer(Site(ledger, *settings), *who), *given)
