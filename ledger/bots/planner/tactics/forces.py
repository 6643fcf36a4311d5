"""Building units where they will win the most next turn, or save the most."""

from collections.abc import Iterable

from ledger.bots.planner.plan import Plan, up_to
from ledger.bots.planner.tactics.attacks import airborne_targets
from ledger.game.accounts import Counts, plus
from ledger.game.records import Record
from ledger.orders.forms import BuildUnits, Place
from ledger.rules.forces.routes import airlift_oil
from ledger.rules.requirements import rounded_up

_SITES_TRIED = _PRIZES_TRIED = 3
_HELD_BY_ARMIES = 0.9
_DROP = 4
"""The usual size of an airborne assault."""


class _Size(Record, frozen=True):
    """So many of one kind, built together."""

    kind: str
    number: int
    price: int
    sets: float
    """One set builds several armies, in one area or in many."""
    cost: float
    """With supplies and salaries, less what they count for at the end."""
    least_gain: float
    liking: float


class _Batch(Record, frozen=True):
    gain: float
    area: str
    size: _Size


class Post:
    """An area where units could stand: what they could attack from it, and who could attack it."""

    def __init__(self, plan: Plan, area: str, airfield: bool = False) -> None:
        self.plan, self.area = plan, area
        situation, links = plan.situation, plan.situation.board.links(area)
        attacks = situation.may("attack") and situation.turns_left > 0
        self.prizes = _prizes_among(plan, links) if attacks else {}
        flies = attacks and airfield and situation.may("airborne assault")
        far = airborne_targets(plan, turns_ahead=1)[:2] if flies else []
        self.far_prizes = {a: plan.prize(a) for a in far}
        self.foe, self.threat = "", -1
        """The strongest rival force next door, and its firepower."""
        for link in links:
            if (enemy := situation.enemies.get(link)) and enemy[0] in situation.rivalry:
                owner, units = enemy
                if (
                    (firepower := situation.firepower(units)) > self.threat
                    and link not in plan.taken
                    and not situation.promises.guards(owner, area)
                    and situation.of_branch(units, "army", "vehicle")
                ):
                    self.foe, self.threat = link, firepower
        held = situation.holder(area) == plan.power
        self.stake = plan.values.defending(area) if held else plan.values.territory(area)

    def promise(self) -> float:
        """A cheap guess at how much good more units would do here."""
        situation = self.plan.situation
        ours = situation.firepower(self.plan.forces.get(self.area, {}))
        theirs = self.threat if self.foe else 0
        risk = self.stake * (0.1 + theirs / (theirs + 2 * ours + 2)) / (1 + ours / 6)
        return risk + sum(self.prizes.values()) / 2

    def value(self, units: Counts) -> float:
        return self._offense(units) - self._risk(units)

    def ceiling(self) -> float:
        """The value of a force so strong that it would win every battle at the first roll."""
        far = [prize * self._kept_by_air() for prize in self.far_prizes.values()]
        near = [prize * _HELD_BY_ARMIES for prize in self.prizes.values()]
        prizes = [*near, max(far, default=0)]
        return self._next_turns([prize - self.plan.values.set / 2 for prize in prizes])

    def _next_turns(self, gains: list[float]) -> float:
        """What the best two of some attacks are worth, as things to prepare for."""
        first = second = 0.0
        for gain in gains:
            if gain > first:
                first, second = gain, first
            elif gain > second:
                second = gain
        situation = self.plan.situation
        later = 1 + min(situation.turns_left - 1, 4) / 10
        return later * situation.style.preparation * (first + second / 2)

    def _kept_by_air(self) -> float:
        return self.plan.situation.style.airborne * (1 - self.plan.values.risk_from_afar(2))

    def _offense(self, units: Counts) -> float:
        if not units or not (self.prizes or self.far_prizes):
            return 0
        plan, forecasts = self.plan, self.plan.forecasts
        bonus, gains = forecasts.usual_offense, []
        for area, prize in self.prizes.items():
            forecast = forecasts.attack(units, area, bonus)
            gains.append(forecast.chance * prize * self._held(forecast.survivors) - forecast.cost)
        if self.far_prizes and (drop := self._drop(units)):
            oil = airlift_oil(plan.view, plan.power, drop) * plan.values.supply["oil"]
            odds = [(forecasts.attack(drop, a, bonus), p) for a, p in self.far_prizes.items()]
            share = self._kept_by_air()
            gains.append(max([f.chance * prize * share - f.cost - oil for f, prize in odds]))
        return self._next_turns(gains)

    def _drop(self, units: Counts) -> Counts:
        return {k: min(n - 1, _DROP + 1) for k, n in units.items() if n > 1 and self._flies_in(k)}

    def _held(self, survivors: Counts) -> float:
        """The part of a prize that is kept. It takes a unit to stay, and an army to build on."""
        situation = self.plan.situation
        if sum(survivors.values()) < 2:
            return 1 - situation.style.risk_when_empty
        return _HELD_BY_ARMIES if situation.of_branch(survivors, "army") else 0.8

    def _flies_in(self, kind: str) -> bool:
        unit = self.plan.rules.units[kind]
        return unit.airborne and bool(unit.airlift)

    def _risk(self, units: Counts) -> float:
        situation = self.plan.situation
        if not situation.turns_left:
            return 0
        risk = self.stake * self.plan.values.risk_from_afar(situation.firepower(units))
        if self.foe:
            chance, cost = self.plan.forecasts.danger(units, self.foe)
            tempting = max(0.0, min(1.0, 2 * (chance * self.stake - cost) / max(1, self.stake)))
            risk += (self.stake - risk) * min(1, situation.style.risk_by_land) * tempting * chance
        return risk


