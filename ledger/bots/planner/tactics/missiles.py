"""Stage 4's missile strikes, each judged by the chance of winning that it would leave."""

from collections.abc import Iterator
from itertools import cycle, islice
from math import ceil
from typing import NamedTuple

from ledger.bots.arms import missiles_landing, spare_missiles
from ledger.bots.planner.plan import Plan, about
from ledger.bots.planner.race import Harm
from ledger.bots.planner.salvos import Blow
from ledger.game.accounts import Counts
from ledger.orders.forms import Launch, Lot, Volley

_MOST_AREAS = 3
"""In a strike that does not aim to put its victim out."""
_LATE_BOLDNESS = 1.5
_SAFE_CLOUDS = 2 / 3
"""The part of nuclear winter that the bot will bring on. Others may fire in the same turn."""


class Strike(NamedTuple):
    gain: float
    """After the retaliation, but before the cost of the missiles."""
    missile: str
    areas: tuple[str, ...]
    shots: int
    decoys: int = 0
    """So many of the shots are nukes, which cost less and which satellites take first."""

    def missiles(self, plan: Plan) -> Counts:
        decoys = {plan.situation.decoy: self.decoys} if self.decoys else {}
        return decoys | {self.missile: self.shots - self.decoys}


def plan_launches(plan: Plan) -> None:
    situation = plan.situation
    silos = situation.salvos[plan.power]
    while silos > 0:
        held = {kind: plan.has(kind) for kind in situation.missile_kinds if plan.has(kind)}
        options = (strike for kind in held for strike in strikes(plan, kind, held, silos))
        best = max(options, key=lambda strike: net_gain(plan, strike), default=None)
        if not best or net_gain(plan, best) <= 0:
            return
        _launch(plan, best)
        silos -= best.shots


def net_gain(plan: Plan, strike: Strike) -> float:
    gain = strike.gain
    for kind, count in strike.missiles(plan).items():
        weapon, cost = plan.rules.weapons[kind], plan.values.weapon(kind)
        if plan.situation.turns_left > 1:  # It would have to be replaced.
            cost = max(cost, weapon.price + weapon.minerals * plan.values.supply["minerals"])
        gain -= count * cost
    return gain


def _launch(plan: Plan, strike: Strike) -> None:
    situation, areas = plan.situation, strike.areas
    victim = situation.holder(areas[0])
    reason = f"A strike on {plan.rules.name(victim)} should gain {about(strike.gain)}."
    plan.add(Launch(_volleys(plan, strike, victim)), reason, net_gain(plan, strike))
    plan.spend(items=strike.missiles(plan))
    plan.struck.update(areas)
    for home in _hit_in_return(plan, victim):
        plan.doomed.add(home)
        plan.forces.pop(home, None)
    if plan.rules.weapons[strike.missile].neutron and situation.turns_left:
        _set_oil_aside(plan, min(plan.storage(), _oil_to_occupy(plan, len(areas))))


def _volleys(plan: Plan, strike: Strike, victim: str) -> tuple[Volley, ...]:
    missile, areas, bombs = strike.missile, strike.areas, strike.shots - strike.decoys
    if set(areas) >= set(plan.situation.homes[victim]):
        # Whichever home his satellites guard, it gets its share of the missiles.
        aims = [(missile, 1, area) for area in islice(cycle(areas), bombs)]
    else:  # Satellites take the missiles in the order fired, so the best target comes last.
        aims = [(missile, 1, area) for area in reversed(areas)]
        aims[0] = missile, bombs - len(areas) + 1, areas[-1]
    if strike.decoys:
        aims.insert(0, (plan.situation.decoy, strike.decoys, areas[-1]))
    return tuple(Volley(Lot(kind, count, up_to=True), area) for kind, count, area in aims)


def _oil_to_occupy(plan: Plan, areas: int) -> int:
    each = plan.situation.oil_to_occupy
    return plan.storage() + 1 if each is None else areas * each


def _set_oil_aside(plan: Plan, needed: int) -> None:
    """Keep this turn's other orders from using what next turn's production will not supply."""
    lacking = needed - plan.situation.output[plan.power]["oil"]
    kept = max(0, min(lacking, plan.has("oil")))
    plan.spend(items={"oil": kept})
    plan.oil_for_next_turn += needed - kept


