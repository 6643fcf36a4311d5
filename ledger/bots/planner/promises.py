"""What a bot has promised, what breaking its word would cost, and who has broken theirs."""

from math import inf

from ledger.bots.planner.style import Style
from ledger.game.deals import Deal
from ledger.game.state import State
from ledger.rules.forces.pacts import covers

MEMORY = 10
"""The turns for which a broken promise is held against a power."""
_OUTLAWED = 2
"""The turns after a breach in which every bot goes after the power that made it."""
_CLEARLY = 2
"""A breach must gain this many times what it costs."""
_GOOD_NAME_A_TURN = 1.5
"""What a turn of others' pacts and credit is worth, as a multiple of the opening price."""


class Promises:
    def __init__(self, view: State, power: str, style: Style, turns_left: int) -> None:
        self._style, self._turn = style, view.public.turn
        self.deals = [
            deal
            for deal in view.deals(power)
            if deal.status == "open" or (power in deal.consents and deal.turn == self._turn)
        ]
        """An offer counts from when the bot consents, since it may be accepted at any moment."""
        self.pacts: dict[str, list[Deal]] = {}
        """By partner."""
        for deal in self.deals:
            if deal.kind == "pact":
                self.pacts.setdefault(deal.other(power), []).append(deal)
        self.owed = [thing for deal in self.deals for thing in deal.owed_by(power)]
        wronged = view.private[power].wronged.items()
        self.grudges = {rival for rival, turn in wronged if turn + MEMORY > self._turn}
        self.foes = self.grudges | {
            rival
            for rival, seat in view.public.seats.items()
            if seat.breaches and seat.breaches[-1] + _OUTLAWED >= self._turn
        }
        """Those whom the bot goes after."""
        name = view.rules.market.start * _GOOD_NAME_A_TURN * (turns_left + 4)
        self.word = _CLEARLY * name * max(1.0, style.conquest)
        """What a breach or a default must gain, on top of any forfeit."""

    def price_of_breach(self, rival: str, area: str = "") -> float:
        """What a hostile act must gain. No gain is enough in the round in which the bot signs."""
        is_broken, forfeits = False, 0
        for pact in self.pacts.get(rival, ()):
            if covers(pact, area):
                if self._style.honor and pact.status != "open":
                    return inf
                is_broken, forfeits = True, forfeits + pact.forfeit
        return self._style.honor * self.word + forfeits if is_broken else 0

    def guards(self, rival: str, area: str) -> bool:
        """Whether a forfeit should keep a rival out of an area in the next turn."""
        return rival in self.pacts and any(
            pact.forfeit
            and pact.until > self._turn
            and covers(pact, area)
            and (pact.status == "open" or pact.is_agreed)
            for pact in self.pacts[rival]
        )
