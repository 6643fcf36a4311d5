"""The base class of events."""

from typing import ClassVar

from msgspec import Struct

from ledger.game.accounts import Transfers
from ledger.game.events.traits import Trait
from ledger.game.state import PUBLIC, REFEREE


class Event(
    Struct, frozen=True, kw_only=True, tag=True, tag_field="type", omit_defaults=True, gc=False
):
    """A record of something that happened. Its class name and its field names are stored.

    So a released event is never renamed, and its fields keep their names and meaning. A field may
    be added with a default that means the old behaviour. Any other change needs a new class, and
    an entry for the old one in `ledger.store.codec.UPCASTERS`.
    """

    seq: int = 0
    turn: int = 0
    stage: int = 0
    cause: int = 0
    """The earlier event that led to this one."""
    rule: str = ""
    audience: tuple[str, ...] | None = None
    """None is everyone; else the powers named, and the referee."""
    transfers: Transfers = ()

    traits: ClassVar[Trait] = Trait.NONE
    booked_to: ClassVar[str] = ""
    """The source to which a change of valuation is booked, if it is always the same one."""
    loss_cause: ClassVar[str] = ""
    """What the statistics call it, if it destroys or captures pieces."""
    heads_step: ClassVar[bool] = False
    """Whether the dice that follow are counted under this event's `step`."""

    @property
    def type(self) -> str:
        return self.__class__.__name__

    @property
    def step(self) -> str:
        """The label from which the following dice are derived. It holds public facts only."""
        label = f"{self.turn}.{self.stage} {type(self).__name__}"
        for name in (getattr(self, "power", ""), getattr(self, "target", "")):
            if name:
                label += f" {name}"
        return label

    @property
    def addressees(self) -> tuple[str, ...]:
        """Whom it is meant for: by default, those in a private audience who did not cause it."""
        return tuple(each for each in self.audience or () if each != getattr(self, "power", ""))

    def has(self, traits: Trait) -> bool:
        """Any one of them."""
        return bool(self.traits.value & traits.value)

    def visible_to(self, viewer: str) -> bool:
        if self.audience is None or viewer == REFEREE:
            return True
        return viewer != PUBLIC and viewer in self.audience
