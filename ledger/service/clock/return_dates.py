"""Reading when a player will be back: `the 14th`, `Friday`, `3 Jan 18:00`, `in two weeks`."""

import re
from calendar import day_name
from datetime import UTC, datetime, time, timedelta
from typing import Any

from ledger.util.deadlines import zone_named
from ledger.util.errors import LedgerError

EXAMPLES = "`the 14th`, `Friday`, `3 Jan`, `2027-01-03 18:00` or `in 2 weeks`"

_LONGEST = 60
_END_OF_DAY = time(23, 59)
_FILLER = re.compile(r"^(?:(?:away|until|till|til|to|for|on|this|the) )+")
_WEEKDAY = re.compile(r"(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? (?:the )?(?=[0-9a-z])")
_DAY_OF_MONTH = re.compile(r"(0?[1-9]|[12][0-9]|3[01])(?:st|nd|rd|th)?(?:,? (?:at )?(.+))?")
_CLOCK = re.compile(r"(?:at )?(?:[0-9]{1,2}(?::[0-9]{2})? ?[ap]m|[0-9]{1,2}:[0-9]{2}|noon)")
_FIGURES = re.compile(r"([0-9]{1,2})[/.-]([0-9]{1,2})(?![0-9])")
_SHORT = re.compile(r"\b(?:hours?|minutes?)\b|[0-9] ?h\b")


def read_return(text: str, now: datetime, zone: str) -> datetime:
    """In UTC. A day with no time of day counts to its end, in the game's zone."""
    written = _FILLER.sub("", " ".join(text[: _LONGEST + 1].lower().split()).rstrip(".!"))
    local, date = now.astimezone(zone_named(zone)), written
    weekday = _WEEKDAY.match(written)
    if weekday and not _CLOCK.match(rest := written[weekday.end() :]) and re.search("[0-9]", rest):
        date = rest
    found = _read(_with_month(date, local), local) if len(text) <= _LONGEST else None
    if found is None:
        raise LedgerError(f"`{text:.{_LONGEST}}` is not a day. Write it like {EXAMPLES}.")
    named = day_name[found.weekday()]
    if weekday and not named.lower().startswith(weekday[1]):
        raise LedgerError(f"{found:%d %B %Y} is a {named}. Check the day, and write it again.")
    return found.astimezone(UTC).replace(second=0, microsecond=0)


def _with_month(date: str, today: datetime) -> str:
    """dateparser puts `the 14th` in this month, even when that day has gone."""
    found = _DAY_OF_MONTH.fullmatch(date)
    if not found or (found[2] and not _CLOCK.match(found[2])):
        return date
    days = (today + timedelta(days=ahead) for ahead in range(63))
    day = next(day for day in days if day.day == int(found[1]))
    return f"{day:%Y-%m-%d} {found[2] or ''}"


def _read(date: str, now: datetime) -> datetime | None:
    from dateparser.date import DateDataParser  # Slow to import.

    settings: dict[str, Any] = {
        "RELATIVE_BASE": now.replace(tzinfo=None),
        "PREFER_DATES_FROM": "future",
        "RETURN_TIME_AS_PERIOD": True,
        "TIMEZONE": "UTC",  # Else it consults the zone of this machine.
    }
    if figures := _FIGURES.match(date):
        first, second = map(int, figures.groups())
        if first != second and max(first, second) <= 12:
            raise LedgerError(f"`{figures[0]}` has two readings. Name the month, as in `3 Jan`.")
        settings["DATE_ORDER"] = "DMY" if first > 12 else "MDY"
    try:
        read = DateDataParser(languages=["en"], settings=settings).get_date_data(date)
    except (OverflowError, ValueError):
        return None
    found: datetime | None = read.date_obj
    is_vague = read.period in ("month", "year") and not re.search(r"month", date)
    if found is None or is_vague or not 2000 < found.year < 3000:
        return None
    if read.period != "time" and not _SHORT.search(date):
        found = datetime.combine(found, _END_OF_DAY)
    return found if found.tzinfo else found.replace(tzinfo=now.tzinfo)
