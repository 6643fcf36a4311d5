"""Stage 6: research, and building the missiles and satellites that the bot wants to keep."""

from math import ceil
from typing import NamedTuple

from ledger.bots.planner.plan import Plan, about, up_to
from ledger.bots.planner.tactics import missiles
from ledger.bots.planner.tactics.arms_trade import build_weapon, trade_income
from ledger.game.ruleset import GAS_SUITS
from ledger.orders import forms
from ledger.orders.cursor import MAX_MONEY
from ledger.rules.war.interception import chance_to_intercept

_STRONG_FORCE = 4


class Need(NamedTuple):
    """How many of a weapon the bot wants in all, and what each one that it lacks is worth."""

    number: int
    each: float
    reason: str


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
    deck = [card for card in rules.cards.values() if card.deck == "weapons"]
    best = max((rules.cards[name].points for name in situation.cards(*GAS_SUITS)), default=0)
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
    """The missile and the satellite that the bot would keep. It prefers what it has researched."""
    situation, weapons = plan.situation, plan.rules.weapons
    known = plan.view.public.seats[plan.power].researched
    found = {}
    if situation.turns_left and situation.missile_kinds:
        kind = max(situation.missile_kinds, key=lambda k: (k in known, weapons[k].neutron))
        found[kind] = _missile_need(plan, kind, 1 if kind in known else 2)
    if situation.turns_left and situation.satellite_kinds:
        kind = max(
            situation.satellite_kinds, key=lambda k: weapons[k].hits / max(1, weapons[k].price)
        )
        found[kind] = _satellite_need(plan, kind)
    return found


def _home_value(plan: Plan) -> float:
    homes = plan.situation.homes[plan.power]
    return max((plan.values.defending(home) for home in homes), default=0)


def _threats(plan: Plan) -> dict[str, int]:
    """The salvo that each rival with missiles could soon have ready."""
    situation, seats = plan.situation, plan.view.public.seats
    return {
        rival: situation.salvos[rival] + 1
        for rival in situation.rivals
        if any(
            k in seats[rival].researched or plan.view.stock(rival, k)
            for k in situation.missile_kinds
        )
    }


