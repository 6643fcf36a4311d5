"""What a notice says. It holds what is public and, for a player, who has written or asked."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ledger.engine.absences import MISSES_BEFORE_OFFER
from ledger.engine.seating import may_decline
from ledger.engine.status import missing
from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.service.access import links
from ledger.service.clock.absences import newly_silent
from ledger.service.reading.disputes import answered_by
from ledger.store.store import Store
from ledger.util.deadlines import spell_deadline, zone_of
from ledger.util.mail_syntax import one_line
from ledger.util.phrases import listed
from projections.panels.result import result
from projections.text.sentences import describe

TEST = "This is a test. Notices reach you here."
_LONGEST_LINE, _LONGEST_NEWS = 400, 1_200  # Discord takes 2,000 characters.
_NEWS = ev.Trait.NOTICE | ev.Trait.URGENT | ev.Trait.CONCERNS_ALL
# Chat services each have their own escapes, or none. But none acts on a sign's fullwidth twin.
_SIGNS = re.compile(r"[@<>&*~`|\[\]#\\]|(?<![^\W_])_|_(?![^\W_])|:(?=//)")
_TO_FULLWIDTH = 0xFEE0


class Reader(NamedTuple):
    power: str = ""
    """Empty for the group's channel, and for a game master who does not play."""
    holds_seat: bool = False
    """They may learn what only that power may."""
    organises: bool = False


def inert(text: str) -> str:
    """One line that can ping nobody, and holds no markup or link."""
    line = one_line(links.without_tokens(text))
    line = line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."
    return _SIGNS.sub(lambda sign: chr(ord(sign[0]) + _TO_FULLWIDTH), line)


def is_talk(event: ev.Event) -> bool:
    """Players can cause any number of these."""
    return isinstance(event, ev.PressSent | ev.DisputeRaised) or event.audience is not None


def is_news(event: ev.Event) -> bool:
    kinds = ev.GameCreated | ev.TurnEnded | ev.GameEnded | ev.RoundClosed
    return event.has(_NEWS | ev.Trait.ASKS) or isinstance(event, kinds)


def news(store: Store, game: str, state: State, event: ev.Event, reader: Reader) -> Iterator[str]:
    if event.audience is None:
        yield from _public_news(store, game, state, event, reader)
    if reader.power in event.addressees and (reader.holds_seat or event.audience is None):
        yield from _own_news(state, event)
    if reader.power and isinstance(event, ev.Intervention):
        own = (each for each in answered_by(store, game, event) if each.power == reader.power)
        yield from (f"Your dispute of e{dispute.event} is answered." for dispute in own)


def _public_news(
    store: Store, game: str, state: State, event: ev.Event, reader: Reader
) -> Iterator[str]:
    name = state.rules.name
    match event:
        case ev.GameCreated():
            yield _opening(state, reader.power)
        case ev.TurnEnded():
            if event.turn and event.rule != "ruling.ending":
                yield f"Turn {event.turn} was played."
        case ev.GameEnded():
            yield f"The game is over. {result(event.ending, state.rules).sentence}"
        case ev.RoundClosed():
            yield from _silences(state, newly_silent(store, game, event), reader)
        case ev.PressSent():
            if event.power != reader.power:
                yield f"{name(event.power)} sent press to all."
        case ev.DisputeRaised():
            if event.power != reader.power:
                yield f"{name(event.power)} disputes e{event.event}."
        case ev.PacketsLocked() | ev.HoldingsAdjusted():
            pass  # The turn, or the ruling, is told instead.
        case _ if state.terms.pace != "action" or not isinstance(event, ev.Rewound):
            yield describe(event, state.rules, zone_of(state.terms.deadline))


def _opening(state: State, power: str) -> str:
    earlier = state.terms.rematch_of
    said = f"A rematch of {earlier} has begun." if earlier else "The game has begun."
    if power:
        said += f" You play {state.rules.name(power)}."
    return said + " You can decline until its first turn is played." * may_decline(state, power)


def _silences(state: State, silent: list[str], reader: Reader) -> Iterator[str]:
    missed = f"missed {MISSES_BEFORE_OFFER} deadlines in a row"
    choices = "can have the game wait, or let a bot or a friend play"
    for power in silent:
        if power == reader.power:
            yield f"You have {missed}. If you are away, say so, and choose what happens meanwhile."
        elif reader.organises or not reader.power:
            who = "You" if reader.organises else "The organiser"
            yield f"{state.rules.name(power)} has {missed}. {who} {choices}."


def _own_news(state: State, event: ev.Event) -> Iterator[str]:
    """Never a private event's sentence, which would give away its terms or its text."""
    author = getattr(event, "power", "")
    sender = f" from {state.rules.name(author)}" if author else ""
    if isinstance(event, ev.PressSent):
        yield f"Press{sender} waits for you."
    elif isinstance(event, ev.ProposalMade):
        yield f"The host's proposal e{event.seq} waits for your vote."
    elif event.has(ev.Trait.ASKS):
        yield f"An offer or a request{sender} waits for your answer: e{event.seq}."
    else:
        yield f"There is news for you: e{event.seq}."


def prompt(state: State, reader: Reader, players: Mapping[str, str], *, is_near: bool) -> str:
    """Whom the game waits for, if that is this reader's business. `players` are people's names."""
    wait, seats = state.public.round, state.public.seats
    awaited = [each for each in missing(state) if each == REFEREE or not seats[each].has_bot]
    if reader.power in awaited or (reader.organises and REFEREE in awaited):
        said = f"It is your go: send your orders for turn {state.public.turn}."
        said = "It is your go: a question waits for your answer." if wait.asked else said
    elif awaited and reader == Reader():
        names = listed(_player(state, power, players) for power in awaited)
        what = "an answer to a question" if wait.asked else "orders"
        said = f"Turn {state.public.turn} waits for {what} from {names}."
    else:
        return ""
    if wait.paused or not wait.deadline:
        return f"{said} The game is paused." if wait.paused else said
    deadline = spell_deadline(wait.deadline, zone_of(state.terms.deadline))
    return f"{said} The deadline is {'near: ' * is_near}{deadline}."


def _player(state: State, power: str, players: Mapping[str, str]) -> str:
    if power == REFEREE:
        return "the game master"
    return state.rules.name(power) + (f" ({players[power]})" if players.get(power) else "")


def body(lines: Sequence[str], last: str, link: str) -> str:
    """The latest news that fits, and then the `last` line."""
    kept = [inert(line) for line in dict.fromkeys(lines) if line]
    sizes = [len(line) + 1 for line in kept]
    total, start = sum(sizes), 0
    while total > _LONGEST_NEWS:
        total, start = total - sizes[start], start + 1
    cut = "Earlier news is left out." * bool(start)
    return "\n".join(filter(None, [cut, *kept[start:], inert(last), link]))
