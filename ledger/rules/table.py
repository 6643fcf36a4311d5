"""`Table`, through which every rule records events, rolls dice, draws cards and asks players."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, takewhile
from typing import Final, Literal, Protocol, TypeVar

from msgspec.structs import replace
from mypy_extensions import mypyc_attr

from ledger.game import events as ev
from ledger.game.accounts import BANK, NEUTRALS, Transfer, Transfers, is_open, locate
from ledger.game.evolve import evolve
from ledger.game.records import Record
from ledger.game.state import REFEREE, State
from ledger.orders import OrderError, parse_choice, vocabulary
from ledger.orders.forms import Choice, MarketOrder
from ledger.orders.transcripts.script import Script
from ledger.rules.revisions import question_options
from ledger.util.errors import LedgerError

E = TypeVar("E", bound=ev.Event)
_DEFAULT: Final = Choice("default")
_NOT_PLAYERS: Final = frozenset({"", REFEREE, *NEUTRALS})


class Lapse(Exception):
    """An order cannot be carried out. Rules raise this before they spend anything."""

    def __init__(self, reason: str, rule: str = "order.lapse") -> None:
        super().__init__(reason)
        self.reason, self.rule = reason, rule


class Stopped(Exception):
    """The game must wait for an answer."""

    def __init__(self, asked: str) -> None:
        super().__init__(asked)
        self.asked = asked


class GameOver(Exception):
    """The game has ended, so the rest of the turn is not played."""


@mypyc_attr(native_class=False)
class Diverged(LedgerError):
    """Playing a stage again did not reproduce what is recorded."""

    def __init__(self, recorded: ev.Event, computed: ev.Event | None) -> None:
        super().__init__(
            f"The game cannot resume: these rules do not reproduce e{recorded.seq} "
            f"({recorded.type}). Rewind the turn, and run it again.",
            at_terminal="Use `supremacy rewind`.",
        )
        self.recorded, self.computed = recorded, computed


class Roll(Record, frozen=True):
    dice: tuple[int, ...]
    source: ev.Source
    number: int = 0


class Pick(Record, frozen=True):
    card: str
    source: ev.Source
    number: int = 0


class Chance(Protocol):
    def roll(self, roller: str, count: int, step: str, hidden: bool) -> Roll: ...

    def pick(
        self, deck: str, cards: Sequence[str], step: str, hoped: Collection[str]
    ) -> Pick | None:
        """One of the sorted cards. Only a preview picks from `hoped`, or returns None."""


def roller_for(owner: str) -> str:
    """Who rolls an owner's dice: the power itself, or the referee for a warlord or pirate."""
    return REFEREE if owner in NEUTRALS else owner


def only(*powers: str) -> tuple[str, ...]:
    """The audience of an event that only these powers may see."""
    if len(powers) == 1:
        return () if powers[0] in _NOT_PLAYERS else powers
    return tuple(sorted(set(powers) - _NOT_PLAYERS))


@mypyc_attr(allow_interpreted_subclasses=True)
class Recorder:
    """Stamps events, applies them to the state in place, and collects them."""

    def __init__(self, state: State, recorded: Iterable[ev.Event] = ()) -> None:
        self.state = state
        self.events: list[ev.Event] = []
        self.turn, self.stage = state.public.turn, state.public.stage
        self.cause = 0
        self._head: ev.Event | None = None
        self._step = ""
        self._recorded = deque(recorded)
        self._replayed: list[ev.Event] = []

    @property
    def next_seq(self) -> int:
        return self._recorded[0].seq if self._recorded else self.state.seq + 1

    @property
    def step(self) -> str:
        """The label of the next dice. Most steps roll none, so it is spelt only when asked for."""
        if self._head:
            self._step, self._head = self._head.step, None
        return self._step

    def emit(self, event: E, rule: str = "") -> E:
        """Record an event. If it is secret, its public transfers follow as a second event."""
        transfers = event.transfers
        if not transfers:
            return self._record(event, rule, (), self.cause)
        for transfer in transfers:
            if ".hand" in transfer.source or ".hand" in transfer.sink:
                transfers += _hand_sizes(transfers)
                break
        if event.audience is None:
            return self._record(event, rule, transfers, self.cause)
        shown: list[Transfer] = []
        hidden: list[Transfer] = []
        for t in transfers:
            (shown if is_open(t.source) or is_open(t.sink) else hidden).append(t)
        event = self._record(event, rule, tuple(hidden), self.cause)
        if shown:
            self._record(ev.HoldingsChanged(), rule, tuple(shown), event.seq)
        return event

    def events_after(self, seq: int) -> list[ev.Event]:
        """Those that are being played again count too."""
        newest_first = chain(reversed(self.events), reversed(self._replayed))
        return [*takewhile(lambda event: event.seq > seq, newest_first)][::-1]

    def _record(self, event: E, rule: str, transfers: Transfers, cause: int) -> E:
        state = self.state
        event = replace(
            event,
            seq=self._recorded[0].seq if self._recorded else state.seq + 1,
            turn=self.turn,
            stage=self.stage,
            cause=cause,
            rule=rule,
            transfers=transfers,
        )
        if not self._recorded:
            self.events.append(event)
        elif event != (recorded := self._recorded.popleft()):
            raise Diverged(recorded, event)
        else:
            self._replayed.append(event)
        evolve(state, event)
        if event.heads_step:
            self._head, self.cause = event, event.seq
        return event


