"""A round as it was played: its dice, cards and answers, each filed under what it was for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ledger.game import events as ev
from ledger.game.state import State

Occasion = tuple[object, ...]
"""What a roll, a draw or an answer was for. It holds no event's number, and no commitment."""


class Entry(NamedTuple):
    """One roll, draw or answer."""

    event: ev.Event
    waited: tuple[ev.Event, ...]
    """What was recorded while the game waited for it, such as a ruling."""

    @property
    def answer(self) -> str | None:
        filed = (event for event in reversed(self.waited) if isinstance(event, ev.AnswerFiled))
        return next((event.value for event in filed), None)


class Occasions:
    """Names each roll by its action, so that it is known again where other orders have changed."""

    def __init__(self) -> None:
        self._actions: dict[int, Occasion] = {}

    def note(self, event: ev.Event) -> None:
        if event.heads_step and not event.has(ev.Trait.BROAD_CAUSE):
            where = (getattr(event, name, "") for name in ("origin", "area", "suit"))
            self._actions[event.seq] = (event.step, *where)

    def of(self, stage: int, cause: int, who: str, purpose: str) -> Occasion:
        return stage, self._actions.get(cause), who, purpose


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
        self._occasions = Occasions()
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
        self._occasions.note(event)
        if isinstance(event, ev.DiceRolled):
            occasion = self._occasions.of(event.stage, event.cause, event.roller, event.purpose)
            self._file(occasion, event)
        elif isinstance(event, ev.CardDrawn):
            occasion = self._occasions.of(event.stage, event.cause, event.drawer, event.deck)
            self._file(occasion, event)

    def _wait(self, question: ev.QuestionAsked, event: ev.Event) -> None:
        self._waited.append(event)
        if not isinstance(event, ev.RoundClosed):
            return
        self.open_question = None
        if question.kind not in ("dice", "card"):  # A table's dice are filed as they are rolled.
            asked = question.power, question.kind, question.area
            self._file(question_occasion(question.stage, *asked), question)

    def _file(self, occasion: Occasion, event: ev.Event) -> None:
        self.entries[occasion].append(Entry(event, tuple(self._waited)))
        self._waited.clear()

    def rolls(self) -> list[ev.DiceRolled]:
        return [event for event in self.play if isinstance(event, ev.DiceRolled)]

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


def question_occasion(stage: int, who: str, kind: str, area: str) -> Occasion:
    return stage, "question", who, kind, area
