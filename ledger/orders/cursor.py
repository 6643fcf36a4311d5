"""A cursor over one line's words, which parses the parts that orders share."""

import re
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from typing import Any, TypeVar

from mypy_extensions import mypyc_attr

from ledger.orders import slots
from ledger.orders.forms import Lot, Lots
from ledger.orders.lexicon import Name
from ledger.orders.names import Vocabulary, whereabouts
from ledger.orders.slots import Slot
from ledger.orders.words import (
    BOUNDARIES,
    CLAUSE_WORDS,
    END,
    OPERATORS,
    SEPARATORS,
    OrderError,
    quote,
    split_words,
)
from ledger.util.phrases import either

MAX_COUNT = 9_999
MAX_MONEY = 1_000_000

_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_SMALL = {word: number for number, word in enumerate(_NUMBER_WORDS.split())}
_SMALL |= {"a": 1, "an": 1} | {str(number): number for number in range(100)}
SCALES = {"m": 1, "mn": 1, "million": 1, "millions": 1}
SCALES |= {"b": 1000, "bn": 1000, "billion": 1000, "billions": 1000}
_WHOLE = re.compile(r"[0-9]+|[0-9]{1,3}(?:,[0-9]{3})+")
_MONEY = re.compile(rf"\$?((?:{_WHOLE.pattern})(?:\.[0-9]{{1,9}})?)({'|'.join(SCALES)})?")

T = TypeVar("T")
Fields = dict[str, Any]
Clauses = Mapping[str, Callable[["Cursor"], Fields]]
"""A parser for each clause, keyed by its first word. Each returns some fields of an order."""


@mypyc_attr(native_class=False)
class FormError(OrderError):
    """The words are out of place, so the message should show the order's form."""


