"""Counts and lists in English."""

from collections.abc import Iterable


def counted(count: int, noun: str, plural: str = "") -> str:
    """`1 die`, `2,000 events`."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(phrases: Iterable[str], empty: str = "nothing", *, joint: str = "and") -> str:
    """`a, b and c`."""
    *most, last = list(phrases) or [empty]
    return f"{', '.join(most)} {joint} {last}" if most else last


def either(options: Iterable[str]) -> str:
    """`a, b or c`."""
    return listed(options, joint="or")


def stopped(text: str) -> str:
    """With a full stop, unless it has its own."""
    return text if text.rstrip().endswith((".", "?", "!")) else f"{text}."
