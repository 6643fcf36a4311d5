"""A conversation among three, and a plan whose orders depend on each other, on a phone."""

from tests.browsers import PHONE
from tests.service.games import POSITION, start

PLAN = """# The plan
attack Western Canada from Alaska
attack Russia from Scandinavia
if that succeeded: buy 1 oil
"""


def test_a_group_is_begun_and_answered_and_a_test_follows_its_order(server, visit, name):
    players = [*POSITION["players"], "china", "europe"]
    start(server.ledger, name, position=POSITION | {"players": players})
    ann = visit(server.link(name, "usa"), PHONE)
    ann.tab("Press")
    ann.page.get_by_text("New group").click()
    ann.press("USSR", "China", "Write to them")
    ann.field("Message to China and USSR").fill("Shall we?")
    ann.press("Send")
    ann.sees("Shall we?", within=".messages")
    server.ledger.file_orders(name, "press to usa, ussr: We shall.", power="china")
    ann.catches_up()
    ann.sees("We shall.", within=".messages")
    ann.check_width()

    ann.write(PLAN)
    ann.press("Close the text", "Do earlier: attack Russia from Scandinavia")
    ann.sees("if order 1 succeeded: buy 1 oil", within=".plan")
    ann.press("Remove: attack Russia from Scandinavia")
    ann.sees("The order that this line tested is gone.")
