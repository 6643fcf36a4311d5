"""Events of the turn's course: stages, orders, chance, decisions and endings."""

from typing import Literal

from ledger.game.events.base import Event
from ledger.game.events.traits import Trait
from ledger.game.state import Ending

Source = Literal["public", "hidden", "table", "given"]
"""Where chance came from: one of a round's two seeds, a real table, or a case."""


class StageOpened(Event, frozen=True):
    traits = Trait.BOOKKEEPING | Trait.ENDS_ACTION | Trait.BROAD_CAUSE
    heads_step = True


class StageClosed(Event, frozen=True):
    traits = Trait.BOOKKEEPING | Trait.ENDS_ACTION | Trait.REVALUES


class TurnEnded(Event, frozen=True):
    traits = Trait.BOOKKEEPING | Trait.ENDS_ACTION


class BidsShown(Event, frozen=True):
    powers: tuple[str, ...]
    so_far: bool = False
    """At the action pace a power's first order is its bid, so others may follow."""

    traits = Trait.CHORE | Trait.BROAD_CAUSE
    heads_step = True


class OrderOfPlaySet(Event, frozen=True):
    powers: tuple[str, ...]

    traits = Trait.CHORE


class OrderBegun(Event, frozen=True):
    power: str
    line: int
    text: str

    traits = Trait.BOOKKEEPING | Trait.ENDS_ACTION | Trait.ROOT_CAUSE


class OrderLapsed(Event, frozen=True):
    power: str
    line: int
    text: str
    reason: str

    traits = Trait.TOLD_APART


class OrderJudged(Event, frozen=True):
    """How an order turned out. It is recorded only for one that a condition tests."""

    power: str
    line: int
    succeeded: bool

    traits = Trait.BOOKKEEPING


class ChoiceLapsed(Event, frozen=True):
    """A standing order, an answer or the rest of an order could not be carried out."""

    power: str
    what: str
    reason: str

    traits = Trait.TOLD_APART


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

    traits = Trait.BOOKKEEPING


Chance = DiceRolled | CardDrawn


class StandingOrderSet(Event, frozen=True):
    power: str
    kind: str
    area: str
    value: str

    traits = Trait.TOLD_APART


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

    @property
    def was_answered(self) -> bool:
        return self.by == "answer"


class HoldingsChanged(Event, frozen=True):
    """The public side of the secret event before it: stocks, pieces and the size of hands."""


class PowerSetUp(Event, frozen=True):
    power: str
    homes: tuple[str, ...]

    booked_to = "start"


class MarketReset(Event, frozen=True):
    spaces: dict[str, int]
    price: int


class Resigned(Event, frozen=True):
    power: str

    traits = Trait.NOTICE | Trait.CONCERNS_ALL


class DetenteVoted(Event, frozen=True):
    power: str


class PowerEliminated(Event, frozen=True):
    power: str
    how: Literal["conquered", "nuked", "bankrupt", "overrun", "nuclear winter"]
    conqueror: str = ""
    extra_storage: int = 0

    traits = Trait.NOTICE | Trait.OPENS_ACTION | Trait.REVALUES


class SpoilsTaken(Event, frozen=True):
    """A fallen power's money, companies and cards go to its conqueror, or to the bank."""

    power: str
    conqueror: str


class GameEnded(Event, frozen=True):
    ending: Ending

    traits = Trait.TOLD_APART
