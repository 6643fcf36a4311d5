"""A round as it was played: its dice, cards and answers, each filed under what it was for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from ledger.game import events as ev
from ledger.game.state import State
from ledger.rules.deals.terms import key_of

Occasion = tuple[object, ...]
"""What a roll, a draw, an answer or an offer was for. It is the same in every playing."""
Order = tuple[str, str]
"""A power, and the text of one of its lines."""


class Entry(NamedTuple):
    """One roll, draw, answer or offer."""

    event: ev.Event
    waited: tuple[ev.Event, ...]
    """What was recorded while the game waited for it, such as a ruling."""

    @property
    def answer(self) -> str | None:
        filed = (event for event in reversed(self.waited) if isinstance(event, ev.AnswerFiled))
        return next((event.value for event in filed), None)


class Action(NamedTuple):
    """An attack, a launch, a mission or a search, as it is known in another playing."""

    what: tuple[object, ...]
    order: Order
    """Its own, or the one that provoked it."""


class Actions:
    """Follows a playing's events, and finds the recorded action that each action stands for."""

    def __init__(self, changed: Collection[Order] = ()) -> None:
        """`changed` are the recorded orders that this playing lacks."""
        self._changed = changed
        self._orders: dict[int, Order] = {}
        self._recorded_as: dict[int, int] = {}
        self._taken: set[int] = set()

    def note(self, event: ev.Event) -> Action | None:
        if isinstance(event, ev.OrderBegun):
            self._orders[event.seq] = event.power, event.text
        if not event.heads_step or event.has(ev.Trait.BROAD_CAUSE):
            return None
        order = self._orders[event.seq] = self._orders.get(event.cause, ("", ""))
        is_reply = getattr(event, "power", "") != order[0]
        marks = (getattr(event, name, "") for name in ("origin", "area", "suit", "mode", "purpose"))
        self._recorded_as[event.seq] = event.seq
        return Action((event.step, is_reply, *marks), order)

    def match(self, seq: int, action: Action, alike: Sequence[tuple[int, Order]]) -> None:
        """With the next of the same order, or else of an order that has been changed."""
        free = [(past, order) for past, order in alike if past not in self._taken]
        same = [past for past, order in free if order == action.order]
        found = same or [past for past, order in free if order in self._changed]
        self._recorded_as[seq] = found[0] if found else 0
        self._taken.update(found[:1])

    def occasion(self, stage: int, cause: int, who: str, *purpose: str) -> Occasion:
        return stage, self._recorded_as.get(cause), who, *purpose


class RecordedRound:
    """A round that took orders, with the rounds of all the questions that stopped it.

    At the action pace it is one line, with the rest of the turn's lines after it.
    """

    def __init__(self, start: State, events: Iterable[ev.Event]) -> None:
        """`events` is the live history after `start`, from the round's closing on."""
        self.start = start
        stream = iter(events)
        closed = next(stream)
        assert isinstance(closed, ev.RoundClosed)
        self.closed = closed
        self.play: list[ev.Event] = []
        self.entries: dict[Occasion, list[Entry]] = defaultdict(list)
        self.open_question: ev.QuestionAsked | None = None
        """The one that has not been answered, if the round has yet to be played to its end."""
        self.last = closed.seq
        """The last event of play."""
        self.lines: list[Entry] = []
        """Those after the first, each with the rulings that came before it."""
        self.actions: dict[tuple[object, ...], list[tuple[int, Order]]] = defaultdict(list)
        """Those that are alike, each with its number and its order."""
        self._actions = Actions()
        self._waited: list[ev.Event] = []
        for event in stream:
            if self.open_question:
                self._wait(self.open_question, event)
            elif not isinstance(event, ev.SeedRevealed):
                self._take(event)
            elif start.terms.pace != "action" or not self._take_line(stream):
                break

    def _take_line(self, stream: Iterator[ev.Event]) -> bool:
        """Read on to the next round's closing, if there is one."""
        waited: list[ev.Event] = []
        for event in stream:
            waited.append(event)
            if isinstance(event, ev.RoundClosed):
                self.lines.append(Entry(waited[-2], tuple(waited)))
                return True
        return False

    def _take(self, event: ev.Event) -> None:
        self.last = event.seq
        if isinstance(event, ev.QuestionAsked):
            self.open_question = event
            self._waited.append(event)
            return
        self.play.append(event)
        if action := self._actions.note(event):
            self.actions[action.what].append((event.seq, action.order))
        elif isinstance(event, ev.OfferMade):
            self._file(offer_occasion(event.stage, event), event)
        elif isinstance(event, ev.DiceRolled):
            occasion = self._actions.occasion(event.stage, event.cause, event.roller, event.purpose)
            self._file(occasion, event)
        elif isinstance(event, ev.CardDrawn):
            occasion = self._actions.occasion(event.stage, event.cause, event.drawer, event.deck)
            self._file(occasion, event)

    def _wait(self, question: ev.QuestionAsked, event: ev.Event) -> None:
        self._waited.append(event)
        if not isinstance(event, ev.RoundClosed):
            return
        self.open_question = None
        if question.kind not in ("dice", "card"):  # A table's dice are filed as they are rolled.
            asked = question.power, question.kind, question.area
            self._file(self._actions.occasion(question.stage, question.cause, *asked), question)

    def _file(self, occasion: Occasion, event: ev.Event) -> None:
        self.entries[occasion].append(Entry(event, tuple(self._waited)))
        self._waited.clear()

    def rolls(self) -> list[ev.DiceRolled]:
        return [event for event in self.play if isinstance(event, ev.DiceRolled)]

    def roll_entered_for(self, question: int) -> ev.DiceRolled | None:
        """With table dice, players know a roll by the question that asked for it."""
        for entry in chain.from_iterable(self.entries.values()):
            asked = entry.waited[0].seq if entry.waited else None
            if isinstance(entry.event, ev.DiceRolled) and asked == question:
                return entry.event
        return None

    def rolls_beside(self, event: ev.Event) -> list[ev.DiceRolled]:
        """Those of the action that an event is, begins or belongs to."""
        causes = {each.seq: each.cause for each in self.play if not each.has(ev.Trait.BROAD_CAUSE)}
        action = {event.seq, event.cause} & causes.keys()
        return [
            roll
            for roll in self.rolls()
            if action & {roll.seq, roll.cause, causes.get(roll.cause)}
            or (isinstance(event, ev.OrderOfPlaySet) and roll.cause == event.cause)
        ]

    def questions(self) -> list[ev.QuestionAsked]:
        """Those that were answered, or left to their defaults."""
        filed = (entry.event for entries in self.entries.values() for entry in entries)
        return [event for event in filed if isinstance(event, ev.QuestionAsked)]


def offer_occasion(stage: int, made: ev.OfferMade) -> Occasion:
    return stage, "offer", made.power, key_of(made.offer, made.power)
