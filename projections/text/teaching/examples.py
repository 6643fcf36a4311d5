"""Orders with a player's own places in them, which can be sent as they stand."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from ledger.engine.forecast.prices import first_price
from ledger.engine.preview import preview
from ledger.game.board import RESOURCES
from ledger.game.state import Line, Packet, State
from ledger.orders import EMPTY_PACKET
from ledger.orders.verbs import VERBS
from ledger.orders.verbs.declaration import Verb

_IN_ORDER_OF_PLAY = sorted(VERBS.values(), key=lambda verb: (not verb.stage, verb.stage))


def own_examples(view: State, power: str) -> dict[str, str]:
    """By verb, in the order of the stages. A verb that has no example just now is left out."""
    return _filled(view, power, lambda verb: verb.own_examples)


def _filled(view: State, power: str, templates: Callable[[Verb], Sequence[str]]) -> dict[str, str]:
    blanks = _blanks(view, power)
    orders: dict[str, str] = {}
    for verb in _IN_ORDER_OF_PLAY:
        for template in filter(None, templates(verb)):
            with suppress(KeyError):
                orders.setdefault(verb.word, template.format_map(blanks))
    return orders


def _blanks(view: State, power: str) -> dict[str, object]:
    """What the verbs' examples may name, less what this position does not have."""
    rules, board, track = view.rules, view.rules.board, view.rules.market.track
    army = next(kind for kind, unit in rules.units.items() if unit.branch == "army")
    bases = [area for area in view.territories(power) if view.units(area, power, "army")]
    steps = [(a, b) for a in bases for b in board.links(a) if board.is_land(b)]
    front = next(((a, b) for a, b in steps if view.rivals_in(b, power)), None)
    scarce, *_, plentiful = _by_supply(view, power)
    floor = first_price(view, plentiful, selling=True) // 2
    ceiling = first_price(view, scarce, selling=False) * 6 // 5
    blanks = {
        "loan": rules.money.loan_step,
        "plentiful": plentiful,
        "scarce": scarce,
        "floor": floor if floor > track[0] else None,
        "ceiling": ceiling if 0 < ceiling < track[-1] else None,
        "front": front if view.public.turn >= rules.turn.first_attack else None,
        "march": next(((a, b) for a, b in steps if not view.rivals_in(b, power)), None),
        "base": next(iter(front or bases), None),
        "one_army": rules.count(army, 1),
        "troops": rules.count(army, rules.units[army].per_set or 1),
        "rival": next(iter(view.rivals(power)), "all"),
    }
    return {name: value for name, value in blanks.items() if value is not None}


def _by_supply(view: State, power: str) -> list[str]:
    """The resources, from the one that the power will have least of."""
    supply: dict[str, int] = {resource: view.stock(power, resource) for resource in RESOURCES}
    for name in view.private[power].companies:
        company = view.rules.board.companies[name]
        supply[company.resource] += company.output
    return sorted(supply, key=lambda resource: supply[resource])


def first_packet(view: State, power: str) -> list[str]:
    """A modest turn with the commonest orders, and no price limit for a rival's trade to spoil."""
    state, turn = view.copy(), view.public.turn
    orders = _filled(view, power, lambda verb: [verb.starter]).values()
    lines = tuple(Line(number, turn, text) for number, text in enumerate(orders, 1))
    state.private[power].packets[turn] = Packet(state.seq, lines)
    doomed = {lapse.text for lapse in preview(state, power).doomed}
    return [order for order in orders if order not in doomed] or [EMPTY_PACKET]
