"""Whose word a bot takes, and for how much."""

from ledger.bots.planner.plan import Plan
from ledger.bots.planner.promises import MEMORY

LONGEST = 4
"""A bot's pacts, and the credit that it gives, run for this many turns at most."""
_CREDIT_A_TURN, _MOST_CREDIT = 0.5, 4
"""As multiples of the opening price."""


def bad_record(plan: Plan, partner: str) -> str:
    """What the public record says against a power, if anything."""
    seat, since = plan.view.public.seats[partner], plan.situation.turn - MEMORY
    for turns, deed in ((seat.breaches, "broke a pact"), (seat.defaults, "defaulted")):
        if turns and turns[-1] > since:
            return f"You {deed} in turn {turns[-1]}."
    return ""


def credit_limit(plan: Plan, last_due: int) -> int:
    """The most that a bot lets one power owe it.

    Only the turns that follow a default can make it cost anything, so the limit falls with them.
    """
    situation, price = plan.situation, plan.rules.market.start
    after = situation.turn + situation.turns_left - last_due
    return int(price * min(_MOST_CREDIT, _CREDIT_A_TURN * max(0, after - 2)))
