"""Stage 5: taking empty land, cleaning up after bombs, and bringing idle vehicles to the front."""

from collections.abc import Iterator

from ledger.bots.planner.plan import Plan, about, up_to
from ledger.bots.planner.tactics.forces import Post
from ledger.game.accounts import Counts, minus
from ledger.orders.forms import Airlift, Clean, Move, RepairCompany, Unload
from ledger.rules.forces.routes import Route, airlift_oil, fuel_for
from ledger.rules.forces.territory import can_take_ground, is_open

_LONGEST_MARCH = 3
_WORST_CONTENTION = 0.3


def plan_moves(plan: Plan) -> None:
    situation = plan.situation
    for area, loads in sorted(situation.public.loads.items()):
        if plan.power in loads:
            plan.add(Unload(area), "Loaded flyers fight badly.", plan.values.set / 4)
    _occupy_empty_land(plan)
    _clean_up(plan)
    if situation.turns_left:
        for area in list(plan.forces):
            if situation.board.is_land(area) and area not in plan.taken:
                _to_the_front(plan, area)


def _can_enter(plan: Plan, area: str) -> bool:
    situation = plan.situation
    closed = not is_open(plan.view, area, situation.turn, mover=plan.power)
    spoken_for = area in plan.taken or area in plan.struck or area in plan.doomed
    return not (closed or spoken_for or area in situation.enemies or area in situation.spared)


def _occupation_value(plan: Plan, area: str) -> float:
    situation, values = plan.situation, plan.values
    fallout = situation.public.fallout.get(area)
    if not fallout or fallout.occupied:
        return plan.exposure(area, {}) if situation.holder(area) == plan.power else plan.prize(area)
    stranded = situation.public.stranded.get(area, {}).values()
    value = sum(values.unit(kind) * n for pieces in stranded for kind, n in pieces.items())
    if situation.holder(area) == plan.power:
        return value + values.defending(area)
    return value + plan.prize(area) + 0.6 * values.holding(area, plan.power)


def _occupy_empty_land(plan: Plan) -> None:
    situation = plan.situation
    empty = [area for area in situation.board.territories if area not in situation.enemies]
    empty = [area for area in empty if not plan.forces.get(area) and _can_enter(plan, area)]
    # Stage 4 comes first, so land that rivals want too will be gone.
    empty = [area for area in empty if plan.values.contention(area) < _WORST_CONTENTION]
    while empty:
        worth = {
            area: _occupation_value(plan, area) + _whole_conquest(plan, area) for area in empty
        }
        area = max(empty, key=lambda a: worth[a] * (0.4 + plan.rng.fixed(a)))
        if worth[area] <= plan.values.set / 2:
            return
        empty.remove(area)
        _send_one(plan, area, worth[area])


def _whole_conquest(plan: Plan, area: str) -> float:
    """When all of a rival's homes lie open, each is worth an equal part of the spoils."""
    rival = plan.situation.holder(area)
    homes = [home for home in plan.situation.homes.get(rival, ()) if home not in plan.taken]
    if rival == plan.power or area not in homes or not all(_can_enter(plan, h) for h in homes):
        return 0
    return plan.values.spoils(rival) / len(plan.situation.homes[rival])


def _send_one(plan: Plan, area: str, worth: float) -> None:
    situation, ways = plan.situation, []
    for origin, units in plan.forces.items():
        if origin in plan.taken or not situation.board.is_land(origin):
            continue
        for kind in situation.of_branch(units, "army", "vehicle"):
            one, unit = {kind: 1}, plan.rules.units[kind]
            if not can_take_ground(plan.view, plan.power, area, one):
                continue
            exposure = plan.exposure(origin, minus(units, one)) - plan.exposure(origin, units)
            exposure += plan.exposure(area, one)
            if unit.move and area in situation.board.links(origin):
                fuel, flown = fuel_for(plan.view, plan.power, one, (origin, area)), False
            elif unit.airlift:
                fuel, flown = {"oil": airlift_oil(plan.view, plan.power, one)}, True
            else:
                continue
            if all(plan.has(resource) >= count for resource, count in fuel.items()):
                cost = plan.values.supplies(fuel) + exposure + (unit.branch != "army") * unit.price
                ways.append((cost, origin, kind, flown, fuel))
    if not ways or (way := min(ways, key=lambda way: way[:3]))[0] >= worth:
        return
    cost, origin, kind, flown, fuel = way
    chance = 0.9 - plan.values.contention(area)
    order = (Airlift if flown else Move)(up_to({kind: 1}), origin, area)
    plan.add(
        order,
        f"{area} is undefended, and a unit there is worth {about(worth)}.",
        chance * (worth - cost),
    )
    plan.spend(items=fuel)
    plan.remove_units(origin, {kind: 1})
    plan.place_units(area, {kind: 1})
    if situation.holder(area) != plan.power or area in situation.public.fallout:
        plan.taken[area] = chance


