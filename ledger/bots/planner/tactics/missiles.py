"""Missile strikes: what each would gain, what it takes to get through, and what would come back."""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from ledger.bots.arms import missiles_landing, spare_missiles
from ledger.bots.planner.plan import Plan, about
from ledger.game.accounts import Counts
from ledger.orders.forms import Launch, Lot, Volley

_FOLLOW_UP = 0.6
"""The chance of occupying all of a rival's homes, the turn after bombing them."""


class Strike(NamedTuple):
    gain: float
    """Before the cost of the missiles."""
    missile: str
    areas: tuple[str, ...]
    shots: int
    reason: str


def plan_launches(plan: Plan) -> None:
    situation = plan.situation
    silos = situation.salvos[plan.power]
    while silos > 0:
        held = {k: min(silos, plan.has(k)) for k in situation.missile_kinds if plan.has(k)}
        able = list(strikes(plan, held))
        able = [strike for strike in able if len(strike.areas) <= _occupiers(plan, strike)]
        best = max(able, key=lambda strike: net_gain(plan, strike), default=None)
        if not best or net_gain(plan, best) <= 0:
            return
        _order(plan, best)
        silos -= best.shots


def net_gain(plan: Plan, strike: Strike) -> float:
    weapon = plan.rules.weapons[strike.missile]
    cost = plan.values.weapon(strike.missile)
    if plan.situation.turns_left > 1:  # It would have to be replaced.
        cost = max(cost, weapon.price + weapon.minerals * plan.values.supply["minerals"])
    return strike.gain - strike.shots * cost


def _occupiers(plan: Plan, strike: Strike) -> int:
    """How many areas the bot could occupy next turn. Only a neutron strike needs that."""
    if not plan.rules.weapons[strike.missile].neutron or len(strike.areas) == 1:
        return len(strike.areas)
    lost = _hit_in_return(plan, plan.situation.holder(strike.areas[0]))
    forces = (units for area, units in plan.forces.items() if area not in lost)
    return sum(sum(plan.situation.of_branch(units, "army").values()) for units in forces) - 1


def _oil_to_occupy(plan: Plan, areas: int) -> int:
    each = plan.situation.oil_to_occupy
    return plan.storage() + 1 if each is None else areas * each


def _order(plan: Plan, strike: Strike) -> None:
    # Satellites take the missiles in the order fired, so the spare ones go first.
    counts = [strike.shots - len(strike.areas) + 1] + [1] * (len(strike.areas) - 1)
    volleys = tuple(
        Volley(Lot(strike.missile, count, up_to=True), area)
        for count, area in zip(counts, strike.areas, strict=True)
    )
    plan.add(Launch(volleys), strike.reason, net_gain(plan, strike))
    plan.spend(items={strike.missile: strike.shots})
    plan.struck.update(strike.areas)
    for home in _hit_in_return(plan, plan.situation.holder(strike.areas[0])):
        plan.doomed.add(home)
        plan.forces.pop(home, None)
    if plan.rules.weapons[strike.missile].neutron:
        _set_oil_aside(plan, _oil_to_occupy(plan, len(strike.areas)))


def _set_oil_aside(plan: Plan, needed: int) -> None:
    """Keep this turn's other orders from using what next turn's production will not supply."""
    lacking = needed - plan.situation.output[plan.power]["oil"]
    kept = max(0, min(lacking, plan.has("oil")))
    plan.spend(items={"oil": kept})
    plan.oil_for_next_turn += needed - kept


