"""A turn's orders played through on one player's own view: as forecast, and then otherwise.

An order that lapses in every scenario looks doomed, and one that lapses in some is in doubt. Nobody
else's orders or secrets, and neither stream of dice, are within reach here, so none can leak.
"""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ledger.engine.forecast.estimates import Estimate, Uncertain, range_of
from ledger.engine.forecast.market import TURNS, MarketForecast
from ledger.engine.forecast.table import PreviewTable
from ledger.engine.scenarios import RIVALS_DEEDS, Scenario, outside_events, own_ventures
from ledger.game import events as ev
from ledger.game.board import RESOURCES
from ledger.game.state import State
from ledger.orders.conditions import simple_tests
from ledger.orders.forms import (
    AllOf,
    Comparison,
    DeedTest,
    MarketOrder,
    Mission,
    Order,
    OrderTest,
    PactTest,
    SimpleTest,
)
from ledger.orders.limits import open_lots
from ledger.orders.verbs import FORM_OF
from ledger.rules.conditions.truth import could_be, tested_line
from ledger.rules.stages import stage_of
from ledger.rules.valuation import excess_windfall
from ledger.util.phrases import listed

MOST_STEPS = 12_000
"""For all of a packet's further scenarios. A step is one event, or about as much other work."""
_UNTRIED = "what happens before it"


class StagePreview(Struct, frozen=True):
    """Cash and supplies at the end of a stage."""

    stage: int
    cash: int
    grain: int
    oil: int
    minerals: int
    dropped: bool = False
    """The packet has orders for this stage, but it would be one stage too many."""
    cash_low: int = 0
    cash_high: int = 0
    """The range of the cash, where it rests on estimates. Else both are the cash."""


class Doubt(Struct, frozen=True):
    """An order that may lapse or not."""

    lapse: ev.OrderLapsed
    depends_on: str


class Preview(Struct, frozen=True):
    stages: list[StagePreview]
    doomed: list[ev.OrderLapsed]
    standing: dict[str, str]
    lost_units: list[ev.UnitsDisbanded]
    doubts: list[Doubt]
    estimates: list[Estimate]
    assumes: str
    defaults: list[ev.DealDefaulted]
    """Those that the player has not ordered."""
    uncounted: int
    """What the turn's windfalls would add to those that Détente does not count."""


class _Run(NamedTuple):
    """One playing of the turn."""

    stages: list[StagePreview]
    lapses: dict[int, ev.OrderLapsed]
    carried_out: set[int]
    uses_chance: bool


def preview(view: State, power: str, market: MarketForecast | None = None) -> Preview:
    """With no `market`, rivals are judged by the board alone, as if they had never traded."""
    market = market or MarketForecast(view, power)
    table = PreviewTable(view, power, market)
    orders = table.own_orders()
    best = _play(table, power, orders, Scenario("", ()))
    uncertain = table.estimates(orders)
    best = best._replace(stages=[*_with_ranges(best.stages, uncertain)])
    plays = MOST_STEPS // _steps_to_play(view, orders.values(), table.events)
    doomed, doubts = _sort_out(view, power, market, orders, best, plays)
    disbanded = [event for event in table.events if isinstance(event, ev.UnitsDisbanded)]
    unpaid = [event for event in disbanded if event.unpaid and event.power == power]
    standing = table.state.private[power].standing
    estimates = [each.estimate for each in uncertain]
    assumes = _assumptions(estimates, table.events)
    doomed = [_hedged(lapse, orders) for lapse in doomed]
    doubts = [replace(doubt, lapse=_hedged(doubt.lapse, orders)) for doubt in doubts]
    failures = (event for event in table.events if isinstance(event, ev.DealDefaulted))
    defaults = [event for event in failures if event.power == power and not event.refused]
    uncounted = max(0, excess_windfall(table.state, power) - excess_windfall(view, power))
    return Preview(
        best.stages,
        doomed,
        standing,
        unpaid,
        doubts,
        estimates,
        assumes,
        defaults,
        uncounted,
    )


