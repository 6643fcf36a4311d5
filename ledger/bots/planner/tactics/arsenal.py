"""Stage 6: research, and building the missiles and satellites that the bot wants to keep."""

from collections.abc import Iterator
from functools import cache, partial
from math import ceil
from typing import NamedTuple

from ledger.bots.planner.dangers import Dangers
from ledger.bots.planner.plan import Plan, about, up_to
from ledger.bots.planner.tactics import missiles
from ledger.bots.planner.tactics.arms_trade import build_weapon, trade_income
from ledger.game.ruleset import GAS_SUITS
from ledger.orders import forms
from ledger.orders.cursor import MAX_MONEY
from ledger.rules.war.interception import chance_to_intercept

_STRONG_FORCE = 4
_DETERRENTS, _SHIELDS = (2, 4, 7), (1, 2, 4, 7)
"""The numbers of new missiles, and of new satellites, that are weighed."""


class Need(NamedTuple):
    """How many more of a weapon the bot wants, and what each is worth."""

    number: int
    each: float
    reason: str
    decoys: int = 0
    """So many of them may as well be cheaper missiles."""


_NO_NEED = Need(0, 0, "")


def battles_ahead(plan: Plan) -> float:
    """How many battles the bot expects to fight in the rest of the game."""
    situation = plan.situation
    prizes = [area for area in situation.targets(1) if area not in plan.taken]
    worthwhile = sum(plan.values.territory(area) > 2 * plan.values.set for area in prizes)
    attacks = min(1.5 * situation.turns_left, worthwhile / 2) if situation.may("attack") else 0
    return attacks + 0.3 * situation.turns_left


def _die_value(plan: Plan) -> float:
    """What one more die in every battle saves in supplies and losses, and adds in conquests."""
    armies = plan.situation.kinds("army")
    return (
        battles_ahead(plan)
        * plan.situation.style.extra_die
        * (plan.values.set + plan.values.unit(armies[0]))
    )


def research_tech_and_cards(plan: Plan) -> None:
    situation, rules = plan.situation, plan.rules
    if not situation.may("research") or situation.turn < rules.turn.first_research:
        return
    level = plan.view.tech(plan.power)
    if rules.uses("high-tech") and level < rules.tech.limit and situation.turns_left:
        rivalry = situation.rivalry.items()
        matched = sum(share for rival, share in rivalry if situation.guess.tech(rival) >= level)
        dice = 0.25 * rules.tech.points_per_level + (0.5 * matched if level else 1)
        gain = dice * _die_value(plan) - rules.tech.price + plan.values.at_detente(rules.tech.price)
        if gain > 0 and plan.spend(rules.tech.price):
            plan.add(forms.ResearchTech(), "A lead in tech adds a die to every battle.", gain)
    if rules.uses("unconventional"):
        price = rules.special_weapons.draw_price
        if (gain := _card_value(plan) - price) > 0 and plan.spend(price):
            plan.add(
                forms.ResearchSpecialWeapon(), "The card can be used in battle, or sold.", gain
            )


def _card_value(plan: Plan) -> float:
    situation, rules = plan.situation, plan.rules
    deck = [rules.cards[name] for name in rules.decks["weapons"]]
    best = rules.cards[situation.gases[0]].points if situation.gases else 0
    per_point = (
        0.1 * _die_value(plan) - rules.special_weapons.fee_per_point * situation.turns_left / 3
    )
    resold = 0.9 * bool(situation.dealers and situation.turns_left > 1)
    resold *= not (rules.options.limit_arms_sales and plan.values.arms_margin)
    total = sum(
        card.copies
        * max(
            card.neutral.pays * resold,
            rules.detente.card + max(0, card.points - best) * per_point * (card.suit in GAS_SUITS),
            rules.detente.card,
        )
        for card in deck
    )
    return total / max(1, sum(card.copies for card in deck))


def needs(plan: Plan) -> dict[str, Need]:
    """What the bot would build of each missile, and of the best satellite."""
    situation, weapons = plan.situation, plan.rules.weapons
    known = plan.view.public.seats[plan.power].researched
    if not situation.turns_left:
        return {}
    dangers, found = cache(partial(Dangers, plan.salvos)), {}
    shield = situation.interceptions[plan.power]
    if situation.satellite_kinds:
        kind = max(
            situation.satellite_kinds, key=lambda k: weapons[k].hits / max(1, weapons[k].price)
        )
        found[kind] = _satellite_need(plan, kind, dangers(1 if kind in known else 2))
        if kind in known:
            shield += found[kind].number * chance_to_intercept(weapons[kind].hits)
    for kind in situation.missile_kinds:
        delay = 1 if kind in known else 2
        if situation.turns_left >= delay:
            found[kind] = _missile_need(plan, kind, dangers(delay), shield, delay)
    for kind, need in [*found.items()]:
        if need.decoys and situation.decoy in found:
            found[kind] = need._replace(number=need.number - need.decoys)
            found[situation.decoy] = max(found[situation.decoy], Need(need.decoys, *need[1:3]))
    return found