def _prizes_among(plan: Plan, areas: tuple[str, ...]) -> dict[str, float]:
    """The best few to attack next turn."""
    targets, prizes = plan.situation.targets(1), {}
    for area in areas:
        if area in targets and area not in plan.taken and (prize := plan.prize(area)) >= 0:
            prizes[area] = prize
    if len(prizes) < 2:
        return prizes
    best = sorted(prizes, key=prizes.__getitem__, reverse=True)
    return {area: prizes[area] for area in best[: plan.situation.style.breadth or _PRIZES_TRIED]}


def place_free_units(plan: Plan) -> None:
    situation = plan.situation
    if not (situation.public.free_units_due and situation.bases):
        return
    front = max(situation.bases, key=lambda area: Post(plan, area).promise())
    for kind in situation.kinds("army", "vehicle"):
        if plan.rules.units[kind].free_at_setup:
            plan.add(Place(kind, front), f"{front} is where it can do most.")
            plan.place_units(front, {kind: 1})


def build_forces(plan: Plan) -> None:
    situation = plan.situation
    if not situation.turns_left:
        return
    won = [
        a for a, chance in plan.taken.items() if chance > 0.85 and a not in situation.public.fallout
    ]
    sites = [area for area in (*situation.bases, *won) if plan.can_build_in(area)]
    airfield = max(sites, key=lambda area: _paratroops(plan, area), default="")
    posts = {area: Post(plan, area, area == airfield) for area in sites}
    ranked = sorted(posts, key=lambda area: -posts[area].promise())
    posts = {area: posts[area] for area in ranked[: situation.style.breadth]}
    kinds = situation.kinds("army") + plan.some_of(situation.kinds("vehicle"))
    owned = {kind: situation.owned.get(kind, 0) for kind in kinds}
    for area, post in posts.items():
        if area in ranked[_SITES_TRIED:] and area != airfield:
            post.prizes = {}  # Only its defense is weighed, which is quicker.
    built: dict[str, Counts] = {}
    sizes = _sizes(plan, owned)
    possible = [size for size in sizes if _can_build(plan, size, owned, built)]
    options = {area: _batches(plan, post, possible) for area, post in posts.items()}
    while batch := _best(options, possible):
        area, kind, number = batch.area, batch.size.kind, batch.size.number
        plan.spend(batch.size.price, sets=_sets_for(plan, kind, number, built))
        plan.place_units(area, {kind: number})
        built[area] = plus(built.get(area, {}), {kind: number})
        owned[kind] += number
        plan.gain += batch.gain
        possible = [size for size in sizes if _can_build(plan, size, owned, built)]
        options[area] = _batches(plan, posts[area], possible)
    for area, units in built.items():
        plan.add(BuildUnits(up_to(units), area), _purpose(posts[area]))


