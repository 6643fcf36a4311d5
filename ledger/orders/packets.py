"""The body of a packet as orders by turn, with every error in it."""

from typing import Final, NamedTuple

from mypy_extensions import mypyc_attr

from ledger.game.state import Line
from ledger.orders import forms
from ledger.orders.corrections.lines import with_correction
from ledger.orders.cursor import Cursor
from ledger.orders.grammar import parse_order, spell
from ledger.orders.limits import TURNS, PacketSize, sizes_of
from ledger.orders.names import FiledLine, Vocabulary
from ledger.orders.numbering import Numbering, NumberingError, orders_tested
from ledger.orders.words import (
    MAX_LINE_LENGTH,
    OrderError,
    check_length,
    code_of,
    split_lines,
    split_words,
)

_MOST_CORRECTIONS: Final = 20  # Finding one is slow, and nobody reads that many.


@mypyc_attr(acyclic=True)
class ReadLine:
    def __init__(self, number: int, turn: int, text: str, order: forms.Order) -> None:
        self.number = number
        """The physical line, from 1."""
        self.turn = turn
        self.text = text
        """In standard spelling."""
        self.order = order


class Problem(NamedTuple):
    line: int
    message: str


class Reading(NamedTuple):
    lines: list[ReadLine]
    turns: tuple[int, ...]
    """The turns whose packets this one replaces."""
    errors: list[Problem]
    numbering: Numbering
    queued: tuple[Line, ...]
    """The lines that are kept until their turn is played."""
    at_once: list[ReadLine]
    """The other lines."""
    deals: list[ReadLine]
    """Those of either sort that offer a deal or answer one."""

    @property
    def tested(self) -> dict[int, int]:
        """By line, the number of each order that a condition tests."""
        return {
            self.numbering.line_of(test.number, line.turn): test.number
            for line in self.lines
            if line.order.conditions
            for test in orders_tested(line.order)
        }

    @property
    def acts_on_round(self) -> bool:
        """Whether a line answers or holds the open round."""
        return not all(line.order.is_message for line in self.at_once)


def read_packet(body: str, vocabulary: Vocabulary, turn: int, *, stored: bool = False) -> Reading:
    """Read every line. Only a packet over the size limits raises; other faults are listed.

    A `stored` packet may be older than the limits on what it holds, and on abbreviations.
    """
    vocabulary = vocabulary.as_stored if stored else vocabulary
    lines: list[ReadLine] = []
    errors: list[Problem] = []
    turns: set[int] = set()
    filing_for, size, numbering = turn, PacketSize(), Numbering()
    for number, text in enumerate(split_lines(body), 1):
        if (filed := vocabulary.lines_filed.get(text)) is None:
            code = code_of(text)
            if not (code[:1].isalpha() or split_words(code)):
                continue
            is_turn, is_explained = code[:4].lower() == "turn", len(errors) < _MOST_CORRECTIONS
            try:
                if is_turn:
                    filing_for = _turn_named(code, vocabulary, turn)
                    turns |= {filing_for} - {turn}
                else:
                    words = vocabulary if is_explained else vocabulary.without_hints
                    filed = _read_line(text, len(code), filing_for, words, numbering)
            except OrderError as error:
                is_corrected = is_explained and not (is_turn or isinstance(error, NumberingError))
                message = with_correction(error, text, vocabulary) if is_corrected else str(error)
                errors.append(Problem(number, message))
        if filed:
            lines.append(ReadLine(number, filing_for, filed.text, filed.order))
            numbering.add(number, filing_for, filed.order)
            sizes = filed.sizes
        elif is_turn:
            sizes = [(TURNS, 1)]
        else:
            numbering.add(number, filing_for, None)
            sizes = sizes_of(len(code[:MAX_LINE_LENGTH]), None, vocabulary.rules)
        if not stored:
            size.add(sizes)
    return _reading(lines, turns, errors, numbering)


def _reading(
    lines: list[ReadLine], turns: set[int], errors: list[Problem], numbering: Numbering
) -> Reading:
    queued, at_once, deals = [], [], []
    for line in lines:
        if line.order.is_queued:
            queued.append(Line(line.number, line.turn, line.text))
            turns.add(line.turn)
        else:
            at_once.append(line)
        if line.order.is_deal:
            deals.append(line)
    errors += _misplaced_passes(lines)
    if not (lines or errors or turns):
        errors.append(Problem(1, "The packet has no orders. To do nothing, write 'pass'."))
    errors.sort()
    return Reading(lines, tuple(sorted(turns)), errors, numbering, tuple(queued), at_once, deals)


def within_limits(body: str, vocabulary: Vocabulary) -> str:
    """A bot's packet, less any orders past a limit, since nobody is there to shorten it."""
    kept, size = [], PacketSize()
    for line in body.split("\n"):
        filed = vocabulary.lines_filed.get(line)
        try:
            size.add(filed.sizes if filed else _sizes(line, vocabulary))
        except OrderError:
            continue
        kept.append(line)
    return "\n".join(kept)


def _sizes(line: str, vocabulary: Vocabulary) -> list[tuple[str, int]]:
    try:
        return sizes_of(len(line), parse_order(line, vocabulary), vocabulary.rules)
    except OrderError:  # Filing reports a line that cannot be read.
        return sizes_of(len(line), None, vocabulary.rules)


def _read_line(
    text: str, length: int, turn: int, vocabulary: Vocabulary, numbering: Numbering
) -> FiledLine:
    written = parse_order(text, vocabulary)
    order = numbering.resolved(written, turn) if written.conditions else written
    spelt = spell(order, vocabulary)
    # The standard spelling is what is stored, and it must be readable when its time comes.
    if len(spelt) > MAX_LINE_LENGTH:
        raise OrderError(f"Spelt in full, the line is over {MAX_LINE_LENGTH:,} characters long.")
    filed = FiledLine(order, spelt, sizes_of(max(length, len(spelt)), order, vocabulary.rules))
    if order is written:  # One that tests another order depends on the lines above it.
        vocabulary.lines_filed[text] = filed
    return filed


def _turn_named(code: str, vocabulary: Vocabulary, current: int) -> int:
    check_length(code)
    line = Cursor(code, vocabulary)
    try:
        line.expect("turn")
        turn = line.number("a turn", least=0)
        line.accept(":")
        line.finish()
    except OrderError:
        raise OrderError(
            f"To file ahead, write 'turn {current + 1}' on a line by itself, then the orders."
        ) from None
    if turn < current:
        raise OrderError(f"These orders are stale: turn {turn} is over, and it is turn {current}.")
    return turn


def _misplaced_passes(lines: list[ReadLine]) -> list[Problem]:
    passes = [line for line in lines if line.order.stands_alone]
    if not passes:
        return []
    busy = {x.turn: x.number for x in reversed(lines) if x.order.is_play}
    message = "'pass' means no orders for turn {}, but line {} gives one. Remove one of the two."
    return [
        Problem(line.number, message.format(line.turn, busy[line.turn]))
        for line in passes
        if line.turn in busy
    ]
