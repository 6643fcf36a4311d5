"""One line of text as one order, and the order in its one standard spelling."""

import re
from typing import Final

from msgspec.structs import replace

from ledger.orders import conditions, forms, parts, slots
from ledger.orders.cursor import Cursor, FormError
from ledger.orders.forms import Order
from ledger.orders.names import Vocabulary
from ledger.orders.verbs import FORM_OF, VERB_OF, VERBS
from ledger.orders.words import (
    END,
    KEY_SHAPE,
    MAX_LINE_LENGTH,
    MAX_LINES,
    OrderError,
    check_length,
    code_of,
    quote,
    split_words,
)
from ledger.util.phrases import either

_KEY_ADVICE: Final = (
    "This is not an order, and may hold a key. A key goes only in the first line: "
    "'orders GAME POWER turn N key KEY'."
)
_LINES_KEPT: Final = 3 * MAX_LINES
"""Room for a full packet, both as typed and in standard spelling."""
_MISSIONS: Final = [verb.word for kind, verb in VERB_OF.items() if issubclass(kind, forms.Mission)]


def spell(order: Order, vocabulary: Vocabulary) -> str:
    """What is stored, so it must read back as the same order."""
    kind = type(order)
    text = VERB_OF[kind].word + FORM_OF[kind].spell(order, vocabulary)
    if not order.conditions:
        return text
    return f"if {conditions.spell_conditions(order.conditions, vocabulary)}: {text}"


def parse_order(text: str, vocabulary: Vocabulary) -> Order:
    """Read one line, or raise OrderError with the cause."""
    # A line is read when it is filed, for each preview, and again when it is carried out.
    known = vocabulary.lines_read
    order = known.get(text)
    if order is None:
        order = (text[:3] == "if " and _in_halves(text, vocabulary)) or _parse(text, vocabulary)
        if len(known) >= _LINES_KEPT:
            vocabulary.forget_lines()
        known[text] = order
    return order


def _in_halves(text: str, vocabulary: Vocabulary) -> Order | None:
    """A tidy conditional line, whose condition and order each recur far more often than the two.

    Any other line gives None, as does a faulty one, and is then read whole.
    """
    head, _, rest = text.partition(": ")
    if not rest[:1].isalpha() or text.count(":") > 1 or "#" in text or len(text) > MAX_LINE_LENGTH:
        return None
    names = vocabulary.without_hints
    try:
        order = parse_order(rest, names)
        if order.is_message or not VERB_OF[type(order)].takes_conditions:
            return None
        if (tests := names.conditions_read.get(head)) is None:
            tests = conditions.read_conditions(Cursor(f"{head[3:]} :", names))
            names.conditions_read[head] = tests
    except OrderError:
        return None
    return replace(order, conditions=tests)


def _parse(text: str, vocabulary: Vocabulary) -> Order:
    check_length(text)
    code = code_of(text)
    line = Cursor(code, vocabulary, text)
    try:
        return _conditional(line) if line.accept("if") else _order(line)
    except OrderError as error:
        raise OrderError(_KEY_ADVICE if _may_hold_key(line) else _as_typed(error, code)) from None


def _may_hold_key(line: Cursor) -> bool:
    """Messages quote the line, and may be seen by more people than its sender."""
    names = line.vocabulary.lexicon(slots.ANY)
    suspects = KEY_SHAPE.findall(line.text)
    return "key" in line.words or any(not names.exactly(split_words(text)) for text in suspects)


def _as_typed(error: OrderError, code: str) -> str:
    """Give a name that opens the message the capitals that the player gave it."""
    message = str(error)
    name = message.split("'")[1] if message.startswith("'") else ""
    typed = re.search(rf"\b{re.escape(name)}\b", code, re.I) if name else None
    return message.replace(name, typed[0], 1) if typed else message


def _conditional(line: Cursor) -> Order:
    try:
        tests = conditions.read_conditions(line)
    except FormError as error:
        raise OrderError(f"{error} The form is '{conditions.FORM}'.") from None
    if line.peek() in VERBS and not VERBS[line.peek()].takes_conditions:
        raise OrderError(f"'{line.peek()}' cannot take a condition.")
    if line.peek() == "if":
        raise OrderError("A line takes one 'if'. Join its conditions with 'and' or 'or'.")
    return replace(_order(line), conditions=tests)


def _order(line: Cursor) -> Order:
    word = line.peek()
    verb = VERBS.get(word)
    if verb is None:
        return _staged_mission(line) if word == "at" else _no_verb(word, line.vocabulary)
    line.at += 1
    try:
        order = verb.read(line)
        line.finish()
    except FormError as error:
        shown = either([f"'{form}'" for form in verb.shown])
        raise OrderError(f"{error} The form is {shown}.") from None
    return order


def _staged_mission(line: Cursor) -> Order:
    """`at stage N` before a mission is read as if it came last."""
    line.expect("at")
    line.expect("stage")
    stage = parts.stage().read(line)
    line.accept(":", ",")
    if line.peek() not in _MISSIONS:
        raise OrderError(
            f"'at stage N' goes only with a mission: {', '.join(_MISSIONS)}. "
            "For any other order, the verb sets the stage."
        )
    line.words[-2:-2] = ["at", "stage", str(stage)]
    return _order(line)


def _no_verb(word: str, vocabulary: Vocabulary) -> Order:
    if word == END:
        raise OrderError("Expected an order, but the line ends.")
    if word == ">":
        raise OrderError("This line is quoted with '>'. Remove the mark, or the line.")
    if not word.isprintable():
        raise OrderError("This line begins with a control character. Send it as plain text.")
    hint = vocabulary.suggest(word, VERBS) or " Put '#' before a line that is only a comment."
    raise OrderError(f"No order begins with {quote([word])}.{hint}")