def _paratroops(plan: Plan, area: str) -> int:
    return sum(n for k, n in plan.forces.get(area, {}).items() if plan.rules.units[k].airborne)


def _purpose(post: Post) -> str:
    target = next(iter(post.prizes), "")
    if post.foe and post.stake > post.prizes.get(target, 0):
        return f"To hold {post.area} against the force in {post.foe}."
    if target:
        return f"To attack {target} next turn."
    return "For an airborne assault." if post.far_prizes else f"To guard {post.area}."


def _sets_for(plan: Plan, kind: str, count: int, built: dict[str, Counts]) -> int:
    per_set = plan.rules.units[kind].per_set
    before = sum([units.get(kind, 0) for units in built.values()])
    return per_set and rounded_up(before + count, per_set) - rounded_up(before, per_set)


def _can_build(plan: Plan, size: _Size, owned: Counts, built: dict[str, Counts]) -> bool:
    kind, count = size.kind, size.number
    return (
        size.price <= plan.budget()
        and not 0 < plan.rules.units[kind].limit < owned[kind] + count
        and _sets_for(plan, kind, count, built) <= max(0, plan.sets() - plan.sets_in_doubt)
    )


def _best(options: dict[str, list[_Batch]], sizes: list[_Size]) -> _Batch | None:
    """Of these sizes, the batch that gains most for each set of supplies."""
    possible = [batch for batches in options.values() for batch in batches if batch.size in sizes]
    return max(possible, key=lambda batch: batch.gain / (batch.size.sets + 0.5), default=None)


def _batches(plan: Plan, post: Post, sizes: list[_Size]) -> list[_Batch]:
    if not sizes:
        return []
    there = plan.forces.get(post.area, {})
    before, found = post.value(there), []
    if not (post.prizes or post.far_prizes) and before > -plan.values.set / 3:
        return []
    room, chance = post.ceiling() - before, plan.taken.get(post.area, 1)
    for size in sizes:
        weight, least = chance * size.liking, size.least_gain
        if weight * room - size.cost > least:  # Otherwise its battles are not worth working out.
            gain = weight * (post.value(plus(there, {size.kind: size.number})) - before) - size.cost
            if gain > least:
                found.append(_Batch(gain, post.area, size))
    return found


def _sizes(plan: Plan, kinds: Iterable[str]) -> list[_Size]:
    """What one set of supplies builds of each kind. Armies also come singly."""
    sizes = []
    for kind in kinds:
        unit = plan.rules.units[kind]
        full = rounded_up(max(1, unit.per_set), unit.batch) * unit.batch
        upkeep = unit.salary * plan.situation.turns_left
        net_price = unit.price + upkeep - 0.8 * plan.values.at_detente(unit.price)
        least, liking = max(1, unit.price) / 5, 0.8 + 0.4 * plan.rng.fixed(kind)
        for count in [full, unit.batch] if unit.branch == "army" and full > unit.batch else [full]:
            sets = count / unit.per_set if unit.per_set else 0
            cost = count * net_price + sets * plan.values.set
            sizes.append(_Size(kind, count, count * unit.price, sets, cost, least, liking))
    return sizes
