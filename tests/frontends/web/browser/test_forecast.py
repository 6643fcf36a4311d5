"""The market as the page shows it, against what an order then brings."""

import re

from ledger.game import events as ev
from tests.games import FINE_MARKET
from tests.service.games import POSITION, file, start


def amounts(text):
    return [int(figure.replace(",", "")) for figure in re.findall(r"\$([\d,]+)M", text)]


def test_a_sale_brings_what_its_form_and_the_plan_said(server, visit, name):
    ledger = server.ledger
    powers = {power: sheet | {"oil": 10} for power, sheet in POSITION["powers"].items()}
    start(ledger, name, rules=FINE_MARKET, position=POSITION | {"powers": powers})
    file(ledger, "usa", "sell 1 oil", name)
    file(ledger, "ussr", "sell 2 oil", name)
    ann = visit(server.link(name, "usa"))
    ann.sees("Turn 3 of")
    ann.tab("Market")
    ann.sees("lots clear together", within="#panel")
    ann.sees("The last turn closed at $470M", within=".price.oil")
    assert amounts(ann.page.locator(".price.oil .large").inner_text()) == [500]

    ann.press("Sell oil")
    ann.sees("1 oil should bring about", within=".estimate")
    middle, low, high = amounts(ann.page.locator(".estimate").inner_text())
    ann.add_order("sell 1 oil")
    ann.tab("Orders")
    ann.sees(f"Range: ${low}M to ${high}M", within=".order")
    assert amounts(ann.page.locator(".order .gain").inner_text()) == [middle]

    ann.send_orders()
    ann.sees(f"should bring about ${middle}M", within=".sheet")
    file(ledger, "ussr", "sell 2 oil", name)
    ann.sees("Turn 4 of")
    sales = [e for e in ledger.history(name) if isinstance(e, ev.ResourceSold) and e.power == "usa"]
    assert len(sales) == 2 and low <= sales[-1].price <= high
