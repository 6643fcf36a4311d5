"""From a view to a plan: trying each stage, and keeping those that gain most."""

from collections.abc import Callable, Collection

from ledger.bots.planner.conditions import add_conditions
from ledger.bots.planner.forecasts import Forecasts
from ledger.bots.planner.plan import Plan, Step
from ledger.bots.planner.situation import Situation
from ledger.bots.planner.style import Style
from ledger.bots.planner.tactics import (
    arms_trade,
    arsenal,
    attacks,
    deals,
    finance,
    forces,
    market,
    missiles,
    missions,
    movement,
    standing_orders,
)
from ledger.bots.planner.values import Values
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.game.state import State
from ledger.orders.forms import Attack, BuildUnits, Pass
from ledger.rules.stages import stage_of


def _attack(plan: Plan) -> None:
    if plan.situation.may("attack") and plan.situation.battles_to_come:
        missiles.plan_launches(plan)
        attacks.plan_battles(plan)
        missions.plan_envirowar(plan)


def _build(plan: Plan) -> None:
    wanted = arsenal.needs(plan)
    arsenal.research_weapons(plan, wanted)
    finance.plan_repairs(plan)
    arsenal.research_tech_and_cards(plan)
    kept = arsenal.kept(plan, wanted)
    forces.build_forces(plan)
    base = arsenal.safest_base(plan)
    if plan.rules.options.limit_arms_sales and plan.values.arms_margin:
        arms_trade.trade_arms(plan, kept, base)
        arsenal.build_weapons(plan, wanted, base)
    else:
        arsenal.build_weapons(plan, wanted, base)
        arms_trade.trade_arms(plan, kept, base)


def _sell(plan: Plan) -> None:
    if plan.situation.may("market"):
        # An attack may take a roll more than expected, and a defense uses a set too.
        kinds = {type(step.order) for step in plan.steps}
        market.plan_sales(plan, reserve=len(kinds & {Attack, BuildUnits}))


def _buy(plan: Plan) -> None:
    market.plan_prospecting(plan)
    if plan.situation.may("market"):
        market.plan_purchases(plan)


_STAGES: dict[int, Callable[[Plan], None]] = {
    4: _attack,
    5: movement.plan_moves,
    6: _build,
    3: _sell,
    7: _buy,
}
"""Selling is planned after the stages that use supplies, from what they leave."""


def start_plan(
    view: State, power: str, rng: RandomStream, record: PublicRecord | None, style: Style
) -> Plan:
    """The position after Stage 2 and the bot's deals, before any choice of stages."""
    return _opening(Forecasts(Values(Situation(view, power, record, style))), rng)


def restart_plan(earlier: Plan, view: State) -> Plan:
    """As `start_plan`, for a view in which only the deals have changed. It spoils `earlier`."""
    earlier.situation.take_up_deals(view)
    return _opening(earlier.forecasts, earlier.rng)


def _opening(forecasts: Forecasts, rng: RandomStream) -> Plan:
    plan = Plan(forecasts, rng)
    forces.place_free_units(plan)
    finance.pay_and_produce(plan)
    deals.keep_promises(plan)
    return plan


def plan_turn(opening: Plan) -> list[Step]:
    """The orders for the open round, each with its reason."""
    plan = opening.copy()
    trials = _Trials(plan)
    plan = trials.plan(_wanted_stages(trials, plan)[: plan.situation.bids_left])
    missions.send_agents(plan)
    missions.post_officers(plan)
    finance.settle_loans(plan)
    plan.steps.sort(key=lambda step: stage_of(plan.view, step.order) or 0)
    add_conditions(plan)
    if not plan.steps:
        plan.add(Pass(), "No order would gain more than it costs.")
    standing_orders.update_standing_orders(plan)
    standing_orders.vote(plan)
    return plan.steps


class _Trials:
    """Plans for choices of stages. Choices that begin alike share that part of the work."""

    def __init__(self, opening: Plan) -> None:
        self._plans: dict[tuple[int, ...], Plan] = {(): opening}
        self.gains: dict[int, float] = {}
        """The gain of each stage that had orders, when it was first planned."""

    def plan(self, stages: Collection[int]) -> Plan:
        played: tuple[int, ...] = ()
        for stage, fill in _STAGES.items():
            before = self._plans[played]
            if stage not in stages or stage < before.situation.first_stage:
                continue
            if (*played, stage) not in self._plans:
                self._plans[*played, stage] = before.copy()
                fill(self._plans[*played, stage])
            after = self._plans[*played, stage]
            if len(after.steps) > len(before.steps):
                self.gains.setdefault(stage, after.gain - before.gain)
                played = (*played, stage)
        return self._plans[played]


def _wanted_stages(trials: _Trials, opening: Plan) -> list[int]:
    """The stages to bid for, the first choice first."""
    style, first = opening.situation.style, opening.situation.first_stage
    if style.stages is not None:
        return [stage for stage in style.stages if stage >= first]
    if not style.compares_stages:
        return [stage for stage in opening.rng.about("bids").shuffled(_STAGES) if stage >= first]
    trials.plan((3, 4, 6, 7))
    trials.plan((4, 5))
    weights = {3: style.selling, 5: style.moving, 7: style.buying}
    return sorted(trials.gains, key=lambda stage: -trials.gains[stage] * weights.get(stage, 1))
