"""The page and its files. The page is the same for every address, and holds no data."""

from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from litestar import MediaType, get, route
from litestar.datastructures import CacheControlHeader
from litestar.static_files import create_static_files_router
from litestar.types import ControllerRouterHandler

from projections.bundle import page_script, page_style

STATIC = Path(__file__).parents[1] / "static"
_SHEETS = ("fields", "game", "orders", "tabs", "table", "whatif", "lobby", "dispute", "club")
_ADDRESSES = [
    "/",
    "/me",
    "/records",
    "/organise",
    "/organise/{part:str}",
    "/join/{game:str}",
    "/invitation/{game:str}",
    "/games/{game:str}",
    "/games/{game:str}/{role:str}",
    "/games/{game:str}/disputes/{dispute:int}",
]
# The page names its files by their content's hash, so a browser may keep them.
_FOR_GOOD = CacheControlHeader(max_age=365 * 24 * 3600, immutable=True)


class _Files(NamedTuple):
    page: str
    script: str
    style: str


@cache
def _files() -> _Files:
    script = page_script(STATIC / "main.js")
    style = page_style(*(STATIC / "css" / f"{name}.css" for name in _SHEETS))
    version = sha256((script + style).encode()).hexdigest()[:16]
    page = (STATIC / "index.html").read_text(encoding="utf-8").replace("{version}", version)
    return _Files(page, script, style)


@route(_ADDRESSES, http_method=["GET", "HEAD"], media_type=MediaType.HTML, include_in_schema=False)
async def page() -> str:
    return _files().page


@get("/page.js", media_type="text/javascript", cache_control=_FOR_GOOD, include_in_schema=False)
async def script() -> str:
    return _files().script


@get("/page.css", media_type=MediaType.CSS, cache_control=_FOR_GOOD, include_in_schema=False)
async def style() -> str:
    return _files().style


ROUTES: list[ControllerRouterHandler] = [
    page,
    script,
    style,
    create_static_files_router(
        "/static", [STATIC], cache_control=CacheControlHeader(no_cache=True)
    ),
]
