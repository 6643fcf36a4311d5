"""Trades that run over time: what the wait is worth, how much to risk, and loans to offer."""

from collections.abc import Iterator
from itertools import accumulate, pairwise

from ledger.bots.dealing.prices import cash, due_in, value_of
from ledger.bots.dealing.trust import LONGEST, bad_record, credit_limit
from ledger.bots.planner.plan import Plan
from ledger.game.board import RESOURCES
from ledger.game.deals import Deal, Thing
from ledger.game.ruleset import money
from ledger.orders.forms import Trade
from ledger.rules.economy.trades import terms
from ledger.rules.economy.upkeep import upkeep_due

_LENDERS_RATE, _OFFERED_RATE, _BORROWERS_RATE = 0.4, 0.65, 0.9
"""As parts of the bank's rate: the least that a bot takes, what it offers, and the most it pays."""
_WORKING_CASH = 0.6
"""What a turn's orders usually cost, as a part of the starting cash."""
_MOST_DEBT = 1 / 3
"""What a bot will owe to other powers, as a part of the bank's limit."""
_TERM = 3


def turns_of(deal: Deal) -> list[int]:
    """When things change hands, beginning with 0 for at once."""
    return sorted({0, *(thing.turn for thing in deal.give + deal.get)})


def _balances(plan: Plan, deal: Deal) -> Iterator[tuple[int, float]]:
    """For each wait, its length and how far the bot is ahead. Below zero, it is at risk."""
    power, turns = plan.power, turns_of(deal)

    def worth(party: str, turn: int) -> float:
        things = due_in(deal.given_by(party), turn)
        return sum(value_of(plan, t, party == power) for t in things if _has_price(t))

    ahead = accumulate(worth(deal.other(power), turn) - worth(power, turn) for turn in turns)
    waits = (end - (start or deal.turn) for start, end in pairwise(turns))
    return zip(waits, ahead, strict=False)


def _has_price(thing: Thing) -> bool:
    """A bot may take over a seat whose deals hold property."""
    return thing.sort not in ("company", "territory")


def _risk(plan: Plan, deal: Deal) -> float:
    """The most that the bot would lose by a default."""
    return max([0, *(-ahead for _, ahead in _balances(plan, deal))])


def _credit_left(plan: Plan, partner: str, last_due: int) -> int:
    deals = [d for d in plan.situation.promises.deals if partner in d.parties and d.next_due]
    at_risk = sum([_risk(plan, deal) for deal in deals])
    return max(0, int(credit_limit(plan, last_due) - at_risk))


def _owed(plan: Plan) -> int:
    return sum(t.count for t in plan.situation.promises.owed if t.sort == "cash")


def _idle_cash(plan: Plan) -> float:
    """Below zero, it is what the bot will have from the bank."""
    later = sum(
        thing.count
        for thing in plan.situation.promises.owed
        if thing.sort == "cash" and thing.turn > plan.situation.turn
    )
    idle = plan.cash - plan.view.debt(plan.power) - _WORKING_CASH * plan.rules.start.cash
    return idle if idle < 0 else max(0, idle - later)


def interest(plan: Plan, deal: Deal) -> float:
    """What the bot saves at the bank while it is ahead, less what it asks for being behind."""
    rate, need = plan.rules.money.interest_percent / 100, max(0, -_idle_cash(plan))
    return rate * sum(
        turns * (min(ahead, need) * _BORROWERS_RATE if ahead > 0 else ahead * _LENDERS_RATE)
        for turns, ahead in _balances(plan, deal)
    )


def objection(plan: Plan, deal: Deal) -> str:
    """Why the bot would not make a trade over time, at any price."""
    if any(t.turn and t.sort not in ("cash", "resource") for t in deal.give + deal.get):
        return "Only money and supplies may fall due later."
    return _too_risky(plan, deal) or _too_binding(plan, deal)


def _too_risky(plan: Plan, deal: Deal) -> str:
    situation, partner, last = plan.situation, deal.other(plan.power), turns_of(deal)[-1]
    if not (risk := _risk(plan, deal)):
        return ""
    if record := bad_record(plan, partner):
        return f"{record} I give you no credit."
    if 2 * len(situation.homes[partner]) < len(situation.board.homes(partner)):
        return "You may not last long enough to pay."
    if last > situation.turn + LONGEST:
        return f"I give no credit beyond turn {situation.turn + LONGEST}."
    if risk > (left := _credit_left(plan, partner, last)):
        most = f"at most {money(left)} of" if left else "no"
        return f"I would give you {most} credit until turn {last}."
    lends_cash = any(thing.sort == "cash" for thing in deal.given_by(plan.power))
    return "I cannot spare that." if lends_cash and risk > _idle_cash(plan) else ""


def _too_binding(plan: Plan, deal: Deal) -> str:
    power, situation = plan.power, plan.situation
    promised = terms(deal.owed_by(power))
    if "cash" in promised and promised["cash"] + _owed(plan) > _most_debt(plan):
        return "I will not owe so much."
    incoming = [t for d in (*situation.promises.deals, deal) for t in d.owed_by(d.other(power))]
    outgoing = (*situation.promises.owed, *deal.owed_by(power))
    for turn in turns_of(deal)[1:]:
        gives, gets = (terms([t for t in side if t.turn == turn]) for side in (outgoing, incoming))
        for resource in RESOURCES:
            output = min(plan.storage(), situation.output[power][resource])
            if gives.get(resource, 0) > output // 2:
                return f"I could not be sure of so much {resource} in turn {turn}."
            if gets.get(resource, 0) > plan.storage() - output:
                return f"I would have no room for so much {resource} in turn {turn}."
    return ""


def _most_debt(plan: Plan) -> float:
    return _MOST_DEBT * plan.rules.money.debt_limit


def propose(plan: Plan, partner: str) -> Trade | None:
    """Whichever of the two has idle cash lends to the one who pays the bank."""
    situation, guess, rules = plan.situation, plan.situation.guess, plan.rules
    ours, due = _idle_cash(plan), situation.turn + _TERM
    step = max(1, rules.money.loan_step // 4)
    theirs, working = guess.cash(partner) - guess.debt(partner), _WORKING_CASH * rules.start.cash
    if abs(ours) < 2 * step or (ours < 0 and theirs < working):  # Upkeep is slow to work out.
        return None
    gap = theirs - upkeep_due(guess, partner) - working
    amount = min(abs(ours), abs(gap), _credit_left(plan, partner, due)) // step * step
    rate = rules.money.interest_percent / 100 * _OFFERED_RATE
    if ours * gap >= 0 or amount < 2 * step or not rate:
        return None
    lent, repaid = (cash(amount),), (cash(amount * (1 + rate * _TERM), due),)
    return Trade(partner, lent, repaid) if ours > 0 else Trade(partner, repaid, lent)
