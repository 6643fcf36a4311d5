"""Two friends on phones: a lobby that is mended, My games, the records and a rematch."""

from ledger.service.access import links
from ledger.service.people import directory
from ledger.service.rulings import rule
from tests.browsers import PHONE
from tests.frontends.web.browser.test_whole_game import organise


def test_from_a_lobby_to_a_rematch_on_phones(server, visit, name):
    ledger = server.ledger
    organiser_link = links.organiser_link(server.url, links.organiser_token(ledger.store))
    host = visit(organiser_link, PHONE)
    dee = visit(organise(host, name), PHONE | {"timezone_id": "Asia/Tokyo"})
    dee.field("Your name").fill("Deee")
    dee.press("USA", "Join the game")
    dee.open_section("Change my name, address or ranking")
    dee.field("Your name").fill("<i>Dee</i>")
    dee.press("Save")
    dee.sees("Saved.")

    host.open_section("Change the terms")
    host.page.get_by_label("I play too").uncheck()
    host.press("Save the terms")
    host.sees("Referees, and sees every secret")
    host.check_page()
    host.press("Start the game")
    host.confirm("Start the game", "will go to bots")
    host.sees("The game has begun")

    ledger.file_orders(name, "press to usa: Hello", power="ussr")
    dee.page.goto(server.url)
    dee.sees("<i>Dee</i>", within="h1")
    dee.sees("Your move")
    assert dee.page.get_by_text("Your move").bounding_box()["height"] < 30  # On one line.
    dee.sees("GMT+9")
    dee.sees("1 unread message")
    dee.check_page()
    dee.follow(name)
    with dee.page.expect_response("**/press/read*"):
        dee.tab("Press")
    dee.page.goto(f"{server.url}/me")
    dee.sees("Your move")
    assert "unread" not in dee.page.inner_text("#app")

    host.page.goto(f"{server.url}/organise")
    host.sees("Waiting for <i>Dee</i> (USA)")
    host.check_page()
    host.follow("People")
    host.page.get_by_text("<i>Dee</i>").click()
    host.field("Name").fill("Dee")
    with host.page.expect_response("**/api/organiser/people"):
        host.press("Rename")
    host.check_page()
    rule(ledger, name, "end", "Time is up")

    dee.follow("Records")
    dee.page.get_by_role("link", name="Dee played: 1").click()
    dee.sees("Dee, USA:")
    dee.follow("The whole record")
    dee.sees("Head to head")
    dee.check_page()

    dee.page.goto(f"{server.url}/games/{name}/usa")
    dee.press("Play again, rotated")
    dee.page.wait_for_url(f"**/games/{name}-2/ussr")
    dee.page.goto(f"{server.url}/me")
    dee.press("Decline the rematch")
    with dee.page.expect_response("**/decline*"):
        dee.confirm("Decline the rematch", "A bot will take your seat")
    assert directory.seated_in(ledger.store, f"{name}-2") == {}
