"""What an absence does to the deadline and to the allowance. The audit works it out alike."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from ledger.game import events as ev
from ledger.game.state import Cover, State
from ledger.util.deadlines import (
    FULL_NOTICE,
    is_schedule,
    next_deadline,
    parse_interval,
    spell_deadline,
    zone_named,
    zone_of,
)
from ledger.util.errors import LedgerError
from ledger.util.phrases import counted

MISSES_BEFORE_OFFER = 2
"""After so many deadlines in a row, the organiser is offered the choices that the player had."""
MOST_DAYS = 180
"""Of one absence, and of an allowance."""

_DAY = timedelta(days=1)


def checked_allowance(days: int) -> int:
    if not 0 <= days <= MOST_DAYS:
        raise LedgerError(f"The allowance must be from 0 to {MOST_DAYS} days, not {days}.")
    return days


def days_left(state: State, power: str) -> int:
    return max(0, state.terms.allowance - state.public.seats[power].days_waited)


def silent(state: State) -> list[str]:
    """The people who keep missing deadlines, and have said nothing."""
    seats = () if state.public.ending else state.public.seats.items()
    return [
        power
        for power, seat in seats
        if seat.misses >= MISSES_BEFORE_OFFER and seat.playing
        if not (seat.has_bot or seat.resigned)
    ]


def opening_deadline(state: State, now: datetime, asked: str) -> datetime:
    """Of a round that opens now, in a game that has deadlines."""
    held = _held_until(state, [asked] if asked else state.public.seats, now)
    return max([next_deadline(state.terms.deadline, now), *held])


def beginning(
    state: State, power: str, at: datetime, until: datetime, cover: Cover, by_game_master: bool
) -> ev.AbsenceBegun:
    """Refuses an absence that the game's terms do not allow."""
    _check_seat(state, power, cover, by_game_master)
    if not at < until <= at + MOST_DAYS * _DAY:
        why = "has passed" if until <= at else f"is more than {MOST_DAYS} days off"
        raise LedgerError(f"{_spelt_for_players(state, until)} {why}.")
    earlier = ev.AbsenceEnded(power, "", cover)
    if state.public.seats[power].away:
        earlier = ending(state, power, at, by_game_master)
    awaited = earlier.awaited and cover != "bot"
    days, deadline = 0, earlier.deadline
    if cover == "delay" and state.terms.deadline:  # With no deadline, a game waits anyway.
        zone = zone_named(zone_of(state.terms.deadline))
        days = max(1, (until.astimezone(zone).date() - at.astimezone(zone).date()).days)
        _check_days(
            state, power, at.astimezone(zone), days, days_left(state, power) + earlier.refund
        )
    if cover == "delay" and _has_clock(state, at) and (awaited or _owes_orders(state, power)):
        needed = _deadline_after(state, until)
        if needed > datetime.fromisoformat(deadline or state.public.round.deadline):
            deadline = _spelt(needed)
    times = _spelt(at), _spelt(until)
    return ev.AbsenceBegun(
        power, *times, cover, days, earlier.refund, deadline, awaited, by_game_master
    )


def ending(state: State, power: str, at: datetime, by_game_master: bool) -> ev.AbsenceEnded:
    """An early return gives back the days for which nobody will now have to wait."""
    wait, away = state.public.round, state.public.seats[power].away
    if away is None:
        raise LedgerError(f"{state.rules.name(power)} is not away.")
    if by_game_master and state.terms.host and not away.by_game_master:
        raise LedgerError("You play in this game, so only its player can change that absence.")
    until = datetime.fromisoformat(away.until)
    unused, deadline = until - at, ""
    if away.cover == "delay" and at < until and _has_clock(state, at):
        held = _deadline_after(state, until)
        if held == datetime.fromisoformat(wait.deadline):
            # The others have counted on the later deadline, so they still get a whole round.
            spec = state.terms.deadline
            others = [each for each in state.waiting_for() if each != power]
            whole_round = next_deadline(spec, at) if spec else held
            sooner = min(held, max([whole_round, *_held_until(state, others, at)]))
            unused, deadline = min(unused, held - sooner), _spelt(sooner) * (sooner < held)
    refund = max(0, min(away.days, unused // _DAY))
    takes_orders = not (wait.asked or wait.frozen or wait.beacon_round)
    awaited = takes_orders and away.cover == "bot" and power in wait.filed
    return ev.AbsenceEnded(power, _spelt(at), away.cover, refund, deadline, awaited, by_game_master)


def standing(state: State) -> ev.AbsencesKept:
    """All that a rewind must leave as it is."""
    seats = state.public.seats.items()
    return ev.AbsencesKept(
        {power: seat.away for power, seat in seats if seat.away},
        {power: seat.days_waited for power, seat in seats if seat.days_waited},
        state.terms.allowance,
    )


def _check_seat(state: State, power: str, cover: Cover, by_game_master: bool) -> None:
    seat, name = state.public.seats[power], state.rules.name(power)
    if state.terms.pace == "action":
        raise LedgerError("A game at a table waits for nobody, so it has no absences.")
    if seat.bot:
        raise LedgerError(f"A bot plays {name}, and it is never away.")
    if not seat.playing or seat.resigned:
        raise LedgerError(f"{name} {'has resigned' if seat.playing else 'is out of the game'}.")
    if not (by_game_master and state.terms.host):
        return
    if not (seat.away or power in silent(state)):
        raise LedgerError(
            f"You play in this game, so you can do this for {name} only after"
            f" {MISSES_BEFORE_OFFER} missed deadlines in a row."
        )
    if cover == "friend":
        raise LedgerError(
            f"You play in this game, so you may not choose who sees the secrets of {name}."
            " Propose to replace its player, and the others will vote."
        )


def _check_days(state: State, power: str, at: datetime, days: int, left: int) -> None:
    if days > left:
        enough = f" That lasts until {at + left * _DAY:%a %d %b}." * bool(left)
        raise LedgerError(
            f"The game would wait {counted(days, 'day')}, and {state.rules.name(power)} has"
            f" {left} left of the allowance of {state.terms.allowance}.{enough} Let a bot or a"
            " friend play, or ask the organiser for a larger allowance."
        )


def _has_clock(state: State, at: datetime) -> bool:
    """Whether the round has a deadline that is still to come."""
    wait = state.public.round
    if not wait.deadline or wait.frozen:
        return False
    return wait.paused or at < datetime.fromisoformat(wait.deadline)


def _owes_orders(state: State, power: str) -> bool:
    wait = state.public.round
    return wait.asked in ("", power) and power not in wait.filed


def _held_until(state: State, powers: Iterable[str], now: datetime) -> list[datetime]:
    away = state.absences()
    waits = (away[power] for power in powers if power in away and away[power].cover == "delay")
    returns = (datetime.fromisoformat(each.until) for each in waits)
    return [_deadline_after(state, until) for until in returns if until > now]


def _deadline_after(state: State, until: datetime) -> datetime:
    """Whoever comes back gets a day to file, or until the next slot of a schedule."""
    spec = state.terms.deadline
    if is_schedule(spec):
        return next_deadline(spec, until)
    return until + (min(FULL_NOTICE, parse_interval(spec)) if spec else FULL_NOTICE)


def _spelt(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def _spelt_for_players(state: State, moment: datetime) -> str:
    return spell_deadline(moment.isoformat(), zone_of(state.terms.deadline))
