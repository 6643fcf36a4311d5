"""The interactive map, alone on a page."""

import pytest

from projections.maps import Painter
from tests.browsers import DESKTOP, browser, in_both_browsers  # noqa: F401
from tests.projections.maps.scenes import campaign, crowded
from tests.support import ROOT
from tests.windows import borrowed_page

MAP_SCRIPT = ROOT / "projections" / "components" / "board-map.js"
START = """
window.taps = [];
window.map = new BoardMap(document.querySelector("div"), (area) => taps.push(area));
"""
# Click whatever is topmost near each end and the middle of every counter and line of a name.
CLICK_ALL = """() => {
    const wrong = [];
    const marks = document.querySelectorAll("[data-layer=pieces] [data-owner], [data-label] text");
    for (const mark of marks) {
        const { area, label } = mark.closest("[data-area], [data-label]").dataset;
        const box = mark.getBoundingClientRect();
        for (const share of [0.15, 0.5, 0.85]) {
            document.elementFromPoint(box.x + box.width * share, box.y + box.height / 2)
                .dispatchEvent(new MouseEvent("click", { bubbles: true }));
            if (taps.at(-1) !== (area ?? label)) wrong.push([area ?? label, taps.at(-1)]);
        }
    }
    return wrong;
}"""


@pytest.fixture
def page(browser):  # noqa: F811
    painter = Painter(crowded())
    with borrowed_page(browser, DESKTOP) as opened:
        opened.goto("about:blank")
        opened.set_content(
            f'<div style="height: 760px">{painter.bare(painter.overlay(crowded()))}</div>'
            f'<script type="module">{MAP_SCRIPT.read_text(encoding="utf-8")}{START}</script>'
        )
        opened.wait_for_function("window.map")
        yield opened


@in_both_browsers
def test_a_click_on_a_counter_or_a_name_picks_its_own_area(page):
    assert page.evaluate(CLICK_ALL) == []
    assert len(set(page.evaluate("taps"))) == 52 + 39


def test_a_drag_pans_and_is_no_tap(page):
    page.evaluate("map.zoom(3)")
    before = page.get_attribute("svg", "viewBox")
    page.mouse.move(600, 400)
    page.mouse.down()
    page.mouse.move(500, 400)
    page.mouse.up()
    assert page.evaluate("taps") == []
    assert float(page.get_attribute("svg", "viewBox").split()[0]) > float(before.split()[0])


def test_a_layer_shows_only_the_last_fragments_given(page):
    painter = Painter(campaign())
    peru, zaire, iran = (painter.ground(a, "usa", None).svg for a in ("Peru", "Zaire", "Iran"))
    page.evaluate(
        "calls => calls.map(each => map.show('ground', each))", [[peru, zaire], [zaire, iran]]
    )
    shown = page.locator("[data-layer=ground] [data-area]")
    assert shown.evaluate_all("all => all.map(each => each.dataset.area)") == ["Zaire", "Iran"]