def _hand_sizes(transfers: Transfers) -> Transfers:
    """How many cards a power holds is public, so each card that moves also moves a count."""
    totals: dict[tuple[str, str], int] = {}
    for transfer in transfers:
        if ".hand" in transfer.source or ".hand" in transfer.sink:
            ends = _hand_size_account(transfer.source), _hand_size_account(transfer.sink)
            totals[ends] = totals.get(ends, 0) + transfer.count
    return tuple([Transfer("cards", count, *ends) for ends, count in totals.items()])


def _hand_size_account(account: str) -> str:
    place = locate(account)
    return place.owner if place.book == "hand" else BANK


@mypyc_attr(allow_interpreted_subclasses=True)
class Table(Recorder):
    """A recorder with dice, cards and decisions.

    To resume after a question, the interrupted stage is played again, and each event is checked
    against `recorded`.
    """

    def __init__(
        self, state: State, chance: Chance, recorded: Iterable[ev.Event] = (), can_ask: bool = True
    ) -> None:
        super().__init__(state, recorded)
        self.rules, self.board = state.rules, state.rules.board
        self.chance = chance
        self.can_ask = can_ask
        self.quote: Callable[[MarketOrder, int], int] | None = None
        """Only a preview sets it: the price for so many units, allowing for rivals' orders."""
        self.goes_first: dict[int, str] = {}
        """Only a what-if sets it: by stage, who plays first whatever is rolled."""
        self.script: Script | None = None
        """At the action pace, what the line in play tells of dice, cards and choices."""
        self._line = state.private[REFEREE].answer if REFEREE in state.private else None
        self._dice_are_entered = can_ask and state.terms.dice == "table"
        self.tally: defaultdict[tuple[str, ...], int] = defaultdict(int)
        """What has been built, fired or used in this stage."""
        self.begun: defaultdict[tuple[str, int], set[int]] = defaultdict(set)
        """By power and turn, an index of the lines that have been started."""

    @property
    def hidden_from_recorder(self) -> bool:
        """Whether a real table deals cards and rolls for officers, which nobody need enter."""
        return self.script is not None and self._dice_are_entered

    def next_line(self) -> str | None:
        """At the action pace, the line that the round was closed for, and then None."""
        line, self._line = self._line, None
        return line

    def roll(self, owner: str, count: int, purpose: str, hidden: bool = False) -> tuple[int, ...]:
        roller = roller_for(owner)
        roll = self._throw(roller, count, purpose, hidden)
        audience = only(roller) if hidden else None
        self.emit(
            ev.DiceRolled(roller, roll.dice, purpose, roll.source, roll.number, audience=audience),
            "chance.dice",
        )
        return roll.dice

    def _throw(self, roller: str, count: int, purpose: str, hidden: bool) -> Roll:
        if self.script and self._dice_are_entered:
            if faces := self.script.dice(roller, count, purpose):
                return Roll(faces, "table")
        elif self._dice_are_entered and (entered := self._ask_for_dice(roller, count, purpose)):
            return Roll(tuple(map(int, entered.split())), "table")
        if self._recorded and isinstance(past := self._recorded[0], ev.DiceRolled):
            return Roll(past.dice, past.source, past.number)
        return self.chance.roll(roller, count, self.step, hidden)

    def die(self, owner: str, purpose: str) -> int:
        return self.roll(owner, 1, purpose)[0]

    def draw(
        self,
        drawer: str,
        deck: str,
        cards: Sequence[str],
        *,
        hidden: bool = False,
        names: Iterable[str] = (),
        hoped: Collection[str] = (),
    ) -> str | None:
        """A card, or None from an empty deck. A question lists `names` if the deck is secret."""
        pick = self._pick(drawer, deck, cards, names, hoped) if cards else None
        return self.note_draw(drawer, deck, pick, hidden) if pick else None

    def note_draw(self, drawer: str, deck: str, pick: Pick, hidden: bool) -> str:
        audience = only(drawer) if hidden else None
        drawn = ev.CardDrawn(drawer, deck, pick.card, pick.source, pick.number, audience=audience)
        self.emit(drawn, "chance.cards")
        return pick.card

    def _pick(
        self,
        drawer: str,
        deck: str,
        cards: Sequence[str],
        names: Iterable[str],
        hoped: Collection[str],
    ) -> Pick | None:
        if self.script and self._dice_are_entered:
            if card := self.script.card(drawer, deck, cards, names):
                return Pick(card, "table")
        elif self._dice_are_entered and (pick := self._ask_for_card(drawer, deck, cards, names)):
            return pick
        if self._recorded and isinstance(past := self._recorded[0], ev.CardDrawn):
            return Pick(past.card, past.source, past.number)
        return self.chance.pick(deck, sorted(cards), self.step, hoped)

    def decide(self, power: str, kind: str, area: str, situation: str) -> Choice:
        """A power's choice out of turn. Where it has made none, the word is `default`."""
        if power in NEUTRALS:
            return _DEFAULT
        standing = self.state.private[power].standing
        value = standing.get(f"{kind} in {area}") or standing.get(kind)
        by: Literal["answer", "standing order", "default"] = "standing order"
        if self.script and (given := self.script.answer(power, kind, area, situation, value)):
            value, by = given, "answer"
        elif value == "ask":
            present = self.can_ask and not self.script and not self.state.is_absent(power)
            value = (
                self._ask(power, kind, area, situation, question_options(self.state, kind))
                if present
                else None
            )
            by = "answer"
        try:
            choice = parse_choice(kind, value, vocabulary(self.state)) if value else _DEFAULT
        except OrderError:  # A ruling has since removed something that it names.
            choice = _DEFAULT
        if not value or choice.word == "default":
            value, by = "default", "default"
        self.emit(ev.Decided(power, kind, area, value, by, audience=(power,)), "order.decisions")
        return choice

    def note_lapse(self, power: str, what: str, lapse: Lapse) -> None:
        if self.script and self.script.answered == power:
            self.script.note(
                f"For {self.rules.name(power)}, {what} is not possible: {lapse.reason}."
            )
        self.emit(ev.ChoiceLapsed(power, what, lapse.reason, audience=(power,)), lapse.rule)

    def expect_nothing_left(self) -> None:
        if self._recorded:
            raise Diverged(self._recorded[0], None)

    def _ask_for_dice(self, roller: str, count: int, purpose: str) -> str | None:
        prompt = f"Roll {count} {'die' if count == 1 else 'dice'} for {purpose}."
        return self._ask(roller, "dice", "", prompt, (), count)

    def _ask_for_card(
        self, drawer: str, deck: str, cards: Sequence[str], names: Iterable[str]
    ) -> Pick | None:
        options = tuple(sorted(set(names or cards)))
        prompt = f"Draw from the {deck} deck."
        while card := self._ask(drawer, "card", "", prompt, options, 1):
            if card in cards:
                return Pick(card, "table")
            prompt = f"{card} is not in the {deck} deck now. Draw again."
        return None

    def _ask(
        self, who: str, kind: str, area: str, prompt: str, options: tuple[str, ...], count: int = 0
    ) -> str | None:
        question = ev.QuestionAsked(who, kind, area, prompt, options, count, audience=only(who))
        self.emit(question, "order.ask")
        while self._recorded:
            event = self._recorded.popleft()
            evolve(self.state, event)
            if isinstance(event, ev.RoundClosed):
                # A ruling may have amended them while the game waited.
                self.rules, self.board = self.state.rules, self.state.rules.board
                return self.state.private[who].answer
        raise Stopped(who)
