"""The ruling that amends a finished game's result. The position stays as it was played."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.ruleset import money
from ledger.game.state import Amendment, Ending, State
from ledger.orders import slots
from ledger.orders.cursor import Cursor
from ledger.rules.valuation import leaders
from ledger.service.rulings.recorder import RulingRecorder
from ledger.util.errors import LedgerError
from ledger.util.phrases import listed

RULE = "ruling.result"
_KEYWORDS = ("winner", "winners", "worth")

T = TypeVar("T")


def amend_result(recorder: RulingRecorder, line: Cursor) -> None:
    state = recorder.state
    if not (ending := state.public.ending):
        raise LedgerError(f"{recorder.game} is not over, so it has no result to amend.")
    named, worth = _read_result(line)
    scores = ending.worth | worth
    if named is None:
        named = leaders(state, scores) if ending.winners else ()
    winners = tuple(power for power in state.terms.players if power in named)
    if (winners, scores) == (ending.winners, ending.worth):
        raise LedgerError("That is the result already.")
    for power in winners:
        if not state.is_playing(power):
            recorder.warn(f"{state.rules.name(power)} was out of the game when it ended.")
    if winners and (richer := [p for p in leaders(state, scores) if p not in winners]):
        names = listed(map(state.rules.name, richer))
        recorder.warn(f"By worth, {names} would win. This ruling says otherwise.")
    recorder.announce(describe_amendment(state, winners, scores), RULE)
    new = amended(ending, winners, scores, recorder.cause, recorder.reason)
    recorder.emit(ev.ResultAmended(new), RULE)


def amended(
    ending: Ending, winners: tuple[str, ...], worth: dict[str, int], ruling: int, reason: str
) -> Ending:
    first = ending.as_played
    amendment = Amendment(ruling, reason, first.winners, first.worth)
    return replace(ending, winners=winners, worth=worth, amendment=amendment)


def describe_amendment(state: State, winners: Sequence[str], worth: Mapping[str, int]) -> str:
    """It holds the whole change, since that is what players vote on and the audit compares."""
    name, earlier = state.rules.name, state.public.ending.worth if state.public.ending else {}
    verb = "share the win" if len(winners) > 1 else "wins"
    scores = [f"{name(p)} is worth {money(n)}" for p, n in worth.items() if n != earlier.get(p)]
    changes = [f"{listed(map(name, winners), 'nobody')} {verb}", *scores]
    return f"amend the result, so that {listed(changes)}"


def _read_result(line: Cursor) -> tuple[tuple[str, ...] | None, dict[str, int]]:
    """The winners, if any are named, and each worth that is."""
    winners: tuple[str, ...] | None = None
    worth: dict[str, int] = {}
    while True:
        if line.expect(*_KEYWORDS) == "worth":
            worth |= dict(_several(line, _read_worth))
        elif winners is not None:
            raise LedgerError("Name the winners once, with commas: `winner usa, ussr`.")
        else:
            winners = () if line.accept("nobody") else _several(line, _read_power)
        line.accept(",", "and")
        if not line.peek():
            return winners, worth


def _several(line: Cursor, read: Callable[[Cursor], T]) -> tuple[T, ...]:
    """A list, with or without its commas, up to the next keyword."""
    found = [read(line)]
    while (line.more() or line.peek()) and line.peek() not in _KEYWORDS:
        found.append(read(line))
    return tuple(found)


def _read_power(line: Cursor) -> str:
    return line.name(slots.POWER, leading=True)


def _read_worth(line: Cursor) -> tuple[str, int]:
    power, is_negative = _read_power(line), line.peek().startswith("-")
    if is_negative:  # Debts can exceed all else. No order takes such an amount.
        line.words[line.at] = line.peek()[1:] or "$"
    return power, -line.money() if is_negative else line.money()
