"""Whether a condition holds. A test reads only the public state and its writer's own part."""

import operator
from collections.abc import Callable

from ledger.game.state import Deed, State
from ledger.orders.forms import (
    AllOf,
    AnyOf,
    Comparison,
    Condition,
    DeedTest,
    ForceTest,
    Holding,
    Not,
    OrderTest,
    PactTest,
    SimpleTest,
)

OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
TURNS_AGO = {"this turn": (0,), "last turn": (1,), "this turn or last": (0, 1)}


def holds(state: State, power: str, test: Condition) -> bool:
    match test:
        case Holding():
            holders = state.occupants(test.area) or [state.public.control.get(test.area, "")]
            wanted = {"me": power, "nobody": ""}.get(test.holder, test.holder)
            return (wanted in holders) != test.negated
        case Comparison() | ForceTest():
            return bool(OPERATORS[test.operator](figure(state, power, test), test.value))
        case DeedTest():
            known = (*state.public.deeds, *state.private[power].deeds)
            return any(_fits(deed, test, power, state.public.turn) for deed in known)
        case PactTest():
            return _pact_stands(state, power, test)
        case OrderTest():
            return result_of(state, power, test) == test.succeeded
        case Not():
            return not holds(state, power, test.part)
    join = any if isinstance(test, AnyOf) else all
    return join(holds(state, power, part) for part in test.parts)


def could_be(
    wanted: bool, state: State, power: str, test: Condition, is_open: Callable[[SimpleTest], bool]
) -> bool:
    """Whether a condition could come out so, if each open test could go either way."""
    if isinstance(test, Not):
        return could_be(not wanted, state, power, test.part, is_open)
    if isinstance(test, AllOf | AnyOf):
        join = any if isinstance(test, AnyOf) == wanted else all
        return join(could_be(wanted, state, power, part, is_open) for part in test.parts)
    return is_open(test) or holds(state, power, test) == wanted


def awaits_play(state: State, power: str, test: SimpleTest) -> bool:
    """Whether a test is of something that has not happened yet, and still may in this turn."""
    if isinstance(test, DeedTest):
        return test.when != "last turn" and not holds(state, power, test)
    if isinstance(test, OrderTest):
        return result_of(state, power, test) is None
    return isinstance(test, PactTest) and holds(state, power, test)


def figure(state: State, power: str, test: Comparison | ForceTest) -> int:
    if isinstance(test, Comparison):
        if test.subject == "price":
            return state.price(test.item)
        return state.private[power].vault.get(test.item) or state.stock(power, test.item)
    owners = [
        owner
        for owner in state.public.forces.get(test.area, {})
        if test.owner in ("", owner, "me" if owner == power else "enemy")
    ]
    if test.kind:
        return sum(state.pieces(test.area, owner).get(test.kind, 0) for owner in owners)
    return sum(sum(state.units(test.area, owner).values()) for owner in owners)


def tested_line(state: State, power: str, test: OrderTest) -> int:
    """0 if this turn's packet has no such order."""
    packet = state.private[power].packets.get(state.public.turn)
    lines = packet.lines if packet else ()
    return lines[test.number - 1].number if 0 < test.number <= len(lines) else 0


def result_of(state: State, power: str, test: OrderTest) -> bool | None:
    """Whether the order succeeded, once it has been played."""
    line = tested_line(state, power, test)
    return state.private[power].packets[state.public.turn].results.get(line) if line else None


def _fits(deed: Deed, test: DeedTest, power: str, turn: int) -> bool:
    return (
        (deed.power == test.power if test.power else deed.power != power)
        and (deed.act == test.act or (deed.act, test.act) == ("missiles", "battle"))
        and test.victim in ("", deed.victim, "me" * (deed.victim == power))
        and test.area in ("", deed.area)
        and turn - deed.turn in TURNS_AGO[test.when]
    )


def _pact_stands(state: State, power: str, test: PactTest) -> bool:
    """The secret pacts of others are not in the power's view."""
    one, other = power if test.power == "me" else test.power, test.partner
    return bool(state.view(power).pacts(*((other, one) if other == power else (one, other))))
