"""Questions, trades, disputes and votes, and the game master's page."""

from ledger.game import events as ev
from tests.browsers import PHONE
from tests.frontends.web.browser.visitor import expect
from tests.frontends.web.processes import wait_until
from tests.service.games import ATTACKS, events, file, start


def file_round(server, game, usa, ussr="pass"):
    """Wait until the server has played it, or a page would only learn so at its next poll."""
    before = server.ledger.status(game).round
    file(server.ledger, "usa", usa, game)
    file(server.ledger, "ussr", ussr, game)
    wait_until(lambda: server.ledger.status(game).round != before)


def test_a_question_in_mid_battle_is_answered_without_typing(server, visit, game):
    file_round(server, game, ATTACKS, "standing defend ask in Western Canada")
    bea = visit(server.link(game, "ussr"), PHONE)
    bea.press("Answer")
    bea.page.get_by_role("radio", name="Resist").check()
    bea.press("Send answer")
    bea.sees("Turn 3 of")
    [answer] = events(server.ledger, ev.AnswerFiled, game)
    assert answer.value == "resist"


def test_an_offered_trade_is_accepted_with_a_tap(server, visit, game):
    ann = visit(server.link(game, "usa"))
    ann.write("trade with ussr give 2 oil get 700")
    ann.press("Send orders")
    ann.sees("The offer is with USSR")
    bea = visit(server.link(game, "ussr"), PHONE)
    bea.tab("Deals")
    bea.sees("USA gives 2 oil; USSR gives $700M.")
    bea.check_page()
    bea.press("Accept")
    bea.sees("Accepted. It takes effect")
    file(server.ledger, "ussr", "pass", game)
    bea.sees("Turn 3 of")
    assert server.ledger.position(game, at="2")["powers"]["ussr"]["oil"] == 3 + 2


def test_a_dispute_reaches_the_game_master_who_rewinds(server, visit, game):
    file_round(server, game, ATTACKS)
    bea = visit(server.link(game, "ussr"), PHONE)
    bea.sees("Turn 3 of")
    bea.tab("News")
    bea.button("Battle for Western Canada", exact=False).first.click()
    bea.check_page()
    battle = server.ledger.store.find(game, "BattleFought")[0]
    bea.press(f"Dispute e{battle}")
    bea.field("What do you think is wrong?").fill("<b>Too many dice</b>")
    bea.check_page()
    bea.press("Send the dispute")
    bea.sees("Firepower", within="[aria-label='The arithmetic']")
    bea.sees("No order that you may see", within="[aria-label='The order']")
    bea.sees("public accounts", within="[aria-label='The rules']")
    bea.check_page()

    master = visit(server.link(game, "master"))
    master.sees("<b>Too many dice</b>", within="blockquote")
    master.step_in("Pause")
    master.sees("Paused", within="header")
    master.check_page()
    master.page.goto(bea.page.url)
    master.sees("attack Western Canada from Alaska", within="[aria-label='The order']")
    master.step_in("Rewind", Reason="A wrong rule")
    master.sees("Western Canada, USSR, armies", within=".effect")
    master.check_page()
    master.confirm_ruling("will be void")
    master.sees("A rewind has since voided")
    bea.catches_up()
    bea.sees("Reason: A wrong rule", within="[aria-label='The answer']")
    bea.follow(game)
    bea.sees("Turn 2 of")


def test_a_playing_hosts_ruling_waits_for_the_vote(server, visit, name):
    start(
        server.ledger,
        name,
        players={"usa": None, "ussr": "bea@example.org"},
        play_as="usa",
        seed=None,
    )
    host = visit(server.link(name, "master"))
    host.step_in("Type a ruling", Ruling="give ussr 2 oil", Reason="A lost cargo")
    host.confirm_ruling("USSR, oil")
    host.sees("The players are voting")
    bea = visit(server.link(name, "ussr"), PHONE)
    bea.tab("Orders")
    bea.sees("A lost cargo")
    assert server.ledger.position(name)["powers"]["ussr"]["oil"] == 3
    bea.press("Agree")
    expect(bea.button("Agree")).to_have_count(0)
    assert server.ledger.position(name)["powers"]["ussr"]["oil"] == 5


def test_every_panel_fits_a_phone_and_passes_axe(server, visit, game):
    ann = visit(server.link(game, "usa"), PHONE)
    for tab, text in [("Orders", "Standing orders"), ("Holdings", "Harlan"), ("Market", "Sell")]:
        ann.tab(tab)
        ann.sees(text, within="#panel")
        ann.check_page()
    ann.press("Menu", "Rules and costs")
    expect(ann.page.locator("dialog table").first).to_be_visible()
    ann.check_page()
    ann.press("Close")
    ann.button("Cash", exact=False).first.click()
    ann.sees("$4,321M", within="dialog")


def test_a_spectator_has_no_orders_and_a_dead_link_says_so(server, visit, game):
    watcher = visit(server.link(game, "public"), PHONE)
    watcher.press("Whole map")
    watcher.tap("Alaska")
    watcher.sees("6 armies", within=".sheet")
    expect(watcher.page.locator("[data-form], .treasury, .send-bar")).to_have_count(0)
    watcher.page.goto(f"{server.url}/games/{game}/usa#0123456789abcdef")
    watcher.sees("This link does not work")
