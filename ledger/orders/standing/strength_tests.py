"""The tests of strength that may end a standing order, such as `if odds > 60%`."""

from typing import Any

from ledger.orders.cursor import Cursor
from ledger.orders.forms import StrengthTest
from ledger.orders.words import IN_WORDS

SUBJECTS = ("firepower", "odds", "missiles", "satellites")


def at_tests(line: Cursor) -> bool:
    return line.peek() in ("if", "only") or (line.peek(), line.peek(1)) == ("with", "odds")


def read_tests(line: Cursor) -> tuple[StrengthTest, ...]:
    """The tests that come next, if any do."""
    if line.peek() == "," and line.peek(1) in ("if", "only"):
        line.expect(",")
    if not at_tests(line):
        return ()
    line.accept("only")
    line.expect("if", "with", "when")
    return line.several(_test)


def spell_test(test: StrengthTest) -> str:
    value = "theirs" if test.value is None else f"{test.value}{'%' * (test.subject == 'odds')}"
    return f"{test.subject} {test.operator} {value}"


def _test(line: Cursor) -> StrengthTest:
    line.accept("my", "the")
    subject: Any = line.expect(*SUBJECTS)
    line.accept("is", "are", "of")
    operator = _operator(line)
    if subject != "odds":
        value = None if line.accept("theirs") else line.number("a number or 'theirs'", least=0)
        return StrengthTest(subject, operator, value)
    percent = line.number("a percentage", least=0, most=100)
    line.accept("%", "percent")
    return StrengthTest(subject, operator, percent)


def _operator(line: Cursor) -> Any:
    for phrase in (f"{line.peek()} {line.peek(1)}", line.peek()):
        if phrase in IN_WORDS:
            line.at += len(phrase.split())
            return IN_WORDS[phrase]
    return line.operator()
