"""Stage 4's battles, chosen one at a time by what each should gain."""

from collections.abc import Iterator
from math import ceil

from msgspec.structs import replace

from ledger.bots.planner.forecasts import Forecast
from ledger.bots.planner.plan import Plan, about, up_to
from ledger.game.accounts import Counts, minus
from ledger.game.records import Record
from ledger.orders.forms import Attack, Lot, Lots
from ledger.rules.forces.routes import airlift_oil, fuel_for
from ledger.rules.forces.territory import can_take_ground
from ledger.rules.war.assault import card_fee, has_land_forces
from ledger.rules.war.combat import reach

_LIKELY = 0.85
"""Later orders count on an attack that has this chance."""
_AIRBORNE_TARGETS = 3
_LARGEST_DROP = 6


class Battle(Record, frozen=True):
    gain: float
    origin: str
    target: str
    units: Counts
    forecast: Forecast
    card: str = ""
    by_air: bool = False


def plan_battles(plan: Plan) -> None:
    while plan.sets():
        options = [battle for origin in plan.forces for battle in _from_area(plan, origin)]
        best = max([*options, *_airborne(plan)], key=lambda battle: battle.gain, default=None)
        if not best or best.gain <= plan.values.set / 5:
            return
        _order(plan, best)


def _general(plan: Plan, origin: str, units: Counts) -> str:
    """Who would lead from an area. A general can still be posted there unless Stage 4 is next."""
    situation = plan.situation
    if origin in plan.commands or origin in plan.taken:
        return plan.commands.get(origin, "")
    ratings = plan.view.private[plan.power].officers
    can_post = situation.first_stage < 4 and situation.of_branch(units, "army", "navy")
    free = (name for name in plan.forecasts.generals if name not in plan.commands.values())
    return next((name for name in free if can_post or ratings[name].post == origin), "")


def _consider(
    plan: Plan, origin: str, target: str, units: Counts, bonus: int, oil: int = 0
) -> Battle:
    """The better of the attack with gas and without."""
    situation, rules = plan.situation, plan.rules
    rolls = min(situation.style.most_rolls, plan.sets(), plan.has("oil") - oil)
    prize = plan.prize(target) * plan.taken.get(origin, 1)
    entry = oil * plan.values.supply["oil"] or plan.values.supply["grain"]
    forecast = plan.forecasts.attack(units, target, bonus, most_rolls=rolls)
    best = Battle(forecast.chance * prize - forecast.cost - entry, origin, target, units, forecast)
    enemy = situation.enemies.get(target, ("", {}))[1]
    gases = situation.gases if forecast.rolls > 1.15 or forecast.chance < 0.9 else []
    if gases and has_land_forces(rules, enemy) and has_land_forces(rules, units):
        fee = card_fee(rules, gases[0])
        forecast = plan.forecasts.attack(units, target, bonus, gases[0], rolls)
        gain = forecast.chance * prize - forecast.cost - entry - fee * forecast.rolls
        if gain > best.gain and fee * forecast.times <= plan.budget():
            return Battle(gain, origin, target, units, forecast, gases[0])
    return best


def _from_area(plan: Plan, origin: str) -> Iterator[Battle]:
    situation, units = plan.situation, plan.forces[origin]
    if not situation.board.is_land(origin):
        units = situation.of_branch(units, "army", "vehicle")
    if not units or plan.power in situation.public.loads.get(origin, {}):
        return
    near = _targets_near(plan, origin)
    bonus = plan.forecasts.offense_of(_general(plan, origin, plan.forces[origin])) if near else 0
    for target in plan.some_of(near):
        enemy = situation.enemies.get(target)
        if plan.prize(target) > plan.values.set and (
            not enemy or reach(plan.rules, units, enemy[1])
        ):
            battle = _consider(plan, origin, target, units, bonus)
            if battle.gain > 0 and (entrants := _entrants(plan, battle, follow_up=False)):
                gain = battle.gain - _exposure(plan, battle, entrants)
                yield replace(battle, gain=gain * _noise(plan, target))


