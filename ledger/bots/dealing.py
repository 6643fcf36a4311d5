"""Trades: judging an offer, and thinking of one to make."""

from typing import NamedTuple

from ledger.bots.planner.plan import Plan, about
from ledger.bots.planner.tactics.market import keeping_value
from ledger.game.board import RESOURCES
from ledger.game.ruleset import GAS_SUITS
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import Thing, Trade
from ledger.rules.economy.trades import terms

_LARGEST_OFFER = 3


class Verdict(NamedTuple):
    accepted: bool
    reason: str


def mirror(power: str, offer: Trade) -> Trade:
    """The line with which the partner accepts a power's offer."""

    def plain(things: tuple[Thing, ...]) -> tuple[Thing, ...]:
        return tuple(Thing(thing.sort, thing.name, thing.count) for thing in things)

    return Trade(power, plain(offer.get), plain(offer.give))


def judge(plan: Plan, deal: Trade, *, with_person: bool = False) -> Verdict:
    """`deal` is the bot's own side of it."""
    if with_person and any(thing.sort == "card" for thing in deal.give):
        return Verdict(False, "I do not trade my cards, or say which I hold.")
    if lacking := _lacking(plan, deal.give):
        return Verdict(False, f"I cannot spare {lacking}.")
    cost = sum(_value(plan, thing, giving=True) for thing in _merged(deal.give))
    gain = sum(_value(plan, thing, giving=False) for thing in _merged(deal.get))
    if not deal.give:
        return Verdict(True, "Thank you.") if deal.get else Verdict(False, "It moves nothing.")
    # Whatever the partner gains counts against the bot, the more so if he is the one to beat.
    wanted = cost * (1 + plan.situation.rivalry.get(deal.partner, 0) / 5)
    if gain > wanted:
        return Verdict(True, "What you give is worth more to me than what you ask.")
    if gain > cost:
        return Verdict(
            False, f"You are too strong to help so cheaply. Add {_top_up(wanted - gain)}."
        )
    return Verdict(False, f"What you ask is worth more to me. Add {_top_up(wanted - gain)}.")


def _top_up(shortfall: float) -> str:
    """Rounded up, so that an offer improved by this much is accepted."""
    return about(shortfall + (100 if shortfall >= 900 else 10)).removeprefix("about ")


def _merged(things: tuple[Thing, ...]) -> list[Thing]:
    sorts = {thing.name: thing.sort for thing in things}
    return [Thing(sorts[name], name, count) for name, count in terms(things).items()]


def _lacking(plan: Plan, things: tuple[Thing, ...]) -> str:
    """The first thing that the bot could not deliver."""
    view, power = plan.view, plan.power
    for thing in _merged(things):
        name = thing.name
        if thing.sort == "cash":
            held = plan.budget()
        elif thing.sort == "card":
            held = view.private[power].hand.get(name, 0) * (
                plan.rules.cards[name].deck == "weapons"
            )
        elif thing.sort == "prisoner":
            held = view.public.officers[name].captor == power
        elif thing.sort == "unit":
            stacks = plan.situation.forces.values()
            held = max((units.get(name, 0) for units in stacks), default=0)
            held *= plan.rules.units[name].branch == "vehicle"
        else:
            held = plan.has(name)
        if held < thing.count:
            return "that" if thing.sort in ("cash", "card") else plan.rules.count(name, thing.count)
    return ""


def _value(plan: Plan, thing: Thing, giving: bool) -> float:
    """A thing is always valued lower coming in than going out, so no round trip can pay."""
    name, count, values, rules = thing.name, thing.count, plan.values, plan.rules
    high: float
    if thing.sort == "cash":
        return count
    if thing.sort == "resource":
        return _resource_value(plan, name, -count if giving else count)
    if thing.sort == "prisoner":
        officer = plan.view.public.officers[name]
        ours = officer.power == plan.power and officer.rank == "general"
        return values.set * min(1, plan.situation.turns_left / 4) * (ours or giving / 3)
    if thing.sort == "card":
        card = rules.cards[name]
        used = card.points * rules.special_weapons.fee_per_point * 2 * (card.suit in GAS_SUITS)
        high = max(rules.detente.card + used, card.neutral.pays)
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


def propose(plan: Plan) -> Trade | None:
    """Offer to sell what a rival lacks, or to buy what he has plenty of."""
    situation = plan.situation
    if situation.first_stage > 1 or not situation.turns_left or not situation.may("market"):
        return None

    def stock(power: str, resource: str) -> int:
        return min(
            plan.storage(), plan.view.stock(power, resource) + situation.output[power][resource]
        )

    gaps = [(stock(plan.power, r) - stock(p, r), p, r) for p in situation.rivals for r in RESOURCES]
    gap, partner, resource = max(
        gaps, key=lambda g: abs(g[0]) * (1 + plan.rng.fixed(g[1])), default=(0, "", "")
    )
    if (count := min(_LARGEST_OFFER, abs(gap) // 3)) < 1:
        return None
    goods, margin = Thing("resource", resource, count), 1.02 + situation.rivalry[partner] / 5
    if gap > 0:
        price = _value(plan, goods, giving=True) * margin
        deal = Trade(partner, (goods,), (_cash(price + 10),))
    else:
        deal = Trade(partner, (_cash(_value(plan, goods, giving=False) / margin - 10),), (goods,))
    return deal if judge(plan, deal).accepted else None


def _cash(amount: float) -> Thing:
    return Thing("cash", "cash", max(1, min(MAX_MONEY, int(round(amount, -1)))))
