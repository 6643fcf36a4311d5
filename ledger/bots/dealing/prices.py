"""What the things in a trade are worth to a bot."""

from ledger.bots.planner.plan import Plan
from ledger.bots.planner.tactics.market import keeping_value
from ledger.game.deals import Thing, Things
from ledger.game.ruleset import GAS_SUITS
from ledger.orders.cursor import MAX_MONEY
from ledger.rules.economy.trades import terms


def cash(amount: float, turn: int = 0) -> Thing:
    return Thing("cash", "cash", max(1, min(MAX_MONEY, int(round(amount, -1)))), turn=turn)


def due_in(things: Things, turn: int) -> list[Thing]:
    """With one item for each name. Turn 0 has what changes hands at once."""
    due = [thing for thing in things if thing.turn == turn]
    sorts = {thing.name: thing.sort for thing in due}
    return [Thing(sorts[name], name, count, turn=turn) for name, count in terms(due).items()]


def value_of(plan: Plan, thing: Thing, giving: bool) -> float:
    """A thing is always valued lower coming in than going out, so no round trip can pay."""
    name, count, values, rules = thing.name, thing.count, plan.values, plan.rules
    high: float
    if thing.sort == "cash":
        return count
    if thing.sort == "resource" and thing.turn:
        return _later_value(plan, name, count, giving)
    if thing.sort == "resource":
        return _resource_value(plan, name, -count if giving else count)
    if thing.sort == "prisoner":
        officer = plan.view.public.officers[name]
        ours = officer.power == plan.power and officer.rank == "general"
        return values.set * min(1, plan.situation.turns_left / 4) * (ours or giving / 3)
    if thing.sort == "card":
        card = rules.cards[name]
        used = card.points * rules.special_weapons.fee_per_point * 2 * (card.suit in GAS_SUITS)
        high = float(max(rules.detente.card + used, card.neutral.pays))
        return count * (high if giving else rules.detente.card * (card.deck == "weapons"))
    if thing.sort == "unit":
        unit = rules.units[name]
        high = max(unit.price + values.set, unit.neutral.pays)
        return count * (high if giving else 0.8 * values.unit(name) * (unit.branch == "vehicle"))
    weapon = rules.weapons[name]
    high = max(2 * weapon.price + weapon.minerals * values.supply["minerals"], weapon.neutral.pays)
    return count * high if giving else min(count, plan.room(name)) * values.weapon(name)


def _resource_value(plan: Plan, resource: str, change: int) -> float:
    """The first few units are worth more than the market pays, since every action needs them."""
    usual, held = plan.values.supply[resource], plan.has(resource)
    if not plan.situation.turns_left:
        usual = max(usual, keeping_value(plan, resource, held))
    working = plan.rules.market.storage // 2
    after = max(0, min(plan.storage(), held + change))
    numbers = range(min(held, after) + 1, max(held, after) + 1)
    scarcity = (1.5 - 0.7 * min(1, number / working / 1.5) for number in numbers) if working else ()
    if change < 0 and not plan.rules.options.pooled_market:
        usual = max(usual, plan.view.price(resource) / 2)
    return usual * sum(scarcity) * (1.05 if change < 0 else 0.95)


def _later_value(plan: Plan, resource: str, count: int, giving: bool) -> float:
    """The bot cannot tell what it will need by then, or how far an open market will swing."""
    usual = plan.values.supply[resource]
    if not giving:
        return 0.75 * usual * count
    market = plan.rules.market
    return count * max(1.5 * usual, 0 if plan.rules.options.pooled_market else market.start)
