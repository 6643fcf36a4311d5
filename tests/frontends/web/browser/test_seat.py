"""Giving orders on the seat page: the guide, the map, forms, the text and drafts."""

import re

from ledger.game import events as ev
from ledger.service.access.identity import Identity
from ledger.service.drafts import draft_of
from ledger.service.filing.submissions import Submission
from tests.browsers import PHONE
from tests.frontends.web.browser.visitor import expect
from tests.service.games import events

# For each label and counter, the areas that a click at its corners and its middle would select.
WRONG_HITS = """() => {
  const areaOf = (node) => {
    const owner = node?.closest("[data-area], [data-label]");
    return owner?.dataset.area ?? owner?.dataset.label;
  };
  const parts = [...document.querySelectorAll("[data-label] text, [data-owner] > rect")];
  const wrong = parts.flatMap((part) => {
    const { x, y, width, height } = part.getBoundingClientRect();
    const column = (a) => [0.3, 0.7].map((b) => [x + a * width, y + b * height]);
    const points = [0.1, 0.5, 0.9].flatMap(column);
    const hits = points.map((point) => areaOf(document.elementFromPoint(...point)));
    const own = areaOf(part);
    return hits.filter((hit) => hit && hit !== own).map((hit) => `${own}: ${hit}`);
  });
  return [parts.length, wrong];
}"""


def filed(server, game, power="usa"):
    packets = events(server.ledger, ev.PacketFiled, game)
    return [packet.text.splitlines() for packet in packets if packet.power == power]


def test_the_guide_leads_through_selling_building_moving_and_attacking(server, visit, name):
    server.ledger.create_game(name, {"usa": None, "ussr": "bot:easy"}, rules="campaign", seed=1)
    ann = visit(server.link(name, "usa"), PHONE)
    ann.press("Show me how", "Sell something")
    ann.add_order("sell 2 grain")
    ann.sees("Raise an army")
    ann.press("Show me where")
    expect(ann.page.locator(".advised")).to_contain_text("Build units")
    ann.check_page()
    ann.choose("build")
    ann.add_order("build 3 armies in Midwest USA")
    ann.sees("March")
    ann.press("Show me where")
    ann.choose("move")
    ann.button("Western USA", exact=False).click()
    ann.add_order("move 1 army from Midwest USA to Western USA")
    ann.sees("the guide goes on next turn")
    ann.press("Review and send", "Send orders")

    ann.sees("What happened")
    assert not events(server.ledger, ev.OrderLapsed, name, viewer="usa")
    ann.tab("Map")
    ann.press("Show my best attack")
    ann.sees("to win", within=".odds")
    ann.check_page(with_map=True)
    ann.press("Add order", "Close the guide")
    ann.page.reload()
    ann.sees("1 order")
    expect(ann.page.locator(".guide")).to_have_count(0)


def test_a_click_on_a_label_or_a_counter_selects_its_own_area(server, visit, name):
    powers = ("usa", "ussr", "europe", "china", "africa", "south-america")
    server.ledger.create_game(name, dict.fromkeys(powers), seed=1, rules="printed")
    watcher = visit(server.link(name, "public"))
    watcher.press("Whole map")
    checked, wrong = watcher.page.evaluate(WRONG_HITS)
    assert checked > 150 and wrong == []
    watcher.page.locator("[data-area='New Zealand'] [data-owner] > rect").click(force=True)
    watcher.sees("New Zealand", within="#sheet-title")


def test_an_attack_by_keyboard_alone(server, visit, game):
    ann = visit(server.link(game, "usa"))
    keyboard = ann.page.keyboard

    def tab_to(locator):
        expect(locator).to_be_enabled()
        target = locator.element_handle()
        for _ in range(60):
            if target.evaluate("(node) => node === document.activeElement"):
                return
            keyboard.press("Tab")
        raise AssertionError(f"Tab does not reach {locator}.")

    tab_to(ann.page.get_by_role("application"))
    keyboard.press("Enter")
    expect(ann.field("Name of the area")).to_be_focused()
    keyboard.type("alas\n")
    expect(ann.page.get_by_role("heading", name="Alaska")).to_be_focused()
    for target in (ann.page.locator("[data-form=attack]"), ann.button("Add order")):
        tab_to(target)
        keyboard.press("Enter")
    ann.sees("1 order", within=".send-bar")
    tab_to(ann.button("Send orders"))
    keyboard.press("Enter")
    ann.sees("Orders sent")
    assert filed(server, game) == [["attack Western Canada from Alaska"]]


