"""How a game ended."""

from msgspec import Struct

from ledger.game.ruleset import Ruleset, money
from ledger.game.state import Ending
from ledger.util.control_characters import without_controls
from ledger.util.phrases import listed, stopped

_ENDINGS = {
    "detente": "The game ended in Détente",
    "conquest": "The game ended with the last power standing",
    "nuclear winter": "The game ended in nuclear winter",
    "ruling": "The game master ended the game",
}


class Result(Struct, frozen=True):
    how: str
    verdict: str
    amendment: str = ""
    """If a ruling has changed the result: what it was at first, and why."""

    @property
    def sentence(self) -> str:
        return f"{self.how}: {self.verdict}. {self.amendment}".rstrip()


def result(ending: Ending, rules: Ruleset, *, with_reason: bool = True) -> Result:
    winners = " and ".join(map(rules.name, ending.winners))
    verdict = f"{winners} {'share the win' if len(ending.winners) > 1 else 'wins'}"
    verdict = verdict if winners else "everyone loses"
    return Result(
        _ENDINGS[ending.how], verdict, amendment_of(ending, rules, with_reason=with_reason)
    )


def amendment_of(ending: Ending | None, rules: Ruleset, *, with_reason: bool = True) -> str:
    """Empty unless a ruling has amended the result."""
    if not (ending and (amendment := ending.amendment)):
        return ""
    winners = listed(map(rules.name, amendment.first_winners), "nobody")
    scores = [
        f"{rules.name(power)} was worth {money(first)}"
        for power, first in amendment.first_worth.items()
        if first != ending.worth[power]
    ]
    first = listed([f"{winners} won", *scores])
    told = f"The ruling e{amendment.ruling} amended the result: as played, {first}."
    return (
        without_controls(f'{told} Its reason: "{stopped(amendment.reason)}"')
        if with_reason
        else told
    )
