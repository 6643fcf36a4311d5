"""The result of an audit, and the exception that stops one."""

from typing import Literal

import msgspec
from msgspec import Struct

from ledger.game.events import Event
from ledger.util.phrases import counted

Check = Literal[
    "file",
    "chain",
    "checkpoint",
    "secrets",
    "audience",
    "procedure",
    "packets",
    "seeds",
    "dice",
    "beacon",
    "votes",
    "books",
    "deals",
    "rules",
    "store",
]
_LONGEST = 400


class Finding(Struct):
    """The first thing that is wrong."""

    event: int
    check: Check
    problem: str
    found: str
    expected: str
    line: int | None = None
    """Its line number in an export."""

    def __str__(self) -> str:
        line = f" (line {self.line})" if self.line else ""
        facts = f"  Found:    {self.found}\n  Expected: {self.expected}"
        return f"e{self.event}{line}: {self.problem}\n{facts}"


class Audit(Struct, kw_only=True):
    game: str
    view: str
    events: int
    finished: bool = False
    ok: bool
    """The verdict is `passed`. What that proves depends on the lists below."""
    verdict: Literal["passed", "not verified", "failed"]
    finding: Finding | None = None
    proved: list[str] = []
    not_verified: list[str] = []
    """Rounds that state a revision of the rules which this release does not know."""
    not_checked: list[str] = []
    notes: list[str] = []
    warnings: list[str] = []
    """What the history allows, but a player should ask the game master about."""

    def __str__(self) -> str:
        whose = "in full" if self.view == "referee" else f"as {self.view} may see them"
        warned = f", with {counted(len(self.warnings), 'warning')}" if self.warnings else ""
        events = counted(self.events, "event")
        title = f"{self.game}: {self.verdict.upper()}{warned}. {events}, {whose}."
        if self.finding:
            return f"{title}\n\nThe first bad event is {self.finding}"
        lists = {
            "Warnings": self.warnings,
            "Not verified": self.not_verified,
            "Proved": self.proved,
            "Not checked": self.not_checked,
            "Notes": self.notes,
        }
        parts = ["\n  - ".join([f"{name}:", *lines]) for name, lines in lists.items() if lines]
        return "\n\n".join([title, *parts])


class Fault(Exception):
    """Stops the audit. It is about the current event, unless `at` names another."""

    def __init__(
        self, check: Check, problem: str, found: object, expected: object, at: int = 0
    ) -> None:
        super().__init__(problem)
        self._facts = check, problem, one_line(found), one_line(expected)
        self._at = at

    def finding(self, seq: int) -> Finding:
        return Finding(self._at or seq, *self._facts)


def require(check: Check, problem: str, found: object, expected: object) -> None:
    if found != expected:
        raise Fault(check, problem, found, expected)


def one_line(value: object) -> str:
    """One short line that is safe to print, whoever wrote the value."""
    if isinstance(value, bytes):
        value = value.hex()
    text = value if isinstance(value, str) else msgspec.json.encode(value, enc_hook=repr).decode()
    short = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_LONGEST])
    return (short or "nothing") + "..." * (len(text) > _LONGEST)


def differing_fields(found: Event, expected: Event | None) -> tuple[object, object]:
    """Two events, cut down to the fields in which they differ."""
    if expected is None or type(found) is not type(expected):
        return found, expected or "the end of the round"
    fields = [f for f in found.__struct_fields__ if getattr(found, f) != getattr(expected, f)]
    first, second = (
        one_line({f: getattr(event, f) for f in fields}) for event in (found, expected)
    )
    return f"{found.type} {first}", f"{found.type} {second}"
