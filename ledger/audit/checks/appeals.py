"""Checks what follows a game's end: only disputes and their answers, which may amend the result."""

from msgspec.structs import replace

from ledger.audit.findings import Fault, differing_fields, require
from ledger.game import events as ev
from ledger.game.state import State
from ledger.service.rulings import results

AFTER_THE_END = (
    ev.DisputeRaised,
    ev.RulingMade,
    ev.ProposalMade,
    ev.VoteCast,
    ev.ProposalSettled,
    ev.WhatIfAttached,
)
"""All are public, since the secret that would salt any other is out."""
_RULINGS = ("ruling.dismissal", results.RULE)


def check_appeal(state: State, event: ev.Event | None, before: ev.Event | None) -> None:
    """`event` has yet to be applied. It is None where the history stops, or withholds one."""
    if isinstance(before, ev.RulingMade) and before.rule == results.RULE:
        _check_amendment(state, event, before)
    elif isinstance(event, ev.ResultAmended):
        raise Fault("procedure", "No ruling announces it.", event, "a ruling before it")
    if not (event and state.public.ending):
        return
    if isinstance(event, ev.RulingMade) and event.rule not in _RULINGS:
        raise Fault("procedure", "It changes a game that is over.", event.rule, _RULINGS)
    if isinstance(event, ev.DisputeRaised):
        require("procedure", "It holds a round, and the game is over.", event.holds, False)


def _check_amendment(state: State, event: ev.Event | None, ruling: ev.RulingMade) -> None:
    ending = state.public.ending
    if not (ending and isinstance(event, ev.ResultAmended)):
        problem = "It announces a new result, and none follows."
        raise Fault("procedure", problem, event or "", "a ResultAmended", at=ruling.seq)
    new = event.ending
    winners = tuple(power for power in state.terms.players if power in new.winners)
    worth = {power: new.worth.get(power, 0) for power in ending.worth}
    due = results.amended(ending, winners, worth, ruling.seq, ruling.reason)
    if new != due:
        problem = "It does not keep the first result, the powers or its ruling's reason."
        raise Fault("procedure", problem, *differing_fields(event, replace(event, ending=due)))
    said = results.describe_amendment(state, winners, worth)
    require("procedure", "It is not the result that its ruling announced.", said, ruling.action)