def test_forms_and_text_stay_in_step(server, visit, game):
    ann = visit(server.link(game, "usa"))
    text = ann.page.locator("#packet")
    ann.write("borrow 1000\nsel 2 oil")
    ann.sees("Line 2: No order begins with 'sel'", within="#packet-remarks")
    expect(ann.page.locator(".text-layers li").nth(1)).to_have_class("error")
    expect(ann.button("Send orders")).to_be_disabled()
    ann.check_page()
    ann.press("Remove: sel 2 oil", "Add: Sell")
    ann.page.get_by_role("radio", name="Oil").check()
    ann.add_order("sell 1 oil")
    expect(text).to_have_value(re.compile(r"^borrow 1000\nsell 1 oil\s*$"))

    ann.button("Change: sell 1 oil").click()
    ann.press("More: How many")
    ann.add_order("sell 2 oil", "Change order")
    expect(text).to_have_value(re.compile(r"^borrow 1000\nsell 2 oil\s*$"))
    ann.press("Undo")
    expect(text).to_have_value(re.compile(r"^borrow 1000\nsell 1 oil\s*$"))


def test_a_draft_survives_a_lost_connection_and_a_reload(server, visit, game):
    ann = visit(server.link(game, "usa"))
    ann.write("sell 1 oil")
    ann.sees("Draft saved")
    ann.page.route("**/draft?*", lambda route: route.abort())
    ann.write("sell 2 oil")
    ann.sees("Kept on this device")
    ann.page.reload()
    expect(ann.page.locator("#packet")).to_have_value("sell 2 oil")
    ann.page.unroute("**/draft?*")
    ann.catches_up()
    ann.sees("Draft saved")
    assert (
        draft_of(server.ledger.store, Identity(game, "usa"), server.ledger.state(game)).text
        == "sell 2 oil"
    )


def test_neither_another_tab_nor_a_mail_is_silently_overwritten(server, visit, game):
    ann = visit(server.link(game, "usa"))
    ann.sees("No orders yet")
    other = ann.new_tab()
    other.page.route("**/draft?*", lambda route: route.abort())
    ann.write("sell 1 oil")
    ann.sees("Draft saved")
    other.write("sell 1 grain")
    other.page.unroute("**/draft?*")
    other.catches_up()
    other.sees("Your orders were changed in another tab")
    other.press("Keep this page's")
    other.sees("Draft saved")
    other.page.close()
    ann.catches_up()
    expect(ann.page.locator("#packet")).to_have_value("sell 1 grain")

    mail = Submission(
        channel="mail", power="usa", text=f"orders {game} usa turn 2\nborrow 1000\nend"
    )
    assert server.ledger.submit(game, mail).receipt.accepted
    ann.catches_up()
    ann.sees("Other orders were sent by mail")
    expect(ann.button("Send orders").or_(ann.button("Send changes"))).to_be_disabled()
    ann.check_page()
    ann.press("Use the other")
    ann.sees("Sent. You may still change them.")
    assert filed(server, game) == [["", "borrow 1000"]]  # The header's line stays, blank.


def test_a_draft_that_missed_its_turn_is_offered_again(server, visit, game):
    ann = visit(server.link(game, "usa"))
    ann.write("sell 1 oil")
    ann.sees("Draft saved")
    server.ledger.advance(game, force=True)
    ann.catches_up()
    ann.press("Use it for this turn")
    ann.send_orders()
    ann.sees("Receipt for turn 3")
    assert filed(server, game) == [["sell 1 oil"]]
