from contextlib import ExitStack
from itertools import count

import pytest

from tests.browsers import DESKTOP, browser  # noqa: F401
from tests.terminal import supremacy
from tests.windows import borrowed_page

_visits = count()

DEMO = ("demo", "--rules", "printed")


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """A whole demo's store, and its page."""
    folder = tmp_path_factory.mktemp("demo")
    for words in (DEMO, ["replay", "demo", "-o", str(folder / "demo.html")]):
        supremacy(*words, db=folder / "demo.db", status=0)
    return folder


@pytest.fixture(scope="session")
def eight_powers(tmp_path_factory):
    """The page of a short game."""
    folder = tmp_path_factory.mktemp("eight")
    page = folder / "eight.html"
    for words in ([*DEMO, "--players", 8, "--turns", 2], ["replay", "demo", "-o", page]):
        supremacy(*words, db=folder / "eight.db", status=0)
    return page


@pytest.fixture
def visit(browser):  # noqa: F811
    """Opens a page from its file. Any console error, or request for more, fails the test."""
    troubles = []

    def open_page(path, fragment="", **options):
        address = path.as_uri()
        page = borrowed_page(
            browser,
            DESKTOP | options,
            console=lambda message: troubles.append(message.text),
            pageerror=lambda error: troubles.append(error),
            request=lambda r: r.url.startswith((address, "data:")) or troubles.append(r.url),
        )
        page = pages.enter_context(page)
        # A new query makes the page load afresh, even where only the fragment differs.
        page.goto(f"{address}?{next(_visits)}{fragment}")
        if options.get("java_script_enabled", True):
            assert page.locator("#powers li").count()
        return page

    with ExitStack() as pages:
        yield open_page
    assert troubles == []
