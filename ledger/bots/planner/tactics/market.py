"""Stages 3 and 7: selling what is not needed, buying what is cheap, and prospecting."""

from math import ceil

from ledger.bots.planner.plan import MOST_COUNT, Plan, about
from ledger.bots.planner.prices import SOLD_SHARE, average_price
from ledger.engine.forecast.prices import opening_space
from ledger.game.board import RESOURCES
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import Buy, Lot, Prospect, Sell

_SALE_CHANCES = (0.5, 0.25, 0.1)
"""Where lots trade one by one: the chance that the first, second and third order is in time."""
_WORKING_STOCK = 0.5
"""The part of the supply center that a bot likes to have full when its turn starts."""


def keeping_value(plan: Plan, resource: str, number: int) -> float:
    """What it is worth to carry the `number`th unit of a resource into the next turn."""
    situation, values = plan.situation, plan.values
    if not situation.turns_left:
        return plan.rules.detente.supply or 0.6 * plan.view.price(resource)
    total = number + situation.output[plan.power][resource]
    if total > plan.storage():
        return 0  # It would only crowd out next turn's production.
    if resource == "oil" and total <= plan.oil_for_next_turn + 1:
        return 4 * values.supply[resource] + plan.rules.market.start
    needed = total <= _WORKING_STOCK * plan.rules.market.storage
    return values.supply[resource] * situation.style.hoarding * (1.4 if needed else 1)


def _rival_sales(plan: Plan, resource: str) -> int:
    """How many units the others should sell this turn."""
    situation, storage = plan.situation, plan.rules.market.storage
    has_better_use = plan.values.supply[resource] > plan.values.market[resource]
    if situation.first_stage > 3 or (has_better_use and situation.turn > 1):
        return 0
    producing = situation.first_stage <= 2
    stocks = (
        min(storage, plan.view.stock(r, resource) + producing * situation.output[r][resource])
        for r in situation.rivals
    )
    volume, track = round(SOLD_SHARE * sum(stocks) * 0.8), plan.rules.market.track
    # They stop selling where the price falls below what the goods are worth to them.
    space, floor = opening_space(plan.view, resource), 0.9 * plan.values.supply[resource]
    while volume > storage and average_price(track, space, -volume) < floor:
        volume -= 1
    return volume if plan.rules.options.pooled_market else min(volume, storage)


def plan_sales(plan: Plan, reserve: int) -> None:
    """Sell from what the later stages leave over, but keep some sets to defend with."""
    offers = [_best_sale(plan, resource, plan.has(resource) - reserve) for resource in RESOURCES]
    offers.sort(key=lambda offer: -offer[0] * (0.6 + 0.8 * plan.rng.fixed(offer[1].lot.kind)))
    for (gain, order), chance in zip(offers, _SALE_CHANCES, strict=True):
        gain *= 1 if plan.rules.options.pooled_market else chance
        if gain > plan.rules.market.start / 10:
            plan.add(order, "This turn's plans do not need it.", gain)
            plan.spend(items={order.lot.kind: order.lot.count})
            plan.sold[order.lot.kind] = order.lot.count


def _best_sale(plan: Plan, resource: str, most: int) -> tuple[float, Sell]:
    track, space = plan.rules.market.track, opening_space(plan.view, resource)
    pooled = plan.rules.options.pooled_market
    others = _rival_sales(plan, resource) if pooled else 0
    best, kept = (0.0, 1, 0.0), 0.0
    for count in range(1, min(most, MOST_COUNT) + 1):
        kept += keeping_value(plan, resource, plan.has(resource) - count + 1)
        price = average_price(track, space, -(others + count)) if pooled else track[space]
        if (gain := count * price - kept) > best[0]:
            best = gain, count, min(0.7 * kept / count, 0.6 * price) if pooled else ceil(price / 4)
    gain, count, limit = best
    limit_price = max([step for step in track if track[0] < step <= limit], default=None)
    return gain, Sell(Lot(resource, count, up_to=gain > 0), limit_price)


def plan_purchases(plan: Plan) -> None:
    offers = [_best_purchase(plan, resource) for resource in RESOURCES]
    for gain, order, price in sorted(offers, key=lambda offer: -offer[0]):
        if gain > max(plan.rules.market.start / 5, order.lot.count * price / 6) and plan.spend(
            ceil(order.lot.count * price)
        ):
            plan.add(order, "It is worth more to you than it should cost.", gain)


def _best_purchase(plan: Plan, resource: str) -> tuple[float, Buy, float]:
    rules, situation = plan.rules, plan.situation
    track, pooled = rules.market.track, rules.options.pooled_market
    sold = _rival_sales(plan, resource)
    space = max(0, opening_space(plan.view, resource) - sold - plan.sold.get(resource, 0))
    space += rules.market.spread
    others = round(sold * 0.3) if pooled else 0
    # Stock that counts at the last price is worth what the purchase itself makes that price.
    raises_value = not situation.turns_left and not rules.detente.supply
    best, worth = (0.0, Buy(Lot(resource, 1)), 0.0), 0.0
    for count in range(1, min(plan.room(resource), MOST_COUNT) + 1):
        price = average_price(track, space, others + count if pooled else 1)
        worth += keeping_value(plan, resource, plan.has(resource) + count)
        if raises_value:
            worth = count * average_price(track, space + others + count, 1)
        gain = (worth - count * price) * (1 if pooled else 0.6)
        if gain > best[0] and count * price <= plan.budget():
            limit = min(MAX_MONEY, ceil(worth / count * (1.25 if pooled else 1)))
            limit = max((step for step in track if price <= step <= limit), default=limit)
            binding = limit if limit < track[-1] else None
            best = gain, Buy(Lot(resource, count, up_to=True), binding), price
    return best


def plan_prospecting(plan: Plan) -> None:
    situation, rules = plan.situation, plan.rules
    owned = {name for private in situation.guess.private.values() for name in private.companies}
    deck = [company for name, company in rules.board.companies.items() if name not in owned]
    size, card_price = len(deck) + sum(rules.search.cards.values()), rules.search.card_price
    control, searches = situation.public.control, []
    for resource in RESOURCES:
        yields = [
            company.output
            for company in deck
            if company.resource == resource
            and control.get(company.area, plan.power) == plan.power
            and company.area not in situation.public.nuked
        ]
        extra = 0
        # Rivals search the same deck, so count on only part of what is in it.
        for found in range(min(2, len(yields))):
            cards = (size + 1) / (max(0.5, 0.7 * len(yields) - 1.5 * found) + 1)
            output = round(sum(yields) / len(yields))
            income = plan.values.output(plan.power, resource, extra + output)
            income -= plan.values.output(plan.power, resource, extra)
            income -= rules.money.company_salary * plan.values.horizon
            # Whoever takes its territory takes the company too.
            income *= situation.style.prospecting * (1 if rules.options.neutral_companies else 1.5)
            searches.append((income + rules.detente.company - cards * card_price, resource, cards))
            extra += output
    for gain, resource, cards in sorted(searches, reverse=True):
        limit = min(MAX_MONEY, ceil(2 * cards) * card_price)
        if gain > card_price and plan.spend(ceil(cards) * card_price):
            reason = f"One more {resource} company should repay the search by {about(gain)}."
            plan.add(Prospect(resource, limit or None), reason, gain)
