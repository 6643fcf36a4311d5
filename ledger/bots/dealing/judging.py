"""A bot's answer to an offer, with its reason."""

from typing import NamedTuple

from ledger.bots.dealing import loans, pacts
from ledger.bots.dealing.prices import due_in, value_of
from ledger.bots.planner.plan import Plan, about
from ledger.game.deals import Deal, Things
from ledger.rules.economy.trades import terms


class Verdict(NamedTuple):
    accepted: bool
    reason: str


def judge(plan: Plan, deal: Deal) -> Verdict:
    """The reason tells only what is in the plan's view."""
    power = plan.power
    if deal.kind == "trade" and not deal.given_by(power):
        is_gift = bool(deal.given_by(deal.other(power)))
        return Verdict(is_gift, "Thank you." if is_gift else "It moves nothing.")
    if objection := _objection(plan, deal):
        return Verdict(False, objection)
    if deal.kind == "pact":
        return Verdict(True, "We both have better uses for our forces.")
    return _weigh(plan, deal)


def _objection(plan: Plan, deal: Deal) -> str:
    """What no better price would mend."""
    situation, power, partner = plan.situation, plan.power, deal.other(plan.power)
    is_pact, lasts = deal.kind == "pact", bool(deal.until or deal.next_due)
    if not situation.may("pacts" if is_pact else "loans" if lasts else "trades"):
        return "I make no pacts." if is_pact else "I make no such trades."
    if partner in situation.promises.grudges:
        return "You broke your word to me."
    if lasts and not plan.view.public.seats[power].bot:
        return "I only stand in for this power's player, and make no promise for them."
    if lasts and deal.consents.get(partner) == "conditional":
        return "Its condition would bind me and leave you free."
    if is_pact:
        return pacts.objection(plan, deal)
    if any(thing.sort in ("company", "territory") for thing in deal.give + deal.get):
        return "I do not trade land or companies."
    if any(thing.sort == "card" for thing in deal.given_by(power)):
        return "I do not trade my cards, or say which I hold."
    if lasts and (objection := loans.objection(plan, deal)):
        return objection
    lacking = _lacking(plan, deal.given_by(power))
    return lacking and f"I cannot spare {lacking}."


def _weigh(plan: Plan, deal: Deal) -> Verdict:
    partner, turns = deal.other(plan.power), loans.turns_of(deal)
    give, get = deal.given_by(plan.power), deal.given_by(partner)
    cost = sum(value_of(plan, t, giving=True) for turn in turns for t in due_in(give, turn))
    gain = sum(value_of(plan, t, giving=False) for turn in turns for t in due_in(get, turn))
    gain += loans.interest(plan, deal) if deal.next_due else 0
    # Whatever the partner keeps counts against the bot, the more so if he is the one to beat.
    returned = min(terms(side).get("cash", 0) for side in (give, get))
    wanted = returned + (cost - returned) * (1 + plan.situation.rivalry.get(partner, 0) / 5)
    if gain > wanted:
        return Verdict(True, "What you give is worth more to me than what you ask.")
    if gain > cost:
        return Verdict(
            False, f"You are too strong to help so cheaply. Add {_top_up(wanted - gain)}."
        )
    return Verdict(False, f"What you ask is worth more to me. Add {_top_up(wanted - gain)}.")


def _top_up(shortfall: float) -> str:
    """Rounded up, so that an offer improved by this much is accepted."""
    return about(shortfall + (100 if shortfall >= 900 else 10)).removeprefix("about ")


def _lacking(plan: Plan, things: Things) -> str:
    """The first thing that the bot could not deliver."""
    view, power = plan.view, plan.power
    for thing in due_in(things, 0):
        name = thing.name
        if thing.sort == "cash":
            held = plan.budget()
        elif thing.sort == "prisoner":
            held = view.public.officers[name].captor == power
        elif thing.sort == "unit":
            stacks = plan.situation.forces.values()
            held = max((units.get(name, 0) for units in stacks), default=0)
            held *= plan.rules.units[name].branch == "vehicle"
        else:
            held = plan.has(name)
        if held < thing.count:
            return "that" if thing.sort == "cash" else plan.rules.count(name, thing.count)
    return ""
