"""Events of a game that is recorded line by line, as it is played at a table."""

from ledger.game.accounts import Counts
from ledger.game.events.base import Event
from ledger.game.events.traits import Trait


class LineEntered(Event, frozen=True):
    """A line of the transcript. The round or the ruling that comes next plays it."""

    text: str
    continues: bool = False
    """It was typed as one line with the one before, and is undone with it."""

    traits = Trait.BOOKKEEPING | Trait.BROAD_CAUSE


class OrderEntered(Event, frozen=True):
    """The order in a line, which is added to its power's orders for the turn."""

    power: str
    line: int
    text: str

    traits = Trait.BOOKKEEPING | Trait.BROAD_CAUSE


class TallyNoted(Event, frozen=True):
    """The new counts of what has been built, fired or used in a stage that stays open."""

    counts: Counts

    traits = Trait.BOOKKEEPING


class ChanceShown(Event, frozen=True):
    """The program rolled for a line that was not stored, so its recorder may know the outcome."""

    rolls: tuple[tuple[str, tuple[int, ...]], ...] = ()
    """Each open roll, with its roller."""
    cards: int = 0

    traits = Trait.NOTICE


class CardRevealed(Event, frozen=True):
    """One of the cards that the recorder had not seen turns out to be this one."""

    power: str
    card: str

    booked_to = "agents"
