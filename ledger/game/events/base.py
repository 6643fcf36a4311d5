"""What every event carries."""

from typing import ClassVar

from msgspec import Struct

from ledger.game.accounts import Transfers
from ledger.game.state import PUBLIC, REFEREE


class Event(
    Struct, frozen=True, kw_only=True, tag=True, tag_field="type", omit_defaults=True, gc=False
):
    """A fact. Its class name is its stored type, so neither that nor its fields may change."""

    seq: int = 0
    turn: int = 0
    stage: int = 0
    cause: int = 0
    """The earlier event that led to this one."""
    rule: str = ""
    audience: tuple[str, ...] | None = None
    """None is everyone; else the powers named, and the referee."""
    transfers: Transfers = ()

    heads_step: ClassVar[bool] = False
    """Whether the dice that follow are counted under this event's `step`."""

    @property
    def type(self) -> str:
        return self.__class__.__name__

    @property
    def step(self) -> str:
        """The name that the following dice are derived under. It holds public facts only."""
        names = (getattr(self, "power", ""), getattr(self, "target", ""))
        return " ".join([f"{self.turn}.{self.stage}", self.type, *filter(None, names)])

    def visible_to(self, viewer: str) -> bool:
        if self.audience is None or viewer == REFEREE:
            return True
        return viewer != PUBLIC and viewer in self.audience
