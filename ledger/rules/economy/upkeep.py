"""Stages 1 and 2: loans, interest, salaries and production."""

from ledger.game import events as ev
from ledger.game.accounts import BANK, Counts, at, earn, minus, move, pay, plus, vault
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.orders.forms import Borrow, Disband, Idle, Repay
from ledger.rules.decks import deal
from ledger.rules.economy import market
from ledger.rules.endings import check_last_power, eliminate
from ledger.rules.forces import cargo
from ledger.rules.forces.movement import unload_for
from ledger.rules.requirements import muster, need_cash, rounded_up
from ledger.rules.revisions import Correction
from ledger.rules.table import Lapse, Table
from ledger.rules.valuation import pieces_of


def borrow(table: Table, power: str, order: Borrow) -> None:
    limit, debt = table.rules.money.debt_limit, table.state.debt(power)
    amount = _loan_amount(table, order, limit - debt)
    if debt + amount > limit:
        raise Lapse(f"you owe {money(debt)}, and the limit is {money(limit)}", "money.loans")
    transfers = earn(power, amount) + move({"debt": amount}, BANK, vault(power))
    table.emit(ev.LoanTaken(power, amount, audience=(power,), transfers=transfers), "money.loans")


def repay(table: Table, power: str, order: Repay) -> None:
    debt = table.state.debt(power)
    amount = _loan_amount(table, order, min(debt, table.state.cash(power)))
    if amount > debt:
        raise Lapse(f"you owe {money(debt)}", "money.loans")
    need_cash(table.state, power, amount)
    transfers = pay(power, amount) + move({"debt": amount}, vault(power), BANK)
    table.emit(ev.LoanRepaid(power, amount, audience=(power,), transfers=transfers), "money.loans")