def _clean_up(plan: Plan) -> None:
    situation, terms = plan.situation, plan.rules.strategic
    for area, fallout in sorted(situation.public.fallout.items()):
        if not plan.forces.get(area) or situation.turns_left < 3 or plan.taken.get(area, 1) < 0.75:
            continue
        names = situation.board.companies_in(area)
        worth = {name: 0.7 * plan.values.company(name, plan.power) for name in names}
        gain = sum(worth.values()) - terms.clean_up - terms.repair * len(names)
        if not fallout.cleaned and gain > 0 and plan.spend(terms.clean_up):
            plan.add(Clean(area), "Its companies cannot produce until it is clean.", gain)
            fallout_paid = True
        else:
            fallout_paid = bool(fallout.cleaned)
        for name in names if fallout_paid else ():
            _repair_after_bomb(plan, name)
    for name in sorted(situation.public.damage):
        area = situation.board.companies[name].area
        if area not in situation.public.fallout and plan.forces.get(area) and situation.turns_left:
            _repair_after_bomb(plan, name)


def _repair_after_bomb(plan: Plan, company: str) -> None:
    price = plan.situation.public.damage.get(company, {}).get("neutron")
    gain = plan.values.company(company, plan.power) / 2 - (price or 0)
    if price is not None and gain > 0 and plan.spend(price):
        plan.add(RepairCompany(company), "It produces nothing until it is repaired.", gain)


def _routes(plan: Plan, start: str) -> Iterator[Route]:
    """The shortest way to each of the bot's own territories nearby."""
    situation, seen = plan.situation, {start}
    queue: list[Route] = [(start,)]
    for route in queue:
        for link in situation.board.links(route[-1]) if len(route) <= _LONGEST_MARCH else ():
            ours = situation.holder(link) == plan.power and not situation.is_closed(link)
            if ours and link not in seen and situation.board.is_land(link):
                seen.add(link)
                queue.append((*route, link))
                yield queue[-1]


def _to_the_front(plan: Plan, origin: str) -> None:
    situation, units = plan.situation, plan.forces[origin]
    vehicles = situation.of_branch(units, "vehicle")
    going: Counts = {kind: n for kind, n in vehicles.items() if plan.rules.units[kind].move}
    if not going or origin in plan.commands:
        return
    here = Post(plan, origin)
    if here.foe or here.prizes:
        return
    posts = {route: Post(plan, route[-1]) for route in _routes(plan, origin)}
    route = max(posts, key=lambda r: posts[r].promise() / (len(r) + 1), default=())
    if not route or posts[route].promise() < here.promise():
        return
    fuel, there = fuel_for(plan.view, plan.power, going, route), plan.forces.get(route[-1], {})
    staying = {kind: n for kind, n in units.items() if kind not in going}
    joined = {kind: there.get(kind, 0) + going.get(kind, 0) for kind in {**there, **going}}
    gain = posts[route].value(joined) - posts[route].value(there)
    gain += here.value(staying) - here.value(units) - plan.values.supplies(fuel)
    # New units could do the same work, so a move is worth no more than building them.
    gain = min(gain, sum(plan.values.unit(kind) * n for kind, n in going.items()))
    if gain > 0 and plan.spend(items=fuel):
        plan.add(
            Move(up_to(going), origin, route[-1]), f"They are of more use in {route[-1]}.", gain
        )
        plan.remove_units(origin, going)
        plan.place_units(route[-1], going)
