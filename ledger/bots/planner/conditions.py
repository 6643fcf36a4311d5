"""Conditions on orders that rest on what a rival, or the dice, may change earlier in the turn."""

from collections import Counter

from msgspec.structs import replace

from ledger.bots.planner.plan import Plan, Step
from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.events import SPACE
from ledger.orders import forms
from ledger.orders.forms import Comparison, Holding
from ledger.rules.requirements import rounded_up

Condition = Comparison | Holding
_SAFE_FIREPOWER = 8
"""A garrison this strong is seldom beaten by a force that is flown in."""
_SAFE_STOCK = 2
"""Battles seldom use more than this beyond what was planned."""


def add_conditions(plan: Plan) -> None:
    """The steps must be in the order in which they will run."""
    earlier: list[forms.Order] = []
    for number, (order, reason) in enumerate(plan.steps):
        if conditions := (
            *_on_areas(plan, order),
            *_on_pacts(plan, order),
            *_on_stock(plan, order, earlier),
        ):
            plan.steps[number] = Step(replace(order, conditions=conditions), reason)
        earlier.append(order)


def _on_areas(plan: Plan, order: forms.Order) -> list[Condition]:
    match order:
        case forms.Coup(area=area) | forms.SellArms(area=area):
            return [_same_holder(plan, area)]
        case forms.Launch(volleys=volleys):
            areas = dict.fromkeys(volley.area for volley in volleys if volley.area != SPACE)
            return [_same_holder(plan, area) for area in areas]
        case forms.Attack(origin=area) | forms.BuildUnits(area=area) | forms.Clean(area=area):
            return _still_ours(plan, area)
        case forms.RepairCompany(company=company):
            area = plan.rules.board.companies[company].area
            return _still_ours(plan, area) if area in plan.taken or _is_ours(plan, area) else []
        case forms.Airlift(_, origin, destination) | forms.Move(_, origin, destination):
            if _is_ours(plan, destination):
                return [*_still_ours(plan, origin), *_still_ours(plan, destination)]
            return [*_still_ours(plan, origin), _same_holder(plan, destination)]
    return []


def _on_pacts(plan: Plan, order: forms.Order) -> list[Condition]:
    """A partner may take the target first, and a pact must not be broken by accident."""
    partners = plan.situation.promises.pacts
    match order:
        case forms.Attack(target=area):
            others = (partner for partner in partners if partner != plan.situation.holder(area))
            return [Holding(p, area, negated=True) for p in others if plan.price_of_breach(p, area)]
        case forms.Envirowar(area=area) if partners:
            return [_same_holder(plan, area)]
    return []


def _is_ours(plan: Plan, area: str) -> bool:
    return plan.situation.holder(area) == plan.power


def _same_holder(plan: Plan, area: str) -> Holding:
    holder = plan.situation.holder(area)
    return Holding({plan.power: "me", "": "nobody"}.get(holder, holder), area)


def _still_ours(plan: Plan, area: str) -> list[Condition]:
    situation = plan.situation
    strong = situation.firepower(situation.forces.get(area, {})) >= _SAFE_FIREPOWER
    safe = not situation.battles_to_come or (strong and not situation.faces_a_rival(area))
    return [] if safe and area not in plan.taken else [Holding("me", area)]


def _on_stock(plan: Plan, order: forms.Order, earlier: list[forms.Order]) -> list[Condition]:
    match order:
        case forms.Attack() if any(isinstance(other, forms.Attack) for other in earlier):
            return _still_in_stock(plan, dict.fromkeys(RESOURCES, 1))
        case forms.BuildUnits() if _sets_for(plan, [*earlier, order]) > _sets_for(plan, earlier):
            return _still_in_stock(plan, dict.fromkeys(RESOURCES, 1))
        case forms.BuildWeapons(weapons=(lot, *_)):
            weapon, room = plan.rules.weapons[lot.kind], _room_was_made(plan, lot.kind, earlier)
            paid = (
                [Comparison("own", "cash", ">=", weapon.price)]
                if room and plan.credit < weapon.price
                else []
            )
            return [*_still_in_stock(plan, {"minerals": weapon.minerals}), *room, *paid]
        case forms.Buy(lot=lot):
            return _room_was_made(plan, lot.kind, earlier)
        case forms.SellArms(thing=thing) if thing.sort == "weapon":
            return [Comparison("own", thing.name, ">", 0)]
    return []


def _sets_for(plan: Plan, orders: list[forms.Order]) -> int:
    built: Counter[str] = Counter()
    for order in orders:
        if isinstance(order, forms.BuildUnits):
            built.update({lot.kind: lot.count for lot in order.units})
    units = plan.rules.units
    return sum(rounded_up(n, units[k].per_set) for k, n in built.items() if units[k].per_set)


def _room_was_made(plan: Plan, item: str, earlier: list[forms.Order]) -> list[Condition]:
    sold = item in plan.sold or any(
        isinstance(order, forms.SellArms) and order.thing.name == item for order in earlier
    )
    return [Comparison("own", item, "<", plan.storage())] if sold else []


def _still_in_stock(plan: Plan, needs: Counts) -> list[Condition]:
    return [
        Comparison("own", resource, ">=", count)
        for resource, count in needs.items()
        if count and plan.situation.battles_to_come and plan.has(resource) < _SAFE_STOCK
    ]