def _targets_near(plan: Plan, origin: str) -> list[str]:
    targets, links = plan.situation.targets(0), plan.situation.board.links(origin)
    return [a for a in links if a in targets and a not in plan.struck and a not in plan.taken]


def _exposure(plan: Plan, battle: Battle, entrants: Counts) -> float:
    """The cost of spreading the survivors over two territories."""
    before, survivors = plan.forces[battle.origin], battle.forecast.survivors
    staying = minus(before, battle.units) if battle.by_air else minus(survivors, entrants)
    at_origin = plan.exposure(battle.origin, staying) - plan.exposure(battle.origin, before)
    return at_origin + battle.forecast.chance * plan.exposure(battle.target, entrants)


def _noise(plan: Plan, target: str) -> float:
    """A little chance in the choice of targets keeps the bot from being predictable."""
    return 0.9 + 0.2 * plan.rng.fixed(target)


def _airborne(plan: Plan) -> Iterator[Battle]:
    """Assaults on weakly held territories anywhere, from the largest force that can be flown."""
    situation, units = plan.situation, plan.rules.units
    if not situation.may("airborne assault"):
        return
    spare = {
        area: {k: n for k, n in force.items() if units[k].airborne and units[k].airlift}
        for area, force in plan.forces.items()
        if situation.board.is_land(area)
        and area not in plan.taken
        and plan.power not in situation.public.loads.get(area, {})
    }
    origin = max(spare, key=lambda area: sum(spare[area].values()), default="")
    if not origin or not spare[origin]:
        return
    kind, there = max(spare[origin].items(), key=lambda item: item[1])
    keeps_one = sum(plan.forces[origin].values()) == there
    most = min(there - keeps_one, _LARGEST_DROP)
    while most > 0 and airlift_oil(plan.view, plan.power, {kind: most}) >= plan.has("oil"):
        most -= 1
    if most < 1:
        return
    bonus = plan.forecasts.offense_of(_general(plan, origin, plan.forces[origin]))
    for target in airborne_targets(plan):
        for size in range(max(1, most - 2) if target in situation.enemies else 1, most + 1):
            oil = airlift_oil(plan.view, plan.power, {kind: size})
            battle = _consider(plan, origin, target, {kind: size}, bonus, oil)
            lost = (1 - battle.forecast.chance) * size * plan.values.unit(kind) / 2
            battle = replace(battle, by_air=True)
            lost += _exposure(plan, battle, battle.forecast.survivors)
            lost += (1 - situation.style.airborne) * battle.forecast.chance * plan.prize(target)
            yield replace(battle, gain=(battle.gain - lost) * _noise(plan, target))


def airborne_targets(plan: Plan, turns_ahead: int = 0) -> list[str]:
    """The territories whose value is highest for the size of their garrison."""
    scores, least = {}, 2 * plan.values.set
    for area, garrison in plan.situation.targets(turns_ahead).items():
        if garrison <= _LARGEST_DROP and area not in plan.struck and area not in plan.taken:
            prize = plan.prize(area)
            if prize > least:
                scores[area] = prize * (0.5 + plan.rng.fixed(area)) / (3 + garrison)
    return sorted(scores, key=scores.__getitem__, reverse=True)[:_AIRBORNE_TARGETS]


def _best_prize_near(plan: Plan, area: str, but: str) -> float:
    near = (a for a in plan.situation.board.links(area) if a != but and plan.is_target(a))
    return max([0, *map(plan.prize, near)])


