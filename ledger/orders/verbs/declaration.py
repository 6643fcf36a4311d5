"""What is declared of a verb."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec import Struct

from ledger.game.ruleset import Ruleset
from ledger.orders.cursor import Cursor
from ledger.orders.forms import Lot, Lots, Order, StrengthTest
from ledger.orders.parts import Part
from ledger.orders.patterns import Pattern

Reader = Callable[[Cursor], Order]

COUNT = r" (up to )?([$e]?\d|(one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)"
"""The telltale of a verb that a count or an amount follows."""

AT_MOST = "up to|at most|no more than|not more than"
IN = {"in": "at|into|on"}

# What a costly order counts as, against the limits on a packet.
LEGS = "moves, where each area after 'via' counts as one more"
TRADES = "trades and pacts"
SEARCHES = "orders to prospect, or to research a weapon"
RAIDS = "orders to bomb or dogfight"
UNLIMITED_UNITS = "new units of the kinds that neither supplies nor a limit hold down"


class PriceLimit(NamedTuple):
    keyword: str
    price: int
    lot: Lot


class SearchLimit(NamedTuple):
    amount: int


Figure = PriceLimit | SearchLimit | StrengthTest | int
"""A plain number is a sum of money."""


class Form(Pattern[Order]):
    """One type of order, and the pattern of what follows its verb."""

    def __init__(
        self,
        kind: type[Order],
        stage: int,
        text: str = "",
        clauses: str = "",
        /,
        *,
        when: Callable[[Cursor], bool] | None = None,
        expansion: str = "",
        counts_as: str = "",
        count: Callable[[Any, Ruleset], int] = lambda order, rules: 1,
        figures: Callable[[Any], Iterable[Figure]] | None = None,
        outline: str = "",
        work: Callable[[Any], int] = lambda order: 0,
        fitted: Callable[[Any], Lots] | None = None,
        **parts: Part,
    ) -> None:
        super().__init__(kind, text, clauses, **parts)
        self.stage = stage
        """0 if it uses up no stage."""
        self.when = when or (lambda line: line.peek() in self.phrases[0].keywords)
        """Whether a line has this form and not its verb's first. By default, its keyword tells."""
        self.expansion = expansion
        self.counts_as, self.count = counts_as, count
        self.work = work
        """What its rule does beside emitting events, in the steps that a preview counts."""
        self.fitted = fitted
        """The lots that, with `up to`, the rule fits by trying each count."""
        self.figures = figures
        """Those that a receipt checks for sense."""
        self.outline = Pattern(kind, outline, "", **parts).phrases if outline else self.phrases
        """The phrases that a correction fills in, where the pattern has one part for several."""


class Lesson(Struct, frozen=True, kw_only=True):
    """A step of the page's guide to a first game."""

    step: int
    title: str
    text: str
    action: str
    """The label of the button that starts it."""
    tip: str
    """Shown in the form."""
    advice: dict[str, Any] = {}
    """What the form starts with, as far as the rules allow it."""
    seeks_best_odds: bool = False
    """Whether the form opens on the origin and target with the best chance."""


@dataclass
class Verb:
    example: str
    """In standard spelling. Its first word is the verb."""
    does: str
    forms: list[Form]
    topic: str = ""
    """Of the rules, which its help goes on to explain."""
    synonyms: str = ""
    """Words that are refused, but for which this verb is offered."""
    wordings: dict[str, str] = field(default_factory=dict)
    """By keyword, what a correction may take to mean the same. "" is a blank with no keyword."""
    filler: str = ""
    """What a correction may drop. Here and in `wordings`, `|` separates the phrases."""
    telltale: str = " ."
    """A regular expression for what follows the verb in an order, but seldom in a greeting."""
    reader: Reader | None = None
    """Only where the patterns, which still spell the order, cannot say how it is read."""
    usage: tuple[str, ...] = ()
    """Only where players are shown something other than the patterns."""
    takes_conditions: bool = True
    own_examples: tuple[str, ...] = ()
    """A player is shown the first whose blanks their position fills: see `teaching/examples.py`."""
    starter: str = ""
    """Its line in a newcomer's first packet, with the same blanks."""
    lesson: Lesson | None = None

    def __post_init__(self) -> None:
        self.word: str = self.example.split()[0]
        self.stage, self.expansion = self.forms[0].stage, self.forms[0].expansion
        shown = self.usage or [form.shown for form in self.forms]
        self.shown = [f"{self.word} {each}".strip() for each in shown]
        self.read: Reader = self.reader or (self._read if self.forms[1:] else self.forms[0].read)

    def _read(self, line: Cursor) -> Order:
        for form in self.forms[1:]:
            if form.when(line):
                return form.read(line)
        return self.forms[0].read(line)
