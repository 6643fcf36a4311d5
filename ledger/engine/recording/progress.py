"""What a table wants to know between lines: whose go it is, and what each power owes."""

from msgspec import Struct

from ledger.game.state import State
from ledger.rules.action_pace.lines import noted
from ledger.rules.economy.upkeep import interest_due, unit_salaries

IN_ROTATION = (3, 4, 7)


class Dues(Struct, frozen=True):
    """What Stage 1 costs, if all is paid."""

    interest: int
    units: int
    companies: int
    total: int


def dues(state: State, power: str) -> Dues:
    """Without the companies that it has left idle in this Stage 1."""
    working = [
        company
        for company in state.private[power].companies
        if state.can_produce(company) and not noted(state, "idle", company)
    ]
    parts = interest_due(state, power), unit_salaries(state, power)
    salaries = len(working) * state.rules.money.company_salary
    return Dues(*parts, salaries, sum(parts) + salaries)


def may_play(state: State, power: str) -> bool:
    """Whether the open stage is, or could still become, one of a power's stages."""
    public, turn = state.public, state.rules.turn
    if not public.stage_seq or not state.is_playing(power) or public.stage == 2:
        return False
    if public.stage == 4 and public.turn < turn.first_attack:
        return False
    played = public.seats[power].bids
    return public.stage == 1 or public.stage in played or len(played) < turn.bids


def has_passed(state: State, power: str) -> bool:
    return bool(noted(state, "passed", power))


def whose_go(state: State) -> str:
    """As the stage's lines so far show it. Empty until someone has played, or when all have passed.

    Those who have yet to play come first, in the order of seating, until the go has come round.
    """
    goes = {power: noted(state, "goes", power) for power in state.playing()}
    if state.public.stage < 3 or not any(goes.values()):
        return ""
    left = [power for power in goes if may_play(state, power) and not has_passed(state, power)]
    last_go = {power: noted(state, "last go", power) for power in goes}
    if state.public.stage not in IN_ROTATION:
        latest = max(last_go, key=last_go.__getitem__)
        return latest if latest in left else next((p for p in left if not goes[p]), "")
    if max(goes.values()) > 1:
        left = [power for power in left if goes[power]]
    return min(left, key=last_go.__getitem__, default="")
