import contextlib
import re
from random import Random

import pytest

from ledger.orders import (
    OrderError,
    forms,
    parse_choice,
    parse_order,
    read_packet,
    spell,
    spell_choice,
    split_header,
)
from tests.orders.games import BASE, EXAMPLES, FULL
from tests.orders.strategies import CHOICES, ORDERS

FORMS = {
    form
    for form in vars(forms).values()
    if isinstance(form, type) and issubclass(form, forms.Order) and not form.__subclasses__()
}


@pytest.mark.parametrize("form", sorted(FORMS, key=str))
def test_every_order_reads_back_from_its_spelling(form):
    for order in ORDERS[form].sample(40):
        assert parse_order(spell(order, FULL), FULL) == order


@pytest.mark.parametrize("kind", forms.DECISIONS)
def test_every_choice_reads_back_from_its_spelling(kind):
    for choice in CHOICES[kind].sample(40):
        assert parse_choice(kind, spell_choice(kind, choice, FULL), FULL) == choice


PIECES = sorted({piece for line in EXAMPLES for piece in re.findall(r"\w+|\S", line)})
ODDITIES = ["9" * 30, "\u00b2", "\u0663", "$", "-1", "1e9", "\0", "\x1b", "\ud800", "\n", "the", ""]


def noise(random):
    last = random.choice([0x7F, 0x7FF, 0x10FFFF])
    letters = "".join(chr(random.randint(0, last)) for _ in range(random.randint(0, 3)))
    return random.choice([random.choice(PIECES), random.choice(ODDITIES), letters])


def damaged_line(random):
    pieces = re.findall(r"\w+|\W", random.choice(EXAMPLES))
    for _ in range(random.randint(1, 3)):
        start = random.randint(0, len(pieces))
        pieces[start : start + random.choice([0, 1, 2, 99])] = [noise(random)]
    return "".join(pieces)


@pytest.mark.parametrize("names", [FULL, BASE], ids=["all", "none"])
def test_a_damaged_line_is_refused_cleanly_or_has_a_stable_spelling(names):
    for text in map(damaged_line, map(Random, range(500))):
        try:
            order = parse_order(text, names)
        except OrderError as error:
            assert str(error).isprintable(), text
        else:
            assert parse_order(spell(order, names), names) == order, text


def test_a_damaged_packet_is_read_or_refused_but_never_dropped():
    for random in map(Random, range(100)):
        lines = [*(damaged_line(random) for _ in range(3)), "end", "turn 4", "orders w usa"]
        text = "\n".join(random.choices(lines, k=random.randint(0, 4)))
        with contextlib.suppress(OrderError):
            reading = read_packet(split_header(text)[1], FULL, 3)
            assert reading.lines or reading.turns or reading.errors, text
