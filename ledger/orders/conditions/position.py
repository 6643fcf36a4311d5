"""Reading the tests of the position: prices, one's own holdings, areas and forces."""

import re
from typing import Any

from ledger.orders import slots
from ledger.orders.conditions.logic import negated
from ledger.orders.cursor import Cursor
from ledger.orders.forms import Comparison, Condition, ForceTest, Holding
from ledger.orders.names import Vocabulary
from ledger.orders.words import BOUNDARIES, HOLDS, IN_WORDS, OPERATORS, OrderError, quote

OR_MORE = {"or more": ">=", "or less": "<=", "or fewer": "<="}

_HOLDERS = {"i": "me", "we": "me", "me": "me", "nobody": "nobody"}
_HOLDERS |= {"warlord": "warlord", "warlords": "warlord", "pirate": "pirate", "pirates": "pirate"}
_OWNERS = {word: owner for word, owner in _HOLDERS.items() if owner != "nobody"}
_OWNERS |= {"my": "me", "our": "me", "anyone": ""}
_OWNERS |= dict.fromkeys(("enemy", "enemies", "rival", "rivals", "hostile"), "enemy")
_ANY_UNIT = ("units", "unit", "forces")
_SECRET_WORDS = {"cash", "money", "debt", "companies", "officers", "tech", "services", "cards"}

_WORDED = IN_WORDS | {"no more than": "<=", "not more than": "<=", "exactly": "="}
_OPERATOR = re.compile(rf"\b(?:(?:is|are) )?({'|'.join(_WORDED)})\b")
_OR_MORE = re.compile(rf"(?:(?:is|are) )?(?<!\S)(\S+) ({'|'.join(OR_MORE)})\b")
_IS = re.compile(r"\b(?:is|are) (?:(?=[<>=!])|(?P<equals>(?=[$\d]\S*$)))")
_EMPTY = re.compile(r"(?P<area>.+?) (?:is|(?P<negated>is not|isn t)) empty")
_HAVING = re.compile(
    r"(?:there(?: is| are)?"
    r"|(?P<owner>.+?) (?P<negated>(?:do|does) not |(?:don|doesn) t )?(?:has|have)) (?P<rest>.+)"
)
_NOT_PLAIN = frozenset({"with", "in", "is", "are", "has", "have"})
_MARKS = frozenset({"hold", "holds", *OPERATORS})


def read_plain_test(line: Cursor) -> Comparison | Holding | None:
    """Most tests are such, and bots write many, so no other wording is tried for them."""
    if _MARKS.isdisjoint(line.words) or not _NOT_PLAIN.isdisjoint(line.words):
        return None
    line.accept("the")
    test = _holding_or_comparison(line)
    line.expect(":")
    return test


def read_position_test(words: list[str], names: Vocabulary) -> Condition:
    text = " ".join(words)
    is_holding = "hold" in words or "holds" in words
    if not is_holding:
        text = _with_symbols(text, has_one=not OPERATORS.keys().isdisjoint(words))
        if found := _EMPTY.fullmatch(text):
            return ForceTest(
                "", "", _area(found["area"], names), ">" if found["negated"] else "=", 0
            )
        if found := _HAVING.fullmatch(text):
            test = _having(found["owner"] or "anyone", found["rest"], names)
            return negated(test) if found["negated"] else test
    line = Cursor(f"{text} :", names)
    line.accept("the")
    if not is_holding and "in" in line.words and _counts_pieces(line):
        owner, kind = _pieces(line)
        test = ForceTest(owner, kind, line.area("in"), line.operator(), line.number(least=0))
    else:
        test = _holding_or_comparison(line)
    line.expect(":")
    return test


def _with_symbols(text: str, has_one: bool) -> str:
    if not has_one:
        text = _OR_MORE.sub(lambda found: f"{OR_MORE[found[2]]} {found[1]}", text)
        text = _OPERATOR.sub(lambda found: _WORDED[found[1]], text)
    return _IS.sub(lambda found: "" if found["equals"] is None else "= ", text)


def _area(text: str, names: Vocabulary) -> str:
    line = Cursor(text, names)
    area = line.area()
    line.finish()
    return area


def _counts_pieces(line: Cursor) -> bool:
    before = line.words[: line.words.index("in")]
    return not _SECRET_WORDS.intersection(before) and OPERATORS.keys().isdisjoint(before)


