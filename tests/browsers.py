"""Chromium and Firefox, as installed on the machine, driven by Playwright.

Import the `browser` fixture into a conftest.py. It is Chromium, unless a test is marked
`@in_firefox` or `@in_both_browsers`. Chromium's headless shell is quicker, and is used if it is
there. Playwright drives a stock Firefox over WebDriver BiDi, and needs no driver.
"""

import shutil
from contextlib import ExitStack, closing
from functools import cache, lru_cache

import pytest

from tests.support import ROOT, require, unavailable

PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1366, "height": 800}}
AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
_CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    # Otherwise it emulates a graphics card, which costs more than all the rest.
    "--disable-gpu",
    "--disable-gpu-rasterization",
    "--disable-software-rasterizer",
    # Fewer processes, and each keeps its frame from one page to the next.
    "--in-process-gpu",
    "--enable-features=NetworkServiceInProcess2,RenderDocument:level/crashed-frame",
    # No page lives long enough to repay the optimising compilers.
    "--js-flags=--no-opt --no-maglev",
]
_FIREFOX_SETTINGS = {
    # It would start a process for each site, some to spare, and others for its own pages.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "dom.ipc.keepProcessesAlive.web": 1,
    "browser.tabs.remote.separatePrivilegedContentProcess": False,
    "browser.newtab.preload": False,
    "extensions.webextensions.remote": False,
    "network.process.enabled": False,
    "media.rdd-process.enabled": False,
    "browser.pagethumbnails.capturing_disabled": True,
    "places.history.enabled": False,
    "ui.prefersReducedMotion": 1,
    "ui.caretBlinkTime": 0,
}

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)
in_firefox = pytest.mark.parametrize("browser", ["firefox"], indirect=True)
_driver, _browser = ExitStack(), ExitStack()


def browser_of(item):
    """The name of the browser that a test needs, or an empty one."""
    if "browser" not in item.fixturenames:
        return ""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    return parameters.get("browser", "chromium")


@pytest.fixture
def browser(request):
    return _launch(browser_of(request.node))


@lru_cache(maxsize=1)
def _launch(name):
    """That takes seconds, so a browser stays open for as long as tests ask for the same one."""
    _launch.cache_clear()
    _browser.close()
    if name == "firefox":
        path = shutil.which("firefox") or require("firefox-esr")
        launched = _playwright().firefox.launch(
            channel="moz-firefox", executable_path=path, firefox_user_prefs=_FIREFOX_SETTINGS
        )
    else:
        path = shutil.which("chromium-headless-shell") or require("chromium")
        launched = _playwright().chromium.launch(executable_path=path, args=_CHROMIUM_FLAGS)
    return _browser.enter_context(closing(launched))


@cache
def _playwright():
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        unavailable("playwright is not installed")
    return _driver.enter_context(sync_playwright())


def close_browsers():
    _launch.cache_clear()
    _playwright.cache_clear()
    _browser.close()
    _driver.close()


def can_tap(page):
    """In Firefox, Playwright's taps do nothing."""
    return page.context.browser.browser_type.name != "firefox"


def accessibility_faults(page, with_map=False):
    """Each rule of axe that the page breaks, with the elements that break it.

    The map's drawing is most of the work, and is alike on every page, so few checks include it.
    """
    if not AXE.is_file():
        unavailable("axe-core is not installed: run `npm ci`")
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {AXE.read_text(encoding='utf-8')} }}")
    # Without `preload: false`, axe fetches style sheets, which a strict policy refuses.
    found = page.evaluate(
        """async (exclude) => {
            const options = { resultTypes: ["violations"], preload: false };
            return (await axe.run({ exclude }, options)).violations;
        }""",
        [] if with_map else ["#board > svg > *"],
    )
    return {
        rule["id"]: [f"{node['html'][:120]} {node['failureSummary']}" for node in rule["nodes"][:3]]
        for rule in found
    }