def strikes(plan: Plan, missile: str, stock: Counts, silos: int) -> Iterator[Strike]:
    """Against each rival: salvos at his best territories, and at all of his homes."""
    situation = plan.situation
    has_decoys = plan.rules.weapons[missile].neutron and _has_room_for_clouds(plan, 1)
    decoys = stock.get(situation.decoy, 0) if has_decoys else 0
    for rival in plan.some_of(situation.rivals):
        if not any(situation.holder(area) == rival for area in plan.struck):
            for strike in _strikes_on(plan, rival, missile, min(silos, stock[missile] + decoys)):
                if len(strike.areas) <= stock[missile]:
                    fired = min(decoys, strike.shots - len(strike.areas))
                    yield strike._replace(decoys=fired) if fired else strike


def _strikes_on(plan: Plan, rival: str, missile: str, most: int) -> Iterator[Strike]:
    situation, salvos, style = plan.situation, plan.salvos, plan.situation.style
    shield = situation.interceptions[rival]
    spare = spare_missiles(shield + situation.champions.stop(rival, plan.power))
    if spare >= most:
        return
    own_homes, homes = situation.board.homes(plan.power), salvos.homes(rival)
    areas = [a for a in salvos.targets(rival) if not (a in situation.spared or a in own_homes)]
    sizes = range(1, min(_MOST_AREAS, len(areas), most - spare) + 1)
    options = [(areas[:size], size + spare) for size in sizes]
    if homes and situation.may("conquest") and len(homes) + spare <= most:
        enough = max(len(homes) + spare, len(homes) * ceil(shield + 1))
        options.append((homes, min(most, enough)))
    reply = salvos.retaliation(rival, plan.power)
    loss, fall = style.retaliation * reply.harm.loss, style.retaliation * reply.harm.fall
    reply = Blow(Harm(loss, min(1, fall)), reply.loot)
    # With many turns to go, others may do the bot's work for it, and it may need its missiles.
    trust = style.brinkmanship * (1 + _LATE_BOLDNESS / (1 + situation.turns_left))
    for chosen, shots in options:
        if _is_safe(plan, missile, len(chosen), rival):
            blow = salvos.blow(plan.power, missile, shots, rival, chosen)
            if blow.harm.fall and not _can_finish(plan, missile, rival):
                blow = salvos.blow(plan.power, missile, shots, rival, chosen[:-1])
            chance = salvos.chance_after(plan.power, blow, rival, reply)
            gain = situation.race.in_money(plan.power, chance) * trust
            gain += (
                blow.harm.loss * situation.rivalry[rival] / 2 * (rival in situation.promises.foes)
            )
            if rival in situation.promises.pacts:
                gain -= max([plan.price_of_breach(rival, area) for area in chosen])
            yield Strike(gain, missile, tuple(chosen), shots)


def _can_finish(plan: Plan, missile: str, rival: str) -> bool:
    """Neutron bombs put nobody out until armies move in."""
    if not plan.rules.weapons[missile].neutron:
        return True
    situation, lost = plan.situation, _hit_in_return(plan, rival)
    forces = (units for area, units in plan.forces.items() if area not in lost)
    armies = sum(sum(situation.of_branch(units, "army").values()) for units in forces)
    homes = len(situation.homes[rival])
    return armies > homes and _oil_to_occupy(plan, homes) <= plan.storage()


def _is_safe(plan: Plan, missile: str, areas: int, rival: str) -> bool:
    """Stay well clear of nuclear winter."""
    situation, weapons = plan.situation, plan.rules.weapons
    clouds = 0 if weapons[missile].neutron else areas
    if situation.salvos[rival] and not weapons[situation.missile_of[rival]].neutron:
        clouds += len(_hit_in_return(plan, rival))
    return not clouds or _has_room_for_clouds(plan, clouds)


def _has_room_for_clouds(plan: Plan, clouds: int) -> bool:
    so_far = len(plan.situation.public.nuked) + len(plan.struck)
    return so_far + clouds <= _SAFE_CLOUDS * plan.rules.strategic.winter_clouds


def _hit_in_return(plan: Plan, rival: str) -> list[str]:
    """A retaliation aims at the best defended homes first."""
    situation, power = plan.situation, plan.power
    stopped = situation.interceptions[power] + situation.champions.stop(power, rival)
    if not (landing := round(missiles_landing(situation.salvos[rival], stopped))):
        return []
    firepower = {h: situation.firepower(plan.forces.get(h, {})) for h in situation.homes[power]}
    return sorted(firepower, key=lambda home: -firepower[home])[:landing]
