"""A table's lines for the rest of a turn, with other orders or another power first."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from ledger.engine.recording.progress import IN_ROTATION
from ledger.engine.whatif.packets import Draft
from ledger.engine.whatif.recorded import Order, RecordedRound
from ledger.game import events as ev
from ledger.game.state import REFEREE, Line, Skill, State
from ledger.orders import parse_order, spell, vocabulary
from ledger.orders.transcripts.forms import Details, GoTo, Play, Sighting, TranscriptLine
from ledger.orders.transcripts.reading import read_line
from ledger.orders.transcripts.spelling import spell_line
from ledger.rules.order_queue import Item
from ledger.rules.stages import OrderQueues, stage_of
from ledger.util.errors import LedgerError

_TURNS_END = 8


class ToldLine(NamedTuple):
    text: str
    """Empty where a line is gone."""
    waited: tuple[ev.Event, ...] = ()
    """What was recorded before it, such as a ruling."""


def lines_of(
    recorded: RecordedRound, packets: Mapping[str, Draft], goes_first: Mapping[int, str]
) -> tuple[list[ToldLine], set[Order]]:
    """With the recorded orders that are gone, whose dice a like order may take."""
    told = [ToldLine(recorded.start.private[REFEREE].answer or "")]
    told += [ToldLine(getattr(event, "text", ""), waited) for event, waited in recorded.lines]
    if not packets and not goes_first:
        return told, set()
    lines = _TableLines(recorded.start, told)
    for power, draft in packets.items():
        if draft.replies:
            raise LedgerError("A table has no offers to answer: one line records a whole deal.")
        lines.give_orders(power, draft.lines or ())
    for stage, power in goes_first.items():
        lines.put_first(stage, power)
    return lines.in_sequence(), lines.dropped


class Slot(NamedTuple):
    """A place in the sequence. Its line may change, but the rulings before it stay."""

    line: TranscriptLine | None
    waited: tuple[ev.Event, ...] = ()

    @property
    def play(self) -> Play | None:
        return self.line.action if self.line and isinstance(self.line.action, Play) else None


class _TableLines:
    def __init__(self, start: State, told: Sequence[ToldLine]) -> None:
        self.dropped: set[Order] = set()
        self._start, self._words = start, vocabulary(start)
        self._openings: dict[int, Slot] = {}
        self._stages: defaultdict[int, list[Slot]] = defaultdict(list)
        self._figures: dict[tuple[str, Skill], int] = {}
        stage = start.public.stage
        for text, waited in (each for each in told if each.text):
            slot = Slot(line := self._without_figures(read_line(text, self._words)), waited)
            if isinstance(goal := line.action, GoTo) and (goal.turn or goal.stage > stage):
                stage = goal.stage or _TURNS_END
                self._openings[stage] = slot
            else:
                self._stages[stage].append(slot)

    def _without_figures(self, line: TranscriptLine) -> TranscriptLine:
        """An officer's ratings are told at the start, since any line may now need them first."""
        for seen in line.details.sightings:
            officer = self._start.public.officers[seen.officer]
            rating = self._start.private[officer.power].officers.get(seen.officer)
            for skill, figure in seen.figures.items():
                if not rating or skill in rating.unseen:
                    self._figures.setdefault((seen.officer, skill), figure)
        posts = [s._replace(figures={}) for s in line.details.sightings if s.post is not None]
        return replace(line, details=replace(line.details, sightings=posts))

    def give_orders(self, power: str, lines: Sequence[Line]) -> None:
        """In each stage they take the power's goes in sequence, and any more come last."""
        old = [
            (stage, self._text(slot.play), slot.line)
            for stage, slots in self._stages.items()
            for slot in slots
            if slot.line and slot.play and slot.play.power == power
        ]
        new: defaultdict[int, list[TranscriptLine]] = defaultdict(list)
        unmatched = list(old)
        for text in self._not_yet_played(power, lines):
            if same := next((each for each in unmatched if each[1] == text), None):
                unmatched.remove(same)
                new[same[0]].append(same[2])
                continue
            play = Play(power, parse_order(text, self._words))
            stage = max(stage_of(self._start, play.order) or 0, self._start.public.stage)
            like = (line for _, _, line in old if _aim(line.action) == _aim(play))
            details = next(like, TranscriptLine(None)).details
            new[stage].append(TranscriptLine(play, replace(details, cards=[], roll=True)))
        # A table tells only the last card of a search, so another search turns its own.
        self.dropped |= {(power, text) for _, text, line in unmatched if not line.details.cards}
        for stage in {*self._stages, *new}:
            slots = self._stages[stage]
            goes = [n for n, slot in enumerate(slots) if slot.play and slot.play.power == power]
            for place, line in zip_longest(goes, new[stage]):
                if place is None:
                    slots.append(Slot(line))
                else:
                    slots[place] = slots[place]._replace(line=line)

    def _not_yet_played(self, power: str, lines: Sequence[Line]) -> Iterator[str]:
        packet = self._start.private[power].packets.get(self._start.public.turn)
        played = Counter(line.text for line in packet.lines) if packet else Counter[str]()
        for line in lines:
            played[line.text] -= 1
            if played[line.text] < 0:
                yield line.text

    def _text(self, play: Play) -> str:
        return spell(play.order, self._words)

    def put_first(self, stage: int, power: str) -> None:
        slots = self._stages[stage]
        goes = [(n, slot.play.power) for n, slot in enumerate(slots) if slot.play and _is_go(slot)]
        if power not in [who for _, who in goes[1:]] or goes[0][1] == power:
            return
        taken: Counter[str] = Counter()
        ranked = []
        for place, who in goes:
            taken[who] += stage in IN_ROTATION
            ranked.append((taken[who], who != power, place))
        lines = [slots[place].line for *_, place in sorted(ranked)]
        for (place, _), line in zip(goes, lines, strict=True):
            slots[place] = slots[place]._replace(line=line)

    def in_sequence(self) -> list[ToldLine]:
        seen = [Sighting(name, {skill: figure}) for (name, skill), figure in self._figures.items()]
        slots = [Slot(TranscriptLine(None, Details(sightings=seen)))]
        for stage in range(self._start.public.stage, _TURNS_END + 1):
            if stage in self._openings:
                slots.append(self._openings[stage])
            elif self._stages[stage] and stage > self._start.public.stage:
                slots.append(Slot(TranscriptLine(GoTo(stage=stage))))
            slots += self._stages[stage]
        return [
            ToldLine(spell_line(s.line, self._words) if s.line else "", s.waited) for s in slots
        ]


def _aim(action: object) -> tuple[object, ...]:
    order = getattr(action, "order", None)
    return type(order), *(getattr(order, name, "") for name in ("target", "officer"))


def _is_go(slot: Slot) -> bool:
    """Missions, deals and the like are played outside the order of play."""
    return bool(slot.play and OrderQueues([Item("", 0, "", slot.play.order)]).by_stage)
