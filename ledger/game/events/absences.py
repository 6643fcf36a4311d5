"""Players who are away. A friend's name and address are in no event."""

from ledger.game.events.base import Event
from ledger.game.events.traits import Trait
from ledger.game.state import Absence, Cover


class AbsenceBegun(Event, frozen=True):
    """It takes the place of any absence that the player had announced before."""

    power: str
    at: str
    until: str
    cover: Cover
    days: int = 0
    """What it takes from the allowance."""
    refund: int = 0
    """The days that the earlier absence gives back."""
    deadline: str = ""
    """The round's new deadline, if it moves."""
    awaited: bool = False
    """The open round waits for the seat again, though a bot has filed for it."""
    by_game_master: bool = False

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL | Trait.CHANGES_ROUND


class AbsenceEnded(Event, frozen=True):
    """Its fields mean what those of `AbsenceBegun` do."""

    power: str
    at: str
    cover: Cover
    refund: int = 0
    deadline: str = ""
    awaited: bool = False
    by_game_master: bool = False

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL | Trait.CHANGES_ROUND


class AllowanceSet(Event, frozen=True):
    days: int

    traits = Trait.NOTICE | Trait.URGENT | Trait.CONCERNS_ALL


class AbsencesKept(Event, frozen=True):
    """A rewind takes back play, and not who is away. This restates that, after one."""

    away: dict[str, Absence] = {}
    days_waited: dict[str, int] = {}
    allowance: int = 0

    traits = Trait.BOOKKEEPING
