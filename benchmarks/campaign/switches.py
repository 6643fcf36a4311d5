"""The campaign preset with one of its switches left off."""

from collections.abc import Mapping
from typing import Any

from ledger.game.presets import CAMPAIGN, on_printed, preset_settings

_PRESET = preset_settings(CAMPAIGN)

SWITCHES = [f"{section}.{name}" for section, names in _PRESET.items() for name in names]


def campaign_without(switch: str) -> dict[str, Any]:
    section, _, name = switch.partition(".")
    kept: Mapping[str, Any] = {key: value for key, value in _PRESET[section].items() if key != name}
    return on_printed(_PRESET | {section: kept})
