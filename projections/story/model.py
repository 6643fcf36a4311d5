"""The story of a game, as `story GAME --json` prints it. Money is in $M."""

from typing import Literal

from msgspec import Struct

from projections.statistics.figures import LeadChange


class Chances(Struct, frozen=True):
    """Each power's chance of winning, at the end of a turn."""

    turn: int
    seq: int
    powers: dict[str, float]


class Moment(Struct, frozen=True):
    """A turn that moved the chances, and the action that did most to move them."""

    seq: int
    turn: int
    text: str
    summary: str
    """The action alone, as a clause, without the chances."""
    power: str
    """Whose chance `before` and `after` are: the chart's, at the two ends of the turn."""
    before: float
    after: float

    @property
    def swing(self) -> float:
        return abs(self.after - self.before)


How = Literal["gave", "lent", "sold", "paid", "traded", "ceded", "lost"]


class Dealing(Struct, frozen=True):
    """All that passed from one power to another in one way."""

    giver: str
    how: How
    taker: str
    items: dict[str, int]
    what: str
    """The items in words."""
    value: int
    events: list[int]


class Betrayal(Struct, frozen=True):
    seq: int
    turn: int
    kind: Literal["breach", "default"]
    power: str
    victim: str
    """Empty for a default whose creditor this view does not know."""
    value: int
    """What the victim lost by it."""
    text: str


class Worth(Struct, frozen=True):
    total: int
    sources: dict[str, int]
    fate: str = ""
    """Why a power is out, and so worth nothing."""


class Gap(Struct, frozen=True):
    """What separates the first power from the second, source by source."""

    first: str
    second: str
    total: int
    sources: dict[str, int]


class Luck(Struct, frozen=True):
    """One power's rolls or draws of one kind."""

    kind: str
    power: str
    tries: int
    unit: str
    """What `expected` and `got` count."""
    expected: float
    got: float
    money: int | None
    """The gain over expectation, with rivals' tries against it. None where nothing has a price."""


class Forecast(Struct, frozen=True):
    """How far the chances can be trusted."""

    note: str
    rule_differences: list[str]


class Story(Struct, frozen=True):
    game: str
    viewer: str
    """Whose view of play this is. Once a game is over, it is always the referee's."""
    finished: bool
    names: dict[str, str]
    recap: list[str]
    opening_chances: Chances | None
    """Before the first turn that was played here."""
    chances: list[Chances]
    forecast: Forecast
    turning_points: list[Moment]
    lead_changes: list[LeadChange]
    worth: dict[str, Worth]
    """Of the powers that the viewer may see, in the order of their places."""
    supply_prices: dict[str, int]
    """What supplies count for in the sources of worth."""
    gap: Gap | None
    luck: list[Luck]
    luck_totals: dict[str, int]
    dealings: list[Dealing]
    betrayals: list[Betrayal] = []
    """The costliest first."""

    @property
    def chart(self) -> list[Chances]:
        """Every chance that the story gives is one of these."""
        return [self.opening_chances, *self.chances] if self.opening_chances else self.chances
