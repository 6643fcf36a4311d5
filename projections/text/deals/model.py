"""Deals as `deals GAME --json` prints them. Money is in $M."""

from typing import Literal

from msgspec import Struct

from ledger.game.accounts import Counts

Status = Literal["offered", "open", "kept", "broken", "lapsed"]


class DealRow(Struct, kw_only=True):
    seq: int
    kind: Literal["trade", "pact"]
    parties: tuple[str, str]
    """Whoever offered it comes first."""
    status: Status
    turn: int
    """The turn in which it was made, or is to be."""
    terms: str
    """Empty for a broken secret pact between others."""
    note: str = ""
    """How it stands, or how it ended."""
    secret: bool = False
    """Whether it is a secret pact."""
    waits_for: str = ""
    broken_by: list[str] = []
    paid: Counts = {}
    owed: Counts = {}
    """After a default: what the defaulter handed over, and what it did not."""
    events: list[int] = []
    line: str = ""
    """For a party, until it is made: the order that offers or matches it."""
    orders: list[str] = []
    """What the viewer can write about it now, such as `accept e812`."""


class Due(Struct, frozen=True):
    deal: int
    turn: int
    giver: str
    taker: str
    items: Counts
    what: str


class Word(Struct, frozen=True):
    """How a power has kept its pacts, and the trades in which it had something to pay later."""

    power: str
    kept: int
    breaches: int
    defaults: int
    betrayed: int
    """How often another broke its word to this power."""


class Deals(Struct, frozen=True):
    deals: list[DealRow]
    """The oldest first."""
    due: list[Due]
    """What falls due in the turn to be played, and in the one after it."""
    record: list[Word]
    """Of the powers that have one. Only the breaches and defaults are known to all."""
