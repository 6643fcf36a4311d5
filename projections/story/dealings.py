"""Who gave, sold, paid or lost what to whom, for an argument over who made whom the winner."""

from collections.abc import Iterator

from ledger.game import events as ev
from ledger.game.accounts import BANK, Counts, locate, minus, plus
from ledger.game.state import State
from ledger.rules.economy.trades import PROPERTY_RULE, terms
from ledger.rules.valuation import price_of
from ledger.util.phrases import listed
from projections.statistics.projection import credited_sides, owner_of
from projections.story.model import Dealing, How
from projections.text.sentences.words import Words

Passage = tuple[str, How, str, Counts]
"""The giver, how, the taker, and what."""
_HAND_SIZE = "cards"


class DealingTracker:
    """Call `record` after each event is applied to the view."""

    def __init__(self, view: State) -> None:
        self._view, self._powers = view, set(view.terms.players)
        self._items: dict[tuple[str, How, str], Counts] = {}
        self._events: dict[tuple[str, How, str], dict[int, None]] = {}
        self._firer = ""
        """Of the latest nuke, which the events of its damage do not name."""

    def record(self, event: ev.Event) -> list[Passage]:
        """Returns what the event passed from one power to another."""
        if isinstance(event, ev.NukeDetonated):
            self._firer = event.power
        passages = []
        for giver, how, taker, items in self._passages(event):
            if items and giver != taker and {giver, taker} <= self._powers:
                key = giver, how, taker
                self._items[key] = plus(self._items.get(key, {}), items)
                self._events.setdefault(key, {})[event.seq] = None
                passages.append((*key, items))
        return passages

    def dealings(self, prices: Counts) -> list[Dealing]:
        """The most valuable first."""
        rules = self._view.rules
        found = [
            Dealing(
                *key,
                items,
                spell_items(self._view, items),
                price_of(rules, items, prices),
                list(self._events[key]),
            )
            for key, items in self._items.items()
        ]
        return sorted(found, key=lambda dealing: -dealing.value)

    def _passages(self, event: ev.Event) -> Iterator[Passage]:
        match event:
            case ev.ForfeitPaid():
                yield event.power, "paid", event.partner, minus({"cash": event.amount}, {})
            case ev.CompaniesCaptured() if event.rule == PROPERTY_RULE:
                yield event.loser, "ceded", event.power, dict.fromkeys(event.companies, 1)
            case ev.ControlChanged() if event.rule == PROPERTY_RULE:
                pass  # The trade names the territory.
            case ev.DealPaid():
                yield event.power, "paid", event.partner, event.gave
                yield event.partner, "paid", event.power, event.got
            case ev.TradeSettled():
                yield self._side(event.deal, event.power, event.partner, event.gave, event.got)
                yield self._side(event.deal, event.partner, event.power, event.got, event.gave)
            case ev.ControlChanged():
                taker = self._firer if event.rule == "strategic.nukes" else event.power
                yield event.previous, "lost", taker, {event.area: 1}
            case ev.CompaniesDestroyed():
                yield event.power, "lost", self._firer, dict.fromkeys(event.companies, 1)
            case ev.OfficerCaptured():
                yield event.power, "lost", event.captor, {event.officer: 1}
            case ev.AssassinationAttempted(outcome="killed" | "both died"):
                yield event.victim, "lost", event.power, {event.officer: 1}
            case ev.HoldingsChanged() | ev.PositionSet() | ev.SecretsSet():
                pass  # The first repeats a secret event, and the others are no part of play.
            case _ if event.transfers:
                yield from self._losses(event)

    def _side(self, number: int, giver: str, taker: str, given: Counts, got: Counts) -> Passage:
        """What is still to come counts as got."""
        deals = (deal for deal in self._view.deals() if deal.seq == number)
        owed = terms([thing for deal in deals for thing in deal.owed_by(taker)])
        is_loan = not got and not owed.keys().isdisjoint(given)
        return giver, "lent" if is_loan else _how(given, plus(got, owed)), taker, given

    def _losses(self, event: ev.Event) -> Iterator[Passage]:
        """What a rival took, and what it destroyed."""
        rules = self._view.rules
        for transfer in event.transfers:
            if transfer.source == BANK or transfer.item == _HAND_SIZE:
                continue
            owner, lost = owner_of(rules, transfer.source), {transfer.item: transfer.count}
            if transfer.sink != BANK:
                yield owner, "lost", owner_of(rules, transfer.sink), lost
            elif event.loss_cause and locate(transfer.source).book not in ("vault", "hand"):
                enemies = (side for side in credited_sides(self._view, event) if side != owner)
                yield owner, "lost", next(enemies, ""), lost


def _how(given: Counts, got: Counts) -> How:
    if not got:
        return "gave"
    return "paid" if given.keys() == {"cash"} else "sold" if got.keys() == {"cash"} else "traded"


def spell_items(view: State, items: Counts) -> str:
    words, officers, board = Words(view.rules), view.public.officers, view.rules.board

    def spell(item: str, count: int) -> str:
        times = f" ({count} times)" * (count > 1)
        if item in officers:
            return f"{officers[item].rank.capitalize()} {item}{times}"
        if item in board.areas:
            return item + times
        return words.thing(item, count) + times * (item in board.companies)

    return listed(spell(item, count) for item, count in items.items())
