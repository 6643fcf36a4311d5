"""Moving and removing a packet's lines, while each test of an order follows that order."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ledger.orders.conditions import rewritten
from ledger.orders.forms import Condition, Order, OrderTest, SimpleTest
from ledger.orders.grammar import parse_order, spell
from ledger.orders.names import Vocabulary
from ledger.orders.numbering import orders_tested
from ledger.orders.packets import read_packet
from ledger.orders.words import split_lines


def rearranged(
    body: str,
    vocabulary: Vocabulary,
    turn: int,
    sequence: Sequence[int],
    results: Mapping[int, bool] | None = None,
) -> str:
    """These lines of a packet, where 0 is a blank one. Each test of an order follows that order.

    `results` tells, by line, how orders that are left out turned out. A line that can then never
    run is left blank.
    """
    written, words = ["", *split_lines(body)], vocabulary.as_stored.without_hints
    reading = read_packet(body, vocabulary, turn, stored=True)
    old, lines = reading.numbering, {line.number: line for line in reading.lines}
    counts: Counter[int] = Counter()
    numbers: dict[int, int | bool] = {**(results or {})}
    kept = []
    for number in sequence:
        text, line = written[number], lines.get(number)
        if line and (tests := orders_tested(line.order)):
            new = {t.number: numbers.get(old.line_of(t.number, line.turn), 0) for t in tests}
            text = _respelt(text, _renumbered(line.order, new), words)
        if number in old.turns:
            counts[old.turns[number]] += bool(text)
            numbers[number] = counts[old.turns[number]] if text else False
        kept.append(text)
    return "".join(f"{text}\n" for text in kept)


def _respelt(text: str, order: Order | None, vocabulary: Vocabulary) -> str:
    """A line for the order, with its comment. It stays as typed if it still means that."""
    if order is None or order == parse_order(text, vocabulary):
        return text if order else ""
    comment = "" if order.is_message else "".join(text.partition("#")[1:])
    return f"{spell(order, vocabulary)}  {comment}".rstrip()


def _renumbered(order: Order, numbers: Mapping[int, int | bool]) -> Order | None:
    """`numbers` gives a tested order's new number, or its success if it has been played.

    None if the order can then never run.
    """

    def renumber(test: SimpleTest) -> Condition | bool:
        if not isinstance(test, OrderTest):
            return test
        new = numbers[test.number]
        return new == test.succeeded if isinstance(new, bool) else replace(test, number=new)

    conditions = rewritten(order.conditions, renumber)
    return None if conditions is None else replace(order, conditions=conditions)
