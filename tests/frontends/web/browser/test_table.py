"""Recording a game on a phone beside the board."""

from tests.browsers import PHONE
from tests.table.games import armies, record, start


def go_on(phone, label, told):
    phone.press(label)
    phone.sees(told, within=".table-lines > :first-child")


def type_line(phone, text):
    phone.press("More")
    phone.field("Type a line").fill(text)
    phone.press("Record")


def test_a_turn_is_recorded_by_taps(server, visit, name):
    start(server.ledger, name)
    phone = visit(server.link(name, "master"), PHONE)
    phone.sees("Owes $", within="[data-power=usa]")
    go_on(phone, "Next: Pay", "Stage 1")
    go_on(phone, "Next: Sell", "Stage 3")
    phone.choose("sell")
    phone.press("More: How many")
    phone.add_order("usa: sell 2 grain", "Record")
    phone.sees("USA sells 2 grain", within=".table-lines")
    phone.sees("USSR to play", within="header")
    phone.check_page()

    go_on(phone, "Next: Attack", "Stage 4")
    phone.page.locator("[data-power=usa]").click()
    phone.tap("Alaska")
    phone.page.locator(".sheet [data-form=attack]").click()
    phone.sees("usa: attack Western Canada from Alaska", within=".order-text")
    phone.press("Record", "Resist")
    phone.press("3", "4")
    phone.page.reload()  # The line, its answer and its dice so far are kept.
    phone.press("2")
    phone.check_page()
    phone.press("Enter the dice", "Skip the choices")
    phone.sees("Battle for Western Canada", within=".sheet:not(.held)")
    assert armies(server.ledger, name) == (6, 3)

    phone.press("Go on")
    go_on(phone, "Go on to Stage 7: Buy", "Stage 7")
    phone.page.locator("[data-power=usa]").click()
    phone.choose("prospect")
    phone.press("Record", "More: Cards turned", "Nothing", "Answer", "Go on")
    phone.sees("cards 2, none", within=".table-lines")
    go_on(phone, "Next: turn 3", "turn 3")


def test_before_the_set_up_the_page_shows_no_zeros(server, visit, name):
    start(server.ledger, name, position=None, players=["usa", "ussr"])
    phone = visit(server.link(name, "master"), PHONE)
    phone.sees("The game starts with the set-up")
    assert "0" not in phone.page.locator("#panel").inner_text()


def test_two_devices_lose_and_double_nothing(server, visit, name):
    ledger = server.ledger
    start(ledger, name)
    record(ledger, "stage 3", game=name)
    ann, bob = (visit(server.link(name, "master"), PHONE) for _ in range(2))

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    ann.page.route("**/table/lines*", lose_the_answer, times=1)
    ann.page.route("**/pulse*", lambda route: route.abort())
    type_line(ann, "usa: sell 1 oil")
    ann.sees("usa: sell 1 oil", within=".unsent")
    ann.page.route("**/table/lines*", lambda route: route.abort())
    for line in ("usa: sell 5 oil", "usa: sell 1 grain"):
        type_line(ann, line)
    ann.page.reload()
    ann.sees("usa: sell 1 grain", within=".unsent")
    ann.check_page()
    type_line(bob, "usa: sell 4 oil")
    bob.sees("USA sells 4 oil", within=".table-lines")
    bob.press("Undo")

    ann.page.unroute_all()
    ann.catches_up()
    ann.sees("USA cannot sell 5 oil", within=".held")
    ann.press("Discard")
    ann.sees("USA sells 1 grain", within=".table-lines")
    bob.press("Take it back")
    bob.sees("no longer the last line", within=".held")
    state = ledger.state(name)
    assert (state.stock("usa", "oil"), state.stock("usa", "grain")) == (3, 7)

    ann.press("Undo", "Take it back")
    ann.sees("The line is taken back")
    assert ledger.state(name).stock("usa", "grain") == 8
