"""A turn's orders: reading them from the packets, and carrying one out or letting it lapse."""

import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from msgspec import Struct

from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders import OrderError, parse_order, vocabulary
from ledger.orders.forms import Comparison, Holding, Order
from ledger.rules.table import Lapse, Table

Action = Callable[[Table, str, Any], Iterator[None] | None]
"""Carries out an order. One that takes several steps, such as a repeated attack, yields between."""

_SHORT_LIST = 32

OPERATORS = {
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}


class Unreadable(Order, frozen=True):
    """A line that a ruling has made meaningless since it was filed."""

    reason: str


class Item(Struct, frozen=True):
    """One line of a power's packet, parsed."""

    power: str
    line: int
    text: str
    order: Order


def read_items(state: State, turn: int) -> list[Item]:
    words = vocabulary(state)
    items = []
    for power in state.terms.players:
        packet = state.private[power].packets.get(turn)
        for line in packet.lines if packet else ():
            try:
                order = parse_order(line.text, words)
            except OrderError as error:
                order = Unreadable(str(error))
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
    conditions = item.order.conditions
    return not conditions or all(_holds(state, item.power, test) for test in conditions)


def _holds(state: State, power: str, condition: Comparison | Holding) -> bool:
    if isinstance(condition, Holding):
        holders = state.occupants(condition.area) or [state.holder(condition.area)]
        wanted = {"me": power, "nobody": ""}.get(condition.holder, condition.holder)
        return (wanted in holders) != condition.negated
    if condition.subject == "price":
        actual = state.price(condition.item)
    else:
        vault = state.private[power].vault
        actual = vault.get(condition.item) or state.stock(power, condition.item)
    return bool(OPERATORS[condition.operator](actual, condition.value))


def run_in_steps(table: Table, item: Item, action: Action) -> Iterator[None]:
    """Carry out an order, yielding between its steps so that other powers can act."""
    if not table.state.public.seats[item.power].playing:
        return
    outer = table.cause
    table.cause = table.state.private[item.power].packets[table.turn].seq
    begun = ev.OrderBegun(item.power, item.line, item.text, audience=(item.power,))
    table.cause = cause = table.emit(begun, "order.sequence").seq
    try:
        if item.order.conditions and not conditions_hold(table.state, item):
            raise Lapse("its condition does not hold", "order.conditions")
        for _ in action(table, item.power, item.order) or ():
            table.cause = outer
            yield
            table.cause = cause
    except Lapse as lapse:
        table.cause = cause
        record_lapse(table, item, lapse)
    table.cause = outer


def record_lapse(table: Table, item: Item, lapse: Lapse) -> None:
    lapsed = ev.OrderLapsed(item.power, item.line, item.text, lapse.reason, audience=(item.power,))
    table.emit(lapsed, lapse.rule)


def carry_out(table: Table, item: Item, action: Action) -> None:
    for _ in run_in_steps(table, item, action):
        pass


def refuse(table: Table, item: Item, lapse: Lapse) -> None:
    def action(table: Table, power: str, order: Order) -> None:
        raise lapse

    carry_out(table, item, action)


def in_sequence(table: Table, powers: Sequence[str], items: Sequence[Item], action: Action) -> None:
    """Each power carries out all of its orders."""
    for power in powers:
        for item in items:
            if item.power == power:
                carry_out(table, item, action)


def in_rotation(table: Table, powers: Sequence[str], items: Sequence[Item], action: Action) -> None:
    """The powers take one step each in rotation, until all their orders are done."""

    def steps_of(power: str) -> Iterator[bool]:
        for item in items:
            if item.power == power:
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

    def ranked(group: list[str]) -> list[str]:
        if len(group) < 2:
            return group
        rolls = {power: table.die(power, "the order of play") for power in group}
        faces = sorted(set(rolls.values()), reverse=True)
        return [p for face in faces for p in ranked([q for q in group if rolls[q] == face])]

    order = ranked(list(dict.fromkeys(powers)))
    if first := table.goes_first.get(table.stage):
        order.sort(key=lambda power: power != first)
    if len(order) > 1:
        table.emit(ev.OrderOfPlaySet(tuple(order)), "turn.order-of-play")
    return order
