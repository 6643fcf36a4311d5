"""Events of the neutral zones and of Fortuna's deck."""

from ledger.game.accounts import Counts
from ledger.game.events.base import Event


class NeutralPlaced(Event, frozen=True):
    owner: str
    area: str
    units: Counts


class FortunaTurned(Event, frozen=True):
    card: str
    area: str = ""
    reshuffled: bool = False
    entered: bool = False


class EarthquakeStruck(Event, frozen=True):
    power: str
    area: str
    roll: int
    damage: int
    paid: bool
    lost: Counts


class DiseaseStruck(Event, frozen=True):
    power: str
    area: str
    disease: str
    roll: int
    rate: int
    lost: Counts
    disabled: Counts


class RevoltFought(Event, frozen=True):
    power: str
    area: str
    dice: tuple[int, ...]
    firepower: int
    succeeded: bool
    lost: Counts
