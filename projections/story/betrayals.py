"""The broken pacts and the defaults, each with what it cost its victim."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from ledger.game import events as ev
from ledger.game.accounts import Counts, plus
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.rules.valuation import price_of
from projections.story.chances import percent
from projections.story.dealings import Passage, spell_items
from projections.story.model import Betrayal, Chances
from projections.text.sentences.words import Words, printable

MOST_TOLD = 5
_DEEDS: dict[ev.Hostility, str] = {
    "attack": "attacking {}",
    "raid": "bombing {}",
    "missiles": "firing missiles at {}",
    "duel": "attacking a satellite",
    "envirowar": "waging envirowar on {}",
    "occupation": "occupying {}",
    "assassin": "sending an assassin",
    "spy": "sending a spy",
    "saboteur": "sending a saboteur",
}


@dataclass
class _Case:
    event: ev.PactBroken | ev.DealDefaulted | ev.DefaultAnnounced
    victim: str = ""
    """Empty for a default of which only the public side is in view."""
    lost: Counts = field(default_factory=dict)
    forfeit: int = 0


class BetrayalTracker:
    """A breach is charged with what its victim loses to the betrayer in the rest of the turn."""

    def __init__(self, view: State) -> None:
        self._view = view
        self._cases: list[_Case] = []
        self._breaches: dict[tuple[str, str], _Case] = {}
        """This turn's, by betrayer and victim."""
        self._previous: ev.Event | None = None

    def record(self, event: ev.Event, passages: Iterable[Passage]) -> None:
        match event:
            case ev.PactBroken() if (event.power, event.partner) not in self._breaches:
                self._cases.append(_Case(event, event.partner))
                self._breaches[event.power, event.partner] = self._cases[-1]
            case ev.ForfeitPaid():
                self._breaches[event.power, event.partner].forfeit += event.amount
            case ev.DealDefaulted():
                self._cases.append(_Case(event, event.partner, event.owed))
            case ev.DefaultAnnounced() if not isinstance(self._previous, ev.DealDefaulted):
                self._cases.append(_Case(event))
            case ev.TurnEnded():
                self._breaches = {}
        self._previous = event
        for giver, how, taker, items in passages:
            if how == "lost" and (case := self._breaches.get((taker, giver))):
                case.lost = plus(case.lost, items)

    def betrayals(self, prices: Counts, chart: Sequence[Chances]) -> list[Betrayal]:
        """Those that cost their victims most, the costliest first."""
        found = [self._told(case, prices, chart) for case in self._cases]
        return sorted(found, key=lambda betrayal: -betrayal.value)[:MOST_TOLD]

    def _told(self, case: _Case, prices: Counts, chart: Sequence[Chances]) -> Betrayal:
        view, event = self._view, case.event
        name = Words(view.rules).name
        lost, victim = spell_items(view, case.lost), name(case.victim)
        text = f"In turn {event.turn}, {name(event.power)} "
        if isinstance(event, ev.PactBroken):
            deed = _DEEDS[event.act].format(event.area)
            text += f"broke its {'secret ' * event.secret}pact with {victim} by {deed}."
            text += f" That cost {victim} {lost}." * bool(case.lost)
            text += f" The forfeit was {money(case.forfeit)}." * bool(case.forfeit)
        elif isinstance(event, ev.DealDefaulted):
            text += f"{'refused' if event.refused else 'failed'} to pay {victim} {lost}."
        else:
            text += "defaulted on a deal."
        before = [each.powers[event.power] for each in chart if each.seq < event.seq][-1:]
        after = [each.powers[event.power] for each in chart if each.seq > event.seq][:1]
        if len(ends := dict.fromkeys(map(percent, before + after))) == 2:
            text += f" Over that turn, {name(event.power)}'s chance went from {' to '.join(ends)}."
        return Betrayal(
            event.seq,
            event.turn,
            "breach" if isinstance(event, ev.PactBroken) else "default",
            event.power,
            case.victim,
            price_of(view.rules, case.lost, prices),
            printable(text),
        )
