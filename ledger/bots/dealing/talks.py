"""One sitting of a game's bots: they answer what is on offer, and make offers of their own."""

from collections.abc import Callable, Collection, Mapping, Sequence

from msgspec.structs import replace

from ledger.bots.dealing import loans, pacts, trades
from ledger.bots.dealing.judging import Verdict, judge
from ledger.bots.guessing import guess_state
from ledger.bots.planner.packets import restart_plan, start_plan
from ledger.bots.planner.plan import Plan
from ledger.bots.planner.style import Style
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.game.deals import Consent, Deal
from ledger.game.state import PUBLIC, State
from ledger.rules.deals.terms import Proposal, deal_of, impossibility

_OFFER_CHANCE = 0.35
_MOST_MADE = 3
"""A bot makes this many offers in a turn at most, and only one of them to a person."""


class Talks:
    """Each bot is shown its own view, the public record, and the offers made to it."""

    def __init__(
        self,
        state: State,
        record: Callable[[], PublicRecord],
        seed: Callable[[str], bytes],
        styles: Mapping[str, Style],
    ) -> None:
        self._state, self._record, self._seed, self._styles = state, record, seed, styles
        self.deals: dict[int, Deal] = {}
        """As they will stand once the bots have filed. New ones have numbers made up for now."""
        self._plans: dict[tuple[str, str], Plan] = {}
        self._guess: State | None = None

    def view(self, power: str) -> State:
        """A bot's view, with what it has offered and agreed to in these talks."""
        view = self._state.view(power)
        if new := {number: deal for number, deal in self.deals.items() if power in deal.parties}:
            view.private[power] = replace(own := view.private[power], deals=own.deals | new)
        return view

    def opening(self, power: str) -> Plan | None:
        """The start of a bot's plan for that view, if the talks have needed it."""
        return self._plans.get((power, ""))

    def _as_known_to(self, power: str, other: str) -> State:
        """The bot as anyone might guess it, but for its dealings with the other power."""
        self._guess = self._guess or guess_state(self._state.view(PUBLIC), self._record())
        own, view = self.view(power).private[power], self._guess.view(power)
        view.private[power] = replace(
            view.private[power],
            deals={number: deal for number, deal in own.deals.items() if other in deal.parties},
            wronged={rival: turn for rival, turn in own.wronged.items() if rival == other},
        )
        view.public = replace(view.public, pacts=view.public.pacts | self._pacts_to_come(other))
        return view

    def _pacts_to_come(self, power: str) -> dict[int, Deal]:
        """The bots tell each other of the public pacts that they are ready to sign with a power.

        Otherwise he could ask them all at once, and be safe from everyone.
        """
        seats, deals = self._state.public.seats, (*self._state.deals(power), *self.deals.values())
        return {
            deal.seq: deal
            for deal in deals
            if deal.kind == "pact" and not deal.secret and power in deal.parties
            if deal.other(power) in deal.consents and seats[deal.other(power)].bot
        }

    def _plan(self, power: str, outsider: str = "") -> Plan:
        """With an outsider, it holds no secret from him. So no offer can do a spy's work."""
        if (power, outsider) not in self._plans:
            view = self._as_known_to(power, outsider) if outsider else self.view(power)
            rng, style = RandomStream(self._seed(power)), self._styles[power]
            self._plans[power, outsider] = start_plan(view, power, rng, self._record(), style)
        return self._plans[power, outsider]

    def _note(self, deal: Deal, consents: Mapping[str, Consent]) -> None:
        self.deals[deal.seq] = replace(deal, consents=deal.consents | dict(consents))
        for (power, outsider), plan in [*self._plans.items()]:
            if outsider and (power in deal.parties or outsider in deal.parties):
                del self._plans[power, outsider]
            elif power in deal.parties:
                self._plans[power, ""] = restart_plan(plan, self.view(power))

    def answer(self, power: str, offer: Deal) -> Verdict:
        """Judge an offer that is on the ledger."""
        verdict = judge(self._plan(power, offer.other(power)), offer)
        if verdict.accepted:
            self._note(offer, {power: self._acceptance})
        return verdict

    @property
    def _acceptance(self) -> Consent:
        """In a game without `accept`, only a matching line answers an offer."""
        return "firm" if self._state.rules.options.offers else "line"

    def approach(self, power: str, people: Sequence[str], resting: Collection[str]) -> None:
        """Now and then, make one of these people an offer, priced as a reply would be judged.

        He is drawn by lot alone, so that he learns nothing of the bot's dealings with the others.
        """
        if not people:
            return
        rng = RandomStream(self._seed(power), "approach")
        if not rng.chance(_OFFER_CHANCE * len(people)) or (person := rng.pick(people)) in resting:
            return
        plan = self._plan(power, person)
        for order in pacts.propose(plan, person), loans.propose(plan, person), trades.propose(plan):
            if order and order.partner == person and (deal := self._offer(plan, order)):
                self._note(deal, {power: "line"})
                return

    def sound_out(self, power: str, bots: Sequence[str]) -> None:
        """Make other bots the offers that they will take. The rest would only fill the log."""
        style = self._styles[power]
        if not style.barred >= {"pacts", "loans"}:
            partners = [rival for rival in pacts.by_threat(self._plan(power)) if rival in bots]
            for partner in partners:
                # Both must want it, so that each has room left for a pact with a person.
                if pacts.propose(self._plan(partner), power):
                    self._put(power, pacts.propose(self._plan(power), partner))
            for partner in partners:
                self._put(power, loans.propose(self._plan(power), partner))
        if RandomStream(self._seed(power), "offer").chance(_OFFER_CHANCE):
            order = trades.propose(self._plan(power))
            self._put(power, order if order and order.partner in bots else None)

    def _offer(self, plan: Plan, order: Proposal) -> Deal | None:
        """The deal that an order would offer, if the rules allow it and the bot would take it."""
        state, power, turn = self._state, plan.power, self._state.public.turn
        if impossibility(state, power, order, turn):
            return None
        deal = deal_of(state.seq + 1 + len(self.deals), power, order, turn)
        return deal if judge(plan, deal).accepted else None

    def _put(self, power: str, order: Proposal | None) -> None:
        if not order or sum(deal.power == power for deal in self.deals.values()) >= _MOST_MADE:
            return
        deal = self._offer(self._plan(power), order)
        if deal and judge(self._plan(order.partner), deal).accepted:
            answer = self._acceptance if deal.until or deal.next_due else "line"
            self._note(deal, {power: "line", order.partner: answer})
