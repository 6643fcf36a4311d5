"""The names of one game, drawn from its rules and its public state alone."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Final

from ledger.game.board import RESOURCES
from ledger.game.records import Record
from ledger.game.ruleset import SECRETS, Ruleset
from ledger.game.state import State
from ledger.orders import slots
from ledger.orders.forms import Choice, Condition, Order
from ledger.orders.lexicon import Lexicon, Name
from ledger.orders.slots import Slot
from ledger.orders.words import BOUNDARIES, END, OrderError, misspelt, quote, split_words
from ledger.util.errors import NotFound
from ledger.util.phrases import either

_ALIASES = {
    "grain": ("grains",),
    "oil": ("oils",),
    "minerals": ("mineral",),
    "plane": ("air unit", "air units", "airplane", "airplanes", "aircraft"),
    "l-star": ("laser star", "laser stars"),
    "k-sat": ("killer satellite", "killer satellites"),
    "companies": ("company",),
    "officers": ("officer",),
    "tech": ("tech level",),
    "services": ("service", "special services"),
    "weapons": ("weapon", "special weapons"),
}
_FIXED = {
    "resource": [Name("resource", name, _ALIASES[name]) for name in RESOURCES],
    "secret": [Name("secret", name, _ALIASES.get(name, ())) for name in SECRETS],
    "account": [Name("account", "cash", ("money",)), Name("account", "debt", ("debts",))],
    "any company": [Name("any company", "company", ("companies",))],
    "space": [Name("space", "space")],
}
_ABSENT_UNITS = {
    "aircraft carrier": ("carrier",),
    "missile submarine": ("submarine", "boomer"),
    "missile cruiser": ("cruiser",),
    "stealth bomber": (),
    "infantry fighting vehicle": ("ifv",),
}
"""The sheets mention these, but give no figures for them. See docs/rules/sheets.md."""
_TITLES = ("", "general ", "admiral ", "gen ", "adm ")
_MOST_OFFERED = 8
_PLAIN_WORDS = frozenset({"no", "nor", "not", "all", "any", "me", "my", "mine", "men", "we"})
"""Never short for a name: `idle no oil` is not about Northern Canada."""

Roster = tuple[tuple[str, str], ...]
"""Each officer's surname and full name."""

# Rules are decoded afresh from each snapshot, so lexicons are shared by their content.
_lexicon_of = lru_cache(maxsize=256)(Lexicon)


class FiledLine(Record, frozen=True):
    """What a packet makes of a line, wherever in it the line stands."""

    order: Order
    text: str
    """In standard spelling."""
    sizes: list[tuple[str, int]]
    """What it counts for against each limit."""


