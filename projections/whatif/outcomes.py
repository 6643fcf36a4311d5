"""The spread of many runs, or the result of one, in words."""

from typing import NamedTuple

from msgspec import Struct

from ledger.engine.whatif.spread import Range, Share, Topic
from ledger.game.ruleset import money
from ledger.util.forms import capitalised
from ledger.util.phrases import listed
from projections.story.chances import percent
from projections.text.grids import Grid
from projections.text.sentences.words import Words

_MOST_CLAUSES = 3
_PARTICIPLES = {
    "is": "been",
    "has": "had",
    "holds": "held",
    "wins": "won",
    "loses": "lost",
    "stays": "stayed",
    "breaks": "broken",
    "defaults": "defaulted",
}
_STATES = {
    ("winner", "wins"): ("wins", ""),
    ("winner", ""): ("loses", "its win"),
    ("out", "out"): ("is", "out of the game"),
    ("out", ""): ("stays", "in the game"),
    ("cloud", "nuke"): ("is", "destroyed by a nuke"),
    ("cloud", "neutron"): ("is", "under a neutron cloud"),
    ("cloud", ""): ("is", "free of fallout"),
    ("officer", "dead"): ("is", "dead"),
    ("officer", "captured"): ("is", "a prisoner"),
    ("officer", "active"): ("is", "alive and free"),
    ("officer", ""): ("is", "without a commission"),
    ("breach", "yes"): ("breaks", "a pact"),
    ("breach", ""): ("breaks", "no pact"),
    ("default", "yes"): ("defaults", "on a deal"),
    ("default", ""): ("defaults", "on no deal"),
}


class Clause(NamedTuple):
    subject: str
    verb: str
    rest: str

    @property
    def present(self) -> str:
        return f"{self.subject} {self.verb} {self.rest}".rstrip()

    @property
    def perfect(self) -> str:
        """What follows `would have`."""
        return f"{_PARTICIPLES[self.verb]} {self.rest}".rstrip()


class Outcome(Struct, frozen=True):
    text: str
    share: float
    """Of the runs."""


class Amount(Struct, frozen=True):
    what: str
    usual: int
    """What it really was; or in the sandbox, what it is now."""
    mean: float
    low: int
    high: int
    is_money: bool


class SpreadView(Struct, frozen=True):
    runs: int
    outcomes: list[Outcome]
    amounts: list[Amount]


def _share_clause(share: Share, words: Words) -> Clause:
    kind, subject, partner = share.topic
    if kind in ("pact", "secret pact"):
        pact = f"{'a' if share.value else 'no'} {kind} with {words.name(partner)}"
        return Clause(words.name(subject), "has", pact)
    if kind == "holder":
        return Clause(words.name(share.value) or "nobody", "holds", subject)
    return Clause(words.name(subject), *_STATES[kind, share.value])


def _range_clause(found: Range, words: Words) -> Clause:
    kind, subject, owner = found.topic
    gap = found.mean - found.usual
    size, way = money(round(abs(gap))), "more" if gap > 0 else "less"
    if kind == "units":
        noun = "piece" if abs(gap) == 1 else "pieces"
        rest = f"{round(abs(gap), 1):g} {'more' if gap > 0 else 'fewer'} {noun} in {subject}"
        return Clause(words.name(owner), "has", rest)
    if kind == "price":
        return Clause(subject, "is", f"{size} {'dearer' if gap > 0 else 'cheaper'}")
    if kind == "cash":
        return Clause(words.name(subject), "has", f"{size} {way} in cash")
    return Clause(words.name(subject), "is", f"worth {size} {way}")


def _label(topic: Topic, words: Words) -> str:
    kind, subject, owner = topic
    if kind == "units":
        return f"{words.name(owner)}'s pieces in {subject}"
    return f"the price of {subject}" if kind == "price" else f"{words.name(subject)}'s {kind}"


def of_many(runs: int, shares: list[Share], ranges: list[Range], words: Words, usual: str) -> str:
    """One sentence on what matters most, if anything does. Amounts are compared with `usual`."""
    if told := _telling(shares)[:_MOST_CLAUSES]:
        first, *rest = (f"{_share_clause(s, words).present} in {percent(s.share)}" for s in told)
        return capitalised(f"{listed([f'{first} of {runs:,} runs', *rest])}.")
    if told_amounts := _largest(ranges)[:_MOST_CLAUSES]:
        clauses = listed(_range_clause(each, words).present for each in told_amounts)
        return f"On average over {runs:,} runs, {clauses}, compared with {usual}."
    return ""


def of_one(shares: list[Share], ranges: list[Range], words: Words) -> str:
    """What would have differed most, as part of a sentence."""
    clauses = [_share_clause(each, words) for each in _telling(shares)]
    clauses += [_range_clause(each, words) for each in _largest(ranges)]
    by_subject: dict[str, list[str]] = {}
    for clause in clauses[:_MOST_CLAUSES]:
        by_subject.setdefault(clause.subject, []).append(clause.perfect)
    told = (f"{subject} would have {listed(deeds)}" for subject, deeds in by_subject.items())
    has_lists = any(len(deeds) > 1 for deeds in by_subject.values())
    return "; ".join(told) if has_lists else listed(told, empty="")


def _telling(shares: list[Share]) -> list[Share]:
    """Where another power wins, it goes without saying that the real winner does not."""
    has_winner = any(each.topic.kind == "winner" and each.value for each in shares)
    return [s for s in shares if not (has_winner and s.topic.kind == "winner" and not s.value)]


def _largest(ranges: list[Range]) -> list[Range]:
    """Of those that differ by more than luck, the weightiest kind: worth counts cash and pieces."""
    differing = [each for each in ranges if abs(round(each.mean - each.usual, 1)) > each.margin]
    alike = [each for each in differing if each.topic.kind == differing[0].topic.kind]
    return sorted(alike, key=lambda each: -abs(each.mean - each.usual))


def spread_view(runs: int, shares: list[Share], ranges: list[Range], words: Words) -> SpreadView:
    outcomes = [
        Outcome(capitalised(_share_clause(each, words).present), each.share) for each in shares
    ]
    amounts = [
        Amount(capitalised(_label(topic, words)), usual, mean, low, high, topic.kind != "units")
        for topic, usual, mean, low, high, _ in ranges
    ]
    return SpreadView(runs, outcomes, amounts)


def spread_grids(view: SpreadView, usual: str) -> list[Grid]:
    """`usual` heads the column of the figures that the runs are set against."""
    outcomes = [[each.text, percent(each.share)] for each in view.outcomes]
    amounts = []
    for each in view.amounts:
        spell = money if each.is_money else str
        mean = money(round(each.mean)) if each.is_money else f"{each.mean:.1f}"
        span = " to ".join(map(spell, dict.fromkeys((each.low, each.high))))
        amounts.append([each.what, spell(each.usual), mean, span])
    return [
        Grid(f"Outcomes of {view.runs:,} runs", ["", "Share"], outcomes, "lr"),
        Grid("Figures", ["", usual, "Average", "9 runs in 10"], amounts, "lrrr"),
    ]
