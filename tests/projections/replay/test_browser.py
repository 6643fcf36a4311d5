"""The page in Chromium, opened from a file. `visit` fails a test on any error or request."""

import json
from collections import Counter

import pytest

from ledger.game.rulebook import load_rules
from ledger.positions.keys import key_of
from ledger.service.reading.queries import LedgerReader
from ledger.service.rulings import rewind, rule
from projections.replay import write_replay
from tests.projections.replay.pages import ATTACK, follow, moment, press, skirmish
from tests.terminal import supremacy

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
COUNTERS = """cells => cells.map(cell => [
    cell.closest("[data-area]").dataset.area, cell.closest("[data-owner]").dataset.owner,
    cell.dataset.kind, Number(cell.lastChild.textContent)])"""


@pytest.fixture
def demo(demo_folder):
    return demo_folder / "demo.html"


@pytest.fixture
def ledger(demo_folder):
    with LedgerReader.open(demo_folder / "demo.db") as opened:
        yield opened


def show(database, game, when):
    return json.loads(supremacy("show", game, "--at", when, "--json", db=database).stdout)


def forces_in(position):
    found = Counter()
    for book in ("forces", "disabled", "stranded"):
        for area, here in position[book].items():
            for owner, pieces in here.items():
                found.update({(area, owner, kind): count for kind, count in pieces.items()})
    return found


def forces_on(page):
    found, rules = Counter(), load_rules("all", "printed")
    for area, owner, kind, count in page.locator("#board [data-kind]").evaluate_all(COUNTERS):
        found[area, owner, key_of(rules, kind)] += count
    return found


def test_scrubbing_to_and_fro_finds_what_show_does(visit, demo, demo_folder):
    page = visit(demo)
    page.click("#market-tab")
    for when in ("12", "3.4", "start", "e2411", "e1"):
        position = show(demo_folder / "demo.db", "demo", when)
        page.locator("#scrub").fill(str(position["event"]))
        assert forces_on(page) == forces_in(position)
        control = page.locator("#board [data-control]").evaluate_all(
            "areas => areas.map(({dataset}) => [dataset.area, dataset.control])"
        )
        assert dict(control) == position["control"]
        prices = [f"${price:,}M" for price in position["market"].values()]
        assert list(filter(None, page.locator(".price strong").all_inner_texts())) == prices
        for power, sheet in position["powers"].items():
            worth = "Out" if sheet["status"] == "out" else f"${sheet['detente']:,}M"
            assert page.inner_text(f"[data-power={power}] strong") == worth


def test_the_officer_and_detente_panels_follow_the_moment(visit, demo, demo_folder):
    powers = show(demo_folder / "demo.db", "demo", "7")["powers"]
    page = visit(demo, "#7")
    page.click("#officers-tab")
    for surname, o in powers["usa"]["officers"].items():
        cells = page.locator("#officers tr", has_text=surname).locator("> *").all_inner_texts()
        assert cells[1:3] == [str(o["offense"]), str(o["defense"])]
    page.click("#detente-tab")
    ranked = sorted((s["detente"] for s in powers.values() if s["status"] != "out"), reverse=True)
    shown = page.locator(".worth-line strong").all_inner_texts()
    assert shown[: len(ranked)] == [f"${n:,}M" for n in ranked]
    assert all(" in turn " in fate for fate in shown[len(ranked) :])


