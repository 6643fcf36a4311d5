"""What matters in a position, and how that is spread over many playings of a round."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import dist
from statistics import fmean
from typing import Literal, NamedTuple, get_args

from ledger.game.state import State
from ledger.rules.valuation import worth
from ledger.util.errors import LedgerError

MOST_RUNS = 10_000
MOST_EVENTS = 3_000_000
"""In all the runs of one question."""
_TAIL = 0.05
_STANDARD_ERRORS = 3

Kind = Literal[
    "winner", "out", "cloud", "holder", "officer", "breach", "default", "pact", "secret pact",
    "lapse", "worth", "cash", "price", "units",
]  # fmt: skip
_AMOUNTS: tuple[Kind, ...] = ("worth", "cash", "price", "units")


class Topic(NamedTuple):
    kind: Kind
    subject: str
    """A power, an area, an officer or a resource."""
    detail: str = ""
    """Whose units, the other party to a pact, or which of a power's order lines."""

    @property
    def is_amount(self) -> bool:
        return self.kind in _AMOUNTS

    @property
    def is_secret(self) -> bool:
        return self.kind in ("secret pact", "worth", "cash")


Value = str | int
Facts = dict[Topic, Value]
"""A topic that is absent has its `nothing`."""


def nothing(topic: Topic) -> Value:
    return 0 if topic.is_amount else ""


def facts_of(view: State) -> Facts:
    public, board = view.public, view.rules.board
    facts: Facts = {Topic("cloud", area): "neutron" for area in public.fallout}
    facts |= {Topic("cloud", area): "nuke" for area in public.nuked}
    facts |= {Topic("holder", area): power for area, power in public.control.items()}
    for area, here in public.forces.items():
        if board.is_land(area) and (holder := view.holder(area)):
            facts[Topic("holder", area)] = holder
        for owner, pieces in here.items():
            facts[Topic("units", area, owner)] = sum(pieces.values())
    for surname, officer in public.officers.items():
        facts[Topic("officer", surname)] = officer.status
    for power, seat in public.seats.items():
        if not seat.playing:
            facts[Topic("out", power)] = "out"
        if power in view.private and public.market:
            facts[Topic("worth", power)] = worth(view, power)
            facts[Topic("cash", power)] = view.cash(power)
    facts |= dict.fromkeys(_dealings(view), "yes")
    facts |= {Topic("price", resource): view.price(resource) for resource in public.market}
    for power in public.ending.winners if public.ending else ():
        facts[Topic("winner", power)] = "wins"
    return facts


def _dealings(view: State) -> Iterator[Topic]:
    for power, seat in view.public.seats.items():
        if view.public.turn in seat.breaches:
            yield Topic("breach", power)
        if view.public.turn in seat.defaults:
            yield Topic("default", power)
    for deal in view.deals():
        if deal.kind == "pact" and deal.status == "open":
            yield Topic("secret pact" if deal.secret else "pact", *sorted(deal.parties))


class Share(NamedTuple):
    topic: Topic
    value: str
    share: float


class Range(NamedTuple):
    """Nine runs in ten fall from `low` to `high`."""

    topic: Topic
    usual: int
    mean: float
    low: int
    high: int
    margin: float
    """How far the mean may be out, by the luck of so few runs."""


class Spread:
    """A tally of the ways in which each run differs from one position."""

    def __init__(self, usual: Mapping[Topic, Value]) -> None:
        self.runs = 0
        self._usual = usual
        self._others: dict[Topic, Counter[Value]] = defaultdict(Counter)

    def add(self, facts: Facts) -> None:
        self.runs += 1
        for topic in {topic for topic, _ in facts.items() ^ self._usual.items()}:
            self._others[topic][facts.get(topic, nothing(topic))] += 1

    def shares(self) -> list[Share]:
        """Each outcome other than the usual one: the weightiest kinds first, then the likeliest."""
        found = [
            Share(topic, str(value), count / self.runs)
            for topic, values in self._others.items()
            if not topic.is_amount
            for value, count in values.items()
        ]
        return sorted(found, key=lambda each: (_rank(each.topic), -each.share, each))

    def ranges(self) -> list[Range]:
        """The amounts that differ in more than a few runs."""
        found = (each for each in self._ranges() if not each.low == each.high == each.usual)
        return sorted(found, key=lambda each: (_rank(each.topic), each.topic))

    def _ranges(self) -> Iterator[Range]:
        for topic, others in self._others.items():
            if topic.is_amount:
                usual = int(self._usual.get(topic, 0))
                values = [*map(int, others.elements()), *[usual] * (self.runs - others.total())]
                values.sort()
                tail = int(self.runs * _TAIL)
                mean = fmean(values)
                margin = _STANDARD_ERRORS * dist(values, [mean] * self.runs) / self.runs
                yield Range(topic, usual, mean, values[tail], values[~tail], margin)


def _rank(topic: Topic) -> int:
    return get_args(Kind).index(topic.kind)


def check_runs(runs: int, events_a_run: int, most_events: int) -> None:
    most = max(1, min(MOST_RUNS, most_events // max(1, events_a_run)))
    if not 1 <= runs <= most:
        raise LedgerError(f"This round can be run from 1 to {most:,} times here, not {runs:,}.")
