"""A line of a transcript: its action, and what it tells of the dice, cards and choices."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct, field

from ledger.game.state import Skill
from ledger.orders.forms import Order

ANY_ROLLER = ""
NOTHING_FOUND = "none"


class Dice(NamedTuple):
    roller: str
    """A power, `referee`, an area in the set-up, or ANY_ROLLER for whoever rolls next."""
    faces: tuple[int, ...]


class Answer(NamedTuple):
    power: str
    kind: str
    value: str


class Holds(NamedTuple):
    power: str
    cards: tuple[str, ...]


class Sighting(NamedTuple):
    officer: str
    figures: Mapping[Skill, int] = {}
    post: str | None = None
    """Empty for `elsewhere`."""


class Details(Struct):
    """What follows a line's semicolons."""

    dice: list[Dice] = []
    cards: list[str] = []
    """Cards, territories, companies and a search's count, in standard spelling."""
    answers: list[Answer] = []
    holdings: list[Holds] = []
    sightings: list[Sighting] = []
    roll: bool = False
    """The program is to roll whatever the line does not give."""


class SetUp(NamedTuple):
    pass


class GoTo(NamedTuple):
    """Either may be 0, for not given."""

    turn: int = 0
    stage: int = 0


class Play(NamedTuple):
    power: str
    order: Order


class Repudiate(NamedTuple):
    """`default on debt 2`. A game that is recorded again has other event numbers."""

    power: str
    debt: int
    """From 1, for the oldest that the power owes."""


class Ruling(NamedTuple):
    words: str
    reason: str


class Undo(NamedTuple):
    pass


Action = SetUp | GoTo | Play | Repudiate | Ruling | Undo


class TranscriptLine(Struct, frozen=True):
    action: Action | None
    """None for a line that only tells of cards and officers."""
    details: Details = field(default_factory=Details)
