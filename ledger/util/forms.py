"""Forms as data, for a front end to draw.

A form is a function that asks a `FormBuilder` for one field after another. Each call returns the
field's value, so later fields can depend on earlier answers. A value that is no longer on offer
is replaced by the field's default.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, TypeVar

from msgspec import Struct

from ledger.util.errors import LedgerError

T = TypeVar("T")
FieldType = Literal["choice", "area", "choices", "number", "counts", "flag", "text"]
Values = Mapping[str, Any]


class Option(Struct, frozen=True):
    value: str
    label: str
    note: str = ""
    max: int = 0
    """In a field of counts, the most of this option."""
    area: str = ""
    """The place on the map that stands for it."""
    chance: float | None = None
    """That an attack on it would succeed."""


class Field(Struct, frozen=True):
    name: str
    label: str
    type: FieldType
    required: bool = False
    advanced: bool = False
    help: str = ""
    options: list[Option] = []
    min: int = 0
    max: int = 0
    step: int = 1


class Incomplete(Exception):
    """A required field has no value, so the fields after it cannot be worked out yet."""

    def __init__(self, field: Field) -> None:
        super().__init__(field.label)
        self.field = field


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def plain_options(values: Iterable[str]) -> list[Option]:
    return [Option(value, capitalised(value)) for value in values]


class FormBuilder:
    """With `sample`, it takes the first of each required field and skips the advanced ones."""

    def __init__(self, given: Values, *, sample: bool = False) -> None:
        self.given = given
        self.sample = sample
        self.fields: list[Field] = []
        self.values: dict[str, Any] = {}

    def choice(
        self,
        name: str,
        label: str,
        options: Iterable[Option],
        *,
        default: str = "",
        advanced: bool = False,
        help: str = "",
        type: Literal["choice", "area"] = "choice",
    ) -> str:
        """One of the options. An advanced field may be left empty; an area starts empty."""
        if advanced and self.sample:
            return default
        offered = list(options)
        if advanced and not offered:
            return ""
        known = [option.value for option in offered]
        value = next((each for each in (self.given.get(name), default) if each in known), "")
        takes_first = self.sample or type == "choice" or len(known) == 1
        if not value and not advanced and known and takes_first:
            value = known[0]
        self._add(Field(name, label, type, not advanced, advanced, help, offered), value)
        return value

    def choices(
        self,
        name: str,
        label: str,
        options: Iterable[Option],
        *,
        default: Iterable[str] = (),
        advanced: bool = False,
        help: str = "",
    ) -> list[str]:
        """Some of the options, in the sequence picked."""
        if advanced and self.sample:
            return []
        offered = list(options)
        if advanced and not offered:
            return []
        known = [option.value for option in offered]
        given = self.given.get(name)
        picked = given if isinstance(given, list) else list(default) or known[: self.sample]
        value = list(dict.fromkeys(each for each in picked if each in known))
        self._add(Field(name, label, "choices", not advanced, advanced, help, offered), value)
        return value

    def counts(
        self,
        name: str,
        label: str,
        options: Iterable[Option],
        *,
        default: Mapping[str, int] | None = None,
        required: bool = True,
        advanced: bool = False,
        help: str = "",
    ) -> dict[str, int]:
        """How many of each option. A required field starts at one of the first."""
        if advanced and self.sample:
            return {}
        required = required and not advanced
        offered = [option for option in options if option.max > 0]
        if not required and not offered:
            return {}
        given = self.given.get(name)
        value = _within(given, offered) if isinstance(given, dict) else {}
        # Counts that are all zero are the user's own doing, and stay so.
        outdated = not isinstance(given, dict) or (any(given.values()) and not value)
        if outdated and required and offered:
            value = _within(default or {}, offered) or {offered[0].value: 1}
        self._add(Field(name, label, "counts", required, advanced, help, offered), value)
        return value

    def number(
        self, name: str, label: str, span: range, *, default: int | None = None, help: str = ""
    ) -> int:
        field = _number_field(name, label, span, help, required=True)
        given = self.given.get(name)
        wanted = given if isinstance(given, int) else span.start if default is None else default
        self._add(field, _nearest(wanted, span) if span else None)
        return _nearest(wanted, span)

    def optional_number(self, name: str, label: str, span: range, *, help: str = "") -> int | None:
        if not span:
            return None
        given = self.given.get(name)
        value = _nearest(given, span) if isinstance(given, int) else None
        self._add(_number_field(name, label, span, help, required=False), value)
        return value

    def flag(
        self, name: str, label: str, *, default: bool = False, advanced: bool = True, help: str = ""
    ) -> bool:
        value = self.given.get(name, default) is True
        self._add(Field(name, label, "flag", advanced=advanced, help=help), value)
        return value

    def text(
        self, name: str, label: str, *, default: str = "", required: bool = True, help: str = ""
    ) -> str:
        """One line. Nothing depends on it, so an empty one does not stop the form."""
        given = self.given.get(name)
        value = given if isinstance(given, str) else default
        self.fields.append(Field(name, label, "text", required, help=help))
        self.values[name] = value
        return " ".join(value.split())

    def _add(self, field: Field, value: object) -> None:
        self.fields.append(field)
        self.values[field.name] = value
        if field.required and value in (None, "", [], {}):
            raise Incomplete(field)


def _within(counts: Mapping[str, object], offered: list[Option]) -> dict[str, int]:
    return {
        option.value: min(count, option.max)
        for option in offered
        if isinstance(count := counts.get(option.value), int) and count > 0
    }


def _nearest(wanted: int, span: range) -> int:
    return span[max(0, min(len(span) - 1, (wanted - span.start) // span.step))]


def _number_field(name: str, label: str, span: range, help: str, required: bool) -> Field:
    highest = span[-1] if span else 0
    return Field(
        name, label, "number", required, not required, help, [], span.start, highest, span.step
    )


def describe_form(
    build: Callable[[FormBuilder], object], given: Values | None = None
) -> tuple[list[Field], dict[str, Any]]:
    """The fields and their values, as far as the first that lacks one."""
    form = FormBuilder(given or {})
    with suppress(Incomplete):
        build(form)
    return form.fields, form.values


def read_form(build: Callable[[FormBuilder], T], given: Values) -> T:
    """For a command, where a missing or impossible value is an error and is not replaced."""
    form = FormBuilder(given)
    try:
        result = build(form)
    except Incomplete as gap:
        raise LedgerError(f"“{gap.field.label}” needs a value.") from None
    for field in form.fields:
        value = form.values[field.name]
        if given.get(field.name) not in (None, value):
            span = f" Give {field.min} to {field.max}." if field.type == "number" else ""
            raise LedgerError(f"“{field.label}” cannot have that value.{span}")
        unchosen = field.type == "choice" and field.options[1:] and field.name not in given
        if field.required and (unchosen or not str(value).strip()):
            raise LedgerError(f"“{field.label}” needs a value.")
    return result
