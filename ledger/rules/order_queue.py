"""A turn's orders: reading them from the packets, and carrying one out or letting it lapse."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, Final

from mypy_extensions import mypyc_attr

from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders import OrderError, parse_order, vocabulary
from ledger.orders.forms import AllOf, Order
from ledger.orders.numbering import orders_tested
from ledger.rules.conditions import reasons
from ledger.rules.conditions.outcomes import has_succeeded
from ledger.rules.conditions.truth import awaits_play, could_be, holds
from ledger.rules.table import Lapse, Table

Action = Callable[[Table, str, Any], Iterator[None] | None]
"""Carries out an order. One that takes several steps, such as a repeated attack, yields between."""

_SHORT_LIST: Final = 32


class Unreadable(Order, frozen=True):
    """A line that a ruling has made meaningless since it was filed."""

    reason: str


@mypyc_attr(acyclic=True)
class Item:
    """One line of a power's packet, parsed. Compiled, a plain class is the quickest to read."""

    def __init__(self, power: str, line: int, text: str, order: Order) -> None:
        self.power, self.line, self.text, self.order = power, line, text, order
        self.is_tested = False
        """Whether a later line's condition asks how it turned out."""


PutOff = Callable[[Item], bool]
"""Asked as an order's go comes. If it says so, the order is left for later."""


def read_items(state: State, turn: int) -> list[Item]:
    words = vocabulary(state)
    items: list[Item] = []
    for power in state.terms.players:
        packet = state.private[power].packets.get(turn)
        first = len(items)
        for line in packet.lines if packet else ():
            try:
                order = parse_order(line.text, words)
            except OrderError as error:
                order = Unreadable(str(error))
            for test in orders_tested(order) if order.conditions else ():
                if first <= (place := first + test.number - 1) < len(items):
                    items[place].is_tested = True
            items.append(Item(power, line.number, line.text, order))
    return items


def has_begun(table: Table, item: Item) -> bool:
    """Whether an order has been started or refused. A long list is searched by its index."""
    begun = table.state.private[item.power].packets[table.turn].begun
    if len(begun) < _SHORT_LIST:
        return item.line in begun
    known = table.begun[item.power, table.turn]
    if len(known) < len(begun):
        known.update(begun[len(known) :])
    return item.line in known


def conditions_hold(state: State, item: Item) -> bool:
    for test in item.order.conditions:  # noqa: SIM110 - `all` takes three times as long.
        if not holds(state, item.power, test):
            return False
    return True


def must_wait(state: State, item: Item) -> bool:
    """Whether an order's condition is false, but what is yet to be played could make it true."""
    if conditions_hold(state, item):
        return False
    is_open = partial(awaits_play, state, item.power)
    return could_be(True, state, item.power, AllOf(item.order.conditions), is_open)


def run_in_steps(table: Table, item: Item, action: Action, is_all: bool = True) -> Iterator[None]:
    """Carry out an order, yielding between its steps so that other powers can act.

    Unless the action `is_all` of the order, its caller records the result or the lapse.
    """
    if not table.state.public.seats[item.power].playing:
        return
    outer = table.cause
    table.cause = table.state.private[item.power].packets[table.turn].seq
    begun = ev.OrderBegun(item.power, item.line, item.text, audience=(item.power,))
    table.cause = cause = table.emit(begun, "order.sequence").seq
    try:
        if item.order.conditions and not conditions_hold(table.state, item):
            raise reasons.unmet(table.state, item.power, item.order.conditions)
        for _ in action(table, item.power, item.order) or ():
            table.cause = outer
            yield
            table.cause = cause
        if item.is_tested and is_all:
            table.cause, since = cause, table.events_after(cause)
            record_result(table, item, has_succeeded(table.state, item.power, item.order, since))
    except Lapse as lapse:
        table.cause = cause
        record_lapse(table, item, lapse)
    table.cause = outer


def record_lapse(table: Table, item: Item, lapse: Lapse) -> None:
    lapsed = ev.OrderLapsed(item.power, item.line, item.text, lapse.reason, audience=(item.power,))
    table.emit(lapsed, lapse.rule)
    record_result(table, item, succeeded=False)


def record_result(table: Table, item: Item, succeeded: bool) -> None:
    if item.is_tested:
        judged = ev.OrderJudged(item.power, item.line, succeeded, audience=(item.power,))
        table.emit(judged, "order.success")


def carry_out(table: Table, item: Item, action: Action, is_all: bool = True) -> None:
    for _ in run_in_steps(table, item, action, is_all):
        pass


def refuse(table: Table, item: Item, lapse: Lapse) -> None:
    def action(table: Table, power: str, order: Order) -> None:
        raise lapse

    carry_out(table, item, action)


def in_sequence(
    table: Table,
    powers: Sequence[str],
    items: Sequence[Item],
    action: Action,
    put_off: PutOff | None = None,
) -> None:
    """Each power carries out all of its orders."""
    for power in powers:
        for item in items:
            if item.power == power and not (put_off and put_off(item)):
                carry_out(table, item, action)


def in_rotation(
    table: Table,
    powers: Sequence[str],
    items: Sequence[Item],
    action: Action,
    put_off: PutOff | None = None,
) -> None:
    """The powers take one step each in rotation, until all their orders are done."""

    def steps_of(power: str) -> Iterator[bool]:
        for item in items:
            if item.power == power and not (put_off and put_off(item)):
                for _ in run_in_steps(table, item, action):
                    yield True
                yield True

    queue = deque(steps_of(power) for power in powers)
    while queue:
        player = queue.popleft()
        if next(player, False):
            queue.append(player)


def order_of_play(table: Table, powers: Iterable[str]) -> list[str]:
    """Highest roll first. Those tied roll again among themselves."""
    order = _ranked(table, list(dict.fromkeys(powers)))
    if first := table.goes_first.get(table.stage):
        order.sort(key=lambda power: power != first)
    if len(order) > 1:
        table.emit(ev.OrderOfPlaySet(tuple(order)), "turn.order-of-play")
    return order


def _ranked(table: Table, group: list[str]) -> list[str]:
    if len(group) < 2 or table.script:  # A real table has settled it.
        return group
    by_face: dict[int, list[str]] = {}
    for power in group:
        by_face.setdefault(table.die(power, "the order of play"), []).append(power)
    return [p for face in sorted(by_face, reverse=True) for p in _ranked(table, by_face[face])]
