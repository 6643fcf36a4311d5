"""What a reader does with the page, on a desktop and on a phone.

Firefox repeats the tests that rest on a browser's own layout, pointer or history.
"""

import re
from types import SimpleNamespace

import pytest

from ledger.service.commands import Ledger
from ledger.service.rulings import rewind
from projections.replay import render_replay, write_replay
from projections.statistics.output.palette import COLOURS
from tests.browsers import PHONE, accessibility_faults, in_both_browsers
from tests.games import NOW, printed
from tests.projections.replay.pages import IS_IN_SIGHT, follow, moment, play_turn, press

KELLAWAY = {
    "name": "Doug Kellaway",
    "rank": "general",
    "offense": 4,
    "defense": 2,
    "post": "Alaska",
}
POSITION = {
    "turn": 2,
    "clouds": dict.fromkeys(("Manchuria", "Mongolia", "Tibet", "Nanling"), "nuke"),
    "powers": {
        "usa": {"cards": ["spy 1"], "grain": 9, "oil": 9, "officers": {"Kellaway": KELLAWAY}},
        "ussr": {"cash": 4321},
    },
    "forces": {
        "Alaska": {"usa": {"armies": 5, "silos": 2}},
        "Western Canada": {"ussr": {"armies": 1}},
        "Japan": {"usa": {"armies": 1}},
        "Sea of Japan": {"usa": {"navies": 1, "armies": 2}},
    },
    "disabled": {"Alaska": {"usa": {"tanks": 2}}},
}
# No die can save one army from this general, or keep out this spy.
RULES = {"cards": {"spy 1": {"points": 9}}}
SECOND_TURN = """
sell 1 oil
sell 2 oil
spy on ussr for cash
attack Western Canada from Alaska with 5 armies occupy 1 army
press to all: That's my "final offer"
"""


@pytest.fixture(scope="session")
def game(tmp_path_factory):
    """USA wins a battle in turn 2. Turn 3 is rewound twice, and then USA conquers China."""
    folder = tmp_path_factory.mktemp("eventful")
    with Ledger.open(folder / "store.db", clock=lambda: NOW) as ledger:
        seats = dict.fromkeys(("usa", "ussr", "china"), "")
        ledger.create_game("winter", seats, position=POSITION, rules=printed(RULES), seed=1)
        play_turn(ledger, {"usa": SECOND_TURN})
        for reason in ("A first slip", "A second slip"):
            play_turn(ledger, {"usa": "sell 1 grain"})
            play_turn(ledger, {})
            rewind(ledger, "winter", 3, reason, reopen=True)
        play_turn(ledger, {"usa": "attack Shantung from Sea of Japan occupy 1 army"})
        write_replay(ledger, "winter", folder / "referee.html")
        write_replay(ledger, "winter", folder / "usa.html", "usa")
        served = render_replay(ledger, "winter", "usa", dispute_url="/game?dispute={seq}")
        (folder / "served.html").write_text(served.html, encoding="utf-8")

        def find(kind):
            return [e.seq for e in ledger.history("winter", voided=True) if e.type == kind]

        return SimpleNamespace(
            **{name: folder / f"{name}.html" for name in ("referee", "usa", "served")},
            battle=find("BattleFought")[0],
            sales=find("ResourceSold"),
            rewinds=find("Rewound"),
            turn_ends=find("TurnEnded"),
            last=ledger.state("winter").seq,
        )


def enter(page, text):
    page.fill("#search", text)
    page.press("#search", "Enter")


def wait_until_at(page, seq):
    page.wait_for_selector(f"#copy:text-is('#e{seq}')")


def go_back(page):
    page.evaluate("history.back()")


def found(page, text):
    page.fill("#search", text)
    return page.locator("#lines .told").all_inner_texts()


def is_in_sight(locator):
    return locator.evaluate(IS_IN_SIGHT)


@in_both_browsers
def test_the_address_keeps_the_reader_s_place(visit, game):
    page = visit(game.referee, f"#e{game.sales[0]}")
    enter(page, f"https://example.org/winter.html#e{game.battle}")
    assert page.evaluate("location.hash") == f"#e{game.battle}"
    page.reload()
    wait_until_at(page, game.battle)
    page.keyboard.press("ArrowRight")
    stepped = moment(page)
    page.click("[data-view=statistics]")
    go_back(page)
    page.wait_for_selector("#replay")
    assert moment(page) == stepped > game.battle
    go_back(page)
    wait_until_at(page, game.sales[0])

    for link, message in (
        ("winter.html#nonsense", "“#nonsense” names nothing in this game"),
        ("#99.4", "“#99.4” names nothing in this game"),
        ("https://example.org/winter.html", "names nothing in this game"),
    ):
        enter(page, link)
        assert message in page.inner_text("#notice")
        assert moment(page) == game.sales[0]
    enter(page, "e99999")
    assert "There is no e99999" in page.inner_text("#notice")


