"""The sandbox and a what-if, on a phone."""

from ledger.service.access import links
from ledger.service.access.identity import Identity
from ledger.service.people import directory
from tests.browsers import PHONE
from tests.frontends.web.browser.test_between_turns import file_round
from tests.service.games import start
from tests.whatif.games import CANADA, FRONTS


def test_a_player_tries_a_draft_and_the_game_master_plays_its_battle_again(server, visit, name):
    start(server.ledger, name, position=FRONTS)
    ann = visit(server.link(name, "usa"), PHONE)
    ann.write(CANADA)
    ann.press("Try it in the sandbox")
    ann.page.get_by_text("USSR's orders").click()
    ann.field("USSR's orders").fill("standing defend resist")
    ann.press("Try my draft")
    ann.sees("USA holds Western Canada in", within="dialog")

    file_round(server, name, CANADA)
    master = visit(server.link(name, "master"), PHONE)
    master.tab("News")
    master.button("Battle for Western Canada", exact=False).first.click()
    master.press("Why?", "What if?")
    master.page.get_by_label("for the attack on Western Canada").fill("1 1")
    master.page.get_by_label("for the defense of Western Canada").fill("6 6")
    master.press("Play it again")
    master.sees("USA rolls 1+1 = 2 for the attack", within="dialog")
    master.sees("What would have", within=".side-by-side")
    master.check_page()


def test_a_disputes_link_opens_once_a_browser_has_opened_its_persons_page(server, visit, name):
    ledger = server.ledger
    start(ledger, name, position=FRONTS, players={"usa": f"Ann {name}", "ussr": None})
    raised, _ = ledger.raise_dispute(Identity(name, "ussr"), 1, "Too few armies")
    page = links.dispute_page(server.url, name, raised.seq)
    ann = visit(page, PHONE)
    ann.sees("Open your private link to the game in this browser")
    ann.page.goto(directory.person_link(server.url, directory.seated_in(ledger.store, name)["usa"]))
    ann.sees(f"Ann {name}")
    ann.page.goto(page)
    ann.sees("Too few armies", within="blockquote")