def _having(subject: str, rest: str, names: Vocabulary) -> Condition:
    """`ussr has 3 armies in Kola`, `Kola has no units` or `I have > 2 oil`."""
    line = Cursor(rest, names)
    operator = line.operator() if line.peek() in OPERATORS else ""
    if "in" not in line.words and subject in ("i", "we"):
        return _own_stock(line, operator)
    if line.accept("no"):
        operator, value = "=", 0
    else:
        line.accept("any", "some")
        value = line.number(least=0) if operator or line.at_number() else 1
    # Whoever has 4 has 3, but to have 0 is to have none.
    symbol: Any = operator or (">=" if value else "=")
    who = Cursor(subject, names)
    who.accept("the", "a", "an", "any")
    if "in" not in line.words:
        _refuse_rival(who, line.words)
    owner, kind = _pieces(line)
    if line.accept("in"):
        area = line.area()
        owner = _owner(who) or owner
        who.finish()
    else:
        area = _area(subject, names)
    line.finish()
    return ForceTest(owner, kind, area, symbol, value)


def _own_stock(line: Cursor, operator: str) -> Condition:
    """Turned round, it is an ordinary comparison."""
    *amount, item = line.words[line.at : -2] or [""]
    stock = line.vocabulary.lexicon(slots.STOCK)
    for length in range(1, len(amount) + 1):
        if stock.exactly([*amount[-length:], item]):
            amount, item = amount[:-length], " ".join([*amount[-length:], item])
            break
    if amount in (["no"], ["0"]) and not operator:
        operator, amount = "=", ["0"]
    written = f"{item} {operator or '>='} {' '.join(amount) or 1} :"
    turned = Cursor(written, line.vocabulary)
    test = _holding_or_comparison(turned)
    turned.expect(":")
    return test


def _owner(line: Cursor) -> str:
    word = line.accept(*_OWNERS)
    return _OWNERS[word] if word else line.name(slots.POWER, leading=True)


def _pieces(line: Cursor) -> tuple[str, str]:
    """Whose, and of what kind. Either may be left open."""
    unit, _ = line.vocabulary.lexicon(slots.UNIT).longest(line.words, line.at)
    owner = "" if unit or line.peek(1) in BOUNDARIES else _owner(line)
    line.accept("s")
    return owner, "" if line.accept(*_ANY_UNIT) else line.name(slots.UNIT)


def _holding_or_comparison(line: Cursor) -> Comparison | Holding:
    end = line.at
    while line.words[end] not in BOUNDARIES:
        end += 1
    if line.words[end] in HOLDS:
        return _holding(line)
    if OPERATORS.keys().isdisjoint(line.words):
        raise OrderError(
            f"{quote(line.words[:-3])} is no condition. Each is whole, as in 'oil >= 3', "
            "'ussr holds Kola' or 'ussr attacked me'. 'help if' lists them."
        )
    if line.words[end] in OPERATORS or not _SECRET_WORDS.isdisjoint(line.words):
        _refuse_rival(line, line.words[line.at : end])
    if line.words[end] == "price":
        if line.accept("price"):
            line.expect("of")
        resource = line.name(slots.RESOURCE)
        line.accept("price")
        return Comparison("price", resource, line.operator(), line.money())
    line.accept("my")
    if line.peek() in ("firepower", "odds"):
        raise OrderError(
            "A test of strength goes at the end of a standing order, as in "
            "'standing counterattack if firepower >= theirs'."
        )
    item = line.entry(slots.STOCK, leading=True)
    operator = line.operator()
    value = line.money() if item.sort == "account" else line.number(least=0)
    return Comparison("own", item.value, operator, value)


def _refuse_rival(line: Cursor, subject: list[str]) -> None:
    power, _ = line.vocabulary.lexicon(slots.POWER).longest(line.words, line.at)
    if power and _SECRET_WORDS.intersection(subject):
        raise OrderError(
            "A condition cannot test a rival's secret, since the result would give it away. "
            "For your own cash, write 'cash > 2000'."
        )
    if power:
        raise OrderError(
            "A condition can test only your own stocks, as in 'oil >= 3'. "
            "For a rival's forces, name the area: 'ussr armies in Kola >= 3'."
        )


def _holding(line: Cursor) -> Holding:
    if line.peek() == "a" and line.peek(1) in _HOLDERS:
        line.expect("a")
    holder = _HOLDERS.get(line.accept(*_HOLDERS)) or line.name(slots.POWER)
    negated = bool(line.accept("do", "does", "don", "doesn"))
    if negated and not line.accept("t"):
        line.expect("not")
    line.expect("holds", "hold")
    return Holding(holder, line.area(), negated)