def test_the_search_wraps_and_finds_whole_words_however_they_are_typed(visit, game):
    page = visit(game.referee, "#start")
    page.fill("#search", "sells oil")
    visited = []
    for _ in range(3):
        page.press("#search", "Enter")
        visited.append(moment(page))
    assert visited == [game.sales[0], game.sales[1], game.sales[0]]
    assert "Wrapped round to the first" in page.inner_text("#matches")
    page.press("#search", "Shift+Enter")
    assert "Wrapped round to the last" in page.inner_text("#matches")

    assert found(page, "Alaska")
    assert found(page, "lask") == found(page, "Alas") == []
    assert found(page, "“final offer”") == found(page, "that’s") != []  # noqa: RUF001
    assert found(page, "“offer final”") == []
    by_surname = found(page, "Kellaway")
    assert by_surname
    assert found(page, "Doug Kellaway") == found(page, '"General Doug Kellaway"') == by_surname
    assert any("Sea of Japan" in text for text in found(page, "Japan"))
    assert not any("Sea of Japan" in text for text in found(page, '"Japan"'))


def test_each_voided_stretch_is_marked_with_its_own_reason(visit, game):
    page = visit(game.referee)
    assert page.locator("#voids span").count() == 2
    first, second = found(page, "voided")
    assert first.endswith(f"e{game.rewinds[0]}: A first slip")
    assert second.endswith(f"e{game.rewinds[1]}: A second slip")
    for sale, reason in zip(game.sales[2:], ("A first slip", "A second slip"), strict=True):
        follow(page, sale)
        assert reason in page.inner_text("#notice")
    follow(page, game.turn_ends[2])  # The end of turn 4, which the first rewind took back.
    assert page.inner_text("#turn") == "Turn 3"
    assert page.inner_text("#stage") == "Voided play, from turn 4"


@in_both_browsers
def test_on_a_phone_what_matters_is_in_sight(visit, game):
    page = visit(game.referee, f"#e{game.battle}", **PHONE)
    assert is_in_sight(page.locator("[aria-current] .told"))
    page.locator("[data-label='Western Canada']").click()
    assert is_in_sight(page.get_by_text("Events here"))
    press(page, "Events here")
    assert page.input_value("#search") == '"Western Canada"'
    assert is_in_sight(page.locator("[aria-current] .told"))

    # Play goes from the far side of the world to the battle.
    follow(page, game.last)
    press(page, "Key to the map")
    page.select_option("#find-area", "New Zealand")
    press(page, "Close", "Close the area")
    page.locator("#scrub").fill(str(game.sales[1]))
    assert not is_in_sight(page.locator("[data-label='Western Canada']"))
    page.evaluate(
        """seq => new Promise(done => {
            const [copy, play] = ["copy", "play"].map(id => document.getElementById(id));
            const pause = () => copy.textContent === `#e${seq}` && done(play.click());
            new MutationObserver(pause).observe(copy, {childList: true});
            play.click();
        })""",
        game.battle,
    )
    assert is_in_sight(page.locator("[data-label='Western Canada']"))


@in_both_browsers
def test_on_a_phone_no_table_hides_a_figure_with_eight_powers(visit, eight_powers):
    page = visit(eight_powers, "#statistics", **PHONE)
    worth = page.get_by_role("group", name="Where the worth came from")
    assert worth.locator("tbody tr").first.locator("td").count() >= 1 + 8
    hidden = page.locator("#statistics td").evaluate_all(
        """cells => cells.filter(cell => cell.scrollWidth > cell.clientWidth + 1
            || cell.getBoundingClientRect().right > innerWidth - 16
        ).map(cell => cell.textContent)"""
    )
    assert hidden == []
    page.select_option("#contents", label="Result")
    assert page.get_by_role("heading", name="Result").evaluate(IS_IN_SIGHT)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_every_label_and_counter_selects_its_own_area(visit, demo_folder):
    """maps/test_board_map.py clicks them all in Firefox too."""
    page = visit(demo_folder / "demo.html", "#6")
    clicks = page.evaluate(
        """() => [...document.querySelectorAll("[data-label] text, #board [data-owner]")]
            .flatMap(mark => {
                const holder = mark.closest("[data-label], [data-area]");
                const {left, top, width, height} = mark.getBoundingClientRect();
                return [0.15, 0.5, 0.85].map(share => {
                    document.querySelector("[aria-label='Close the area']")?.click();
                    document.elementFromPoint(left + share * width, top + height / 2)
                        .dispatchEvent(new MouseEvent("click", {bubbles: true}));
                    const chosen = document.getElementById("area-name")?.textContent;
                    return [holder.dataset.label ?? holder.dataset.area, chosen];
                });
            })"""
    )
    assert len(clicks) > 300
    assert [click for click in clicks if click[0] != click[1]] == []


