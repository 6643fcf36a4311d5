"""A condition as simple tests, joined by `and`, `or`, `not` and brackets."""

from ledger.orders.conditions.happenings import TIMES, read_happening
from ledger.orders.conditions.logic import GROUPS, joined, negated, parts_of, simple_tests
from ledger.orders.conditions.position import OR_MORE, read_plain_test, read_position_test
from ledger.orders.cursor import Cursor, FormError
from ledger.orders.forms import AllOf, AnyOf, Condition, Not
from ledger.orders.names import Vocabulary
from ledger.orders.slots import Slot
from ledger.orders.words import SEPARATORS, OrderError, quote

FORM = "if oil price >= 500 and I hold Kola: ORDER"
MOST_TESTS = 20
"""In a condition that uses `or`, or `not` before brackets. Also how deep brackets go."""

_MOST_WORDS = 40
_BRACKETS = {"(": ")", "[": "]"}
_ENDS = {":", "or", *SEPARATORS, *_BRACKETS, *_BRACKETS.values()}
_WITH_OR = [phrase.split() for phrase in (*TIMES, *OR_MORE) if "or" in phrase.split()]
_NAMES = Slot("a name", ("power", "area", "unit", "missile", "satellite"))
_TOO_LARGE = f"A condition with 'or' or brackets holds at most {MOST_TESTS} tests."


def read_conditions(line: Cursor) -> tuple[Condition, ...]:
    """All must hold."""
    if ":" not in line.words:
        raise FormError("A colon must come between the condition and the order.")
    first = line.at
    found = parts_of(AllOf, _alternatives(line, 0))
    if line.peek() in _BRACKETS.values():
        raise OrderError("A bracket is closed that was not opened.")
    line.expect(":")
    if line.at - first <= MOST_TESTS:
        return found
    inner = (each.part if isinstance(each, Not) else each for each in found)
    is_nested = any(isinstance(each, GROUPS) for each in inner)
    if is_nested and len([*simple_tests(found)]) > MOST_TESTS:
        raise OrderError(_TOO_LARGE)
    return found


def _alternatives(line: Cursor, depth: int) -> Condition:
    """`and` binds more tightly than `or`."""
    groups, has_bare_comma = [[_operand(line, depth)]], False
    while line.peek() != ":":
        comma = line.accept(",")
        if line.accept("or"):
            groups.append([])
        elif line.accept("and", "&"):
            line.accept("and")
        else:
            if not comma:
                break
            has_bare_comma = True
        line.accept("if")
        groups[-1].append(_operand(line, depth))
    if has_bare_comma and groups[1:]:
        raise OrderError("Beside 'or', a comma could mean 'and' or 'or'. Write the word.")
    return joined(AnyOf, [joined(AllOf, group) for group in groups])


def _operand(line: Cursor, depth: int) -> Condition:
    is_negated = False
    while line.words[line.at] in ("not", "either"):
        is_negated ^= line.accept("not", "either") == "not"
    if line.words[line.at] in _BRACKETS:
        bracket = line.accept(*_BRACKETS)
        if depth == MOST_TESTS:
            raise OrderError(f"Brackets go at most {MOST_TESTS} deep.")
        found = _alternatives(line, depth + 1)
        if not line.accept(_BRACKETS[bracket]):
            raise OrderError(f"The bracket '{bracket}' is not closed.")
    else:
        start, line.at = line.at, _end_of_test(line)
        if start == line.at:
            raise line.expected("a condition")
        if line.at - start > _MOST_WORDS:
            raise OrderError(f"{quote(line.words[start : line.at])} is too long for one test.")
        test = line.part(start, line.at)
        found = read_plain_test(test) or _in_other_words(test.rest[:-3], line.vocabulary)
    return negated(found) if is_negated else found


def _in_other_words(words: list[str], names: Vocabulary) -> Condition:
    return read_happening(words, names) or read_position_test(words, names)


def _end_of_test(line: Cursor) -> int:
    """A name or a set phrase may have a joining word inside it."""
    words, end = line.words, line.at
    while words[end] not in _ENDS:
        end += 1
    while words[end] != ":" and (further := _end_of_phrase(line, end)) > end:
        end = further
        while words[end] not in _ENDS:
            end += 1
    return end


def _end_of_phrase(line: Cursor, joint: int) -> int:
    words, names = line.words, line.vocabulary.lexicon(_NAMES)
    if words[joint] != "or" and words[joint] not in names.words:
        return 0
    starts = range(max(line.at, joint - 6), joint)
    ends = [names.longest(words, start)[1] for start in starts]
    if words[joint] == "or":
        ends += [
            n + len(p) for n in (*starts, joint) for p in _WITH_OR if words[n : n + len(p)] == p
        ]
    return min(max(ends, default=0), words.index(":"))
