"""Turning what people wrote in a file into typed structures, with errors that name the key."""

import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, TypeVar, get_args, get_origin

import msgspec
from msgspec import inspect

from ledger.util.errors import LedgerError, suggest

T = TypeVar("T")

_KINDS = {
    "int": "a whole number",
    "float": "a number with a point",
    "str": "text in quotes",
    "bool": "true or false",
    "array": "a list in brackets",
    "object": "a table of keys",
}


def convert(data: object, shape: type[T], where: str = "") -> T:
    try:
        return msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        # msgspec's own path leaves out the keys of dictionaries, which are our names.
        raise LedgerError(_first_fault(data, shape, where) or f"{where}: {error}.") from None


def _first_fault(data: object, shape: Any, path: str) -> str | None:
    try:
        msgspec.convert(data, shape)
    except msgspec.ValidationError as error:
        inner = _fault_within(data, shape, path) if isinstance(data, Mapping) else None
        shown = "" if isinstance(data, Mapping) else f" = {data!r:.60}"
        cause = _in_plain_words(str(error), shape)
        return inner or (f"{path}{shown}: {cause}." if path else f"The file {cause}.")
    return None


def _in_plain_words(message: str, shape: Any) -> str:
    """msgspec's complaint, for a reader who does not know Python's types."""
    cause, _, within = message.partition(" - at ")
    if cause.startswith("Invalid enum value") and not within:
        info = inspect.type_info(shape)
        if isinstance(info, inspect.LiteralType):
            return f"expected one of {', '.join(map(repr, info.values))}"
    if wanted := re.fullmatch(r"Expected `([a-z| ]+)`(?:, got `\w+`)?(.*)", cause):
        kinds = [_KINDS.get(kind, kind) for kind in wanted[1].split(" | ") if kind != "null"]
        bound = wanted[2].replace(" >= ", " of at least ").replace(" <= ", " of at most ")
        bound = bound.replace("of length of", "with a length of")
        each = "each item to be " if within.startswith("`$[") else ""
        return f"expected {each}{' or '.join(kinds)}{bound}"
    cause = cause.replace("Object missing required field", "Needs the key").replace("`", "")
    return cause[0].lower() + cause[1:]


def _fault_within(data: Mapping[str, object], shape: Any, path: str) -> str | None:
    info = inspect.type_info(shape)
    if isinstance(info, inspect.StructType):
        fields = {field.encode_name: field.type for field in msgspec.structs.fields(shape)}
    elif isinstance(info, inspect.DictType):
        names = info.key_type.values if isinstance(info.key_type, inspect.LiteralType) else data
        mapping = get_args(shape)[0] if get_origin(shape) is Annotated else shape
        fields = {str(name): get_args(mapping)[1] for name in names}
    else:
        return None
    for key, value in data.items():
        here = f"{path}.{key}" if path else key
        if key not in fields:
            if isinstance(info, inspect.StructType) and not info.forbid_unknown_fields:
                continue  # Another shape reads this key.
            return f"{here}: unknown key.{suggest(key, fields)}"
        if fault := _first_fault(value, fields[key], here):
            return fault
    return None


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        is_table = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if is_table else value
    return merged


def flatten(data: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """Nested tables as dotted keys."""
    flat = {}
    for key, value in data.items():
        if isinstance(value, Mapping):
            flat.update(flatten(value, f"{prefix}{key}."))
        else:
            flat[prefix + key] = value
    return flat


def nested(path: Sequence[str], value: Any) -> dict[str, Any]:
    """The tables that hold one value under a dotted key's parts."""
    for part in reversed(path[1:]):
        value = {part: value}
    return {path[0]: value}
