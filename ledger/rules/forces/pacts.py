"""Breaking a pact. A hostile act is never prevented: it is recorded, and the forfeit is moved."""

from ledger.game import events as ev
from ledger.game.accounts import move, vault
from ledger.game.deals import Deal
from ledger.rules.table import Table, only
from ledger.rules.valuation import counting_windfalls

_RULE = "deals.breach"


def covers(pact: Deal, area: str) -> bool:
    """An act that is aimed at no area is never excepted."""
    return area not in pact.exceptions


def note_hostility(
    table: Table, power: str, victim: str, act: ev.Hostility, area: str = "", *, fee: int = 0
) -> None:
    """Break the pacts that forbid an act. `fee` is money that the act has yet to pay."""
    state = table.state
    if not (state.is_playing(power) and (state.public.pacts or state.private[power].deals)):
        return
    outer = table.cause
    for pact in state.pacts(power, victim):
        if covers(pact, area):
            broken = ev.PactBroken(power, victim, pact.seq, act, area, pact.secret)
            table.cause = table.emit(broken, _RULE).seq
            if pact.forfeit:
                _pay_forfeit(table, pact, power, max(0, state.cash(power) - fee))
            table.cause = outer


def _pay_forfeit(table: Table, pact: Deal, power: str, spare: int) -> None:
    victim, amount = pact.other(power), min(pact.forfeit, spare)
    transfers, audience = move({"cash": amount}, vault(power), vault(victim)), only(power, victim)
    short = pact.forfeit - amount
    paid = ev.ForfeitPaid(
        power, victim, pact.seq, amount, short, audience=audience, transfers=transfers
    )
    with counting_windfalls(table, power, victim):
        table.emit(paid, _RULE)