def test_a_link_shows_a_battle_with_its_dice_and_its_order(visit, tmp_path):
    with skirmish(tmp_path / "store.db") as ledger:
        [seq] = ledger.store.find("winter", "BattleFought")
        battle = ledger.store.event("winter", seq)
        for viewer in ("usa", "china"):
            write_replay(ledger, "winter", tmp_path / f"{viewer}.html", viewer)
    page = visit(tmp_path / "usa.html", f"#e{seq}")
    row = page.locator("[aria-current]")
    faces = row.locator(".die").evaluate_all("dice => dice.map(die => Number(die.dataset.face))")
    assert faces == [*battle.attacker_dice, *battle.defender_dice]
    assert "Firepower 3 against 2" in row.inner_text()
    row.get_by_role("link", name="Order").click()
    page.wait_for_selector("#notice:has-text('routine')")
    assert ATTACK in row.inner_text()

    order = moment(page)
    page = visit(tmp_path / "china.html", f"#e{order}")
    assert f"e{order} is hidden from this view" in page.inner_text("#notice")
    assert page.locator(".event:has(.dice)").count() == 1
    assert page.locator(".event:has(.dice) .order").count() == 0
    follow(page, 99999)
    assert "There is no e99999" in page.inner_text("#notice")


def test_a_link_to_a_voided_event_says_so_and_leaves_its_losses_undone(visit, tmp_path):
    with skirmish(tmp_path / "store.db") as ledger:
        [battle] = ledger.store.find("winter", "BattleFought")
        rewind(ledger, "winter", 2, "A slip", reopen=True)
        [rewound] = ledger.store.find("winter", "Rewound")
        write_replay(ledger, "winter", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    assert page.locator(".voided").count() == 0
    follow(page, battle)
    assert f"voided by the rewind at e{rewound}" in page.inner_text("#notice")
    assert "Battle for Western Canada" in page.inner_text("[aria-current] .voided")
    assert forces_on(page) == {
        ("Alaska", "usa", "armies"): 5,
        ("Western Canada", "ussr", "armies"): 2,
    }


def test_an_area_that_a_ruling_adds_can_be_looked_at_before_it_came(visit, tmp_path):
    house = tmp_path / "house.toml"
    house.write_text('board.areas.Atlantis = {terrain = "land", links = ["Alaska"]}', "utf-8")
    with skirmish(tmp_path / "store.db") as ledger:
        rule(ledger, "winter", ["set", str(house)], "It rose")
        rule(ledger, "winter", "give usa 4 armies in Atlantis", "They swam")
        write_replay(ledger, "winter", tmp_path / "page.html")
    page = visit(tmp_path / "page.html")
    page.keyboard.press("?")
    page.select_option("#find-area", "Atlantis")
    press(page, "Close")
    assert "4 armies" in page.inner_text("#area")
    page.keyboard.press("Home")
    assert "4 armies" not in page.inner_text("#area")


def test_a_turning_point_links_into_the_replay(visit, demo):
    page = visit(demo)
    page.get_by_role("button", name="Statistics").click()
    assert page.locator("#statistics figure svg").first.is_visible()
    link = page.locator("#statistics li a[href^='#e']").first
    seq = link.get_attribute("href").removeprefix("#e")
    link.click()
    page.wait_for_selector(f"[data-seq='{seq}'][aria-current]")
    assert page.is_hidden("#statistics")


def test_the_keyboard_steps_and_plays(visit, demo, ledger):
    page = visit(demo)

    def lands(key, when):
        page.keyboard.press(key)
        return moment(page) == ledger.state("demo", when).seq

    assert lands("PageDown", "1")
    assert lands("Shift+ArrowRight", "2.1")
    assert lands("Shift+ArrowRight", "2.2")
    assert lands("PageUp", "1")
    assert lands("End", None)
    assert "ended in Détente" in page.inner_text("#result")
    assert lands("Home", "start")
    following = page.locator(".later").first.get_attribute("data-seq")
    assert lands("ArrowRight", f"e{following}")
    page.keyboard.press("Space")
    page.wait_for_selector("#stage:has-text('After Stage 1')")
    page.keyboard.press("Space")
    assert page.get_attribute("#play", "aria-label") == "Play"


def test_the_log_is_searched_whole_by_common_words_but_drawn_in_part(visit, demo, ledger):
    page, battles = visit(demo), ledger.store.find("demo", "BattleFought")
    for word, kind in [
        ("assassination", "AssassinationAttempted"),
        ("quake", "EarthquakeStruck"),
        ("battles", "BattleFought"),
        ("espionage", "SpySent"),
    ]:
        first = ledger.store.find("demo", kind)[0]
        page.fill("#search", f"{word} e{first}")
        assert page.locator(f'#lines [data-seq="{first}"]').count() == 1, word
    page.fill("#search", f"quake e{battles[0]}")
    assert page.inner_text("#matches").startswith("No event matches")

    page.fill("#search", 'FIREPOWER "dice:"')
    assert page.inner_text("#matches") == f"{len(battles)} events match"
    page.press("#search", "Enter")
    assert moment(page) == battles[0]
    page.fill("#search", "")
    page.check("#everything")
    for top in [10**6] * 12 + [0] * 3:
        rows = page.locator("#lines").evaluate(
            """(list, top) => new Promise(done => {
                list.onscroll = () => done([...list.children].map(row => Number(row.dataset.seq)));
                list.scrollTop = top;
            })""",
            top,
        )
        assert rows == list(range(rows[0], rows[0] + len(rows)))
        assert len(rows) <= 100
    assert rows[0] > battles[0] + 100


def test_markup_in_names_and_press_shows_as_text(visit, tmp_path):
    name, message = (
        '<b id="x">&amp;"',
        '</script><img id="x" src=x onerror="alert(1)"><!-- $& {{ 1 }}',
    )
    rules = {"powers": {"usa": {"name": name}}}
    with skirmish(
        tmp_path / "s.db", rules=rules, orders={"ussr": f"press to all: {message}\npass"}
    ) as ledger:
        write_replay(ledger, "winter", tmp_path / "page.html", "usa")
    page = visit(tmp_path / "page.html")
    page.fill("#search", "</script>")
    assert message in page.inner_text("#lines")
    assert page.inner_text("#lines mark") == "</script>"
    for panel in ("market", "detente"):
        page.click(f"#{panel}-tab")
    press(page, "Key to the map")
    for part in ("header", "#powers", "#market", "#detente", ".map-key", "#statistics"):
        assert name in page.text_content(part)
    assert page.locator("#x, img").count() == 0


def test_on_a_phone_all_fits_and_the_map_zooms_pans_and_answers_a_tap(visit, tmp_path):
    with skirmish(tmp_path / "store.db") as ledger:
        write_replay(ledger, "winter", tmp_path / "page.html")
    page = visit(tmp_path / "page.html", "#start", **PHONE)

    def view():
        return [float(n) for n in page.get_attribute("#board > svg", "viewBox").split()]

    def touch(*moves):
        for number, xs in enumerate(moves):
            points = [{"x": x, "y": 150, "id": finger} for finger, x in enumerate(xs)]
            kind = "touchMove" if number else "touchStart"
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.get_by_label("Whole map").tap()
    label = page.locator("[data-label='Western Canada']").bounding_box()
    page.touchscreen.tap(label["x"] + label["width"] / 2, label["y"] + label["height"] / 2)
    page.wait_for_selector("#area:has-text('2 armies')")
    session, whole = page.context.new_cdp_session(page), view()
    touch([160, 200], [140, 220], [100, 260])
    near = view()
    assert near[2] == pytest.approx(whole[2] / 4)
    touch([200], [170], [110])
    assert view()[0] == pytest.approx(near[0] + near[2] * 90 / 360)
    page.get_by_label("Close the area").tap()
    for control in ("#market-tab", "#officers-tab", "#detente-tab", "[data-view=statistics]"):
        page.tap(control)
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_without_scripts_the_last_map_and_the_statistics_show(visit, demo, demo_folder):
    page = visit(demo, java_script_enabled=False)
    assert all(map(page.is_visible, ("#fallback", "#board > svg", "#statistics")))
    assert forces_on(page) == forces_in(show(demo_folder / "demo.db", "demo", "now"))
