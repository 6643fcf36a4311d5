"""Events of movement, territory and the conventional drill."""

from typing import Literal

from msgspec import Struct

from ledger.game.accounts import Counts
from ledger.game.events.base import Event
from ledger.game.events.traits import Trait

Mode = Literal["land", "sea", "landing", "bombardment", "air strike", "airborne", "dogfight"]


class UnitsMoved(Event, frozen=True):
    power: str
    units: Counts
    route: tuple[str, ...]
    cargo: Counts = {}
    fuel: Counts = {}
    purpose: Literal["move", "occupy", "reinforce", "help", "return"] = "move"

    traits = Trait.OPENS_ACTION
    booked_to = "operations"


class UnitsAirlifted(Event, frozen=True):
    power: str
    units: Counts
    origin: str
    target: str
    oil: int

    traits = Trait.OPENS_ACTION
    booked_to = "operations"


class LoadChanged(Event, frozen=True):
    """Which of a power's units in an area are now loaded flyers and their cargo."""

    power: str
    area: str
    load: Counts

    traits = Trait.BOOKKEEPING


class CargoLost(Event, frozen=True):
    owner: str
    area: str
    units: Counts

    loss_cause = "lost cargo"


class ControlChanged(Event, frozen=True):
    area: str
    power: str
    """Empty when no power controls it any more."""
    previous: str = ""

    traits = Trait.REVALUES


class AssetsSeized(Event, frozen=True):
    """An occupier takes what lay undefended: sites, abandoned pieces, an arsenal, a treasury."""

    power: str
    area: str
    items: Counts

    loss_cause = "capture"


class CompaniesCaptured(Event, frozen=True):
    power: str
    loser: str
    """Empty for companies that come from the deck."""
    companies: tuple[str, ...]
    by_trade: bool = False
    """They go with a territory that is ceded."""


class AttackDeclared(Event, frozen=True):
    power: str
    defender: str
    origin: str
    target: str
    mode: Mode
    units: Counts
    counterattack: bool = False

    traits = Trait.OPENS_ACTION | Trait.STRIKE
    heads_step = True


class SuppliesSpent(Event, frozen=True):
    power: str
    supplies: Counts
    purpose: Literal["attack", "defense", "raid"]

    traits = Trait.CHORE
    booked_to = "operations"


class DefenderResisted(Event, frozen=True):
    power: str
    area: str


class Combatant(Struct, frozen=True, omit_defaults=True):
    """One side as it stood when the dice were rolled: enough to work the battle again."""

    owner: str
    units: Counts
    primary: str
    firepower: int
    full_firepower: int
    """Before any halving for want of air cover."""
    dice: Counts
    """By reason: `base`, `firepower`, `satellites`, `tech`."""
    bonuses: Counts
    """By reason: `edge`, `officer`, `tech`."""
    reach: tuple[str, ...]
    """The enemy's kinds that it can kill."""
    card: str = ""
    gas: int = 0
    gassed: tuple[str, ...] = ()
    """The enemy's kinds that its biowar or chemwar points can kill."""
    shields: Counts = {}
    dry: Counts = {}
    """Vehicles that cannot fight, for want of oil."""
    reach_limits: Counts = {}
    """How many of an enemy kind it can kill, where only the loaded flyers among them."""


class ShieldRaised(Event, frozen=True):
    owner: str
    area: str
    count: int
    saved: Counts
    """What would have died without it, and lived."""


class BattleFought(Event, frozen=True):
    origin: str
    target: str
    mode: Mode
    attacker: Combatant
    defender: Combatant
    attacker_dice: tuple[int, ...]
    defender_dice: tuple[int, ...]
    attacker_losses: Counts
    defender_losses: Counts

    traits = Trait.CLASH
    loss_cause = "battle"


class VehiclesCaptured(Event, frozen=True):
    power: str
    loser: str
    area: str
    units: Counts

    loss_cause = "capture"


class ParatroopsSurrendered(Event, frozen=True):
    power: str
    target: str
    units: Counts

    loss_cause = "surrender"


class RaidFlown(Event, frozen=True):
    power: str
    defender: str
    origin: str
    target: str
    units: Counts
    aims: tuple[str, ...]

    traits = Trait.OPENS_ACTION | Trait.STRIKE | Trait.CLASH
    heads_step = True


class SamsFired(Event, frozen=True):
    power: str
    raider: str
    area: str
    dice: tuple[int, ...]
    needs: int
    lost: Counts
    after_raid: bool

    loss_cause = "sams"


class BombDropped(Event, frozen=True):
    power: str
    area: str
    aim: str
    roll: int
    bonus: int
    needs: int
    hit: bool

    loss_cause = "bombing"
