"""The statistics of one game, as `stats GAME --json` prints them. Money is in $M."""

from msgspec import Struct

from projections.statistics.fairness import Fairness
from projections.statistics.tables import Price, Result, Standing
from projections.text.deals.model import Word


class Side(Struct, frozen=True):
    """A power, or the warlords or pirates."""

    name: str
    colour: str


class Trading(Struct, frozen=True):
    power: str
    sold: int
    takings: int
    bought: int
    outlay: int
    profit: int


class WarRecord(Struct, frozen=True):
    owner: str
    attacks: int
    defenses: int
    won: int
    destroyed: int
    expected_destroyed: float
    lost: int
    expected_lost: float
    luck: float
    deviations: float | None
    """Luck in standard deviations. None where the dice could change nothing."""


class Casualties(Struct, frozen=True):
    owner: str
    kind: str
    kills: int
    kills_value: int
    losses: int
    losses_value: int


class Career(Struct, frozen=True):
    power: str
    officer: str
    name: str
    rank: str
    battles: int | None
    victories: int | None
    first_offense: int | None
    first_defense: int | None
    offense: int | None
    defense: int | None
    status: str
    fate: str
    fate_seq: int | None


class Missions(Struct, frozen=True):
    power: str
    kind: str
    sent: int
    succeeded: int


class FortunaLosses(Struct, frozen=True):
    power: str
    strikes: int
    paid: int
    units_lost: int
    value_lost: int
    units_disabled: int


class TurningPoint(Struct, frozen=True):
    seq: int
    turn: int
    kind: str
    text: str


class LeadChange(Struct, frozen=True):
    seq: int
    turn: int
    power: str
    text: str


class Elimination(Struct, frozen=True):
    seq: int
    turn: int
    power: str
    how: str
    """As in `conquered by USA`."""


class GameStatistics(Struct, frozen=True):
    game: str
    viewer: str
    """Whose view of play this is. Once a game is over, it is always the referee's."""
    sides: dict[str, Side]
    results: list[Result]
    standings: list[Standing]
    prices: list[Price]
    trading: list[Trading]
    battles: list[WarRecord]
    casualties: list[Casualties]
    dice: Fairness
    careers: list[Career]
    missions: list[Missions]
    fortuna: list[FortunaLosses]
    turning_points: list[TurningPoint]
    eliminations: list[Elimination]
    amendment: str = ""
    """If a ruling has changed `results`: what they were at first, and why."""
    word: list[Word] = []
    """Who kept their word."""

    def name(self, owner: str) -> str:
        return self.sides[owner].name

    def by_turn(self, figure: str) -> dict[str, dict[int, int]]:
        """One column of the standings, by power and turn, for the powers that it is known of."""
        found: dict[str, dict[int, int]] = {}
        for row in self.standings:
            if (value := getattr(row, figure)) is not None:
                found.setdefault(row.power, {})[row.turn] = value
        return found

    def prices_by_turn(self) -> dict[str, dict[int, int]]:
        found: dict[str, dict[int, int]] = {}
        for row in self.prices:
            found.setdefault(row.resource, {})[row.turn] = row.price
        return found
