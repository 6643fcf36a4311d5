import contextlib
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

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
from tests.orders.games import BASE, FULL
from tests.orders.strategies import CHOICES, ORDERS
from tests.orders.test_manual import EXAMPLES


def examples(count):
    return settings(max_examples=count, deadline=None, suppress_health_check=list(HealthCheck))


FORMS = {
    form
    for form in vars(forms).values()
    if isinstance(form, type) and issubclass(form, forms.Order)
} - {forms.Order, forms.Mission}


@pytest.mark.parametrize("form", sorted(FORMS, key=str))
@examples(20)
@given(data=st.data())
def test_every_order_reads_back_from_its_spelling(form, data):
    order = data.draw(ORDERS[form])
    assert parse_order(spell(order, FULL), FULL) == order


@pytest.mark.parametrize("kind", forms.DECISIONS)
@examples(20)
@given(data=st.data())
def test_every_choice_reads_back_from_its_spelling(kind, data):
    choice = data.draw(CHOICES[kind])
    assert parse_choice(kind, spell_choice(kind, choice, FULL), FULL) == choice


PIECES = sorted({piece for line in EXAMPLES for piece in re.findall(r"\w+|\S", line)})
ODDITIES = ["9" * 30, "\u00b2", "\u0663", "$", "-1", "1e9", "\0", "\x1b", "\ud800", "\n", "the", ""]


@st.composite
def damaged_lines(draw):
    pieces = re.findall(r"\w+|\W", draw(st.sampled_from(EXAMPLES)))
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(pieces)))
        noise = st.sampled_from(PIECES) | st.sampled_from(ODDITIES) | st.text(max_size=3)
        pieces[start : start + draw(st.sampled_from([0, 1, 2, 99]))] = [draw(noise)]
    return "".join(pieces)


@examples(500)
@given(damaged_lines(), st.sampled_from([FULL, BASE]))
def test_a_damaged_line_is_refused_cleanly_or_has_a_stable_spelling(text, names):
    try:
        order = parse_order(text, names)
    except OrderError as error:
        assert str(error).isprintable()
    else:
        assert parse_order(spell(order, names), names) == order


@examples(100)
@given(st.lists(damaged_lines() | st.sampled_from(["end", "turn 4", "orders w usa"]), max_size=4))
def test_a_damaged_packet_is_read_or_refused_but_never_dropped(lines):
    with contextlib.suppress(OrderError):
        reading = read_packet(split_header("\n".join(lines))[1], FULL, 3)
        assert reading.lines or reading.turns or reading.errors