def _hedged(lapse: ev.OrderLapsed, orders: dict[int, Order]) -> ev.OrderLapsed:
    """A rule states the price that it met, but in a preview that price is only estimated."""
    order = orders[lapse.line]
    is_purchase = isinstance(order, MarketOrder) and not order.selling
    if lapse.rule == "market.limit" or (is_purchase and lapse.rule == "order.means"):
        return replace(lapse, reason=f"{lapse.reason} (the price is an estimate)")
    return lapse


def _with_ranges(
    rows: Sequence[StagePreview], uncertain: Sequence[Uncertain]
) -> Iterator[StagePreview]:
    """Amounts are added within each imagined turn, since one rival's choice moves several."""
    changes, correction, low, high = [0] * TURNS, 0, 0, 0
    for row in rows:
        for each in (each for each in uncertain if each.stage == row.stage):
            sign, counted = each.sign, each.counted
            changes = [n + sign * (m - counted) for n, m in zip(changes, each.amounts, strict=True)]
            correction += each.correction
            low, high = range_of(changes, correction)
        least, cash, most = (max(0, row.cash + change) for change in (low, correction, high))
        yield replace(row, cash=cash, cash_low=least, cash_high=most)


def _assumptions(estimates: Sequence[Estimate], events: Sequence[ev.Event]) -> str:
    sentences = []
    if any(each.kind != "search" for each in estimates):
        sentences.append("Prices are estimated from your rivals' stocks and past trades.")
    if any(each.low != each.high for each in estimates):
        sentences.append("About 9 outcomes in 10 fall within a range.")
    hopes = [
        *["your price limits are met"] * any(e.kind != "search" and not e.low for e in estimates),
        *["the dice go your way"] * any(isinstance(event, ev.DiceRolled) for event in events),
        *["your partners pay"] * any(isinstance(event, ev.Exchange) for event in events),
        "no rival or disaster strikes you",
    ]
    return " ".join([*sentences, f"The preview assumes that {listed(hopes)}."])


def _steps_to_play(view: State, orders: Collection[Order], events: Sequence[ev.Event]) -> int:
    """A scenario can let a lapsed order run, so each is charged for as if it did."""
    stacks = (stack for here in view.public.forces.values() for stack in here.values())
    largest = max((count for stack in stacks for count in stack.values()), default=0)
    steps = 1 + len(events)
    for order in orders:
        steps += sum(1 for _ in simple_tests(order.conditions))
        steps += sum(min(lot.count, largest) for lot in open_lots(order))
        steps += form.work(order) if (form := FORM_OF.get(type(order))) else 0
    return steps


def _sort_out(
    view: State,
    power: str,
    market: MarketForecast,
    orders: dict[int, Order],
    best: _Run,
    plays: int,
) -> tuple[list[ev.OrderLapsed], list[Doubt]]:
    """The orders that lapse in every scenario, and those that fare otherwise in one.

    Only so many scenarios are played. If any is left out, no order is known to be doomed.
    """
    reasons = dict(best.lapses)
    doubts = {
        line: Doubt(lapse, cause)
        for line, lapse in best.lapses.items()
        if (cause := _open_by_nature(view, orders, lapse))
    }
    may_run_short = any(row.cash_low == 0 < row.cash_high for row in best.stages)
    own = own_ventures(orders.values(), best.uses_chance, may_run_short)
    for played, scenario in enumerate((*own, *outside_events(orders.values(), best.uses_chance))):
        if scenario not in own and best.lapses.keys() <= doubts.keys():
            break
        if played == plays:
            doubts = {line: Doubt(lapse, _UNTRIED) for line, lapse in reasons.items()} | doubts
            break
        run = _play(PreviewTable(view, power, market), power, orders, scenario)
        differing = [lapse for line, lapse in best.lapses.items() if line in run.carried_out]
        if scenario in own:
            spoilt = (lapse for line, lapse in run.lapses.items() if line in best.carried_out)
            # A player who has written a condition needs no warning that it may not hold.
            differing += [lapse for lapse in spoilt if lapse.rule != "order.conditions"]
            # What would stop an order even if its condition held is the better thing to know.
            for line, doubt in doubts.items():
                if doubt.lapse.rule == "order.conditions" and doubt.depends_on != _UNTRIED:
                    doubts[line] = replace(doubt, lapse=run.lapses.get(line, doubt.lapse))
        for lapse in differing:
            doubts.setdefault(lapse.line, Doubt(lapse, scenario.depends_on))
        # A limit that could be met is not what dooms an order.
        limited = [line for line, lapse in reasons.items() if lapse.rule == "market.limit"]
        reasons |= {n: run.lapses[n] for n in limited if _lapses_for_means(run, n)}
    return [lapse for line, lapse in reasons.items() if line not in doubts], [*doubts.values()]


