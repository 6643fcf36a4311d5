"""Events of offers, of trades that run over time, and of pacts. `deal` is a deal's number."""

from typing import Literal

from ledger.game.accounts import Counts
from ledger.game.deals import Deal
from ledger.game.events.base import Event
from ledger.game.events.economy import TradeSettled
from ledger.game.events.traits import Trait

Hostility = Literal[
    "attack", "raid", "missiles", "duel", "envirowar", "occupation", "assassin", "spy", "saboteur"
]


class OfferMade(Event, frozen=True):
    power: str
    partner: str
    offer: Deal
    counters: int = 0
    """The partner's offer that it answers."""

    traits = Trait.ASKS | Trait.NOTICE | Trait.ROOT_CAUSE


class OfferMatched(Event, frozen=True):
    """The power's packet holds the line that matches the partner's."""

    power: str
    partner: str
    deal: int
    conditional: bool = False

    traits = Trait.NOTICE


class OfferAnswered(Event, frozen=True):
    power: str
    partner: str
    deal: int
    answer: Literal["accepted", "declined", "withdrawn"]
    by_game_master: bool = False

    traits = Trait.NOTICE


class OfferDropped(Event, frozen=True):
    """The power's packet no longer holds its line."""

    power: str
    partner: str
    deal: int

    traits = Trait.NOTICE


Negotiation = OfferMade | OfferMatched | OfferAnswered | OfferDropped
"""These happen as a packet is filed, and so between rounds as well as in them."""


class DealMade(Event, frozen=True):
    """A pact begins, or a trade leaves something to be handed over in a later turn."""

    power: str
    partner: str
    agreed: Deal

    traits = Trait.OPENS_ACTION


class DealPaid(Event, frozen=True):
    """What has fallen due under a trade is handed over."""

    power: str
    partner: str
    gave: Counts
    got: Counts
    deal: int

    traits = Trait.ENDS_ACTION
    booked_to = "trades"


Exchange = TradeSettled | DealPaid


class DealDefaulted(Event, frozen=True):
    power: str
    partner: str
    deal: int
    paid: Counts
    """All that the power has handed over under the deal."""
    owed: Counts
    """All that it has not, whenever that was due."""
    refused: bool
    """It chose to default."""

    traits = Trait.ENDS_ACTION


class DefaultAnnounced(Event, frozen=True):
    """The public side of a default, which names neither the deal nor the creditor."""

    power: str

    traits = Trait.CONCERNS_ALL


class PactBroken(Event, frozen=True):
    power: str
    partner: str
    deal: int
    act: Hostility
    area: str = ""
    secret: bool = False

    traits = Trait.CONCERNS_ALL


class ForfeitPaid(Event, frozen=True):
    power: str
    partner: str
    deal: int
    amount: int
    short: int = 0
    """What the power could not pay."""

    booked_to = "trades"


class WindfallCounted(Event, frozen=True):
    """What a deal or a conquest has brought a power, where Détente limits such gains."""

    power: str
    gain: int
    """Below zero, the power gave more than it got."""
    total: int

    traits = Trait.CHORE | Trait.REVALUES
    booked_to = "windfalls"


class DealEnded(Event, frozen=True):
    """Any end but a breach or a default."""

    power: str
    partner: str
    deal: int
    how: Literal["exchanged", "kept", "unanswered", "undeliverable", "elimination"]
    """A trade that is `exchanged` had nothing for a later turn."""


OfDeal = Negotiation | DealMade | Exchange | DealDefaulted | PactBroken | ForfeitPaid | DealEnded
"""The events that belong to one deal."""


def deal_number(event: OfDeal) -> int:
    if isinstance(event, OfferMade):
        return event.offer.seq
    return event.agreed.seq if isinstance(event, DealMade) else event.deal