def strikes(plan: Plan, missiles: Counts, turns_ahead: int = 0) -> Iterator[Strike]:
    """Against each rival: a salvo at his best territories, and one at all of his homes.

    `missiles` has the most of each kind that could be fired.
    """
    situation = plan.situation
    for rival in plan.some_of(situation.rivals) if missiles else ():
        areas = [a for a in plan.view.territories(rival) if not situation.is_bombed(a)]
        areas = [area for area in areas if area not in situation.spared]
        if not areas or any(situation.holder(area) == rival for area in plan.struck):
            continue
        stopped = situation.interceptions[rival] + situation.champions.stop(rival, plan.power)
        spare = spare_missiles(stopped)
        if spare >= max(missiles.values()):
            continue
        fear = _retaliation(plan, rival) if situation.salvos[rival] else 0
        for missile, most in missiles.items():
            neutron = plan.rules.weapons[missile].neutron
            if neutron and situation.turns_left <= turns_ahead:
                continue
            worth = {a: _damage(plan, a, rival, neutron) for a in areas if a not in plan.taken}
            best = sorted(worth, key=lambda area: -worth[area] * (0.5 + plan.rng.fixed(area)))
            for chosen in (best[:1], best[:2], situation.homes[rival]):
                if (
                    0 < len(chosen) <= most - spare
                    and worth.keys() >= set(chosen)
                    and _is_safe(plan, missile, chosen, rival)
                ):
                    gain = sum(worth[area] for area in chosen) * (0.9 if stopped else 1)
                    gain += _knock_out(plan, rival, neutron) * (chosen is situation.homes[rival])
                    reason = f"A strike on {plan.rules.name(rival)} should gain {about(gain)}."
                    gain -= max(plan.price_of_breach(rival, area) for area in chosen)
                    yield Strike(gain - fear, missile, tuple(chosen), len(chosen) + spare, reason)


def _is_safe(plan: Plan, missile: str, areas: list[str], rival: str) -> bool:
    """Stay well clear of nuclear winter, whatever the rival and the others fire."""
    situation = plan.situation
    if any(situation.board.areas[area].home == plan.power for area in areas):
        return False
    if plan.rules.weapons[missile].neutron:
        return _oil_to_occupy(plan, len(areas)) <= plan.storage()
    weapons = plan.rules.weapons
    back = sum(plan.view.stock(rival, k) for k in situation.missile_kinds if not weapons[k].neutron)
    clouds = len(situation.public.nuked) + len(plan.struck) + len(areas) + back
    return clouds <= plan.rules.strategic.winter_clouds // 2


def _damage(plan: Plan, area: str, rival: str, neutron: bool) -> float:
    situation, values = plan.situation, plan.values
    garrison = situation.enemies.get(area, ("", {}))[1]
    units = sum(values.unit(kind) * count for kind, count in garrison.items())
    harm = (units + values.holding(area, rival)) * situation.rivalry[rival]
    if not neutron:
        return harm * situation.style.aggression
    # What a neutron bomb does not kill is there for the taking.
    taken = values.territory(area) + units / 2
    expense = plan.rules.strategic.clean_up + _oil_to_occupy(plan, 1) * values.supply["oil"]
    # Its companies produce again three turns after the strike, at the earliest.
    timely = min(1, situation.turns_left / 6)
    return situation.style.bombed_land * timely * taken + harm / 3 - expense


def _knock_out(plan: Plan, rival: str, neutron: bool) -> float:
    situation = plan.situation
    if neutron:
        return _FOLLOW_UP * plan.values.spoils(rival)
    return situation.worth[rival] * situation.rivalry[rival] * situation.style.conquest


def _landing(plan: Plan, rival: str) -> float:
    """How many of a rival's missiles should get through, if he fires them all at the bot."""
    situation = plan.situation
    return missiles_landing(situation.salvos[rival], situation.interceptions[plan.power])


def _hit_in_return(plan: Plan, rival: str) -> list[str]:
    """A retaliation aims at the best defended homes first."""
    situation = plan.situation
    firepower = {
        h: situation.firepower(plan.forces.get(h, {})) for h in situation.homes[plan.power]
    }
    return sorted(firepower, key=lambda home: -firepower[home])[: round(_landing(plan, rival))]


def _retaliation(plan: Plan, rival: str) -> float:
    """What the rival's missiles would cost the bot, if he fired them all at its homes."""
    situation, values = plan.situation, plan.values
    landing = _landing(plan, rival)
    homes = sorted(values.holding(h, plan.power) for h in situation.homes[plan.power])[::-1]
    loss = sum(
        min(1, landing - hit) * (1.3 * value + values.own_fall(len(homes) - hit))
        for hit, value in enumerate(homes[: ceil(landing)])
    )
    return loss * situation.style.retaliation
