"""Events of money, the market, building, research and trade."""

from typing import ClassVar

from ledger.game.accounts import Counts
from ledger.game.events.base import Event


class LoanTaken(Event, frozen=True):
    power: str
    amount: int


class LoanRepaid(Event, frozen=True):
    power: str
    amount: int


class InterestPaid(Event, frozen=True):
    power: str
    debt: int
    amount: int


class SalariesPaid(Event, frozen=True):
    power: str
    units: Counts
    amount: int


class UnitsDisbanded(Event, frozen=True):
    power: str
    area: str
    units: Counts
    unpaid: bool = False


class CompaniesPaid(Event, frozen=True):
    power: str
    paid: tuple[str, ...]
    unpaid: tuple[str, ...]
    amount: int


class ResourcesProduced(Event, frozen=True):
    power: str
    gained: Counts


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


class ResourceBought(Event, frozen=True):
    power: str
    resource: str
    count: int
    price: int
    space: int
    new_price: int


class UnitsBuilt(Event, frozen=True):
    power: str
    area: str
    units: Counts
    cost: int
    sets: int


class FreeUnitPlaced(Event, frozen=True):
    power: str
    area: str
    kind: str


class WeaponsBuilt(Event, frozen=True):
    power: str
    weapons: Counts
    cost: int
    minerals: int


class AgendaRevealed(Event, frozen=True):
    power: str
    weapons: tuple[str, ...]


class SearchBegun(Event, frozen=True):
    """A power turns Resource cards, for a weapon or for a company of some resource."""

    heads_step: ClassVar[bool] = True
    power: str
    target: str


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


class CompanyRepaired(Event, frozen=True):
    power: str
    company: str
    damage: tuple[str, ...]
    cost: int
    resumes: int = 0


class VehiclesRepaired(Event, frozen=True):
    power: str
    area: str
    units: Counts
    cost: int


class TradeSettled(Event, frozen=True):
    power: str
    partner: str
    gave: Counts
    got: Counts


class ArmsSold(Event, frozen=True):
    power: str
    neutral: str
    area: str
    items: Counts
    amount: int


class ArmsBought(Event, frozen=True):
    power: str
    neutral: str
    area: str
    items: Counts
    amount: int
