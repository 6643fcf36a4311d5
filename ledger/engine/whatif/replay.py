"""Playing a recorded round again with something changed. All else keeps its dice and answers."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from ledger.engine.rounds import play_round
from ledger.engine.whatif.lines import ToldLine, lines_of
from ledger.engine.whatif.packets import Draft, rewrite_packets
from ledger.engine.whatif.recorded import (
    Actions,
    Entry,
    Occasion,
    RecordedRound,
    offer_occasion,
)
from ledger.game import events as ev
from ledger.game.accounts import BANK
from ledger.game.evolve import evolve
from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.game.track import markers_on
from ledger.rules.table import Pick, Roll, Stopped, Table

E = TypeVar("E", bound=ev.Event)
_FRESH: ev.Source = "given"
"""No die of a stored game has this source."""


@dataclass(frozen=True)
class Changes:
    packets: Mapping[str, Draft] = field(default_factory=dict)
    goes_first: Mapping[int, str] = field(default_factory=dict)
    """By stage."""
    dice: Mapping[int, tuple[int, ...]] = field(default_factory=dict)
    """By the number of the roll's event. With no faces, it is thrown afresh."""
    answers: Mapping[int, str] = field(default_factory=dict)
    """By the number of the question's event."""
    rules: Ruleset | None = None


class Run(NamedTuple):
    state: State
    events: list[ev.Event]
    defaulted: list[ev.QuestionAsked]
    """The questions that were never asked, and so took their defaults."""
    unused: list[int]
    """The recorded rolls and answers for which this playing had no call."""

    @property
    def fresh(self) -> list[ev.Chance]:
        """The rolls and draws that never happened."""
        return [e for e in self.events if isinstance(e, ev.Chance) and e.source == _FRESH]


class FreshDice:
    """They follow from their label alone, so that everyone who asks gets the same answer."""

    def __init__(self, label: str) -> None:
        self._next = Random(label).random

    def roll(self, roller: str, count: int, step: str, hidden: bool) -> Roll:
        return Roll(tuple([int(self._next() * 6) + 1 for _ in range(count)]), _FRESH)

    def pick(self, deck: str, cards: Sequence[str], step: str, hoped: Collection[str]) -> Pick:
        return Pick(cards[int(self._next() * len(cards))], _FRESH)


class Replay:
    def __init__(self, recorded: RecordedRound, changes: Changes, *, repeats: bool = False) -> None:
        """Plays the round once. Only with `repeats` can it be played `again`."""
        self.recorded, self.changes = recorded, changes
        self.changed_orders = {
            (power, text)
            for power, draft in changes.packets.items()
            for text in draft.drops(recorded.start, power)
        }
        self.lines: list[ToldLine] = []
        if recorded.start.terms.pace == "action":
            self.lines, self.changed_orders = lines_of(
                recorded, changes.packets, changes.goes_first
            )
        table = _ReplayTable(self, _changed_start(recorded, changes), 0, keeps_stages=repeats)
        self.first = table.play(recorded.start.public.round.first_stage)
        self._shared = table.last_shared_stage

    def again(self, number: int) -> Run:
        """With other fresh dice. The stages before the first of them need no playing."""
        if self.recorded.start.terms.pace == "action":
            table = _ReplayTable(self, _changed_start(self.recorded, self.changes), number)
            return table.play(self.recorded.start.public.round.first_stage)
        assert self._shared
        stage, state = self._shared
        return _ReplayTable(self, state.copy(), number).play(stage, resuming=True)


def _changed_start(recorded: RecordedRound, changes: Changes) -> State:
    state, closed = recorded.start.copy(), recorded.closed
    if changes.rules:
        state.public.market = state.public.market | markers_on(changes.rules, state)
        state.rules = changes.rules
    if state.terms.pace != "action":
        rewrite_packets(state, changes.packets)
    filed = [power for power, draft in changes.packets.items() if draft.lines is not None]
    for power in filed:
        seat = state.public.seats[power]
        seat.resigned, seat.misses = False, 0
    missed = tuple(power for power in closed.missed if power not in filed)
    evolve(state, replace(closed, missed=missed))
    return state


