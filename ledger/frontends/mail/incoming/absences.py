"""The requests `away until the 14th` and `back`."""

import re
from datetime import datetime

from ledger.frontends.mail.context import MailContext
from ledger.frontends.mail.parsing.requests import Request
from ledger.game.events import Event
from ledger.service.access.identity import Identity
from ledger.service.clock.absences import Plan, come_back, go_away
from ledger.util.deadlines import zone_of
from ledger.util.errors import LedgerError, StoreError
from projections.panels.absences import replaced_orders
from projections.text.sentences import describe

_COVER = re.compile(
    r"(?:[,;:.] ?| )(?:- |and |let |please |with |a |the |my |game )*"
    r"(?P<cover>wait|bot|friend)s?\b:? ?(?P<rest>.*)",
    re.I,
)
_PLAYS = re.compile(r" (?:plays?|will play)(?: for me| the seat| my seat)?\.?$|\.$", re.I)


def read_plan(text: str) -> Plan:
    """`until the 14th`, and then perhaps `wait`, `bot` or `friend NAME ADDRESS`."""
    if not (found := _COVER.search(text)):
        return Plan(text)
    until, cover = text[: found.start()], found["cover"].lower()
    if cover == "friend":
        return Plan(until, "friend", _PLAYS.sub("", found["rest"]))
    return Plan(until, "bot" if cover == "bot" else "delay")


def change_absence(
    context: MailContext, player: Identity, request: Request, arrived: datetime | None
) -> str:
    """Returns what to tell the player."""
    ledger, warnings = context.ledger, []
    before = ledger.current_state(player.game).copy()
    event: Event
    if request.word == "back":
        event = come_back(ledger, player)
    else:
        try:
            event = go_away(ledger, player, read_plan(request.text), arrived)
        except StoreError:
            raise
        except LedgerError as error:
            raise LedgerError(
                f"{error.message} End the line with `, bot` or `, friend NAME ADDRESS` if the game"
                " is not to wait."
            ) from None
        warnings = replaced_orders(before, event)
    return " ".join([describe(event, before.rules, zone_of(before.terms.deadline)), *warnings])