@in_both_browsers
def test_every_chart_has_axes_and_values_and_goes_to_a_moment(visit, game):
    page = visit(game.referee, "#statistics")
    page.wait_for_selector("#chart-prices .level")
    charts = page.locator("#statistics .chart").evaluate_all(
        """charts => charts.map(chart => ({
            ticks: ["level", "turn"].map(axis => chart.querySelectorAll(`.${axis}`).length),
            colours: [...chart.querySelectorAll(":scope > svg > .series")]
                .map(line => line.getAttribute("stroke")),
            values: chart.querySelectorAll(".legend b").length,
        }))"""
    )
    assert len(charts) >= 8
    for chart in charts:
        assert min(chart["ticks"]) >= 2
        assert len(set(chart["colours"]) & set(COLOURS)) == len(chart["colours"]) >= chart["values"]
        assert chart["values"]

    # The price moves with each of the turn's two sales: one space down, and then two more.
    prices = page.locator("#chart-prices")
    prices.locator(".chart > svg").hover(position={"x": 1, "y": 50})
    assert prices.locator(".legend b").all_inner_texts() == ["$500M"] * 3
    prices.locator(".chart > svg").press("ArrowRight")
    assert prices.locator(".legend b").all_inner_texts() == ["$500M", "$400M", "$500M"]
    dot = prices.locator(".cursor circle").first.bounding_box()
    page.mouse.click(dot["x"] + dot["width"] / 2, dot["y"])
    page.wait_for_selector("#replay")
    assert moment(page) in game.sales[:2]


def test_a_tap_on_a_chart_shows_its_values_and_a_link_to_the_moment(visit, game):
    page = visit(game.referee, "#statistics", **PHONE)
    cash = page.locator("#chart-cash")
    cash.locator(".legend b").first.wait_for()
    plot = cash.locator(".chart > svg")
    plot.tap(position={"x": 5, "y": 50})
    assert cash.locator(".legend b").all_inner_texts() == ["$7,000M", "$4,321M", "$7,000M"]
    cash.get_by_role("link").click()
    page.wait_for_selector("#replay")
    assert moment(page) < game.sales[0]


def test_a_power_s_panels_show_careers_and_what_it_has_learnt(visit, game):
    page = visit(game.usa)
    assert "Cash in turn 2: $4,311M" in page.inner_text("[data-power=ussr]")
    page.click("#detente-tab")
    assert re.search(r"USSR's cash, turn 2\s+\$4,311M", page.inner_text("#detente"))
    page.click("#officers-tab")
    page.get_by_text("General Doug Kellaway").click()
    change = page.locator(".career tr", has_text="offense 4 to")
    change.get_by_role("link", name="battle").click()
    assert moment(page) == game.battle
    assert "Battle for Western Canada" in page.inner_text("[aria-current]")


def test_a_fallen_power_has_its_fate_and_all_panels_count_the_same_units(visit, game):
    page = visit(game.referee, "#start")
    # 8 armies, a navy and 2 disabled tanks. Silos are not units.
    assert "11 units" in page.inner_text("[data-power=usa]")
    page.keyboard.press("End")
    assert "Conquered by USA in turn 3" in page.inner_text("[data-power=china]")
    units = re.search(r"(\d+) units", page.inner_text("[data-power=usa]"))[1]
    page.click("#detente-tab")
    assert "Conquered by USA in turn 3" in page.inner_text("#detente")
    page.click("[data-view=statistics]")
    page.wait_for_selector("#chart-units .legend b")
    assert page.locator("#chart-units .legend b").all_inner_texts()[::2] == [units, "out"]
    assert "China is out: conquered by USA in turn 3." in page.inner_text("#statistics")


def test_a_served_page_offers_a_dispute_and_passes_axe(visit, game):
    page = visit(game.served, f"#e{game.battle}")
    link = page.get_by_role("link", name=f"Dispute e{game.battle}", exact=True)
    assert link.get_attribute("href") == f"/game?dispute={game.battle}"
    assert accessibility_faults(page, with_map=True) == {}
    page.click("[data-view=statistics]")
    assert accessibility_faults(page) == {}
