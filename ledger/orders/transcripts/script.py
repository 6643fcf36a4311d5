"""A line's dice, cards and choices, handed to the rules as they call for them.

Whatever the line lacks is noted, and play goes on with a stand-in. So one playing finds all the
dice of a battle, and a what-if can play a line that no longer fits.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from msgspec import Struct

from ledger.game.board import RESOURCES
from ledger.game.state import REFEREE, State
from ledger.orders.transcripts.forms import ANY_ROLLER, NOTHING_FOUND, Details
from ledger.util.phrases import counted

_NEVER_ASKED = ("surplus", "repost")
"""They come up in most battles and seldom matter, so they are taken only if they are written."""


class Throw(Struct, frozen=True):
    roller: str
    count: int
    purpose: str


class Need(Struct, frozen=True):
    """Something that a line lacks. Add `; CLAUSE ANSWER` to the line to supply it."""

    kind: Literal["dice", "card", "search", "choice", "rating", "post"]
    power: str
    """Who has the answer: a power, or `referee`."""
    prompt: str
    clause: str
    options: tuple[str, ...] = ()
    """Answers that are whole as they stand. For a search, what it may have found."""
    forms: tuple[str, ...] = ()
    """The patterns of other answers."""
    throws: tuple[Throw, ...] = ()
    decision: str = ""
    area: str = ""


class Script:
    def __init__(self, state: State, details: Details, *, asks: bool = False) -> None:
        """With `asks`, a choice that is not given is lacking. Otherwise it takes its default."""
        self.roll = details.roll
        self.problems: list[tuple[int, Need | str]] = []
        """What is lacking or wrong, each with the last event before it."""
        self.warnings: list[str] = []
        """What was taken for granted, where the line says nothing."""
        self.answered = ""
        """The power that made the latest choice, if this line gave it."""
        self.placed = {seen.officer for seen in details.sightings if seen.post is not None}
        """The officers of whom the line says where they are, or are not."""
        self._state, self.asks = state, asks
        self._cards = list(details.cards)
        self._dice: defaultdict[str, deque[int]] = defaultdict(deque)
        for roller, faces in details.dice:
            self._dice[roller].extend(faces)
        self._answers: defaultdict[tuple[str, str], deque[str]] = defaultdict(deque)
        for power, kind, value in details.answers:
            self._answers[power, kind].append(value)
        self._thrown: Counter[str] = Counter()
        self._passed_over: Counter[tuple[str, str]] = Counter()

    def note(self, problem: Need | str) -> None:
        self.problems.append((self._state.seq, problem))

    @property
    def has_dice(self) -> bool:
        return any(self._dice.values())

    def dice(self, roller: str, count: int, purpose: str) -> tuple[int, ...] | None:
        """None if the program is to roll them."""
        faces: list[int] = []
        for queue in (self._dice[roller], self._dice[ANY_ROLLER]):
            while queue and len(faces) < count:
                faces.append(queue.popleft())
        if self.roll and not faces:
            return None
        self._thrown.update({roller: count, ANY_ROLLER: count})
        if missing := count - len(faces):
            who = "The referee" if roller == REFEREE else self._state.rules.name(roller)
            dice = counted(missing, *(f"{'more ' * bool(faces)}{n}" for n in ("die", "dice")))
            throws = (Throw(roller, missing, purpose),)
            self.note(
                Need("dice", roller, f"{who} rolls {dice} for {purpose}", "dice", throws=throws)
            )
        return (*faces, *[1] * missing)

    def roll_for(self, area: str) -> None:
        """The dice that are written under an area's name are the referee's next."""
        self._dice[REFEREE].extendleft(reversed(self._dice.pop(area, deque())))

    def take(self, names: Collection[str]) -> str:
        """The first of the line's cards that is one of these, if there is one."""
        card = next((card for card in self._cards if card in names), "")
        if card:
            self._cards.remove(card)
        return card

    def gives(self, names: Collection[str]) -> bool:
        return any(card in names for card in self._cards)

    def turns_fortuna(self, cards: Collection[str]) -> bool:
        """A card that nobody names cannot be guessed, so none strikes."""
        if self.gives(self._state.rules.fortuna.deck):
            return True
        if self.take([NOTHING_FOUND]):
            return False
        if self.roll:
            return True
        if self.asks:
            options = (*sorted(set(cards)), NOTHING_FOUND)
            self.note(Need("card", REFEREE, "Which Fortuna card was drawn?", "cards", options))
        else:
            turn = self._state.public.turn
            self.warnings.append(
                f"No Fortuna card is given for turn {turn}, so none strikes. To give one, write"
                f" 'turn {turn}; fortuna CARD', or 'fortuna CARD' while Stage 1 is open."
            )
        return False

    def take_count(self) -> int:
        return int(self.take([card for card in self._cards if card.isdecimal()]) or 0)

    def card(self, drawer: str, deck: str, cards: Sequence[str], names: Iterable[str]) -> str:
        """One of `cards`, which are what is left of `names`. Empty if the program is to draw."""
        if card := self.take(cards):
            return card
        if self.roll and not self._cards:
            return ""
        if card := self.take(set(names)) or next(iter(self._cards), ""):
            is_deck = deck not in ("territory", "company")
            place = (
                f"in the {deck.capitalize()} deck" if is_deck else f"a {deck} that can be struck"
            )
            self.note(f"'{card}' is not {place} now.")
        else:
            options = tuple(sorted(set(cards)))
            self.note(Need("card", drawer, f"Which {deck} was drawn?", "cards", options))
        return min(cards)

    def has_answer(self, power: str, kind: str) -> bool:
        return bool(self._answers[power, kind])

    def answer(self, power: str, kind: str, area: str, situation: str, standing: str | None) -> str:
        """Empty if the standing order or the default holds."""
        value, key = "", (power, kind)
        if self._answers[key]:
            value = self._answers[key].popleft()
        elif self._is_asked(power, kind, standing):
            # Answers are taken in sequence, so this one must not fall to an earlier occasion.
            clause = f"{power} {kind} default; " * self._passed_over[key] + f"{power} {kind}"
            self.note(Need("choice", power, situation, clause, decision=kind, area=area))
        else:
            self._passed_over[key] += 1
        value = "" if value == "default" else value
        self.answered = power if value else ""
        return value

    def _is_asked(self, power: str, kind: str, standing: str | None) -> bool:
        """Dice that are still to be used show that play went on with the usual choice."""
        if not self.asks or self.has_dice or standing not in (None, "ask"):
            return False
        if kind == "counterattack" and not all(self._state.stock(power, r) for r in RESOURCES):
            return False
        return standing == "ask" or kind not in _NEVER_ASKED

    @property
    def has_cards(self) -> bool:
        return bool(self._cards)

    def left_over(self) -> str:
        """A sentence on the first thing that the line gives and the rules did not call for."""
        name = self._state.rules.name
        for roller, faces in self._dice.items():
            if faces:
                whose, due = f" for {name(roller)}" * bool(roller), self._thrown[roller]
                rolled = f"the line calls for {counted(due, 'die', 'dice')}"
                return f"Too many dice{whose}: {rolled}, and gives {due + len(faces)}."
        if self._cards:
            return f"Too many cards: nothing calls for {', '.join(self._cards)}."
        for (power, kind), values in self._answers.items():
            if set(values) - {"default"}:
                return (
                    f"{name(power)} has no '{kind}' to choose here, so '{values[-1]}' is left over."
                )
        return ""
