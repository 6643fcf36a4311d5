"""When a round is due: after an interval (`72h`), or on a schedule (`Mon,Thu 20:00 UTC`)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import cache
from itertools import count, pairwise
from zoneinfo import ZoneInfo, available_timezones

from ledger.util.errors import LedgerError, suggest

LONGEST_INTERVAL = timedelta(days=365)
FULL_NOTICE = timedelta(hours=24)

_UNITS = {
    **dict.fromkeys(("w", "week", "weeks"), timedelta(weeks=1)),
    **dict.fromkeys(("d", "day", "days"), timedelta(days=1)),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), timedelta(hours=1)),
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), timedelta(minutes=1)),
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), timedelta(seconds=1)),
}
_DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_AMOUNT = re.compile(r"([0-9]{1,8}) ?([a-z]+) ?")
_SCHEDULE = re.compile(
    r"""(?:every\ |on\ )? (?P<days>[^0-9]+?) (?:\ at)? [ ]
    (?P<clock> [0-9]{1,2} (?:[:.][0-9]{2})? \ ?[ap]\.?m\b\.?
        | [0-9]{1,2}[:.h][0-9]{2} | noon | midnight)
    (?: ,?\ \(? (?P<zone>[^()]+) \)? )?""",
    re.I | re.VERBOSE,
)
_CLOCK = re.compile(r"([0-9]+)[:.h]?([0-9]*) ?([ap]?)")
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+]) ?([0-9]{1,2})(?::?([0-5][0-9]))?", re.I)
_DASHES = re.compile("[\u2010-\u2015\u2212]")
# Abbreviations are ambiguous, and most name only half of a zone's year, so these are only hints.
_ZONE_HINTS = {
    "America/New_York": ("et", "edt", "eastern"),
    "America/Chicago": ("ct", "cst", "cdt", "central"),
    "America/Denver": ("mt", "mdt", "mountain"),
    "America/Los_Angeles": ("pt", "pst", "pdt", "pacific"),
    "Europe/London": ("bst", "uk"),
    "Europe/Berlin": ("cest", "mez", "mesz"),
    "Australia/Sydney": ("aest", "aedt"),
}
_SCHEDULE_EXAMPLE = "`Mon,Thu 20:00 Europe/Berlin` or `daily 20:00 UTC`"


def next_deadline(spec: str, after: datetime) -> datetime:
    """The deadline, in UTC, of a round that opens at `after`.

    An interval is elapsed time. A schedule follows its zone's wall clock, and passes over a
    slot that would leave players too little time: see `Schedule.notice`.
    """
    if after.utcoffset() is None:
        raise ValueError("`after` needs a time zone")
    start = after.astimezone(UTC)
    if is_schedule(spec) or not spec.strip():
        schedule = _parse_schedule(spec)
        return next(slot for slot in schedule.slots(start) if slot >= start + schedule.notice)
    interval = parse_interval(spec)
    if not interval:
        raise LedgerError(f"A deadline of `{spec}` leaves no time to play. Try `72h`.")
    return start + interval


def extended(deadline: datetime, by: str, spec: str) -> datetime:
    """A deadline put back `by` a length of time, in a game whose deadlines follow `spec`.

    Under a schedule, days and weeks keep the time on its zone's wall clock. Hours are elapsed time.
    """
    interval = parse_interval(by)
    zone = zone_named(zone_of(spec))
    amounts = _AMOUNT.findall(" ".join(by.lower().split()))
    days = sum((int(n) * _UNITS[unit] for n, unit in amounts if unit[0] in "dw"), timedelta())
    start = _in_utc(deadline.astimezone(zone) + days) if days else deadline.astimezone(UTC)
    return start + (interval - days)


def zone_of(spec: str) -> str:
    """The name of the zone that a game's deadlines follow. An interval has none but UTC."""
    return str(_parse_schedule(spec).zone) if is_schedule(spec) else "UTC"


def spell_deadline(moment: str, zone: str) -> str:
    return _spell(moment, zone, "%H:%M")


def spell_instant(moment: str, zone: str) -> str:
    return _spell(moment, zone, "%H:%M:%S")


def _spell(moment: str, zone: str, clock: str) -> str:
    """In the game's own zone, and then in UTC for those who live elsewhere."""
    utc = datetime.fromisoformat(moment).astimezone(UTC)
    local = utc.astimezone(zone_named(zone))
    name = re.sub(r"^[-+]", r"UTC\g<0>", f"{local:%Z}")  # Many zones have only an offset.
    spelt = f"{local:%a %d %b %Y, {clock}} {name}"
    return f"{spelt} ({utc:%a {clock}} UTC)" if local.utcoffset() else spelt


