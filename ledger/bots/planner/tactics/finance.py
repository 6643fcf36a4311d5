"""Stages 1 and 2, repairs, and the loan that pays for the rest of the plan."""

from ledger.bots.planner.plan import Plan, Step, up_to
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import Borrow, Idle, RepairCompany, RepairUnits, Repay
from ledger.rules.requirements import rounded_up

_AVERAGE_DIE = 4


def pay_and_produce(plan: Plan) -> None:
    situation, terms, due = plan.situation, plan.rules.money, plan.situation.upkeep
    if situation.first_stage <= 1:
        # Part of the credit is kept for next turn's salaries, and part pays its own interest.
        headroom = terms.debt_limit - plan.view.debt(plan.power)
        headroom -= 2 * due if situation.turns_left else 0
        usable = max(0, headroom) // terms.loan_step * terms.loan_step
        plan.credit = usable - usable * terms.interest_percent // 100 - _float(plan)
        if not situation.may("borrowing"):
            plan.credit = -2 * due * bool(situation.turns_left)
        plan.pay(due)
        _idle_companies(plan)
    elif situation.turns_left:
        plan.credit = -due
    for resource in RESOURCES if situation.first_stage <= 2 else ():
        plan.receive(resource, situation.output[plan.power][resource])


def _float(plan: Plan) -> int:
    """Cash for what cannot be foreseen, such as an earthquake."""
    return _AVERAGE_DIE * plan.rules.fortuna.earthquake_per_pip * plan.rules.uses("fortuna")


def _idle_companies(plan: Plan) -> None:
    made = dict(plan.situation.output[plan.power])
    for name in sorted(filter(plan.view.can_produce, plan.view.private[plan.power].companies)):
        _, resource, output = plan.rules.board.companies[name]
        if plan.rules.money.company_salary and made[resource] - output >= plan.room(resource):
            made[resource] -= output
            plan.add(Idle(name), f"There is no room for its {resource}, so save its salary.")


def settle_loans(plan: Plan) -> None:
    """Borrow what the plan lacks at its lowest point, or repay what it does not need."""
    terms, debt = plan.rules.money, plan.view.debt(plan.power)
    if plan.situation.first_stage > 1:
        return
    step, spare = terms.loan_step, plan.lowest_cash - _float(plan)
    lacking = -spare * 100 // max(1, 100 - terms.interest_percent)
    loan = min(rounded_up(lacking, step), min(terms.debt_limit - debt, MAX_MONEY) // step) * step
    if loan > 0:
        plan.steps.insert(0, Step(Borrow(loan), "The orders below cost more than you have."))
    elif (repaid := min(debt, spare, MAX_MONEY) // step * step) > 0:
        reason = f"It saves {money(repaid * terms.interest_percent // 100)} of interest a turn."
        plan.steps.insert(0, Step(Repay(repaid, up_to=True), reason))


def plan_repairs(plan: Plan) -> None:
    situation, view = plan.situation, plan.view
    for company, causes in sorted(view.public.damage.items()):
        if company in view.private[plan.power].companies and "neutron" not in causes:
            price = sum(
                p or _AVERAGE_DIE * plan.rules.services.repair_per_pip for p in causes.values()
            )
            gain = 0.7 * plan.values.company(company, plan.power) - price
            if situation.turns_left > 1 and gain > 0 and plan.spend(price):
                plan.add(RepairCompany(company), "It produces nothing until it is repaired.", gain)
    for area in view.areas_of(plan.power, "disabled") if situation.turns_left else ():
        units = dict(sorted(view.public.disabled[area][plan.power].items()))
        price = sum(plan.rules.units[kind].repair * n for kind, n in units.items())
        gain = sum(plan.values.unit(kind) * n for kind, n in units.items()) / 2 - price
        open_to_us = area not in situation.enemies and not situation.is_closed(area)
        if gain > 0 and open_to_us and plan.spend(price):
            plan.add(RepairUnits(up_to(units), area), "Repairs cost less than new vehicles.", gain)
