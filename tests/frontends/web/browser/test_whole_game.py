"""Two people and a bot, from the organiser's link to the replay.

It is played in Firefox, since the other tests of these pages use Chromium.
"""

import re

from ledger.game import events as ev
from ledger.service.access import links
from tests.browsers import PHONE, in_firefox
from tests.frontends.web.browser.visitor import expect
from tests.service.games import events

MARKUP = "<img src=x onerror=x()> Bea"
ASSAULT = "attack Yakutsk from Midwest USA with 2 armies by air"


@in_firefox
def test_two_people_and_a_bot_play_a_whole_game(server, visit, name):
    ann = visit(links.organiser_link(server.url, links.organiser_token(server.ledger.store)))
    bea = visit(organise(ann, name), PHONE)
    gather(ann, bea)

    play_first_turn(ann, bea)
    forces = server.ledger.position(name, at="1", viewer="public")["forces"]
    assert forces["Midwest USA"] == {"usa": {"armies": 3}}
    assert forces["Siberia"] == {"ussr": {"armies": 2}}

    play_last_turn(ann, bea)
    packets = events(server.ledger, ev.PacketFiled, name)
    assert [(p.turn, p.text.strip()) for p in packets if p.power == "usa"][-1] == (2, ASSAULT)
    [winner, *_] = server.ledger.status(name).ending.winners
    for player in (ann, bea):
        player.catches_up()
        player.sees("The game ended in Détente, on turn 2.")
        player.sees(winner, within=".standings li:first-child", ignore_case=True)
    bea.check_width()
    bea.page.get_by_role("link", name="Replay").click()
    bea.page.wait_for_selector("#powers [data-power]", state="attached")
    bea.page.get_by_role("link", name="Back to the game").click()
    bea.sees("Game over")


def organise(host, name):
    """Returns the invitation."""
    host.open_section("Start a game")
    host.field("Name").fill(name)
    host.page.get_by_label("The base game").check()
    for power in ("Europe", "Africa", "South America"):
        host.field(power).uncheck()
    # In Firefox, `fill` adds to the number, and a typed one is now and then not taken.
    host.field("Turns").evaluate("(input) => { input.value = 2; }")
    host.field("Turns").dispatch_event("change")
    host.press("Create the game")
    return host.page.get_by_role("textbox", name="Invitation").input_value()


def gather(ann, bea):
    bea.field("Your name").fill(MARKUP)
    bea.check_width()
    bea.press("USSR", "Join the game")
    bea.sees("You are in.")
    ann.field("Your name").fill("Ann")
    ann.press("USA", "Join the game")
    ann.sees(MARKUP)
    ann.press("Start the game")
    ann.sees("1 seat will go to bots")
    ann.press("Start the game")
    for player in (ann, bea):
        player.page.get_by_role("link", name="Take command").click()
        player.press("Skip the guide")
        assert "#" not in player.page.url


def play_first_turn(ann, bea):
    ann.tap("Midwest USA")
    ann.choose("build")
    ann.press("More: Armies")
    ann.add_order("build 2 armies in Midwest USA")
    ann.send_orders()
    ann.sees("Waiting for USSR", within=".sheet")

    bea.tap("Buryatsk")
    bea.choose("move")
    expect(bea.page.locator(".outlines.lit")).to_have_attribute("data-areas", re.compile("Siberia"))
    bea.tap("Siberia")
    bea.add_order("move 1 army from Buryatsk to Siberia")
    expect(bea.page.locator("[data-arrow]")).to_have_count(1)
    bea.tab("Press")
    bea.button("USA No messages yet").click()
    bea.field("Message to USA").fill(MARKUP)
    bea.press("Send")
    bea.sees(MARKUP, within=".bubble")
    bea.send_orders()
    bea.sees("USSR moves 1 army from Buryatsk to Siberia")


def play_last_turn(ann, bea):
    bea.press("Plan turn 2", "Suggest a turn")
    expect(bea.page.locator(".reason").first).to_be_visible()
    bea.press("Send orders")
    bea.sees("Receipt for turn 2")

    ann.catches_up()
    ann.sees("Turn 2 of 2")
    ann.tab("Press")
    ann.sees(f"USSR: {MARKUP}")
    ann.tap("Midwest USA")
    ann.choose("airborne")
    ann.field("Target").select_option("Yakutsk")
    ann.press("Less: Armies")
    ann.sees("to win", within=".odds")
    ann.add_order(ASSAULT)
    ann.send_orders()
    ann.sees("Game over")
