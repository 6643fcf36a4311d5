"""Fields for a pattern of the order language, such as `UNITS from AREA [by air]`."""

import re
from collections.abc import Callable
from itertools import count

from ledger.engine.choices.builder import MOST_COUNT, MOST_REPEATS, NAMES, OrderBuilder
from ledger.engine.choices.forms.conditions import OPERATORS
from ledger.engine.choices.forms.strikes import ask_removals
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import TEST_CLAUSE
from ledger.orders.standing.strength_tests import SUBJECTS
from ledger.util.forms import Option, capitalised, plain_options

_NOUNS = {
    "AREA": "an area",
    "CARD": "a card",
    "COMPANY": "a company",
    "KIND": "a kind",
    "MISSILE": "a missile",
    "MISSILES": "missiles",
    "MONEY": "an amount",
    "N": "a number",
    "OFFICER": "an officer",
    "PIECES": "some pieces",
    "POWER": "a power",
    "SATELLITE": "a satellite",
    "SECRET": "a secret",
    "TEST": "a test of strength holds",
    "UNITS": "units",
}
_PART = re.compile(r"\[, (?:\.\.\.|[A-Z]+)\]|, \.\.\.|\[[^\]]*\]|N MISSILES|[\w|]+|,")
_REPEAT = re.compile(r"\[?, (?:\.\.\.|[A-Z]+\])\]?")


def in_words(pattern: str) -> str:
    """Without its optional parts."""
    text = _REPEAT.sub("", pattern).replace("N MISSILES", "MISSILES").replace("|", " or ")
    text = re.sub(r" ?\[[^\]]*\] ?", " ", text).strip()
    return capitalised(re.sub(r"[A-Z]+", lambda found: _NOUNS[found[0]], text))


def can_be_filled(form: OrderBuilder, pattern: str) -> bool:
    return all(_candidates(form, part) for part in _PART.findall(pattern) if part in NAMES)


def _candidates(form: OrderBuilder, part: str) -> list[str]:
    return [name for word in part.split("|") for name in form.names(word)]


def _is_placeholder(part: str) -> bool:
    return part.isupper() or "|" in part


class PatternFields:
    def __init__(self, form: OrderBuilder, prefix: str) -> None:
        self._form = form
        self._names = (f"{prefix}_{number}" for number in count())

    def fill(self, pattern: str) -> str:
        if pattern == TEST_CLAUSE:
            return f"if {' and '.join(self._repeated(self._test))}"
        parts = _PART.findall(pattern)
        repeats = bool(_REPEAT.fullmatch(parts[-1]))
        parts = parts[:-1] if repeats else parts
        if repeats and sum(map(_is_placeholder, parts)) > 1:
            return ", ".join(self._repeated(lambda: self._sequence(parts)))
        return self._sequence(parts, several=repeats)

    def optional(self, pattern: str, *, advanced: bool = False) -> str:
        """Its fields are named apart, so that turning it on or off renames no other."""
        name = next(self._names)
        if not can_be_filled(self._form, pattern):
            return ""
        wanted = self._form.flag(name, in_words(pattern), advanced=advanced)
        return PatternFields(self._form, name).fill(pattern) if wanted else ""

    def _repeated(self, ask: Callable[[], str]) -> list[str]:
        filled = [ask()]
        while len(filled) < MOST_REPEATS and self._form.flag(
            next(self._names), "And another", advanced=False
        ):
            filled.append(ask())
        return filled

    def _sequence(self, parts: list[str], several: bool = False) -> str:
        words = []
        for before, part in zip(["", *parts], parts, strict=False):
            if part.startswith("["):
                words.append(self.optional(part[1:-1]))
            elif _is_placeholder(part):
                lead = before if before.islower() and before.isalpha() else ""
                words.append(self._placeholder(part, in_words(f"{lead} {part}"), several))
            else:
                words.append(part)
        return " ".join(filter(None, words)).replace(" ,", ",")

    def _placeholder(self, part: str, label: str, several: bool) -> str:
        form, name = self._form, next(self._names)
        if part.startswith("UNITS|"):
            ways = [Option(way, in_words(way)) for way in part.split("|")]
            way = form.choice(f"{name}_way", label, ways)
            return self._counts(name, "Units", "KIND") if way == "UNITS" else way
        if part in ("UNITS", "N MISSILES"):
            return self._counts(name, label, "KIND" if part == "UNITS" else "MISSILE")
        if part == "MONEY":
            return str(form.number(name, f"{label} ($M)", range(0, MAX_MONEY, 50), default=500))
        if part == "N":
            return str(form.number(name, label, range(1, MOST_COUNT + 1)))
        if part == "PIECES":
            removals = ask_removals(form, name, advanced=False)
            return ", ".join(f"{each.count or 'all'} {each.kind}" for each in removals)
        options = list(form.options(_candidates(form, part)))
        if several:
            return ", ".join(form.choices(name, label, options))
        return form.choice(name, label, options, type="area" if part == "AREA" else "choice")

    def _counts(self, name: str, label: str, placeholder: str) -> str:
        form = self._form
        options = form.count_options(dict.fromkeys(form.names(placeholder), MOST_COUNT))
        return form.rules.counts(form.counts(name, label, options))

    def _test(self) -> str:
        form, name = self._form, next(self._names)
        subject = form.choice(name, "If your", plain_options(SUBJECTS))
        operator = form.choice(f"{name}_operator", "Is", OPERATORS)
        if subject == "odds":
            value = f"{form.number(f'{name}_percent', 'Per cent', range(101), default=50)}%"
        elif form.flag(f"{name}_theirs", "The enemy's", default=True, advanced=False):
            value = "theirs"
        else:
            value = str(form.number(f"{name}_value", "This number", range(MOST_COUNT + 1)))
        return f"{subject} {operator} {value}"
