"""The powers of a new game, and who is to play each."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.orders import find_power
from ledger.orders.words import printable
from ledger.util.errors import LedgerError
from ledger.util.mail_syntax import checked_address

MAX_NAME = 30
PERSON = "person"
"""In place of a name or an address, for a player who has neither."""
NEW = -1
"""The number of someone who is new here, whoever has their name or address."""

_NUMBERED = re.compile(r"(.*?) ?#(new|[0-9]{1,9})", re.IGNORECASE)
_ADDRESS_WITHIN = re.compile(r"\S@[\w-]+\.\w")


class Entrant(NamedTuple):
    name: str = ""
    address: str = ""
    number: int = 0
    """Which of those who share a name is meant, or `NEW`."""


def read_entrant(text: str) -> Entrant:
    """From `Dee`, `dee@example.org`, `Dee <dee@example.org>`, `Dee#3` or `Dee#new`."""
    text, address = text.strip(), ""
    if "@" in text:
        address = checked_address(text)
        text = text.rpartition("<")[0].strip().strip('"')
        if "@" in text:  # Some mail programs give the address as the name too.
            text = ""
    if numbered := _NUMBERED.fullmatch(text[:200]):
        name, number = numbered[1], NEW if numbered[2].isalpha() else int(numbered[2])
        return Entrant(name and checked_name(name), address, number)
    return Entrant(text and checked_name(text), address)


def checked_name(name: str) -> str:
    name = " ".join(printable(name[:1000]).split())
    if not 1 <= len(name) <= MAX_NAME:
        raise LedgerError(f"Give a name of up to {MAX_NAME} characters.")
    if _ADDRESS_WITHIN.search(name):
        raise LedgerError("Every player sees a name, so it cannot hold a mail address.")
    if _NUMBERED.fullmatch(name):
        raise LedgerError("A name cannot end like #3 or #new, which tell namesakes apart.")
    return name


def seat_powers(names: Iterable[str], rules: Ruleset) -> tuple[str, ...]:
    players = tuple(find_power(name, rules) for name in names)
    for power in players:
        if players.count(power) > 1:
            raise LedgerError(f"{rules.name(power)} is named twice.")
        if not rules.board.homes(power):
            raise LedgerError(f"{rules.name(power)} has no home territory on this board.")
    if len(players) < 2:
        raise LedgerError(f"A game needs at least 2 powers, from {', '.join(rules.powers)}.")
    return players


def may_decline(state: State, power: str) -> bool:
    """A rematch can be declined until its first turn has been played."""
    public, terms = state.public, state.terms
    if not terms.rematch_of or terms.pace == "action":  # No bot plays at a table.
        return False
    is_early = public.turn <= terms.decline_by and not (public.ending or public.round.beacon_round)
    return is_early and power in state.people()
