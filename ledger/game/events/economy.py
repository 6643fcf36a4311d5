"""Events of money, the market, building, research and trade."""

from ledger.game.accounts import Counts
from ledger.game.events.base import Event
from ledger.game.events.traits import Trait


class LoanTaken(Event, frozen=True):
    power: str
    amount: int

    traits = Trait.ENDS_ACTION
    booked_to = "upkeep"


class LoanRepaid(Event, frozen=True):
    power: str
    amount: int

    traits = Trait.ENDS_ACTION
    booked_to = "upkeep"


class InterestPaid(Event, frozen=True):
    power: str
    debt: int
    amount: int

    traits = Trait.ENDS_ACTION
    booked_to = "upkeep"


class SalariesPaid(Event, frozen=True):
    power: str
    units: Counts
    amount: int

    traits = Trait.CHORE | Trait.ENDS_ACTION
    booked_to = "upkeep"


class UnitsDisbanded(Event, frozen=True):
    power: str
    area: str
    units: Counts
    unpaid: bool = False

    booked_to = "upkeep"


class CompaniesPaid(Event, frozen=True):
    power: str
    paid: tuple[str, ...]
    unpaid: tuple[str, ...]
    amount: int

    traits = Trait.ENDS_ACTION
    booked_to = "companies"


class ResourcesProduced(Event, frozen=True):
    power: str
    gained: Counts

    traits = Trait.CHORE | Trait.ENDS_ACTION
    booked_to = "companies"


class ProductionWasted(Event, frozen=True):
    power: str
    lost: Counts


class ResourceSold(Event, frozen=True):
    power: str
    resource: str
    count: int
    price: int
    space: int
    new_price: int
    forced: bool = False

    traits = Trait.OPENS_ACTION
    booked_to = "market"


class ResourceBought(Event, frozen=True):
    power: str
    resource: str
    count: int
    price: int
    space: int
    new_price: int

    traits = Trait.OPENS_ACTION
    booked_to = "market"


MarketTrade = ResourceSold | ResourceBought


class UnitsBuilt(Event, frozen=True):
    power: str
    area: str
    units: Counts
    cost: int
    sets: int

    traits = Trait.OPENS_ACTION | Trait.ARMING
    booked_to = "building"


class FreeUnitPlaced(Event, frozen=True):
    power: str
    area: str
    kind: str

    booked_to = "start"


class WeaponsBuilt(Event, frozen=True):
    power: str
    weapons: Counts
    cost: int
    minerals: int

    traits = Trait.OPENS_ACTION | Trait.ARMING
    booked_to = "building"


class AgendaRevealed(Event, frozen=True):
    power: str
    weapons: tuple[str, ...]

    traits = Trait.CHORE


class SearchBegun(Event, frozen=True):
    """A power turns Resource cards, for a weapon or for a company of some resource."""

    power: str
    target: str

    traits = Trait.CHORE | Trait.OPENS_ACTION
    heads_step = True


class SearchEnded(Event, frozen=True):
    power: str
    target: str
    cards: int
    cost: int
    found: str = ""


class WeaponResearched(Event, frozen=True):
    power: str
    weapon: str


class TechRaised(Event, frozen=True):
    power: str
    level: int
    cost: int

    traits = Trait.OPENS_ACTION
    booked_to = "building"


class CompanyDamaged(Event, frozen=True):
    company: str
    by: str
    damage: str
    """`neutron`, `bombing`, `sabotage` or `envirowar`."""
    price: int = 0
    resumes: int = 0
    """When set, a warlord mends it himself, and it produces again in this turn."""


class RepairPriced(Event, frozen=True):
    company: str
    damage: str
    price: int

    traits = Trait.CHORE


class CompanyRepaired(Event, frozen=True):
    power: str
    company: str
    damage: tuple[str, ...]
    cost: int
    resumes: int = 0

    booked_to = "companies"


class VehiclesRepaired(Event, frozen=True):
    power: str
    area: str
    units: Counts
    cost: int

    booked_to = "building"


class TradeSettled(Event, frozen=True):
    power: str
    partner: str
    gave: Counts
    got: Counts
    deal: int = 0
    """Its number. Earlier releases gave trades none."""

    traits = Trait.OPENS_ACTION
    booked_to = "trades"


class ArmsSold(Event, frozen=True):
    power: str
    neutral: str
    area: str
    items: Counts
    amount: int

    traits = Trait.OPENS_ACTION | Trait.ARMING
    booked_to = "arms_trade"


class ArmsBought(Event, frozen=True):
    power: str
    neutral: str
    area: str
    items: Counts
    amount: int

    traits = Trait.OPENS_ACTION | Trait.ARMING
    booked_to = "arms_trade"
