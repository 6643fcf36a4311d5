"""The campaign preset with one of its switches left off."""

from collections.abc import Mapping
from typing import Any

from ledger.game.presets import written_out

_PRESET = written_out("campaign")

SWITCHES: dict[str, tuple[str, ...]] = {
    **{
        f"`{key}`": (key,)
        for section in ("start", "market", "options", "detente")
        for key in (f"{section}.{name}" for name in _PRESET[section])
    },
    "The neutrals' prices and limits": ("units", "weapons", "cards"),
}
"""Each switch's keys in the preset."""


def campaign_without(switch: str) -> dict[str, Any]:
    return _without(_PRESET, SWITCHES[switch], "")


def _without(table: Mapping[str, Any], keys: tuple[str, ...], prefix: str) -> dict[str, Any]:
    return {
        name: _without(value, keys, f"{prefix}{name}.") if isinstance(value, Mapping) else value
        for name, value in table.items()
        if prefix + name not in keys
    }