def parse_interval(text: str) -> timedelta:
    """A length of time such as `72h`, `3d`, `90m` or `1d12h`."""
    tidy = " ".join(text.lower().split())
    amounts = _AMOUNT.findall(tidy)
    if not amounts or _AMOUNT.sub("", tidy) or any(unit not in _UNITS for _, unit in amounts):
        raise LedgerError(
            f"`{text}` is not a length of time. Write it like `72h`, `3d`, `90m` or `1d12h`."
        )
    seconds = sum(int(number) * _UNITS[unit].total_seconds() for number, unit in amounts)
    if seconds > LONGEST_INTERVAL.total_seconds():
        raise LedgerError(f"`{text}` is longer than the limit of {LONGEST_INTERVAL.days} days.")
    return timedelta(seconds=seconds)


@dataclass(frozen=True)
class Schedule:
    weekdays: tuple[int, ...]  # Sorted; Monday is 0.
    clock: time
    zone: tzinfo

    @property
    def notice(self) -> timedelta:
        """The least time a round lasts: 24 hours, or 12 where slots fall on adjacent days."""
        gaps = (b - a for a, b in pairwise((*self.weekdays, self.weekdays[0] + 7)))
        return min(FULL_NOTICE, timedelta(days=min(gaps)) / 2)

    def slots(self, start: datetime) -> Iterator[datetime]:
        """Every slot from the local day of `start` onwards, in UTC."""
        first = start.astimezone(self.zone).date()
        for day in (first + timedelta(days=offset) for offset in count()):
            if day.weekday() in self.weekdays:
                yield _in_utc(datetime.combine(day, self.clock, self.zone))


def _in_utc(local: datetime) -> datetime:
    """When clocks change, a time has two readings: players get the later one."""
    return max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def is_schedule(spec: str) -> bool:
    return bool(spec) and (not spec.strip()[:1].isdigit() or ":" in spec)


def _parse_schedule(spec: str) -> Schedule:
    match = _SCHEDULE.fullmatch(_DASHES.sub("-", " ".join(spec.split())))
    if not match:
        raise LedgerError(
            f"`{spec}` is not a deadline. Give an interval such as `72h`, "
            f"or a schedule such as {_SCHEDULE_EXAMPLE}."
        )
    weekdays, clock = _weekdays(match["days"]), _time_of_day(match["clock"].lower())
    if match["zone"] is None:
        raise LedgerError(
            f"`{spec}` needs a time zone, as in `{spec} Europe/Berlin` or `{spec} UTC-5`."
        )
    return Schedule(weekdays, clock, zone_named(match["zone"]))


def _time_of_day(text: str) -> time:
    if text == "noon":
        return time(12)
    if not (parts := _CLOCK.match(text)):
        raise LedgerError(f"`{text}` could start the day or end it. Write 00:00 or 23:59.")
    hour, minute, half = int(parts[1]), int(parts[2] or 0), parts[3]
    if minute > 59 or not (1 <= hour <= 12 if half else hour <= 23):
        raise LedgerError(f"`{text}` is not a time of day. Write it like `20:00` or `8pm`.")
    return time(hour % 12 + (12 if half == "p" else 0) if half else hour, minute)


def _weekdays(text: str) -> tuple[int, ...]:
    if text.lower() in ("daily", "day"):
        return tuple(range(7))
    days: set[int] = set()
    for span in re.sub(r"(?i)[,&/]|\band\b", " ", text.replace(" - ", "-")).split() or [text]:
        start, dash, end = span.partition("-")
        first, last = _weekday(start), _weekday(end if dash else start)
        days.update((first + offset) % 7 for offset in range((last - first) % 7 + 1))
    return tuple(sorted(days))


def _weekday(word: str) -> int:
    for number, name in enumerate(_DAYS):
        if len(word) >= 2 and f"{name}s".startswith(word.lower()):
            return number
    raise LedgerError(
        f"`{word}` is not a day of the week. Write days like `Mon,Thu`, `Mon-Fri` or `daily`."
    )


@cache
def zone_named(name: str) -> tzinfo:
    if name == "UTC":
        return UTC
    if offset := _OFFSET.fullmatch(name):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        if ahead > timedelta(hours=14):
            raise LedgerError(f"`{name}` is not a time zone: none is over 14 hours from UTC.")
        return timezone(ahead if offset[1] == "+" else -ahead)
    # Looked up in the list, so that letter case matters on no file system, and "localtime",
    # which differs from one machine to the next, is left out.
    zones = {zone.casefold(): zone for zone in available_timezones() - {"localtime"}}
    folded = name.casefold().replace(" ", "_")
    if folded not in zones:
        raise LedgerError(f"`{name}` is not a time zone.{_zone_hint(folded, zones)}")
    return ZoneInfo(zones[folded])


def _zone_hint(name: str, zones: dict[str, str]) -> str:
    # The sign of a name such as Etc/GMT+2 is the reverse of what people mean.
    places = sorted(zone for zone in zones.values() if "GMT" not in zone)
    meant = [zone for zone, short in _ZONE_HINTS.items() if name in short]
    meant += [zone for zone in places if zone.casefold().endswith(f"/{name}")]
    if meant:
        return f" Did you mean {meant[0]}?"
    return suggest(name, places) or " Use a name like Europe/Berlin, or an offset like UTC+2."
