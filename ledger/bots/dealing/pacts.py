"""Pacts: which a bot signs, and which it offers."""

from ledger.bots.dealing.trust import LONGEST, bad_record
from ledger.bots.planner.plan import Plan
from ledger.game.deals import Deal
from ledger.game.ruleset import money
from ledger.orders.forms import Pact

_FORFEIT, _LARGEST_FORFEIT = 3, 10
"""In the bank's loan steps."""
_ENDGAME = 2
"""In the last turns a good name is worth too little to secure a pact."""
_FAVORITE, _AHEAD = 0.5, 1.1
"""A bot keeps its hands free against a rival this likely to lead the rest, and this far ahead."""


def _partners(plan: Plan, power: str) -> set[str]:
    """As far as the bot knows."""
    if power == plan.power:
        return {*plan.situation.promises.pacts}
    return {deal.other(power) for deal in plan.view.deals(power) if deal.kind == "pact"}


def _usual_number(plan: Plan) -> int:
    """A bot seeks this many pacts, and helps nobody to more. It signs one more if it is asked."""
    return len(plan.situation.rivals) // 2


def _last_turn(plan: Plan) -> int:
    """No pact runs into the game's last turn, in which a breach could not be punished."""
    return plan.situation.turn + min(LONGEST - 1, plan.situation.turns_left - 1)


def objection(plan: Plan, deal: Deal) -> str:
    """Why the bot would not sign."""
    partner = deal.other(plan.power)
    return bad_record(plan, partner) or _bad_partner(plan, partner) or _bad_terms(plan, deal)


def _bad_partner(plan: Plan, partner: str) -> str:
    situation, power = plan.situation, plan.power
    if len(situation.rivals) < 2:
        return "Only one of us can win."
    if lost := [home for home in situation.board.homes(power) if situation.holder(home) == partner]:
        return f"You hold {lost[0]}, which is my home."
    if pacts := situation.promises.pacts.get(partner):
        if pacts[-1].status == "offered" and not pacts[-1].is_agreed:
            return "Answer my own offer first."
        return f"We have a pact already. Ask again in turn {pacts[-1].until + 1}."
    if len(_partners(plan, power)) > _usual_number(plan):
        return "I have pacts enough."
    if len(_partners(plan, partner)) >= _usual_number(plan):
        return "You have pacts enough, with those on offer to you."
    is_ahead = situation.worth[partner] > _AHEAD * situation.worth[power]
    if is_ahead and situation.favorites[partner] > _FAVORITE:
        return "You look like winning, and somebody must be free to stop you."
    return ""


def _bad_terms(plan: Plan, deal: Deal) -> str:
    situation, step = plan.situation, plan.rules.money.loan_step
    if deal.secret:
        return "I sign only in public."
    if not situation.turns_left:
        return "In the last turn, a promise costs too little to break."
    if deal.until > _last_turn(plan):
        return f"I would sign only until turn {_last_turn(plan)}."
    if ours := [area for area in deal.exceptions if situation.holder(area) == plan.power]:
        return f"It must cover {ours[0]}."
    if deal.forfeit > _LARGEST_FORFEIT * step:
        return f"I would stake at most {money(_LARGEST_FORFEIT * step)}."
    is_late = deal.until > situation.turn + situation.turns_left - _ENDGAME
    if is_late and deal.forfeit < _FORFEIT * step:
        return f"So near the end, I want a forfeit of {money(_FORFEIT * step)}."
    return ""


def propose(plan: Plan, partner: str) -> Pact | None:
    is_early = plan.situation.turn < plan.rules.turn.first_attack
    is_last = not plan.situation.turns_left
    if is_early or is_last or len(_partners(plan, plan.power)) >= _usual_number(plan):
        return None
    return Pact(partner, _last_turn(plan), forfeit=_FORFEIT * plan.rules.money.loan_step)


def by_threat(plan: Plan) -> list[str]:
    """The rivals, beginning with the one who has most force on the bot's borders."""
    situation = plan.situation
    threats = {rival: 3 * (1 + situation.salvos[rival]) for rival in situation.rivals}
    ours = {area for area in situation.public.control if situation.holder(area) == plan.power}
    for area, (owner, units) in situation.enemies.items():
        if owner in threats and not ours.isdisjoint(situation.board.links(area)):
            threats[owner] += situation.firepower(units)
    return sorted(threats, key=lambda rival: -threats[rival] * (0.5 + plan.rng.fixed(rival)))