def _surprise(plan: Plan, threats: dict[str, int]) -> float:
    """How many missiles the bot must stop to keep a home, if a rival builds all that he can."""
    situation = plan.situation
    minerals = max(1, min(plan.rules.weapons[k].minerals for k in situation.missile_kinds))
    landing = (
        min(plan.rules.market.storage, salvo + situation.output[rival]["minerals"] // minerals)
        - situation.champions.stop(plan.power, rival)
        for rival, salvo in threats.items()
    )
    return max(landing) - len(situation.homes[plan.power]) + 1


def _conquest_risk(plan: Plan) -> float:
    """The bot's wealth, as a stake on each of its homes."""
    situation = plan.situation
    return (
        situation.style.survival
        * situation.worth[plan.power]
        / max(1, len(situation.homes[plan.power]))
    )


def _missile_need(plan: Plan, kind: str, delay: int) -> Need:
    situation, options = plan.situation, [Need(0, 0, "")]
    if threats := _threats(plan):
        shield = max(situation.interceptions[rival] for rival in threats)
        homes = max(len(situation.homes[rival]) for rival in threats)
        through = min(homes, max(threats.values()))
        value = situation.style.deterrence * (_home_value(plan) + _conquest_risk(plan))
        count = through + ceil(shield)
        options.append(Need(count, value * through / count, "Missiles in silos deter a strike."))
    if situation.may("attack") and situation.turns_left >= delay:
        for strike in missiles.strikes(plan, {kind: plan.storage()}, delay):
            if missiles.net_gain(plan, strike) > 0:
                each = situation.style.strike_still_open**delay * strike.gain / strike.shots
                target = plan.rules.name(situation.holder(strike.areas[0]))
                options.append(Need(strike.shots, each, f"{target} is open to a strike."))
    cost = _net_cost(plan, kind)
    return max(options, key=lambda need: need.number * (need.each - cost))


def _satellite_need(plan: Plan, kind: str) -> Need:
    weapon, options = plan.rules.weapons[kind], [Need(0, 0, "")]
    if weapon.battle_die:
        options.append(Need(1, 0.5 * _die_value(plan), "It adds a die in battle."))
    if (threats := _threats(plan)) and weapon.hits:
        stops = chance_to_intercept(weapon.hits)
        count = round(max(threats.values()) / stops)
        stake = _home_value(plan) + _conquest_risk(plan)
        each = plan.situation.style.risk_of_strike * stake * stops + options[-1].each / count
        count = min(count, plan.storage())
        options.append(Need(count, each, "To stop the rivals' missiles."))
        against_surprise = min(ceil(_surprise(plan, threats) / stops), plan.storage())
        if against_surprise > count:
            style = plan.situation.style
            saved = style.risk_of_surprise * stake * len(plan.situation.homes[plan.power])
            reason = "A rival could build enough missiles in one turn to take all your homes."
            options.append(
                Need(against_surprise, (count * each + saved) / against_surprise, reason)
            )
    cost = _net_cost(plan, kind)
    return max(options, key=lambda need: need.number * (need.each - cost))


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
    projects = []
    for kind in (*situation.missile_kinds, *situation.satellite_kinds):
        copies = rules.search.cards.get(rules.weapons[kind].card, 0)
        if kind not in known and copies and situation.turns_left > 1:
            cards = (deck + 1) / (copies + 1)
            need = wanted.get(kind, Need(0, 0, ""))
            use = need.number * (need.each - _net_cost(plan, kind))
            sales = trade_income(plan, kind) - max(
                (trade_income(plan, k) for k in known), default=0
            )
            gain = use + max(0, sales) - cards * rules.search.card_price
            reason = need.reason if use > sales else f"Selling them should earn {about(sales)}."
            projects.append((gain, kind, cards, reason))
    for gain, kind, cards, reason in sorted(projects, reverse=True)[:1]:
        _research(plan, kind, site, cards, gain, reason)


def _research(plan: Plan, kind: str, area: str, cards: float, gain: float, reason: str) -> None:
    rules, weapon = plan.rules, plan.rules.weapons[kind]
    site = rules.site_for(weapon.role)
    if gain <= 0 or not plan.room(kind):
        return
    if (
        weapon.role == "satellite"
        and site
        and not weapon.site
        and not plan.view.owned(plan.power, site)
    ):
        # Research opens the stage, so the site has to be there a turn earlier.
        if plan.spend(rules.units[site].price):
            order = forms.BuildUnits(up_to({site: 1}), area)
            plan.add(order, f"To launch {weapon.plural} from, next turn.", gain / 2)
        return
    outlay = weapon.price + (rules.units[weapon.site].price if weapon.site else 0)
    search = ceil(1.5 * cards) * rules.search.card_price
    if plan.spend(outlay + search, {"minerals": weapon.minerals}):
        limit = min(MAX_MONEY, 2 * search) or None
        plan.add(forms.Research(kind, limit, area if weapon.site else ""), reason, gain)


def build_weapons(plan: Plan, wanted: dict[str, Need], area: str) -> None:
    known = plan.view.public.seats[plan.power].researched
    for kind, need in sorted(wanted.items(), key=lambda item: -item[1].each):
        if kind not in known or not area:
            continue
        weapon, site = plan.rules.weapons[kind], plan.rules.site_for(plan.rules.weapons[kind].role)
        count = min(need.number - plan.has(kind), plan.room(kind))
        count = min(count, plan.has("minerals") // weapon.minerals) if weapon.minerals else count
        site_price = plan.rules.units[site].price if site else 0
        count = max(0, min(count, plan.budget() // max(1, weapon.price + site_price)))
        if site:
            missile = weapon.role == "missile"
            sites = min(need.number, plan.has(kind) + count) if missile else count
            ready = _build_sites(plan, site, sites, area)
            count = count if missile else min(count, ready)
        build_weapon(plan, kind, count, need.reason, count * (need.each - _net_cost(plan, kind)))


def _build_sites(plan: Plan, site: str, wanted: int, area: str) -> int:
    """Build up to the number wanted, and return how many there will be."""
    unit, owned = plan.rules.units[site], plan.view.owned(plan.power, site)
    count = min(wanted, unit.limit or wanted) - owned
    if count > 0 and plan.spend(count * unit.price):
        reason = f"Each {unit.launches} needs one."
        plan.add(forms.BuildUnits(up_to({site: count}), area), reason, count * unit.price)
        plan.sites_built[site] = count
        return owned + count
    return owned
