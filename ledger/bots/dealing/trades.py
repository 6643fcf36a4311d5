"""Trades of supplies for money that a bot thinks of offering."""

from ledger.bots.dealing.prices import cash, value_of
from ledger.bots.planner.plan import Plan
from ledger.game.board import RESOURCES
from ledger.orders.forms import Thing, Trade

_LARGEST_OFFER = 3


def propose(plan: Plan) -> Trade | None:
    """Offer to sell what a rival lacks, or to buy what he has plenty of."""
    situation = plan.situation
    if not situation.turns_left or not situation.may("market"):
        return None
    ours = {r: _stock(plan, plan.power, r) for r in RESOURCES}
    gaps = [(ours[r] - _stock(plan, p, r), p, r) for p in situation.rivals for r in RESOURCES]
    gap, partner, resource = max(
        gaps, key=lambda g: abs(g[0]) * (1 + plan.rng.fixed(g[1])), default=(0, "", "")
    )
    if (count := min(_LARGEST_OFFER, abs(gap) // 3)) < 1:
        return None
    goods, margin = Thing("resource", resource, count), 1.02 + situation.rivalry[partner] / 5
    if gap > 0:
        price = value_of(plan, goods, giving=True) * margin
        return Trade(partner, (goods,), (cash(price + 10),))
    return Trade(partner, (cash(value_of(plan, goods, giving=False) / margin - 10),), (goods,))


def _stock(plan: Plan, power: str, resource: str) -> int:
    output = plan.situation.output[power][resource]
    return min(plan.storage(), plan.view.stock(power, resource) + output)
