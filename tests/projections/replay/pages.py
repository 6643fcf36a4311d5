"""A small scripted game, and reading a page, with a browser or without."""

import base64
import gzip
import re

from ledger.service.commands import Ledger
from tests.games import NOW, printed

PLAYERS = ("usa", "ussr", "china")
ATTACK = "attack Western Canada from Alaska with 3 armies"
IS_IN_SIGHT = """node => {
    const {left, top, width, height} = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}"""


def skirmish(path, ussr=None, rules=None, orders=None):
    """USA attacks USSR in turn 2, and the game goes on. `ussr` adds to that power's position."""
    ledger = Ledger.open(path, clock=lambda: NOW)
    position = {
        "powers": {"ussr": ussr or {}},
        "forces": {"Alaska": {"usa": {"armies": 5}}, "Western Canada": {"ussr": {"armies": 2}}},
    }
    seats = dict.fromkeys(PLAYERS, "")
    ledger.create_game("winter", seats, position=position, rules=printed(rules), seed=1)
    play_turn(ledger, {"usa": ATTACK} | (orders or {}))
    return ledger


def play_turn(ledger, orders):
    for power in ledger.state("winter").playing():
        receipt = ledger.file_orders("winter", orders.get(power, "pass"), power=power)
        assert receipt.accepted, receipt.errors
    ledger.advance("winter")


def unpacked(path):
    """The page without its packed data, and that data as JSON text."""
    page = path.read_text(encoding="utf-8")
    [packed] = re.findall(r'<script id="data"[^>]*>([^<]*)</script>', page)
    return page.replace(packed, ""), gzip.decompress(base64.b64decode(packed)).decode("utf-8")


def moment(page):
    return int(page.input_value("#scrub"))


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def follow(page, seq):
    """Change the address, and wait until the page has dealt with it."""
    page.evaluate(
        """hash => new Promise(done => {
            addEventListener("hashchange", () => done(), {once: true});
            location.hash = hash;
        })""",
        f"#e{seq}",
    )