class Vocabulary:
    """Each slot's lexicon is built when an order first needs it."""

    def __init__(self, rules: Ruleset, players: tuple[str, ...], officers: Roster = ()) -> None:
        self.rules = rules
        self.players = players
        self.officers = officers
        self.lines_read: dict[str, Order] = {}
        self.lines_filed: dict[str, FiledLine] = {}
        self.conditions_read: dict[str, tuple[Condition, ...]] = {}
        self.choices_read: dict[tuple[str, str], Choice] = {}
        self.gives_hints = True
        self._plain_words = _PLAIN_WORDS
        self._lexicons: dict[Slot, Lexicon] = {}
        self._without_hints: Vocabulary | None = None
        self._as_stored: Vocabulary | None = None

    def forget_lines(self) -> None:
        """Drop what is remembered of lines and their conditions."""
        self.lines_read.clear()
        self.lines_filed.clear()
        self.conditions_read.clear()

    @property
    def without_hints(self) -> "Vocabulary":
        """It reads alike, but its errors offer no near names, which are slow to find."""
        if self._without_hints is None:
            quick = Vocabulary(self.rules, self.players, self.officers)
            quick.lines_read, quick.lines_filed = self.lines_read, self.lines_filed
            quick.conditions_read, quick.choices_read = self.conditions_read, self.choices_read
            quick._lexicons, quick._plain_words = self._lexicons, self._plain_words
            quick.gives_hints, quick._without_hints = False, quick
            self._without_hints = quick
        return self._without_hints

    @property
    def as_stored(self) -> "Vocabulary":
        """For what was accepted when any word could be short for a name."""
        if self._as_stored is None:
            lenient = Vocabulary(self.rules, self.players, self.officers)
            lenient._plain_words = frozenset()
            self._as_stored = lenient
        return self._as_stored

    def suggest(self, word: str, names: Iterable[str]) -> str:
        meant = self.gives_hints and misspelt(word, names)
        return f" Did you mean {meant}?" if meant else ""

    def lexicon(self, slot: Slot) -> Lexicon:
        try:
            return self._lexicons[slot]
        except KeyError:
            names = tuple(name for sort in slot.sorts for name in self._names(sort))
            return self._lexicons.setdefault(slot, _lexicon_of(names))

    def plural(self, kind: str) -> str:
        """Of a unit or weapon. Any other name is returned as it is."""
        piece = self.rules.units.get(kind) or self.rules.weapons.get(kind)
        return piece.plural if piece else kind

    def find(self, slot: Slot, words: list[str], start: int, leading: bool) -> tuple[Name, int]:
        """The name at `start`, and where it ends. Another name may follow a `leading` one."""
        name, end = (self._lexicons.get(slot) or self.lexicon(slot)).longest(words, start)
        if name is None or not (leading or words[end] in BOUNDARIES):
            name, end = self._find_loosely(slot, words, start, leading)
        if name.refusal:
            raise OrderError(name.refusal)
        return name, end

    def _find_loosely(
        self, slot: Slot, words: list[str], start: int, leading: bool
    ) -> tuple[Name, int]:
        lexicon = self.lexicon(slot)
        start += words[start] == "the"
        whole, whole_end = lexicon.longest(words, start)
        stop = whole_end
        while words[stop] not in BOUNDARIES:
            stop += 1
        for end in range(min(stop, start + 4), start, -1) if leading else (stop,):
            if end > whole_end and (name := self._only_fit(slot, words[start:end])):
                return name, end
        if whole and (leading or not self._is_longer_name(whole, words[start:stop])):
            return whole, whole_end
        if stop == start:
            example = f", such as '{slot.example}'," if slot.example else ""
            raise OrderError(f"Expected {slot.noun}{example} {whereabouts(words, start)}.")
        raise OrderError(self._unknown(slot, words[start : start + 1 if leading else stop]))

    def _is_longer_name(self, beginning: Name, phrase: list[str]) -> bool:
        """Whether a name only begins another, as `anthrax` does `anthrax antidote`."""
        other = self.lexicon(slots.ANY).exactly(phrase)
        return other is not None and other.value.startswith(f"{beginning.value} ")

    def _only_fit(self, slot: Slot, phrase: list[str]) -> Name | None:
        lexicon = self.lexicon(slot)
        if name := lexicon.exactly(phrase):
            return name
        # `Africa` is a power's whole name, and so is not short for South Africa.
        if self.lexicon(slots.ANY).exactly(phrase):
            return None
        fits = lexicon.abbreviated(phrase)
        if fits and (plain := [word for word in phrase if word in self._plain_words]):
            raise OrderError(f"{quote(plain)} is not taken as short for a name. Write more of it.")
        if len(fits) > 1 and not fits[0].refusal:
            offered = [name.value for name in fits[:_MOST_OFFERED]]
            offered += ["others"] * (len(fits) > _MOST_OFFERED)
            raise OrderError(f"{quote(phrase)} could be {either(offered)}. Write more of the name.")
        return fits[0] if fits else None

    def _unknown(self, slot: Slot, phrase: list[str]) -> str:
        lexicon = self.lexicon(slot)
        if other := self.lexicon(slots.ANY).exactly(phrase):
            near = [name.value for name in lexicon.abbreviated(phrase) if not name.refusal]
            cause = f"{quote(phrase)} is {slots.NOUNS[other.sort]}, not {slot.noun}."
        elif slot is slots.OFFICER and not self.rules.uses("unconventional"):
            return self._absent("Officers", "unconventional")
        else:
            may_hint = self.gives_hints and _PLAIN_WORDS.isdisjoint(phrase)
            near = lexicon.near(phrase) if may_hint else []
            cause = f"{quote(phrase)} is not {slot.noun}."
        if 0 < len(near) <= _MOST_OFFERED:
            return f"{cause} Did you mean {either(near)}?"
        if slot is slots.POWER:
            return f"{cause} Choose from {', '.join(self.players)}."
        return cause

    def _absent(self, things: str, expansion: str) -> str:
        if self.rules.uses(expansion):
            return ""
        return f"{things} need the '{expansion}' expansion, which this game does not use."

    def _names(self, sort: str) -> list[Name]:
        if sort in _FIXED:
            return _FIXED[sort]
        if sort in slots.CARD_SORTS:
            refusal = self._absent("Cards", "unconventional")
            cards = (name for name, card in self.rules.cards.items() if card.suit == sort)
            return [Name(sort, name, (), refusal) for name in cards]
        if sort == "area":
            return [Name(sort, name) for name in self.rules.board.areas]
        listed = {"company": self._companies, "power": self._powers, "officer": self._officers}
        return list(listed[sort]() if sort in listed else self._pieces(sort))

    def _pieces(self, sort: str) -> Iterator[Name]:
        for kind in self.rules.units if sort == "unit" else self.rules.weapon_kinds(sort):
            piece = self.rules.piece(kind)
            refusal = self._absent(f"'{piece.plural}'", piece.expansion)
            yield Name(sort, kind, (piece.plural, *_ALIASES.get(kind, ())), refusal)
        for kind, aliases in _ABSENT_UNITS.items() if sort == "unit" else ():
            spellings = (*aliases, *(f"{spelling}s" for spelling in (kind, *aliases)))
            refusal = f"The {kind} is absent: it belongs to a set whose rules we do not have."
            yield Name(sort, kind, spellings, refusal)

    def _companies(self) -> Iterator[Name]:
        for name, company in self.rules.board.companies.items():
            yield Name("company", name, (f"{company.area} {_ALIASES[company.resource][0]}",))

    def _powers(self) -> Iterator[Name]:
        for power, nation in self.rules.powers.items():
            refusal = "" if power in self.players else f"{nation.name} is not in this game."
            yield Name("power", power, (nation.name, *nation.aliases), refusal)

    def _officers(self) -> Iterator[Name]:
        for surname, name in self.officers:
            spellings = (title + called for title in _TITLES for called in (surname, name))
            yield Name("officer", surname, tuple(spellings))