class _ReplayTable(Table):
    def __init__(
        self, replay: Replay, state: State, run: int, *, keeps_stages: bool = False
    ) -> None:
        self._round, self._changes = replay.recorded, replay.changes
        closed = self._round.closed
        label = f"{closed.seq} {sorted(closed.commitments.items())} {run}"
        super().__init__(state, FreshDice(label))
        self.turn = self._round.start.public.turn
        self.goes_first = dict(self._changes.goes_first)
        self.last_shared_stage: tuple[int, State] | None = None
        """The last stage to open before any fresh die, and the state just before it."""
        self._keeps_stages = keeps_stages
        self._actions = Actions(replay.changed_orders)
        self._lines = iter(replay.lines)
        self._used: Counter[Occasion] = Counter()
        self._defaulted: list[ev.QuestionAsked] = []

    def play(self, first_stage: int, *, resuming: bool = False) -> Run:
        with suppress(Stopped):
            play_round(self, first_stage, resuming=resuming)
        unused = [
            entry
            for occasion, entries in self._round.entries.items()
            for entry in entries[self._used[occasion] :]
            if entry.event.stage >= first_stage
        ]
        for entry in unused:
            self._catch_up(entry.waited)
        return Run(self.state, self.events, self._defaulted, [entry.event.seq for entry in unused])

    def emit(self, event: E, rule: str = "") -> E:
        if isinstance(event, ev.StageOpened) and self._keeps_stages:
            self.last_shared_stage = self.stage, self.state.copy()
        elif isinstance(event, ev.OfferMade) and (
            entry := self._next(offer_occasion(self.stage, event))
        ):
            # It keeps its number, by which later lines and the position name it.
            assert isinstance(entry.event, ev.OfferMade)
            event = replace(event, offer=replace(event.offer, seq=entry.event.offer.seq))
        event = super().emit(event, rule)
        if action := self._actions.note(event):
            self._actions.match(event.seq, action, self._round.actions.get(action.what, ()))
        elif isinstance(event, ev.StageClosed) and self._question_open_by_now:
            raise Stopped("")
        return event

    def next_line(self) -> str | None:
        for text, waited in self._lines:
            self._catch_up(waited)
            if text:
                return text
        return None

    def _throw(self, roller: str, count: int, purpose: str, hidden: bool) -> Roll:
        entry = self._next(self._actions.occasion(self.stage, self.cause, roller, purpose))
        if entry is None:
            self._stop_if_asked(roller, "dice")
            return self._fresh_dice(count)
        past = entry.event
        assert isinstance(past, ev.DiceRolled)
        dice = self._changes.dice.get(past.seq, past.dice)[:count]
        if len(dice) == count:
            return Roll(dice, past.source, past.number)
        return Roll(dice + self._fresh_dice(count - len(dice)).dice, _FRESH)

    def _fresh_dice(self, count: int) -> Roll:
        self._keeps_stages = False
        return self.chance.roll("", count, "", False)

    def _pick(
        self,
        drawer: str,
        deck: str,
        cards: Sequence[str],
        names: Iterable[str],
        hoped: Collection[str],
    ) -> Pick | None:
        entry = self._next(self._actions.occasion(self.stage, self.cause, drawer, deck))
        if entry is None:
            self._stop_if_asked(drawer, "card")
        elif isinstance(past := entry.event, ev.CardDrawn) and past.card in cards:
            return Pick(past.card, past.source, past.number)
        self._keeps_stages = False
        return self.chance.pick(deck, sorted(cards), "", hoped)

    def _ask(
        self, who: str, kind: str, area: str, prompt: str, options: tuple[str, ...], count: int = 0
    ) -> str | None:
        if entry := self._next(self._actions.occasion(self.stage, self.cause, who, kind, area)):
            return self._changes.answers.get(entry.event.seq, entry.answer)
        self._stop_if_asked(who, kind)
        self._defaulted.append(ev.QuestionAsked(who, kind, area, prompt))
        return None

    def _next(self, occasion: Occasion) -> Entry | None:
        entries, used = self._round.entries.get(occasion, ()), self._used[occasion]
        if used == len(entries):
            return None
        self._used[occasion] += 1
        self._catch_up(entries[used].waited)
        return entries[used]

    def _catch_up(self, waited: Iterable[ev.Event]) -> None:
        """What was ruled or filed while a question was open holds here too."""
        state = self.state
        for event in waited:
            seq = max(state.seq, event.seq)
            if not isinstance(event, ev.RoundOpened) and self._can_pay_for(event):
                evolve(state, event)
            state.seq = seq
        self.rules, self.board = state.rules, state.rules.board

    def _can_pay_for(self, event: ev.Event) -> bool:
        """A ruling may take something that is not there in this playing."""
        return all(
            each.source == BANK or self.state.balance(each.source).get(each.item, 0) >= each.count
            for each in event.transfers
        )

    @property
    def _question_open_by_now(self) -> ev.QuestionAsked | None:
        question = self._round.open_question
        return question if question and question.stage <= self.stage else None

    def _stop_if_asked(self, who: str, kind: str) -> None:
        """A round that still waits for an answer is played only as far as it has got."""
        question = self._question_open_by_now
        if question and (question.power, question.kind) == (who, kind):
            raise Stopped(who)
