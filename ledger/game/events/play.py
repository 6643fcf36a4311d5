"""Events of the turn's course: stages, orders, chance, decisions and endings."""

from typing import ClassVar, Literal

from ledger.game.events.base import Event
from ledger.game.state import Ending

Source = Literal["public", "hidden", "table", "given"]
"""Where chance came from: one of a round's two seeds, a real table, or a case."""


class StageOpened(Event, frozen=True):
    heads_step: ClassVar[bool] = True


class StageClosed(Event, frozen=True):
    pass


class TurnEnded(Event, frozen=True):
    pass


class BidsShown(Event, frozen=True):
    heads_step: ClassVar[bool] = True
    powers: tuple[str, ...]


class OrderOfPlaySet(Event, frozen=True):
    powers: tuple[str, ...]


class OrderBegun(Event, frozen=True):
    power: str
    line: int
    text: str


class OrderLapsed(Event, frozen=True):
    power: str
    line: int
    text: str
    reason: str


class ChoiceLapsed(Event, frozen=True):
    """A standing order, an answer or the rest of an order could not be carried out."""

    power: str
    what: str
    reason: str


class DiceRolled(Event, frozen=True):
    roller: str
    dice: tuple[int, ...]
    purpose: str
    source: Source
    number: int = 0
    """The first die's count within its round, step and seed."""


class CardDrawn(Event, frozen=True):
    """A uniform pick. Besides the four decks, it picks a `territory` or a `company`."""

    drawer: str
    deck: str
    card: str
    source: Source
    number: int = 0


class StandingOrderSet(Event, frozen=True):
    power: str
    kind: str
    area: str
    value: str


class QuestionAsked(Event, frozen=True):
    power: str
    kind: str
    area: str
    prompt: str
    options: tuple[str, ...] = ()
    count: int = 0


class Decided(Event, frozen=True):
    power: str
    kind: str
    area: str
    value: str
    by: Literal["answer", "standing order", "default"]


class HoldingsChanged(Event, frozen=True):
    """The public side of the secret event before it: stocks, pieces and the size of hands."""


class PowerSetUp(Event, frozen=True):
    power: str
    homes: tuple[str, ...]


class MarketReset(Event, frozen=True):
    spaces: dict[str, int]
    price: int


class Resigned(Event, frozen=True):
    power: str


class DetenteVoted(Event, frozen=True):
    power: str


class PowerEliminated(Event, frozen=True):
    power: str
    how: Literal["conquered", "nuked", "bankrupt", "overrun", "nuclear winter"]
    conqueror: str = ""
    extra_storage: int = 0


class SpoilsTaken(Event, frozen=True):
    """A fallen power's money, companies and cards go to its conqueror, or to the bank."""

    power: str
    conqueror: str


class GameEnded(Event, frozen=True):
    ending: Ending
