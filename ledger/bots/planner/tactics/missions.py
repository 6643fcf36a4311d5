"""Officers' posts, and the use of cards: coups, sabotage, spies, assassins and envirowar."""

from collections.abc import Iterator
from operator import itemgetter
from statistics import fmean

from ledger.bots.guessing import known_officers, latest_intel
from ledger.bots.planner.plan import Plan, Step, about
from ledger.bots.planner.tactics.forces import Post
from ledger.game.board import RESOURCES
from ledger.orders import forms
from ledger.rules.chances import chance_to_hit
from ledger.rules.economy.repairs import IDLE_TURNS
from ledger.rules.unconventional.services import assassins_chances, borders, spys_chance
from ledger.rules.war.assault import card_fee

_MISSION_STAGE = 4
Option = tuple[float, Step]


def post_officers(plan: Plan) -> None:
    """Generals lead this turn's attacks. The others command where the bot has most to lose."""
    situation, ratings = plan.situation, plan.view.private[plan.power].officers
    posts = plan.first_posts
    free = [general for general in plan.forecasts.generals if general not in plan.first_posts]
    camps = [
        area
        for area, units in situation.forces.items()
        if situation.of_branch(units, "army")
        and plan.forces.get(area)
        and area not in posts.values()
    ]
    risks = {area: _need_of_officer(plan, area) for area in camps} if free else {}
    camps = sorted(risks, key=lambda area: -risks[area])[: len(free)]
    stay = [general for general in free if ratings[general].post in camps]
    camps = [area for area in camps if area not in (ratings[general].post for general in stay)]
    for general, area in posts.items():
        if ratings[general].post != area:
            plan.add(
                forms.Post(general, area), f"To add {ratings[general].offense} to its attacks."
            )
    for general, area in zip((g for g in free if g not in stay), camps, strict=False):
        plan.add(forms.Post(general, area), f"To add {ratings[general].defense} to its defense.")


def _need_of_officer(plan: Plan, area: str) -> float:
    """An officer dies with his force, so a lone army is a poor post."""
    post, firepower = Post(plan, area), plan.situation.firepower(plan.forces[area])
    return post.stake * (3 if post.foe else 1) * min(firepower, 4)


def send_agents(plan: Plan) -> None:
    situation = plan.situation
    if situation.first_stage > _MISSION_STAGE or not situation.rivals:
        return
    used = plan.view.public.seats[plan.power].missions
    for suit, options in (("saboteur", _sabotage), ("assassin", _assassination), ("spy", _spying)):
        if (cards := situation.cards(suit)) and suit not in used:
            gain, step = max(options(plan, cards[0]), key=lambda o: o[0], default=(0, None))
            if step and gain > 0:
                plan.add(*step, gain)
                plan.struck.update([step.order.area] if isinstance(step.order, forms.Coup) else [])


def _victims(plan: Plan) -> list[str]:
    """An agent may be caught, and no mission is worth the price of a breach."""
    return [rival for rival in plan.situation.rivals if not plan.price_of_breach(rival)]


def _sabotage(plan: Plan, card: str) -> Iterator[Option]:
    situation, rules, values = plan.situation, plan.rules, plan.values
    points, terms = rules.cards[card].points, rules.services

    def net(chance: float, prize: float) -> float:
        kept = chance * chance_to_hit(0, terms.saboteur_survives)
        # A strong card is also worth keeping for a better chance.
        card_value = rules.detente.card * (1 + bool(situation.turns_left) * points / 4)
        card_value *= situation.style.card_thrift
        return chance * prize - (1 - kept) * card_value

    chance, coups = chance_to_hit(points, terms.coup), []
    for area in situation.dealers if chance else ():
        if area not in plan.struck and not situation.is_closed(area):
            units = values.of_units(situation.enemies[area][1])
            prize = values.territory(area) + units * (1 if situation.board.is_land(area) else 0.3)
            varied = prize * (0.4 + 0.6 * plan.rng.fixed(f"coup {area}"))
            coups.append((net(chance, varied), area, prize))
    if coups:
        gain, area, prize = max(coups, key=itemgetter(0))
        reason = f"{chance:.0%} to win {area} and its forces, worth {about(prize)}."
        yield gain, Step(forms.Coup(area), reason)
    if not (rival := max(_victims(plan), key=situation.rivalry.__getitem__, default="")):
        return
    rivalry, reason = situation.rivalry[rival], f"Harm to {rules.name(rival)} helps you most."
    lost_turns = min(IDLE_TURNS + 1, situation.turns_left)
    income = sum(values.supply[r] * n for r, n in situation.output[rival].items())
    each = income / max(1, len(situation.guess.private[rival].companies))
    harm = each * lost_turns + terms.repair_per_pip * 3 * (lost_turns > 1)
    step = Step(forms.Sabotage(rival, "company"), reason)
    yield net(chance_to_hit(points, terms.company), harm * rivalry), step
    for kind in (*situation.satellite_kinds, *situation.missile_kinds):
        weapon = rules.weapons[kind]
        if weapon.sabotage and plan.view.stock(rival, kind) > 1:
            step = Step(forms.Sabotage(rival, kind), reason)
            yield net(chance_to_hit(points, weapon.sabotage), weapon.price * 2 * rivalry), step
    resource = max(RESOURCES, key=lambda r: values.supply[r] * plan.view.stock(rival, r))
    count = min((points + 2.5) / terms.points_per_resource, plan.view.stock(rival, resource) / 2)
    step = Step(forms.Sabotage(rival, resource), reason)
    yield net(1, count * values.supply[resource] * rivalry), step


