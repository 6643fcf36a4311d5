"""The rulesets that a game master can ask for by name, and those that earlier releases had."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ledger.util.conversion import flatten, merge
from ledger.util.errors import LedgerError
from ledger.util.phrases import counted, either
from ledger.util.text_files import read_toml

DATA = Path(__file__).parent / "data"
CAMPAIGN, PRINTED = PRESETS = ("campaign", "printed")
DEFAULT_PRESET = CAMPAIGN
"""What a new game has, and what overrides build on, unless they name another."""
POSTAL = "postal"
"""No longer a preset, though a stored game, lobby or proposal may have it."""


class Edition(NamedTuple):
    """The preset, of this release or an earlier one, that a game's rules are built on."""

    preset: str
    is_former: bool
    own: set[str]
    """The settings in which the game follows it, and not today's printed rules."""
    changed: set[str]
    """The settings in which the game does not follow it."""

    @property
    def title(self) -> str:
        title = f"the {self.preset} rules" + " of an earlier release" * self.is_former
        changes = counted(len(self.changed), "setting")
        return f"{title}, with {changes} changed" if self.changed else title


def preset_named(name: object) -> str:
    """One of PRESETS, written in any case."""
    if (preset := str(name).lower()) in PRESETS:
        return preset
    choices = either(map(repr, PRESETS))
    if preset != POSTAL:
        raise LedgerError(f"preset = {name!r}: choose {choices}.")
    settings = "".join(
        f"\n  {key} = {msgspec.json.encode(value).decode()}"
        for key, value in flatten(on_printed(_former()[POSTAL])).items()
    )
    raise LedgerError(
        f"There is no preset 'postal' any more. Choose {choices},"
        f" or write its settings in a rules file:{settings}"
    )


def preset_settings(preset: str) -> dict[str, Any]:
    """What a preset changes in the printed rules."""
    return read_toml(DATA / "campaign.toml") if preset == CAMPAIGN else {}


def on_printed(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Overrides that build on the printed rules, unless they name a preset themselves."""
    return {"preset": PRINTED, **changes}


def written_out(preset: str) -> dict[str, Any]:
    """Overrides that give a preset as it is today, whatever a later release makes of its name."""
    return on_printed(preset_settings(preset))


def as_released(stored: Mapping[str, Any]) -> Mapping[str, Any]:
    """Changes that an earlier release stored, with what it meant by a preset in place of the name.

    This release stores no name but `printed`.
    """
    preset = str(stored.get("preset")).lower()
    if preset not in (CAMPAIGN, POSTAL):
        return stored
    return merge(_former()[preset], {key: stored[key] for key in stored if key != "preset"})


def nearest_edition(values: Mapping[str, Any], printed: Mapping[str, Any]) -> Edition:
    """Both are settings by dotted key. A game stores those, and not the name of its preset."""
    lacking = flatten(_former()[PRINTED])
    lacks = {key: value for key, value in lacking.items() if values.get(key) == value}
    is_old = 2 * len(lacks) > len(lacking)
    base = {**printed, **lacks} if is_old else printed

    def edition(preset: str, settings: Mapping[str, Any], is_former: bool) -> Edition:
        due = {**base, **flatten(settings)}
        changed = {key for key in {*due, *values} if differ(due.get(key), values.get(key))}
        own = {key for key in due if values.get(key) == due[key] != printed.get(key)}
        return Edition(preset, is_former, own, changed)

    editions = [edition(name, preset_settings(name), is_old) for name in (PRINTED, CAMPAIGN)]
    editions += [edition(name, _former()[name], True) for name in (CAMPAIGN, POSTAL)]
    return min(editions, key=lambda each: len(each.changed))


def differ(one: object, other: object) -> bool:
    """An entry of 0, as in `start.extra_cash`, is the same as none."""
    return (one or None) != (other or None)


@cache
def _former() -> dict[str, Any]:
    return read_toml(DATA / "former_presets.toml")
