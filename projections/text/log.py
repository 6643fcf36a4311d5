"""A game's events as sentences, or as JSON Lines."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import msgspec

from ledger.game import events as ev
from ledger.game.accounts import BANK
from ledger.game.ruleset import Ruleset
from ledger.game.state import REFEREE, State
from ledger.service.reading.moments import When, find_player, seq_at, seq_so_far
from ledger.service.reading.queries import LedgerReader
from ledger.store.voids import is_void
from ledger.util.deadlines import zone_of
from ledger.util.errors import NotFound, suggest
from projections.text.sentences import areas_in, describe, is_routine, powers_in
from projections.text.sentences.subjects import ORDER_OF_PLAY
from projections.text.sentences.words import Words, printable, stage_title

WIDTH = 100
_NARROWEST = 40
_MARGIN = 7


class Entry(NamedTuple):
    event: ev.Event
    rules: Ruleset
    """The rules in force at the event."""
    zone: str
    voided: bool = False
    aside: str = ""
    """Text appended to the sentence, which sums up the omitted routine events before it."""

    def text(self) -> str:
        return f"{describe(self.event, self.rules, self.zone)} {self.aside}".rstrip()


@dataclass(frozen=True)
class Selection:
    """Which events to show, as a user wrote it. Each filter that is given must match."""

    since: When = None
    upto: When = None
    viewer: str = REFEREE
    types: tuple[str, ...] = ()
    powers: tuple[str, ...] = ()
    areas: tuple[str, ...] = ()
    voided: bool = False


def find_type(name: str) -> str:
    """`dice-rolled`, `dice_rolled` and `dicerolled` are all DiceRolled."""
    bare = re.sub(r"[-_\s]", "", name).casefold()
    for known in ev.EVENT_TYPES:
        if known.casefold() == bare:
            return known
    holding = [known for known in ev.EVENT_TYPES if bare and bare in known.casefold()]
    hint = f" Did you mean {' or '.join(holding[:8])}?" if holding else ""
    hint = hint or suggest(bare, ev.EVENT_TYPES)
    raise NotFound(
        f"There is no type of event called '{printable(name)}'.{hint}",
        at_terminal="" if hint else "`log --json` shows each event's type.",
    )


def select(ledger: LedgerReader, game: str, selection: Selection) -> Iterator[Entry]:
    """A stream of the chosen events. Whatever is wrong with the selection is raised at once."""
    store = ledger.store
    types = set(map(find_type, selection.types))
    with store.reading():
        game = store.find_game(game)
        since = selection.since
        first = 1 if since is None else seq_at(store, game, since, opening=True)
        last = seq_so_far(store, game, selection.upto)
        if first > last:
            raise NotFound(
                f"{since} comes after {selection.upto}.", at_terminal="Swap --from and --to."
            )
        state, voids = store.state(game, first), store.voids(game)
        powers = {find_player(state, name) for name in selection.powers}
        areas = {_find_area(name, state.rules) for name in selection.areas}
        sight = ledger.sight(game, selection.viewer, state)

    def is_chosen(entry: Entry) -> bool:
        return (
            (selection.voided or not entry.voided)
            and (not types or entry.event.type in types)
            and (not powers or not powers.isdisjoint(powers_in(entry.event)))
            and (not areas or not areas.isdisjoint(areas_in(entry.event, entry.rules)))
        )

    def stream() -> Iterator[Entry]:
        rules, zone = state.rules, zone_of(state.terms.deadline)
        for event in sight.events(store.history(game, last, after=first - 1, voided=True)):
            if isinstance(event, ev.RulesChanged):
                rules = event.rules
            elif isinstance(event, ev.Rewound):
                rules = store.state(game, event.seq).rules
            yield Entry(event, rules, zone, is_void(event.seq, voids))

    return filter(is_chosen, stream())


def _find_area(name: str, rules: Ruleset) -> str:
    from ledger.orders import find_area  # Slow to import, and most logs name no area.

    return find_area(name, rules)


def entries_of(events: Iterable[ev.Event], start: State) -> Iterator[Entry]:
    """Entries for a history with no voided events."""
    rules, zone = start.rules, zone_of(start.terms.deadline)
    for event in events:
        rules = event.rules if isinstance(event, ev.RulesChanged) else rules
        yield Entry(event, rules, zone)


def abridged(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Drop routine events, and append to the order of play the rolls that decided it."""
    rolls: dict[str, list[str]] = {}
    trade = None
    for entry in entries:
        event = entry.event
        if isinstance(event, ev.Exchange):
            trade = event.seq
        if isinstance(event, ev.DiceRolled) and event.purpose == ORDER_OF_PLAY:
            rolls.setdefault(event.roller, []).append(str(event.dice[0]))
        elif isinstance(event, ev.OrderOfPlaySet):
            each = "; ".join(" then ".join(rolls.get(power, ())) for power in event.powers)
            is_whole = rolls.keys() == set(event.powers)
            yield entry._replace(aside=f"(Rolls: {each}.)") if is_whole else entry
            rolls.clear()
        elif isinstance(event, ev.HoldingsChanged) and event.cause == trade:
            # This reader has been told the trade, but not of what there was no room for.
            if any(transfer.sink == BANK for transfer in event.transfers):
                yield entry
        elif not is_routine(event):
            yield entry


def _marks(entry: Entry) -> str:
    audience = entry.event.audience
    marks = "[voided] " * entry.voided
    if audience is not None:
        marks += f"[{Words(entry.rules).names(audience or [REFEREE])} only] "
    return printable(marks)


def _wrapped_lines(entry: Entry, width: int) -> Iterator[str]:
    label = f"e{entry.event.seq} ".ljust(_MARGIN)
    for line in (_marks(entry) + entry.text()).split("\n"):
        room = width - len(label)
        parts = [line] if len(line) <= room else textwrap.wrap(line, room, break_on_hyphens=False)
        for part in parts:
            yield label + part
            label = " " * len(label)


def story_lines(entries: Iterable[Entry], width: int = WIDTH) -> Iterator[str]:
    """The entries under headings for their turns and stages."""
    turn, stage = None, 0
    for entry in entries:
        event = entry.event
        if event.turn != turn:
            title = f"Turn {event.turn}" if event.turn else "Set-up"
            yield from ([title] if turn is None else ["", title])
            yield "=" * len(title)
            turn, stage = event.turn, 0
        if event.stage != stage:
            yield from ("", stage_title(event.stage) if event.stage else "Before Stage 1")
            stage = event.stage
        yield from _wrapped_lines(entry, width)


def json_line(entry: Entry) -> bytes:
    """`text` is the sentence, so what a player wrote, where an event holds that, is `written`."""
    event = entry.event
    fields = msgspec.structs.asdict(event)
    if "text" in fields:
        fields["written"] = fields.pop("text")
    head = {"seq": event.seq, "type": event.type, "turn": event.turn, "stage": event.stage}
    tail = {"text": entry.text()} | ({"voided": True} if entry.voided else {})
    return msgspec.json.encode(head | fields | tail)


def log_lines(
    ledger: LedgerReader, game: str, selection: Selection, routine: bool = False
) -> Iterator[str]:
    """The log as text. A type that is asked for by name is shown even if it is routine."""
    entries = select(ledger, game, selection)
    width = min(WIDTH, max(_NARROWEST, shutil.get_terminal_size((WIDTH, 0)).columns))
    lines = story_lines(entries if routine or selection.types else abridged(entries), width)
    yield next(lines, "No events match.")
    yield from lines
