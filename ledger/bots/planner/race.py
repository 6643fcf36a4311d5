"""Who is likely to win, and how an exchange of blows would change that.

Money alone misjudges missiles: ruining a straggler gains nothing, and stopping a runaway leader is
worth almost any price.
"""

from collections.abc import Mapping
from math import exp, log

from ledger.game.records import Record

_DOUBT_AT_THE_END, _DOUBT_A_TURN = 0.06, 0.014
"""How far the final worths may yet stray, as parts of the best prospect."""
_FAR_BEHIND = 10
"""In spreads. However far behind a power is, it keeps the little hope that it has here."""
_CLEAR_LEAD, _CLEAR_AT_THE_END = 0.35, 0.2
"""Parts of the way from an equal chance to a certain win. Late in a game any leader is a danger."""
_ENDGAME = 4
_TINY = 1e-9


class Harm(Record, frozen=True):
    loss: float = 0.0
    """In money at the end of the game. A gain is below zero."""
    fall: float = 0.0
    """The chance of being put out."""


class Race:
    def __init__(self, prospects: Mapping[str, float], turns_left: int) -> None:
        """`prospects` is the worth that each power can expect at the end."""
        best = max(prospects.values(), default=0)
        self.spread = max(1.0, best * (_DOUBT_AT_THE_END + _DOUBT_A_TURN * turns_left))
        """The money that multiplies a power's odds of winning by e."""
        odds = {
            p: exp(max(-_FAR_BEHIND, (own - best) / self.spread)) for p, own in prospects.items()
        }
        total, early = sum(odds.values()), min(1, turns_left / _ENDGAME)
        self._clear_lead = early * _CLEAR_LEAD + (1 - early) * _CLEAR_AT_THE_END
        self.chances = {power: own / total for power, own in odds.items()}

    def lead(self, power: str) -> float:
        """From 0, for an equal chance or less, to 1 for a certain win."""
        powers = len(self.chances)
        return max(0, powers * self.chances[power] - 1) / max(1, powers - 1)

    def clearness(self, power: str) -> float:
        """How near a power is to being the clear leader, which is 1."""
        return min(1, self.lead(power) / self._clear_lead) ** 2

    def chance_after(self, power: str, own: Harm, rival: str, theirs: Harm) -> float:
        """A power's chance of winning, once it and one rival have suffered so."""
        chances = self.chances
        rest = max(0, 1 - chances[power] - chances[rival])
        ours = chances[power] * self._kept(own.loss)
        his = chances[rival] * self._kept(theirs.loss)
        with_him, without_him = ours / (ours + rest + his), ours / (ours + rest)
        return (1 - own.fall) * (with_him + theirs.fall * (without_him - with_him))

    def _kept(self, loss: float) -> float:
        return exp(max(-_FAR_BEHIND, min(_FAR_BEHIND, -loss / self.spread)))

    def in_money(self, power: str, chance: float) -> float:
        """The gain that would give a power this chance of winning."""
        return self.spread * (_log_odds(chance) - _log_odds(self.chances[power]))


def _log_odds(chance: float) -> float:
    return log((chance + _TINY) / (1 - chance + _TINY))