def _missile_need(plan: Plan, kind: str, dangers: Dangers, shield: float, delay: int) -> Need:
    situation, options = plan.situation, [_NO_NEED]
    ready, room = situation.salvos[plan.power], plan.room(kind)
    if dangers.threats and situation.may("conquest"):
        before = dangers.cost(shield, kind, ready)
        for more in (n for n in _DETERRENTS if n <= room):
            saved = (before - dangers.cost(shield, kind, ready + more)) * situation.style.deterrence
            options.append(Need(more, saved / more, "Missiles in silos deter a strike."))
    if situation.may("attack"):
        options += _needs_for_strikes(plan, kind, delay)
    return max(options, key=partial(_net_value, plan, kind))


def _needs_for_strikes(plan: Plan, kind: str, delay: int) -> Iterator[Need]:
    situation, weapon, decoy = plan.situation, plan.rules.weapons[kind], plan.situation.decoy
    minerals = plan.has("minerals") + (delay - 1) * situation.output[plan.power]["minerals"]
    stock = {kind: plan.has(kind) + min(plan.room(kind), minerals // max(1, weapon.minerals))}
    decoys = plan.has(decoy) if weapon.neutron else 0
    stock = {decoy: decoys} | stock
    builds_decoys = weapon.neutron and decoy in situation.public.seats[plan.power].researched
    for strike in missiles.strikes(plan, kind, stock, silos=stock[kind] + decoys):
        more = strike.shots - strike.decoys - plan.has(kind)
        if more > 0 and missiles.net_gain(plan, strike) > 0:
            each = situation.style.strike_still_open**delay * strike.gain / strike.shots
            spare = min(more, strike.shots - strike.decoys - len(strike.areas))
            target = plan.rules.name(situation.holder(strike.areas[0]))
            yield Need(more, each, f"{target} is open to a strike.", spare * builds_decoys)


def _satellite_need(plan: Plan, kind: str, dangers: Dangers) -> Need:
    situation, weapon, options = plan.situation, plan.rules.weapons[kind], [_NO_NEED]
    die = 0.5 * _die_value(plan) if weapon.battle_die and not plan.has(kind) else 0
    options.append(Need(1, die, "It adds a die in battle."))
    if dangers.threats and weapon.hits:
        shield, stops = situation.interceptions[plan.power], chance_to_intercept(weapon.hits)
        deterrent = situation.missile_of[plan.power], situation.salvos[plan.power]
        before = dangers.cost(shield, *deterrent)
        threat = plan.rules.name(dangers.threats[0].rival)
        for more in (n for n in _SHIELDS if n <= plan.room(kind)):
            saved = before - dangers.cost(shield + more * stops, *deterrent)
            options.append(Need(more, (saved + die) / more, f"To stop the missiles of {threat}."))
    return max(options, key=partial(_net_value, plan, kind))


def _net_value(plan: Plan, kind: str, need: Need) -> float:
    return need.number * (need.each - _net_cost(plan, kind))


def kept(plan: Plan, wanted: dict[str, Need]) -> dict[str, int]:
    """How many of each weapon are not for sale."""
    usual = max(len(homes) for homes in plan.situation.homes.values())
    return {kind: min(plan.has(kind), usual) + need.number for kind, need in wanted.items()}


def _net_cost(plan: Plan, kind: str) -> float:
    weapon = plan.rules.weapons[kind]
    materials = weapon.minerals * plan.values.supply["minerals"]
    return weapon.price + materials - plan.values.at_detente(weapon.price)


def safest_base(plan: Plan) -> str:
    """A home, unless a rival's salvo could cover them all and a strong force stands elsewhere."""
    situation = plan.situation
    salvo = max((situation.salvos[rival] for rival in situation.rivals), default=0)
    exposed = salvo - situation.interceptions[plan.power] >= len(situation.homes[plan.power])

    def safety(area: str) -> tuple[bool, bool, int, int]:
        foes = sum(
            situation.holder(link) in situation.rivalry for link in situation.board.links(area)
        )
        home = situation.board.areas[area].home == plan.power
        firepower = situation.firepower(plan.forces.get(area, {}))
        return exposed and not home and firepower >= _STRONG_FORCE, home, -foes, firepower

    return max(filter(plan.can_build_in, situation.bases), key=safety, default="")


def research_weapons(plan: Plan, wanted: dict[str, Need]) -> None:
    situation, rules = plan.situation, plan.rules
    site = safest_base(plan)
    if not (situation.may("research") and site and situation.turn >= rules.turn.first_research):
        return
    known = plan.view.public.seats[plan.power].researched
    held = sum(len(private.companies) for private in situation.guess.private.values())
    deck = len(rules.board.companies) - held + sum(rules.search.cards.values())
    projects, begun = [], [order.weapon for order in plan.orders(forms.Research)]
    for kind in (*situation.missile_kinds, *situation.satellite_kinds):
        copies = rules.search.cards.get(rules.weapons[kind].card, 0)
        if kind not in {*known, *begun} and copies and situation.turns_left > 1:
            cards = (deck + 1) / (copies + 1)
            need = wanted.get(kind, _NO_NEED)
            use = _net_value(plan, kind, need)
            sales = trade_income(plan, kind) - max(
                (trade_income(plan, k) for k in known), default=0
            )
            gain = use + max(0, sales) - cards * rules.search.card_price
            reason = need.reason if use > sales else f"Selling them should earn {about(sales)}."
            projects.append((gain, kind, cards, reason))
    roles = set()
    for gain, kind, cards, reason in sorted(projects, reverse=True):
        if gain > 0 and rules.weapons[kind].role not in roles:
            roles.add(rules.weapons[kind].role)
            research(plan, kind, site, cards, gain, reason)


def research(plan: Plan, kind: str, area: str, cards: float, gain: float, reason: str) -> None:
    rules, weapon = plan.rules, plan.rules.weapons[kind]
    site = rules.site_for(weapon.role) if weapon.role == "satellite" and not weapon.site else None
    lacks_site = site and site not in plan.situation.owned
    paid_site = weapon.site or (site if lacks_site else None)
    outlay = weapon.price + (rules.units[paid_site].price if paid_site else 0)
    search = ceil(1.5 * cards) * rules.search.card_price
    if not (plan.room(kind) and plan.spend(outlay + search, {"minerals": weapon.minerals})):
        return
    if site and lacks_site:
        plan.add(forms.BuildUnits(up_to({site: 1}), area), f"To launch {weapon.plural} from.")
        plan.sites_built[site] = 1
    plan.satellites_built += weapon.role == "satellite" and not weapon.site
    limit = min(MAX_MONEY, 2 * search) or None
    plan.add(forms.Research(kind, limit, area if weapon.site else ""), reason, gain)


def build_weapons(plan: Plan, wanted: dict[str, Need], area: str) -> None:
    known = plan.view.public.seats[plan.power].researched
    for kind, need in sorted(wanted.items(), key=lambda item: -item[1].each):
        if kind not in known or not area:
            continue
        weapon, site = plan.rules.weapons[kind], plan.rules.site_for(plan.rules.weapons[kind].role)
        count = min(need.number, plan.room(kind))
        count = min(count, plan.has("minerals") // weapon.minerals) if weapon.minerals else count
        site_price = plan.rules.units[site].price if site else 0
        count = max(0, min(count, plan.budget() // max(1, weapon.price + site_price)))
        if site:
            if weapon.role == "missile":
                held = sum(map(plan.has, plan.situation.missile_kinds))
                _build_sites(plan, site, held + count, area)
            else:
                busy = plan.satellites_built
                count = min(count, _build_sites(plan, site, busy + count, area) - busy)
        build_weapon(plan, kind, count, need.reason, count * (need.each - _net_cost(plan, kind)))


def _build_sites(plan: Plan, site: str, wanted: int, area: str) -> int:
    """Build up to the number wanted, and return how many there will be."""
    unit, owned = plan.rules.units[site], plan.sites(site)
    count = min(wanted, unit.limit or wanted) - owned
    if count > 0 and plan.spend(count * unit.price):
        reason = f"Each {unit.launches} needs one."
        plan.add(forms.BuildUnits(up_to({site: count}), area), reason, count * unit.price)
        plan.sites_built[site] = plan.sites_built.get(site, 0) + count
        return owned + count
    return owned