@mypyc_attr(acyclic=True)
class Cursor:
    __slots__ = ("at", "text", "vocabulary", "words", "written")

    def __init__(self, text: str, vocabulary: Vocabulary, written: str = "") -> None:
        self.text = text
        self.written = written or text
        """With its bullet and its comment."""
        self.words = [*split_words(text), END, END]
        self.at = 0
        self.vocabulary = vocabulary

    def part(self, start: int, stop: int) -> "Cursor":
        """Over some of the words, with a colon after them."""
        part = Cursor("", self.vocabulary)
        part.words = [*self.words[start:stop], ":", END, END]
        return part

    def peek(self, ahead: int = 0) -> str:
        return self.words[self.at + ahead]

    @property
    def rest(self) -> list[str]:
        return self.words[self.at :]

    def accept(self, *options: str) -> str:
        """Take the next word if it is one of these."""
        word = self.words[self.at]
        if word not in options:
            return ""
        self.at += 1
        return word

    def expect(self, *options: str) -> str:
        word = self.words[self.at]
        if word not in options:
            raise self.expected(either([f"'{option}'" for option in options]))
        self.at += 1
        return word

    def expected(self, what: str) -> FormError:
        return FormError(f"Expected {what} {whereabouts(self.words, self.at)}.")

    def skip_rest(self) -> None:
        self.at = len(self.words) - 2

    def finish(self) -> None:
        if self.words[self.at] != END:
            raise self._leftover(CLAUSE_WORDS)

    def _leftover(self, keywords: Iterable[str]) -> FormError:
        if self.peek() in SEPARATORS and self.peek(1) == END:
            return FormError(f"The line stops at {quote([self.peek()])}. An order takes one line.")
        before = quote(self.words[max(0, self.at - 2) : self.at])
        word = self.peek()
        hint = "" if word in CLAUSE_WORDS else self.vocabulary.suggest(word, keywords)
        return FormError(f"Cannot read {quote(self.rest)} after {before}.{hint}")

    def entry(self, slot: Slot, leading: bool = False) -> Name:
        name, self.at = self.vocabulary.find(slot, self.words, self.at, leading)
        return name

    def name(self, slot: Slot, leading: bool = False) -> str:
        name, self.at = self.vocabulary.find(slot, self.words, self.at, leading)
        return name.value

    def area(self, keyword: str = "") -> str:
        if keyword:
            self.expect(keyword)
        name, self.at = self.vocabulary.find(slots.AREA, self.words, self.at, False)
        return name.value

    def area_if(self, keyword: str) -> str:
        return self.area() if self.accept(keyword) else ""

    def names(self, slot: Slot) -> tuple[str, ...]:
        return self.several(lambda line: line.name(slot))

    def several(self, read: Callable[["Cursor"], T]) -> tuple[T, ...]:
        """A list, joined by commas or `and`."""
        found = [read(self)]
        while self.more():
            found.append(read(self))
        return tuple(found)

    def more(self) -> bool:
        """Skip a comma or `and`, and say whether the list goes on rather than a new clause."""
        if self.words[self.at] not in SEPARATORS:
            return False
        self.at += 1
        self.accept("and")
        return self.words[self.at] not in CLAUSE_WORDS

    def up_to(self) -> bool:
        if self.words[self.at] != "up":
            return False
        self.at += 1
        self.expect("to")
        return True

    def at_number(self) -> bool:
        word = self.words[self.at]
        return word in _SMALL or word[:1] in ("$", "-", ".") or word[:1].isdigit()

    def number(self, what: str = "a count", least: int = 1, most: int = MAX_COUNT) -> int:
        word = self.words[self.at]
        number = _SMALL.get(word)
        if number is None and not self.at_number():
            raise self.expected(what)
        if number is None and len(word) < 20 and _WHOLE.fullmatch(word):
            number = int(word.replace(",", ""))
        if number is None or not least <= number <= most:
            limits = f"a whole number from {least} to {most:,}"
            raise OrderError(f"{quote([word])} will not do as {what}: write {limits}.")
        self.at += 1
        return number

    def operator(self) -> Any:
        if self.peek() not in OPERATORS:
            raise self.expected("one of < <= = != >= >")
        return OPERATORS[self.expect(self.peek())]

    def at_money(self, nouns: tuple[str, ...] = ("cash",)) -> bool:
        """Whether the number that comes next counts no goods."""
        number, following = self.peek(), self.peek(1)
        marked = number[0] == "$" or (number[0].isdigit() and number[-1].isalpha())
        return marked or following in BOUNDARIES or following in nouns or following in SCALES

    def money(self) -> int:
        """In millions, however it is written."""
        self.accept("$")
        word = self.words[self.at]
        if not self.at_number() or (word in ("a", "an") and self.peek(1) not in SCALES):
            raise self.expected("an amount of money")
        self.at += 1
        if len(word) < 7 and word.isascii() and word.isdigit() and self.peek() not in SCALES:
            return int(word)
        written = _MONEY.fullmatch(str(_SMALL.get(word, word)))
        if not written:
            raise OrderError(f"{quote([word])} is not an amount of money, such as 2000 or 2bn.")
        scale = SCALES.get(written[2] or self.accept(*SCALES), 1)
        amount = Decimal(written[1].replace(",", "")) * scale
        # Only billions take a point: `2.000` is two thousand to much of the world.
        if amount > MAX_MONEY or amount != int(amount) or (scale == 1 and "." in word):
            raise OrderError(
                f"Cannot use {quote([word])}: money is counted in whole millions, up to "
                f"{MAX_MONEY:,}. Write $2 billion as 2000 or 2bn."
            )
        return int(amount)

    def lot(self, slot: Slot) -> Lot:
        up_to = self.up_to()
        count = self.number()
        return Lot(self.name(slot), count, up_to)

    def lots(self, slot: Slot = slots.UNIT) -> Lots:
        """A list in which each kind comes once."""
        lot = self.lot(slot)
        found = {lot.kind: lot}
        while self.more():
            lot = self.lot(slot)
            found[lot.kind] = _added(found[lot.kind], lot) if lot.kind in found else lot
        return tuple(found.values())

    def clauses(self, readers: Clauses, until: Callable[["Cursor"], bool] | None = None) -> Fields:
        """Clauses in any sequence, to the end of the line or `until` something else comes."""
        fields: Fields = {}
        while self.words[self.at] != END:
            if self.words[self.at] in SEPARATORS and self.peek(1) in readers:
                self.at += 1
            keyword = self.words[self.at]
            if until and (keyword not in readers or until(self)):
                break
            if keyword not in readers:
                raise self._leftover(readers)
            self.at += 1
            clause = readers[keyword](self)
            if not fields.keys().isdisjoint(clause):
                raise OrderError(f"The order says '{keyword}' twice. Keep one.")
            fields |= clause
        return fields


def _added(first: Lot, second: Lot) -> Lot:
    if first.up_to != second.up_to or first.count + second.count > MAX_COUNT:
        raise OrderError(f"The list names '{first.kind}' twice. Give it one count.")
    return Lot(first.kind, first.count + second.count, first.up_to)