def _officer_value(plan: Plan, rival: str, rating: int) -> float:
    """What an officer's points are worth against the bot, over the battles to come."""
    situation = plan.situation
    near = any(
        situation.holder(link) == rival
        for area in situation.forces
        for link in situation.board.links(area)
    )
    battles = min(4, situation.turns_left) * (situation.rivalry[rival] + 0.4 * near)
    return battles * rating / 6 * plan.values.set


def _assassination(plan: Plan, card: str) -> Iterator[Option]:
    """Only where a spy or a prisoner has lately told the officer's post."""
    situation, terms = plan.situation, plan.rules.cards[card]
    for rival in _victims(plan):
        intel = latest_intel(plan.view, rival, "officers")
        if not intel or intel.turn < situation.turn - 1:
            continue
        for surname, rating in known_officers(plan.view, rival).items():
            officer = situation.public.officers[surname]
            if (officer.status, officer.rank) != ("active", "general"):
                continue
            if situation.holder(rating.post) == rival and situation.board.is_land(rating.post):
                points = (
                    terms.points if borders(plan.view, plan.power, rating.post) else terms.remote
                )
                chance, _ = assassins_chances(points, rating.defense)
                prize = _officer_value(plan, rival, rating.offense + rating.defense)
                reason = f"{chance:.0%} to kill a general, if he has not moved."
                # At Stage 1 he has had no chance to take up a new post.
                order = forms.Assassinate(surname, rating.post, stage=max(1, situation.first_stage))
                yield chance * prize - (1 - chance) * plan.rules.detente.card, Step(order, reason)


def _spying(plan: Plan, card: str) -> Iterator[Option]:
    """A spy is always lost, so one goes only to find targets for a good assassin."""
    situation, rules = plan.situation, plan.rules
    assassins = situation.cards("assassin")
    if not assassins or not situation.public.officers or situation.turns_left < 2:
        return
    points = rules.cards[card].points
    chance = spys_chance(points) * chance_to_hit(points, rules.services.secrets.get("officers", 0))
    killer, ratings = rules.cards[assassins[0]].points, range(1, rules.officers.best + 1)
    kill = fmean(assassins_chances(killer, defense)[0] for defense in ratings)
    for rival in _victims(plan):
        intel = latest_intel(plan.view, rival, "officers")
        if not intel or intel.turn < situation.turn - 2:
            prize = kill * _officer_value(plan, rival, rules.officers.best) - rules.detente.card / 2
            order = forms.Spy(rival, "officers", stage=7)
            step = Step(order, "To find a target for your assassin.")
            yield chance * prize - rules.detente.card * situation.style.card_thrift, step


def plan_envirowar(plan: Plan) -> None:
    """Spoil the companies of a rival next door."""
    situation, rules = plan.situation, plan.rules
    hit = set()
    for card in situation.cards("envirowar") if situation.turns_left > 1 else ():
        chance = chance_to_hit(rules.cards[card].points, rules.special_weapons.company)
        options = [
            (plan.values.supply[resource] * output * IDLE_TURNS * situation.rivalry[holder], name)
            for name, (area, resource, output) in rules.board.companies.items()
            if resource in rules.cards[card].targets
            and (holder := situation.holder(area)) in situation.rivalry
            and not plan.price_of_breach(holder, area)
            and name in situation.guess.private[holder].companies
            and not (name in hit or name in situation.public.damage or area in plan.struck)
            and any(
                plan.forces.get(link) and link not in plan.taken for link in rules.board.links(area)
            )
            and borders(plan.view, plan.power, area)
        ]
        harm, company = max(options, default=(0, ""))
        gain = chance * harm * 1.5 - card_fee(rules, card)
        if company and gain > 0 and plan.spend(card_fee(rules, card)):
            order = forms.Envirowar(card, rules.board.companies[company].area, company)
            plan.add(order, f"{chance:.0%} to stop a rival's company for two turns or more.", gain)
            hit.add(company)
