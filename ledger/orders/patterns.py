"""A pattern of words, which reads a typed value, spells it, and shows its form to a player.

in                 a keyword
max|maximum        either, spelt as the first
(for)              may be written, and is never spelt or shown
send?              may be left out, and is always spelt
{area}             a blank, filled by the part for that field
{units:2 armies}   the same, shown as `2 armies`
[max {limit}]      optional, and spelt unless its first blank has the field's default
"""

import re
from collections.abc import Callable, Mapping
from operator import attrgetter
from types import SimpleNamespace
from typing import Any, Generic, TypeVar

from msgspec import Struct
from mypy_extensions import mypyc_attr

from ledger.orders.cursor import Cursor, Fields, FormError
from ledger.orders.names import Vocabulary
from ledger.orders.parts import BY_FIELD, Part, Speller

T = TypeVar("T", bound=Struct)
Getter = Callable[[object], Any]
Blank = tuple[str, Getter, Speller | None]

_BLANK = re.compile(r"\{(\w+)(?::([^}]*))?\}")
_TOKEN = re.compile(rf"{_BLANK.pattern}|(\(?)([\w|:]+)(\??)")
_PHRASE = re.compile(r"\[.*?\]|[^ \[](?:[^\[]*[^ \[])?")
_CLAUSE = re.compile(r"\[.*?\]|\w+ \{.*?\}")
_FILLER = re.compile(r" ?\(.*?\)|\?")
_OTHER_SPELLINGS = re.compile(r"\|\w+(?![^{]*\})")


class Phrase:
    """Words of a pattern that are written together, or left out together."""

    def __init__(self, text: str, parts: Mapping[str, Part], *, is_clause: bool) -> None:
        self.optional = text.startswith("[")
        text = text.strip("[]")
        self.keywords = re.split("[ {]", text)[0].split("|")
        self.parts = {blank: parts[blank] for blank, _ in _BLANK.findall(text)}
        # The keyword that shows a phrase to be there has been taken before the phrase is read.
        tokens = _TOKEN.findall(text)[1 if self.optional or is_clause else 0 :]
        self._steps = [
            (blank, self.parts.get(blank), bracket or query, words.split("|"))
            for blank, _, bracket, words, query in tokens
        ]
        text = _OTHER_SPELLINGS.sub("", _FILLER.sub("", text)).strip()
        shown = _BLANK.sub(lambda blank: blank[2] or parts[blank[1]].shown, text)
        self.shown = f"[{shown}]" if self.optional else shown
        self.template = f" {_BLANK.sub('{}', text)}"
        self.fields = [part.fields or (blank,) for blank, part in self.parts.items()]

    def read(self, line: Cursor) -> Fields:
        fields: Fields = {}
        for blank, part, is_filler, words in self._steps:
            if part and part.fields:
                fields.update(zip(part.fields, part.read(line), strict=True))
            elif part:
                fields[blank] = part.read(line)
            elif line.words[line.at] in words:
                line.at += 1
            elif not is_filler:
                line.expect(*words)
        return fields


@mypyc_attr(allow_interpreted_subclasses=True)
class Pattern(Generic[T]):
    """`opening` is read in sequence. The `clauses` follow, in any sequence, to the line's end."""

    def __init__(self, made: type[T], opening: str = "", clauses: str = "", **parts: Part) -> None:
        self.kind = made
        parts = BY_FIELD | parts
        self._opening = [Phrase(each, parts, is_clause=False) for each in _PHRASE.findall(opening)]
        closing = [Phrase(each, parts, is_clause=True) for each in _CLAUSE.findall(clauses)]
        self._needed = [(each.fields[0][0], each) for each in closing if not each.optional]
        self.clauses = {phrase.keywords[0]: phrase.read for phrase in closing}
        self.phrases = self._opening + closing
        self.blanks = {
            b: p for each in self.phrases if not each.optional for b, p in each.parts.items()
        }
        """Those that must be filled, each with its part."""
        self.shown = " ".join(phrase.shown for phrase in self.phrases)
        self._spelling = [self._how_to_spell(phrase) for phrase in self.phrases]

    def _how_to_spell(self, phrase: Phrase) -> tuple[Getter | None, object, list[Blank], str]:
        """What shows an optional phrase to be unset; its blanks; and the text after the last."""
        *leads, tail = phrase.template.split("{}")
        getters: list[Getter] = [attrgetter(*fields) for fields in phrase.fields]
        spellers = [part.spell for part in phrase.parts.values()]
        blanks: list[Blank] = list(zip(leads, getters, spellers, strict=True))
        if not phrase.optional:
            return None, None, blanks, tail
        names, values = self.kind.__struct_fields__, self.kind.__struct_defaults__
        defaults = SimpleNamespace(**dict(zip(names[::-1], values[::-1], strict=False)))
        return getters[0], getters[0](defaults), blanks, tail

    def read(self, line: Cursor) -> T:
        fields: Fields = {}
        for phrase in self._opening:
            if not phrase.optional or line.accept(*phrase.keywords):
                fields |= phrase.read(line)
        if self.clauses:
            fields |= line.clauses(self.clauses)
            self.require(fields)
        return self.kind(**fields)

    def require(self, fields: Fields) -> None:
        """Check for the clauses that are not optional."""
        for field, phrase in self._needed:
            if field not in fields:
                raise FormError(f"The order lacks '{phrase.shown}'.")

    def spell(self, value: T, names: Vocabulary) -> str:
        """With a space before each phrase."""
        text = ""
        for get_first, default, blanks, tail in self._spelling:
            if get_first and get_first(value) in (default, ()):
                continue
            for lead, get, spell in blanks:
                text += f"{lead}{spell(get(value), names) if spell else get(value)}"
            text += tail
        return text
