"""Events of officers, special services and special weapons."""

from typing import Literal

from ledger.game.accounts import Counts
from ledger.game.events.base import Event
from ledger.game.events.traits import Trait
from ledger.game.state import Intel, Skill


class OfficerCommissioned(Event, frozen=True):
    power: str
    officer: str
    """The surname, by which every other event knows the officer."""
    name: str
    rank: Literal["general", "admiral"]


class OfficerRated(Event, frozen=True):
    """Ratings and post, at set-up or by a ruling."""

    power: str
    officer: str
    offense: int
    defense: int
    post: str
    unseen: tuple[Skill, ...] = ()


class OfficerPosted(Event, frozen=True):
    power: str
    officer: str
    post: str
    forced: bool = False


class OfficerCommanded(Event, frozen=True):
    power: str
    officer: str
    bonus: int


class RatingChanged(Event, frozen=True):
    """Its cause is the `BattleFought`."""

    power: str
    officer: str
    rating: Literal["offense", "defense"]
    outcome: str
    before: int
    after: int
    area: str


class OfficerKilled(Event, frozen=True):
    power: str
    officer: str
    how: str


class OfficerWithdrew(Event, frozen=True):
    power: str
    officer: str
    origin: str
    target: str
    units: Counts


class OfficerCaptured(Event, frozen=True):
    power: str
    officer: str
    captor: str
    area: str


class PrisonerQuestioned(Event, frozen=True):
    power: str
    officer: str
    secrets: tuple[str, ...]


class PrisonerTransferred(Event, frozen=True):
    power: str
    officer: str
    captor: str
    previous: str


class OfficerReturned(Event, frozen=True):
    """An officer is back in service: freed, or restored by a ruling."""

    power: str
    officer: str


class SecretsLearned(Event, frozen=True):
    power: str
    intel: tuple[Intel, ...]
    prisoner: str = ""

    traits = Trait.TOLD_APART


class CardGained(Event, frozen=True):
    power: str
    card: str
    cost: int = 0


class AgentLost(Event, frozen=True):
    """A services card goes back to its deck."""

    power: str
    card: str

    traits = Trait.CHORE
    booked_to = "agents"


class MissionDeclared(Event, frozen=True):
    power: str
    suit: str
    target: str
    """A power, or for a coup an area."""
    aim: str
    area: str = ""

    traits = Trait.OPENS_ACTION | Trait.STRIKE
    heads_step = True


class AssassinationAttempted(Event, frozen=True):
    power: str
    victim: str
    officer: str
    area: str
    outcome: Literal["not there", "killed", "both died", "foiled"]
    card: str = ""
    roll: int = 0
    points: int = 0
    officer_roll: int = 0
    defense: int = 0


class SpySent(Event, frozen=True):
    power: str
    victim: str
    card: str
    roll: int
    points: int
    victim_roll: int
    turned: bool


class SecretSought(Event, frozen=True):
    power: str
    victim: str
    secret: str
    roll: int
    points: int
    needs: int
    found: bool


class SabotageAttempted(Event, frozen=True):
    power: str
    victim: str
    aim: str
    area: str
    card: str
    roll: int
    points: int
    needs: int
    destroyed: Counts

    loss_cause = "sabotage"


class CoupAttempted(Event, frozen=True):
    power: str
    area: str
    card: str
    roll: int
    points: int
    needs: int
    gained: Counts

    loss_cause = "coup"


class SpecialWeaponUsed(Event, frozen=True):
    owner: str
    area: str
    card: str
    points: int
    fee: int

    booked_to = "operations"


class AntidoteShown(Event, frozen=True):
    owner: str
    area: str
    card: str


class EnvirowarDeclared(Event, frozen=True):
    power: str
    target: str
    card: str
    aim: str
    fee: int

    traits = Trait.OPENS_ACTION | Trait.STRIKE
    booked_to = "operations"
    heads_step = True


class EnvirowarStruck(Event, frozen=True):
    power: str
    victim: str
    area: str
    aim: str
    roll: int
    points: int
    needs: int
    destroyed: Counts

    loss_cause = "envirowar"
