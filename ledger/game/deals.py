"""A trade or a pact between two powers, from its offer until it ends."""

from typing import Literal

from msgspec import Struct

DUE_STAGE = 3
"""What a trade promises for a later turn is handed over as this stage opens."""

Consent = Literal["line", "conditional", "firm"]
"""A party's consent lasts while its packet holds the line, unless it is firm."""


class Thing(Struct, frozen=True, omit_defaults=True):
    """An item of a deal. Money is named `cash`; whatever has a name of its own counts 1."""

    sort: Literal["cash", "resource", "weapon", "unit", "card", "prisoner", "company", "territory"]
    name: str
    count: int = 1
    origin: str = ""
    destination: str = ""
    up_to: bool = False
    """Only with a warlord or pirate: two powers must agree on exact counts."""
    turn: int = 0
    """When it falls due. 0 is when the deal is made."""


Things = tuple[Thing, ...]


class Deal(Struct, frozen=True, omit_defaults=True):
    """The terms are as `power`, who offered them, wrote them."""

    seq: int
    """Its number in orders: that of the offer's event."""
    kind: Literal["trade", "pact"]
    power: str
    partner: str
    turn: int
    """The turn in which it is made, or else lapses."""
    give: Things = ()
    get: Things = ()
    stage: int | None = None
    on_capture: bool = False
    until: int = 0
    exceptions: tuple[str, ...] = ()
    forfeit: int = 0
    secret: bool = False

    status: Literal["offered", "open", "declined", "withdrawn"] = "offered"
    """An offer that is off is remembered while its line may stand, so as not to be made again."""
    consents: dict[str, Consent] = {}
    paid_to: int = 0
    """The last turn whose parts have been handed over."""
    event: int = 0
    """The offer or, once it is made, the deal. 0 if it came with a starting position."""

    @property
    def parties(self) -> tuple[str, str]:
        return self.power, self.partner

    @property
    def is_public(self) -> bool:
        return self.kind == "pact" and self.status == "open" and not self.secret

    @property
    def audience(self) -> tuple[str, ...] | None:
        return None if self.is_public else tuple(sorted(self.parties))

    @property
    def is_agreed(self) -> bool:
        return len(self.consents) == 2

    @property
    def is_binding(self) -> bool:
        """Whether it is too late for either party to back out."""
        return self.status == "open" or [*self.consents.values()] == ["firm", "firm"]

    @property
    def waits_for(self) -> str:
        """The party that has yet to answer an offer, if any."""
        silent = (party for party in self.parties if party not in self.consents)
        return next(silent, "") if self.status == "offered" else ""

    def other(self, party: str) -> str:
        return self.partner if party == self.power else self.power

    def given_by(self, party: str) -> Things:
        return self.give if party == self.power else self.get

    def owed_by(self, party: str, upto: int | None = None) -> Things:
        """What a party has promised and not yet handed over, in all or by the end of a turn."""
        things, paid_to = self.given_by(party), self.paid_to
        if not things:
            return ()
        return tuple([t for t in things if t.turn > paid_to and (upto is None or t.turn <= upto)])

    @property
    def next_due(self) -> int:
        """The turn in which something next falls due, or 0."""
        turns = (thing.turn for thing in self.give + self.get if thing.turn > self.paid_to)
        return min(turns, default=0)