def _entrants(plan: Plan, battle: Battle, follow_up: bool) -> Counts:
    """Who moves in: one unit to hold the ground or, to fight on from there, all that can."""
    situation, rules = plan.situation, plan.rules
    survivors = battle.forecast.survivors or battle.units
    if battle.by_air or not situation.board.is_land(battle.origin):
        return survivors
    stock = minus(plan.stock, dict.fromkeys(plan.values.supply, ceil(battle.forecast.rolls)))
    mobile = sorted(
        (kind for kind in survivors if rules.units[kind].move),
        key=lambda kind: (rules.units[kind].branch != "army", -rules.units[kind].firepower),
    )
    going: Counts = {}
    for kind in mobile:
        if not can_take_ground(plan.view, plan.power, battle.target, going | {kind: 1}):
            continue
        fuel = fuel_for(plan.view, plan.power, {kind: 1}, (battle.origin, battle.target))
        # Some supplies must be left to fight on with.
        spared = 2 if going else 0
        most = min(
            ((stock.get(r, 0) - spared) // n for r, n in fuel.items() if n), default=survivors[kind]
        )
        if rules.units[kind].branch == "army":
            most = min(most, max(1, survivors[kind] - 1), 2 if len(mobile) > 1 else 4)
        if going:  # One unit stays behind.
            most = min(most, sum(minus(survivors, going).values()) - 1)
        elif rules.units[kind].branch != "army":
            most = min(most, max(1, sum(survivors.values()) - 1))
        if (count := min(most, survivors[kind] if follow_up else 1)) > 0:
            if not follow_up:
                return {kind: 1}
            going[kind] = count
            stock = minus(stock, {r: n * count for r, n in fuel.items()})
    return going


def _occupation(entrants: Counts, units: Counts) -> Lots:
    """Every kind is named, so that someone moves in even if those chosen have all fallen."""
    return tuple(Lot(kind, entrants.get(kind, 1)) for kind in {**entrants, **units})


def _order(plan: Plan, battle: Battle) -> None:
    situation, forecast = plan.situation, battle.forecast
    origin, target, units = battle.origin, battle.target, battle.units
    ahead, behind = _best_prize_near(plan, target, ""), _best_prize_near(plan, origin, target)
    follow_up = ahead > max(1.5 * behind, 4 * plan.values.set) and situation.turns_left > 0
    entrants, one = _entrants(plan, battle, follow_up), _entrants(plan, battle, follow_up=False)
    if _exposure(plan, battle, entrants) > _exposure(plan, battle, one) + (ahead - behind) / 4:
        entrants, follow_up = one, False
    marching = not battle.by_air and situation.board.is_land(origin)
    if general := _general(plan, origin, plan.forces[origin]):
        plan.commands[origin] = general
        plan.first_posts.setdefault(general, origin)
    order = Attack(
        target,
        origin,
        up_to(units) if battle.by_air else (),
        by_air=battle.by_air,
        card=battle.card,
        occupy=_occupation(entrants, units) if marching and follow_up else "",
        times=min(plan.sets(), forecast.times + 1),
    )
    reason = f"Taking {target} is worth {about(plan.prize(target))}."
    plan.add(order, reason, battle.gain)
    plan.spend(items={"oil": airlift_oil(plan.view, plan.power, units) if battle.by_air else 0})
    plan.spend(sets=min(plan.sets(), int(forecast.rolls + 0.7)))
    plan.pay(card_fee(plan.rules, battle.card) * forecast.times)
    if marching:
        plan.spend(items=fuel_for(plan.view, plan.power, entrants, (origin, target)))
    plan.struck.add(target)
    if marching and forecast.times:
        plan.origins.add(origin)
    plan.sets_in_doubt = 1
    plan.remove_units(origin, units if battle.by_air else minus(units, forecast.survivors))
    if not battle.by_air:
        plan.remove_units(origin, entrants)
    if general and not marching:
        plan.commands[target], plan.commands[origin] = general, ""
    if forecast.chance >= _LIKELY:
        plan.taken[target] = forecast.chance * plan.taken.get(origin, 1)
        plan.place_units(target, entrants)
