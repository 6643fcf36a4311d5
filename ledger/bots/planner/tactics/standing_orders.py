"""The bot's choices out of turn, and its vote."""

from collections.abc import Iterator

from ledger.bots.planner.plan import Plan, Step, up_to
from ledger.orders import spell_choice, vocabulary
from ledger.orders.forms import Choice, Standing, VoteDetente

_SAFE_LEAD = 1.1
"""Rivals' worth is only an estimate, so a vote needs a lead of this ratio."""


def update_standing_orders(plan: Plan) -> None:
    """File those that differ from the ones in force, and drop the rest, `ask` too."""
    in_force, words = plan.view.private[plan.power].standing, vocabulary(plan.view)
    wanted = {(order.kind, order.area): Step(order, why) for order, why in _wanted(plan)}
    for key, value in sorted(in_force.items()):
        kind, _, area = key.partition(" in ")
        if (kind, area) not in wanted and value != "default":
            plan.add(Standing(kind, Choice("default"), area), "It is no longer needed.")
    for (kind, area), (order, reason) in wanted.items():
        assert isinstance(order, Standing)
        key = f"{kind} in {area}" if area else kind
        if in_force.get(key) != spell_choice(kind, order.choice, words):
            plan.add(order, reason)


def _wanted(plan: Plan) -> Iterator[tuple[Standing, str]]:
    situation = plan.situation
    if situation.gases:
        yield Standing("weapon", Choice("best")), "Gas adds its points to your defense."
    army = situation.kinds("army")[0]
    if plan.values.set > 2 * plan.values.unit(army):
        yield Standing("defend", Choice("resist")), "A set costs more than one die is worth."
        for area, units in plan.forces.items():
            if situation.firepower(units) > 3 and situation.faces_a_rival(area):
                yield Standing("defend", Choice("pay"), area), "This force can win its battle."
    yield from _deterrent(plan)


def _deterrent(plan: Plan) -> Iterator[tuple[Standing, str]]:
    situation, rules = plan.situation, plan.rules
    researched = situation.public.seats[plan.power].researched
    held = [k for k in situation.missile_kinds if k in researched or plan.view.stock(plan.power, k)]
    # Nukes are rationed, so that a retaliation cannot bring on nuclear winter.
    clouds = rules.strategic.winter_clouds * 2 // 3 - len(situation.public.nuked)
    salvo = {k: plan.storage() if rules.weapons[k].neutron else max(0, clouds) for k in held}
    if (lots := up_to(salvo)) and situation.may("conquest"):  # It is aimed at homes.
        yield Standing("retaliate", Choice(lots=lots)), "Whoever fires at you is fired on in turn."
    if any(plan.has(kind) for kind in situation.satellite_kinds):
        foes = situation.friendless | situation.promises.foes
        friends = tuple(sorted(rival for rival in situation.rivals if rival not in foes))
        choice = Choice(names=friends) if friends else Choice("none")
        yield Standing("champion", choice), "Nobody should profit from a strike on the weak."
        yield from _last_home(plan)


def _last_home(plan: Plan) -> Iterator[tuple[Standing, str]]:
    """If the satellites guard one secret home first, a salvo must be large at every home."""
    situation, homes = plan.situation, plan.salvos.homes(plan.power)
    rival = max(situation.rivals, key=situation.salvos.__getitem__, default="")
    if rival and len(homes) > 1 and situation.salvos[rival] >= len(homes):
        guarded = [
            h for h in homes if f"intercept in {h}" in plan.view.private[plan.power].standing
        ]
        home = guarded[0] if guarded else plan.rng.about("last home").pick(homes[:3])
        choice = Choice(names=(situation.missile_of[rival],))
        yield Standing("intercept", choice, home), "While one home stands, you are not out."


def vote(plan: Plan) -> None:
    """An early end serves only the leader."""
    situation = plan.situation
    best_rival = max((situation.worth[rival] for rival in situation.rivals), default=0)
    informed = situation.record is not None
    if (
        informed
        and situation.may("conquest")
        and situation.turns_left
        and situation.worth[plan.power] > _SAFE_LEAD * best_rival > 0
    ):
        plan.add(VoteDetente(), "You are ahead, so you would win if all agreed to stop.")
