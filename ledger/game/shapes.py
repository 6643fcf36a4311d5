"""Turning what people wrote in a file into typed structures, with errors that name the key."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from ledger.game.errors import LedgerError, suggest

T = TypeVar("T")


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
        cause = re.sub(r" - at `.*", "", str(error)).replace("`", "")
        cause = cause.replace("Object missing required field", "Needs the key")
        shown = "" if isinstance(data, Mapping) else f" = {data!r:.60}"
        return inner or f"{path or 'The file'}{shown}: {cause[0].lower()}{cause[1:]}."
    return None


def _fault_within(data: Mapping[str, object], shape: Any, path: str) -> str | None:
    info = inspect.type_info(shape)
    if isinstance(info, inspect.StructType):
        fields = {field.encode_name: field.type for field in msgspec.structs.fields(shape)}
    elif isinstance(info, inspect.DictType):
        names = info.key_type.values if isinstance(info.key_type, inspect.LiteralType) else data
        fields = {str(name): shape.__args__[1] for name in names}
    else:
        return None
    for key, value in data.items():
        here = f"{path}.{key}" if path else key
        if key not in fields:
            return f"{here}: unknown key.{suggest(key, fields)}"
        if fault := _first_fault(value, fields[key], here):
            return fault
    return None


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if nested else value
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
