"""Every event. `EVENT_TYPES` is the closed set that a store or an export may hold."""

# ruff: noqa: F403
from ledger.game.events.absences import *
from ledger.game.events.administration import *
from ledger.game.events.base import Event as Event
from ledger.game.events.deals import *
from ledger.game.events.economy import *
from ledger.game.events.fortuna import *
from ledger.game.events.play import *
from ledger.game.events.strategic import *
from ledger.game.events.table import *
from ledger.game.events.traits import Trait as Trait
from ledger.game.events.unconventional import *
from ledger.game.events.war import *
from ledger.game.events.withheld import *

EVENT_TYPES: dict[str, type[Event]] = {
    kind.__name__: kind
    for base in Event.__subclasses__()
    for kind in (base, *base.__subclasses__())
}