def _loan_amount(table: Table, order: Borrow | Repay, most: int) -> int:
    step = table.rules.money.loan_step
    if order.up_to and order.amount >= step:
        return max(step, min(order.amount, most) // step * step)
    if order.amount % step or not order.amount:
        raise Lapse(f"loans come in steps of {money(step)}", "money.loans")
    return order.amount


def idle(table: Table, power: str, order: Idle) -> None:
    if order.company not in table.state.private[power].companies:
        raise Lapse(f"you do not own {order.company}", "money.salaries")
    table.tally["idle", order.company] += 1


def disband(table: Table, power: str, order: Disband) -> None:
    state, area = table.state, order.area
    active = state.pieces(area, power)
    disabled = state.balance(at(area, power, "disabled"))
    units = muster(state, order.units, plus(active, disabled), f"in {area}")
    _remove(table, power, area, units, unpaid=False)
    if Correction.DISBANDED_IS_UNPAID.applies(state):
        forces = table.rules.kinds.armies_and_navies.intersection(units)
        table.tally["disbanded", power] += len(forces)


def _remove(table: Table, power: str, area: str, units: Counts, unpaid: bool) -> None:
    """Disabled vehicles go before active ones, and flyers put their cargo down."""
    active = minus(units, table.state.balance(at(area, power, "disabled")))
    unload_for(table, power, area, active)
    transfers = move(minus(units, active), at(area, power, "disabled"), BANK)
    transfers += move(active, at(area, power), BANK)
    table.emit(ev.UnitsDisbanded(power, area, units, unpaid, transfers=transfers), "money.salaries")
    cargo.settle(table, area, power)


def upkeep_due(state: State, power: str) -> int:
    """What Stage 1 would cost, if nothing changed and all were paid."""
    companies = sum(map(state.can_produce, state.private[power].companies))
    salaries = unit_salaries(state, power) + companies * state.rules.money.company_salary
    return interest_due(state, power) + salaries


def unit_salaries(state: State, power: str) -> int:
    units = state.rules.units
    return sum([units[kind].salary * count for kind, count in pieces_of(state, power).items()])


def interest_due(state: State, power: str) -> int:
    return state.debt(power) * state.rules.money.interest_percent // 100


def pay_upkeep(table: Table, power: str) -> None:
    if not _pay_interest(table, power):
        eliminate(table, power, "bankrupt")
        check_last_power(table)
        return
    unpaid = _pay_units(table, power)
    _pay_companies(table, power)
    forces_paid = all(table.rules.units[kind].branch == "vehicle" for kind in unpaid)
    forces_paid &= not table.tally["disbanded", power]
    if forces_paid and table.rules.uses("unconventional"):
        deal(table, power, "services", "services.draw")


def _pay_interest(table: Table, power: str) -> bool:
    state = table.state
    debt, due = state.debt(power), interest_due(state, power)
    if not due:
        return True
    for resource in sorted(RESOURCES, key=state.price, reverse=True):
        needed = rounded_up(due - state.cash(power), state.price(resource))
        if (count := min(needed, state.stock(power, resource))) > 0:
            market.record_sale(table, power, resource, count, state.price(resource), forced=True)
    if state.cash(power) < due:
        return False
    paid = ev.InterestPaid(power, debt, due, audience=(power,), transfers=pay(power, due))
    table.emit(paid, "money.interest")
    return True


def _pay_units(table: Table, power: str) -> Counts:
    """Pay the dearest first, and remove the rest. Returns those removed."""
    state, units = table.state, table.rules.units
    stacks: dict[str, Counts] = {}
    for book in (state.public.forces, state.public.disabled):
        for area, here in book.items():
            if power in here:
                stacks[area] = plus(stacks[area], here[power]) if area in stacks else here[power]
    owed: Counts = {}
    for stack in stacks.values():
        for kind, count in stack.items():
            owed[kind] = owed.get(kind, 0) + count
    paid, cash = {}, state.cash(power)
    for kind in table.rules.salary_order:
        if kind in owed:
            paid[kind] = min(owed[kind], cash // units[kind].salary)
            cash -= paid[kind] * units[kind].salary
    unpaid = minus({kind: owed[kind] for kind in paid}, paid)
    if amount := state.cash(power) - cash:
        event = ev.SalariesPaid(power, minus(paid, {}), amount, transfers=pay(power, amount))
        table.emit(event, "money.salaries")
    for area, lost in _choose_unpaid_units(stacks, unpaid).items():
        _remove(table, power, area, lost, unpaid=True)
    return unpaid


def _choose_unpaid_units(stacks: dict[str, Counts], unpaid: Counts) -> dict[str, Counts]:
    """Take each unit from the largest stack of its kind, so that garrisons last."""
    lost: dict[str, Counts] = {}
    for kind, count in unpaid.items():
        left = {area: stacks[area].get(kind, 0) for area in sorted(stacks)}
        for _ in range(count):
            area = max(left, key=left.__getitem__)
            left[area] -= 1
            lost[area] = plus(lost.get(area, {}), {kind: 1})
    return lost


def _pay_companies(table: Table, power: str) -> None:
    state, companies = table.state, table.board.companies
    salary = table.rules.money.company_salary
    fit = sorted(filter(state.can_produce, state.private[power].companies))
    fit.sort(key=lambda name: -companies[name].output)
    wanted = [name for name in fit if not table.tally.get(("idle", name))]
    paid = tuple(wanted[: state.cash(power) // salary] if salary else wanted)
    if fit:
        unpaid, amount = tuple([name for name in fit if name not in paid]), salary * len(paid)
        transfers = pay(power, amount)
        event = ev.CompaniesPaid(
            power, paid, unpaid, amount, audience=(power,), transfers=transfers
        )
        table.emit(event, "money.salaries")


def produce(table: Table, power: str) -> None:
    state, private = table.state, table.state.private[power]
    output: Counts = dict.fromkeys(RESOURCES, 0)
    for name in private.companies:
        if name not in private.unpaid and state.can_produce(name):
            company = table.board.companies[name]
            output[company.resource] += company.output
    lost = minus(output, {resource: state.room(power, resource) for resource in RESOURCES})
    if gained := minus(output, lost):
        transfers = move(gained, BANK, power)
        table.emit(ev.ResourcesProduced(power, gained, transfers=transfers), "market.production")
    if lost:
        table.emit(ev.ProductionWasted(power, lost, audience=(power,)), "market.storage")