def _lapses_for_means(run: _Run, line: int) -> bool:
    return line in run.lapses and run.lapses[line].rule in ("order.means", "market.storage")


def _open_by_nature(view: State, orders: dict[int, Order], lapse: ev.OrderLapsed) -> str:
    """What a lapse depends on, where that is plain without a scenario."""
    order = orders[lapse.line]
    if lapse.rule == "order.conditions":
        is_open = partial(_is_open, view, lapse.power, orders, order)
        if not could_be(True, view, lapse.power, AllOf(order.conditions), is_open):
            return ""
        for test, _ in simple_tests(order.conditions):
            if isinstance(test, DeedTest | PactTest) and is_open(test):
                return RIVALS_DEEDS
            if isinstance(test, OrderTest):
                return f"how order {test.number} turns out"
        early = (stage_of(view, order) or 7) <= 3
        # The scenarios find the most that there can be. Less is always possible.
        wants_more = all(
            isinstance(test, Comparison)
            and ">" in test.operator
            and (early or test.subject == "own")
            for test in order.conditions
        )
        return "" if wants_more else _UNTRIED
    if lapse.rule == "officers.exchange":
        return "who is taken prisoner"
    return ""


def _is_open(
    view: State, power: str, orders: dict[int, Order], order: Order, test: SimpleTest
) -> bool:
    """Last turn is over, and an order that is played later has not turned out in time."""
    if isinstance(test, DeedTest):
        return test.when != "last turn"
    if not isinstance(test, OrderTest):
        return True
    tested = orders.get(tested_line(view, power, test), order)
    own, other = ((stage_of(view, each), not isinstance(each, Mission)) for each in (order, tested))
    return not (own[0] and other[0] and other > own)


def _play(table: PreviewTable, power: str, orders: dict[int, Order], scenario: Scenario) -> _Run:
    state, packet = table.state, [*orders.values()]
    if scenario.faces:
        unlucky = {line for line, order in orders.items() if isinstance(order, scenario.concerns)}
        table.chance.faces, table.chance.unlucky = scenario.faces, unlucky
    rows = []
    for stage in table.stages:
        if state.public.ending:
            break
        for change in scenario.changes:
            change(table, power, packet, stage)
        seen = len(table.events)
        table.play(stage, packet, may_end_turn=True)
        dropped = any(
            isinstance(event, ev.OrderLapsed) and event.rule == "turn.bids"
            for event in table.events[seen:]
        )
        grain, oil, minerals = (state.stock(power, resource) for resource in RESOURCES)
        rows.append(StagePreview(stage, state.cash(power), grain, oil, minerals, dropped))
    return _outcome(table.events, power, rows)


def _outcome(events: Sequence[ev.Event], power: str, rows: list[StagePreview]) -> _Run:
    lapses = {e.line: e for e in events if isinstance(e, ev.OrderLapsed) and e.power == power}
    begun = {e.line for e in events if isinstance(e, ev.OrderBegun) and e.power == power}
    # Whether a deal is matched is for the receipt to say: the partner's packet is not in view.
    worth_telling = {line: e for line, e in lapses.items() if e.rule != "market.no-deal"}
    uses_chance = any(isinstance(event, ev.Chance) for event in events)
    return _Run(rows, worth_telling, begun - lapses.keys(), uses_chance)
