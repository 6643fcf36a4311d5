"""Every deal that a viewer knows of, with how it ended, and who has kept their word."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ledger.game import events as ev
from ledger.game.deals import Deal
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.service.reading.deals import deal_events
from ledger.service.reading.moments import When
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.viewers import WIDEST_VIEW
from projections.text.deals.live import deal_row, dues, live_row
from projections.text.deals.model import DealRow, Deals, Status, Word
from projections.text.sentences.deals import act_of
from projections.text.sentences.words import Words

_LAPSES = {
    "unanswered": "It was not accepted.",
    "undeliverable": "It could not be carried out.",
    "elimination": "One of the two was eliminated.",
}


def game_deals(
    ledger: LedgerReader, game: str, at: When = None, viewer: str = WIDEST_VIEW
) -> Deals:
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        sight = ledger.sight(game, viewer)
        view = ledger.state(game, at, viewer)
        events = deal_events(ledger.store, game, sight, view.seq)
    return deals_of(events, view, sight.viewer)


def deals_of(events: Iterable[ev.Event], view: State, viewer: str = "") -> Deals:
    """From a viewer's events up to the moment of its view. Other kinds of event are ignored."""
    book = _Book(view)
    for event in events:
        book.take(event)
    live = {deal.seq: deal for deal in view.deals()}
    for entry in book.entries:
        if not entry.is_closed:
            is_latest = book.by_number[entry.row.seq] is entry
            book.bring_up_to_date(entry, live.get(entry.row.seq) if is_latest else None, viewer)
    rows = sorted((entry.row for entry in book.entries), key=lambda row: row.seq)
    return Deals(rows, dues(view), [*book.record()])


@dataclass
class _Entry:
    row: DealRow
    deal: Deal | None
    is_closed: bool = False

    def close(self, status: Status, note: str) -> None:
        """A second note is added to the first, as when both parties default."""
        self.row.note = f"{self.row.note} {note}".strip()
        self.row.status, self.is_closed = status, True


class _Book:
    def __init__(self, view: State) -> None:
        self._view, self._words = view, Words(view.rules)
        self.entries: list[_Entry] = []
        self.by_number: dict[int, _Entry] = {}

    def take(self, event: ev.Event) -> None:
        if isinstance(event, ev.PositionSet | ev.SecretsSet):
            held = event.public.pacts if isinstance(event, ev.PositionSet) else event.private.deals
            for deal in held.values():
                if deal.seq not in self.by_number:
                    self._add(deal_row(self._view, deal), deal)
        elif isinstance(event, ev.OfDeal) and (entry := self._entry_for(event)):
            entry.row.events = [*entry.row.events, event.seq]
            self._note(entry, event)

    def _add(self, row: DealRow, deal: Deal | None) -> _Entry:
        self.entries.append(entry := _Entry(row, deal))
        self.by_number[row.seq] = entry
        return entry

    def _entry_for(self, event: ev.OfDeal) -> _Entry | None:
        """An outsider first hears of a pact when it is made or, if it is secret, broken."""
        number, parties = ev.deal_number(event), (event.power, event.partner)
        if isinstance(event, ev.OfferMade):
            return self._add(deal_row(self._view, event.offer), event.offer)
        if number in self.by_number:
            return self.by_number[number]
        if isinstance(event, ev.DealMade):
            return self._add(deal_row(self._view, event.agreed), event.agreed)
        if isinstance(event, ev.PactBroken):
            row = DealRow(
                seq=number, kind="pact", parties=parties, status="open", turn=event.turn, terms=""
            )
            row.secret = True
            return self._add(row, None)
        if isinstance(event, ev.TradeSettled):  # An earlier release made it, with no offer.
            words = self._words
            sides = zip(parties, (event.gave, event.got), strict=True)
            text = "; ".join(f"{words.name(p)} gives {words.things(given)}" for p, given in sides)
            row = DealRow(
                seq=event.seq,
                kind="trade",
                parties=parties,
                status="kept",
                turn=event.turn,
                terms=f"{text}.",
            )
            entry = self._add(row, None)
            entry.close("kept", "")
            return entry
        return None

    def _note(self, entry: _Entry, event: ev.OfDeal) -> None:
        row, words, when = entry.row, self._words, f"in turn {event.turn}"
        name = words.name(event.power)
        match event:
            case ev.OfferAnswered(answer="declined"):
                entry.close("lapsed", f"{name} declined it.")
            case ev.OfferAnswered(answer="withdrawn"):
                entry.close("lapsed", f"{name} withdrew it.")
            case ev.DealEnded(how="kept" | "exchanged"):
                entry.close("kept", f"{'It ran out' if row.kind == 'pact' else 'Settled'} {when}.")
            case ev.DealEnded():
                entry.close("lapsed", _LAPSES[event.how])
            case ev.PactBroken():
                row.broken_by = [event.power]
                entry.close("broken", f"{name} broke it {when}: {act_of(event)}.")
            case ev.ForfeitPaid():
                short = f", {money(event.short)} short" * bool(event.short)
                entry.close("broken", f"It forfeited {money(event.amount)}{short}.")
            case ev.DealDefaulted():
                row.broken_by, row.paid, row.owed = (
                    [*row.broken_by, event.power],
                    event.paid,
                    event.owed,
                )
                sums = f"It paid {words.things(event.paid)}, and owes {words.things(event.owed)}."
                entry.close("broken", f"{name} defaulted {when}. {sums}")

    def bring_up_to_date(self, entry: _Entry, deal: Deal | None, viewer: str) -> None:
        """For one that no event has closed. `deal` is how the view has it, if it does."""
        if not deal:
            entry.close("lapsed", "It was withdrawn.")
        elif not self._view.public.ending:
            events, entry.row = entry.row.events, live_row(self._view, deal, viewer)
            entry.row.events = events
        elif deal.status == "open" and deal.kind == "pact":
            entry.close("kept", "It stood to the end of the game.")
        else:
            entry.close("lapsed", "The game ended first.")

    def record(self) -> Iterator[Word]:
        kept: Counter[str] = Counter()
        betrayed: Counter[str] = Counter()
        for entry in self.entries:
            row, deal = entry.row, entry.deal
            if row.broken_by:
                betrayed.update(set(row.parties) - set(row.broken_by))
            elif deal and row.status == "kept":
                kept.update(p for p in deal.parties if deal.kind == "pact" or deal.owed_by(p))
        for power, seat in self._view.public.seats.items():
            counts = kept[power], len(seat.breaches), len(seat.defaults), betrayed[power]
            if any(counts):
                yield Word(power, *counts)
