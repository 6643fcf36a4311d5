"""Warnings that an order would break a pact, from what its author can see."""

from collections.abc import Iterable, Iterator

from ledger.game.deals import Deal
from ledger.game.ruleset import money
from ledger.game.state import STRIKES, State
from ledger.orders import ReadLine, forms
from ledger.orders.conditions import rewritten
from ledger.rules.deals.hostility import victims_of
from ledger.rules.forces.pacts import covers


def breach_warnings(
    state: State, power: str, lines: Iterable[ReadLine]
) -> Iterator[tuple[int, str]]:
    """Each with its line. A pact on offer counts too."""
    pacts: dict[str, list[Deal]] = {}
    for deal in state.deals(power):
        if deal.until and (deal.status == "open" or power in deal.consents):
            pacts.setdefault(deal.other(power), []).append(deal)
    for line in lines if pacts else ():
        broken = [
            pact
            for victim, area in victims_of(state, power, line.order)
            for pact in pacts.get(victim, ())
            if pact.turn <= line.turn <= pact.until and covers(pact, area)
            if _may_run_under(pact, power, line.order)
        ]
        if broken:
            yield line.number, _warning(state, power, line.text, line.order, broken[0])


def _may_run_under(pact: Deal, power: str, order: forms.Order) -> bool:
    """An order that waits for the pact's end cannot break it."""
    partner = pact.other(power)

    def while_it_stands(test: forms.SimpleTest) -> forms.Condition | bool:
        if not isinstance(test, forms.DeedTest):
            return test == forms.PactTest("me", partner) or test
        is_breach = test.act == "breach" or (test.act in STRIKES and not pact.exceptions)
        ends_it = is_breach and (test.power, test.victim, test.when) == (partner, "me", "this turn")
        return not ends_it and test

    return rewritten(order.conditions, while_it_stands) is not None


def _warning(state: State, power: str, text: str, order: forms.Order, pact: Deal) -> str:
    provisos = ["the pact is made"] * (pact.status != "open")
    provisos += ["your agent is caught"] * isinstance(order, forms.Mission)
    proviso = f", if {' and '.join(provisos)}" if provisos else ""
    forfeit = f", and you would forfeit {money(pact.forfeit)}" if pact.forfeit else ""
    partner = state.rules.name(pact.other(power))
    return (
        f"`{text}` would break your pact e{pact.seq} with {partner}{proviso}."
        f" Everyone would be told{forfeit}."
    )