def whereabouts(words: list[str], position: int) -> str:
    """The end of a sentence that begins `Expected ...`."""
    after = f"after {quote(words[max(0, position - 2) : position])}" if position else "first"
    found = "the line ends" if words[position] == END else f"found {quote([words[position]])}"
    return f"{after}, but {found}"


# A vocabulary keeps its rules alive, so no other object can take over their id.
_recent: Final[dict[tuple[object, ...], Vocabulary]] = {}
_latest: Final[dict[tuple[object, ...], tuple[object, Vocabulary]]] = {}
"""By a roster's id and size, with the roster. Officers join it, but never leave or change names."""


def vocabulary(state: State) -> Vocabulary:
    officers = state.public.officers
    key = id(state.rules), state.terms.players, id(officers), len(officers)
    if (found := _latest.get(key)) is None:
        _latest.clear()
        found = _latest[key] = officers, _shared_vocabulary(state)
    return found[1]


def _shared_vocabulary(state: State) -> Vocabulary:
    """States with the same names share the lines that have been read."""
    surnames = tuple(state.public.officers)
    names = tuple([officer.name for officer in state.public.officers.values()])
    key = (id(state.rules), state.terms.players, surnames, names)
    found = _recent.get(key)
    if found is None:
        if len(_recent) >= 32:
            _recent.clear()
        officers = tuple(zip(surnames, names, strict=True))
        found = _recent[key] = Vocabulary(state.rules, state.terms.players, officers)
    return found


def find_power(text: str, rules: Ruleset) -> str:
    """The power, in the game or not, that a command-line argument names."""
    return _find_argument(slots.POWER, text, rules)


def find_area(text: str, rules: Ruleset) -> str:
    return _find_argument(slots.AREA, text, rules)


def _find_argument(slot: Slot, text: str, rules: Ruleset) -> str:
    names = Vocabulary(rules, tuple(rules.powers))
    words = [*split_words(text[:200]), END]
    if words[0] == END:
        raise NotFound(f"Name {slot.noun}.")
    try:
        name, end = names.find(slot, words, 0, leading=False)
    except OrderError as error:
        raise NotFound(str(error)) from None
    if words[end] != END:
        raise NotFound(f"{quote(words)} is not {slot.noun}. Did you mean {name.value}?")
    return name.value
