"""Setting aside what the bot's deals will take, before anything else is planned."""

from ledger.bots.planner.plan import Plan
from ledger.game.board import RESOURCES
from ledger.game.deals import Deal, Things
from ledger.orders.forms import Default
from ledger.rules.deals.terms import order_of
from ledger.rules.economy.trades import terms
from ledger.rules.valuation import price_of


def keep_promises(plan: Plan) -> None:
    """What others owe is not counted on until it is paid."""
    situation, power = plan.situation, plan.power
    deals = situation.promises.deals
    kept = [deal for deal in deals if _net_debt(plan, deal) <= situation.promises.word]
    for deal in deals:
        if deal not in kept and deal.owed_by(power, situation.turn):
            plan.add(Default(deal.seq), "The debt is worth more than your good name.")
    for deal in kept:
        _set_aside(plan, deal.owed_by(power, situation.turn))
    for deal in deals:
        if deal.status == "offered":
            _make(plan, deal)
    _save_up(plan, tuple(t for d in kept for t in d.owed_by(power) if t.turn > situation.turn))


def has_line(deal: Deal, power: str) -> bool:
    """Whether a power's packet must hold the deal's line. Its match goes when the offer does."""
    wanted = deal.power == power or deal.is_agreed
    return deal.status == "offered" and deal.consents.get(power) == "line" and wanted


def _net_debt(plan: Plan, deal: Deal) -> int:
    owes, awaits = (terms(deal.owed_by(party)) for party in (plan.power, deal.other(plan.power)))
    return price_of(plan.rules, owes) - price_of(plan.rules, awaits)


def _set_aside(plan: Plan, things: Things) -> None:
    for thing in things:
        if thing.sort == "cash":
            plan.pay(thing.count)
        elif thing.sort in ("resource", "weapon"):
            plan.spend(items={thing.name: min(thing.count, plan.has(thing.name))})


def _make(plan: Plan, deal: Deal) -> None:
    power, partner = plan.power, deal.other(plan.power)
    if has_line(deal, power):
        plan.add(order_of(deal, power), "The deal is off without this line.")
    _set_aside(plan, tuple(thing for thing in deal.given_by(power) if not thing.turn))
    for thing in deal.given_by(partner) if deal.is_agreed else ():
        if thing.sort == "resource" and not thing.turn:
            plan.receive(thing.name, thing.count)
        elif thing.sort == "cash" and not thing.turn and deal.next_due:
            plan.cash += min(thing.count, plan.situation.guess.cash(partner))


def _save_up(plan: Plan, later: Things) -> None:
    """Keep the bank's credit for later debts, and any supplies that next turn will not produce."""
    situation = plan.situation
    owed = terms(later).get("cash", 0)
    if situation.first_stage > 1:  # This round's budget has no credit in it.
        owed -= (plan.rules.money.debt_limit - plan.view.debt(plan.power)) // 2
    plan.credit -= max(0, owed)
    soon = terms([thing for thing in later if thing.turn == situation.turn + 1])
    for resource in RESOURCES if soon else ():
        lacking = soon.get(resource, 0) - situation.output[plan.power][resource] // 2
        plan.spend(items={resource: max(0, min(lacking, plan.has(resource)))})
