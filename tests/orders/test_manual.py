"""The examples of docs/orders.md do what it says."""

import re

from ledger.orders import parse_order, read_packet, spell, split_header
from tests.orders.games import FULL
from tests.support import ROOT

MANUAL = (ROOT / "docs" / "orders.md").read_text(encoding="utf-8")


def lines_in(language):
    return "".join(re.findall(rf"```{language}\n(.*?)```", MANUAL, re.S)).splitlines()


def rows(heading):
    return MANUAL.split(f"| {heading} |")[1].split("\n\n")[0].splitlines()[2:]


def quoted(heading):
    return [re.findall("`(.*?)`", row) for row in rows(heading)]


def respelt(lines):
    return [spell(parse_order(line, FULL), FULL) for line in lines]


def test_the_examples_are_in_standard_spelling():
    assert respelt(lines_in("orders")) == lines_in("orders") != []


def test_the_sample_packet_is_accepted():
    header, body = split_header("\n".join(lines_in("packet")))
    reading = read_packet(body, FULL, header.turn)
    assert (len(reading.lines), reading.errors) == (5, [])


def test_loose_spellings():
    loose, tidy = zip(*quoted("You may type"), strict=True)
    assert respelt(loose) == list(tidy)
