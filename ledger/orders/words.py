"""Loosely typed text as plain lines and lower-case words."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Final

from mypy_extensions import mypyc_attr

from ledger.util.errors import LedgerError
from ledger.util.text_files import MAX_BYTES

MAX_LINES: Final = 2_000
MAX_LINE_LENGTH: Final = 2_000

END: Final = ""
"""Follows the last word of every line, so that looking ahead needs no bounds check."""

SEPARATORS: Final = frozenset({",", "and", "&"})
CLAUSE_WORDS: Final = frozenset(
    {"after", "against", "at", "by", "carrying", "first", "for", "from", "get", "give", "if", "in"}
    | {"led", "max", "min", "occupy", "on", "only", "reinforce", "remove", "site", "stay", "target"}
    | {"then", "times", "to", "until", "using", "via", "with"}
    | {"except", "forfeit", "instead", "secret"}
)
OPERATORS: Final = {"<": "<", "<=": "<=", "=": "=", "==": "=", "!=": "!=", ">=": ">=", ">": ">"}
IN_WORDS: Final = {
    "at least": ">=",
    "at most": "<=",
    "more than": ">",
    "greater than": ">",
    "better than": ">",
    "less than": "<",
    "fewer than": "<",
    "over": ">",
    "above": ">",
    "under": "<",
    "below": "<",
}
HOLDS: Final = frozenset({"hold", "holds", "do", "does", "don", "doesn"})
BOUNDARIES: Final = frozenset(
    {END, ":", "up", "price", *SEPARATORS, *CLAUSE_WORDS, *OPERATORS, *HOLDS}
)
"""The words at which a name stops, unless it is spelt in full with them inside."""

KEY_SHAPE: Final = re.compile(r"\b[^\W\d]+(?:-\w+){2,}")

_PLAIN: Final = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u201a\u201b", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
    | {"\u2265": ">=", "\u2264": "<=", "\u2260": "!=", "\u2026": "..."}
)
_BULLET: Final = re.compile(
    r"(?:[-*+\u2022\u2023\u2043\u00b7\u25aa\u25cf\u25e6\uf0b7]|\(?\d{1,4}[.)](?!$))\s*"
)
_TIDY: Final = re.compile(r"(?:(?:[a-z0-9]++,?|[<>]=?|[=:])(?: |\Z))*+")
_WORD: Final = re.compile(
    r"""
    [^\W\d]\w*
    | (?:\$|(?<!\w)[-.])? \d (?: [\w/] | \.(?=\d) | ,(?=\d{3}(?!\d)) )*  # 3/1, 2.5bn, $2,000M, -4
    | [<>=!]= | [^\s.'"-]
    """,
    re.VERBOSE,
)


@mypyc_attr(native_class=False)
class OrderError(LedgerError):
    """Text cannot be read as orders."""


def plain(text: str) -> str:
    """Without smart quotes and dashes, or invisible characters."""
    return text if text.isascii() else text.translate(_PLAIN)


def without_bullet(line: str) -> str:
    line = plain(line).strip()
    bullet = not line[:1].isalpha() and _BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def code_of(line: str) -> str:
    """A line without its bullet and its comment."""
    code = line.partition("#")[0]
    return code.strip() if code.isascii() and code[:1].isalpha() else without_bullet(code)


def split_words(text: str) -> list[str]:
    """Hyphens, full stops and quotes only separate words. Any other mark counts as a word."""
    if not text.isascii():
        letters = unicodedata.normalize("NFD", plain(text).casefold())
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    text = text.lower()
    if text.isascii() and text.replace(" ", "").isalnum():
        return text.split()
    if _TIDY.fullmatch(text):
        return text.replace(",", " ,").split()
    return _WORD.findall(text)


def split_lines(text: str) -> list[str]:
    """The physical lines of a packet that is within the limits."""
    if len(text) > MAX_BYTES or len(text.encode("utf-8", "replace")) > MAX_BYTES:
        raise OrderError("The packet is larger than the limit of 1 MB.")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")
    if len(lines) > MAX_LINES:
        raise OrderError(f"The packet is longer than the limit of {MAX_LINES:,} lines.")
    return lines


def misspelt(word: str, known: Iterable[str]) -> str:
    """The known word that this is a slip for. A longer word, as `without` is to `with`, is none."""
    alike = [each for each in known if each[:1] == word[:1] and abs(len(each) - len(word)) < 2]
    shuffled = [each for each in alike if sorted(each) == sorted(word)]
    cutoff = 0.75 if len(word) > 3 else 0.85
    return next(iter(shuffled or get_close_matches(word, alike, n=1, cutoff=cutoff)), "")


def check_length(text: str) -> None:
    if len(text) > MAX_LINE_LENGTH:
        raise OrderError(f"The line is longer than the limit of {MAX_LINE_LENGTH:,} characters.")


def printable(text: str) -> str:
    """The text on one line, without control characters."""
    text = " ".join(text.split())
    if text.isprintable():
        return text
    kept = (letter for letter in text if unicodedata.category(letter) not in ("Cc", "Cs"))
    return " ".join("".join(kept).split())


def quote(words: Sequence[str]) -> str:
    """A player's words in quotes, shortened and safe to show in a message."""
    text = " ".join(words).replace(" ,", ",").strip()
    shown = "".join(letter if letter.isprintable() else "?" for letter in text[:40])
    return f"'{shown}...'" if len(text) > 40 else f"'{shown}'"
