"""Finding a name among words: in full by lookup, or else by an abbreviation that fits only it."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import NamedTuple

from ledger.orders.words import split_words


class Name(NamedTuple):
    sort: str
    value: str
    spellings: tuple[str, ...] = ()
    """Besides the value."""
    refusal: str = ""
    """Why this game has no use for the name."""


class Lexicon:
    """The names that may fill one slot of an order."""

    def __init__(self, names: Sequence[Name]) -> None:
        # Of two names spelt alike, one in play wins, and then a true name over an alias.
        spellings = [(name.value, name) for name in names]
        spellings += [(spelling, name) for name in names for spelling in name.spellings]
        spellings.sort(key=lambda entry: bool(entry[1].refusal))
        self._spellings = [(split_words(spelling), name) for spelling, name in spellings]
        self.words = {word for words, _ in self._spellings for word in words}
        self._by_first: dict[str, list[tuple[list[str], int, Name]]] = {}
        self._by_letters: dict[str, Name] = {}
        self._abbreviated = lru_cache(maxsize=100)(self._find_abbreviated)
        self._by_initial: dict[str, list[tuple[list[str], Name]]] = {}
        for words, name in self._spellings:
            self._by_letters.setdefault("".join(words), name)
            for initial in {word[0] for word in words}:
                self._by_initial.setdefault(initial, []).append((words, name))
        for words, name in sorted(self._spellings, key=lambda entry: -len(entry[0])):
            if words:
                self._by_first.setdefault(words[0], []).append((words, len(words), name))

    def longest(self, words: list[str], start: int) -> tuple[Name | None, int]:
        """The longest name spelt in full from `start`, and where it ends."""
        for spelling, length, name in self._by_first.get(words[start], ()):
            if length == 1 or words[start : start + length] == spelling:
                return name, start + length
        return None, start

    def exactly(self, phrase: Sequence[str]) -> Name | None:
        """Spacing aside, so that `lstar` and `U.S.A.` are found."""
        return self._by_letters.get("".join(phrase))

    def abbreviated(self, phrase: Sequence[str]) -> list[Name]:
        """The list is shared, so it must not be changed."""
        return self._abbreviated(tuple(phrase))

    def _find_abbreviated(self, phrase: Sequence[str]) -> list[Name]:
        sharing = (self._by_initial.get(typed[0], []) for typed in phrase)
        spellings = min(sharing, key=len, default=self._spellings)
        fits = dict.fromkeys(name for words, name in spellings if _shortens(phrase, words))
        return [name for name in fits if not name.refusal] or list(fits)

    def near(self, phrase: Sequence[str]) -> list[str]:
        known = {" ".join(words): name.value for words, name in self._spellings if not name.refusal}
        # A typo in the next keyword makes the phrase run on, so its first words are tried too.
        for length in range(min(len(phrase), 4), 0, -1):
            # A name with fewer words would drop one, such as the first of `not Western Canada`.
            as_long = [spelling for spelling in known if spelling.count(" ") >= length - 1]
            if close := get_close_matches(" ".join(phrase[:length])[:60], as_long, cutoff=0.7):
                return list(dict.fromkeys(known[spelling] for spelling in close))
        return []


def _shortens(phrase: Sequence[str], words: list[str]) -> bool:
    """Whether the phrase is some of a name's words, in sequence, each whole or cut short."""
    remaining = iter(words)
    return all(any(_begins(typed, word) for word in remaining) for typed in phrase)


def _begins(typed: str, word: str) -> bool:
    if not word.startswith(typed):
        return False
    if typed[0].isdigit():
        return typed in (word, word.partition("/")[0])
    # Nobody shortens a long word by one letter: `Alask` is a typo, and typos are not guessed at.
    return len(word) - len(typed) != 1 or len(word) <= 3
