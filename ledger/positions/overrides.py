"""A game's rules as the overrides that would make them from the printed rules."""

from typing import Any

import msgspec

from ledger.game.presets import PRINTED
from ledger.game.rulebook import load_rules, values_of
from ledger.game.ruleset import Ruleset
from ledger.util.conversion import flatten


def overrides_of(rules: Ruleset) -> dict[str, Any]:
    printed = msgspec.structs.replace(load_rules("all", PRINTED), expansions=rules.expansions)
    if rules == printed:
        return {}
    # The board is most of the rules, and is seldom changed.
    differing = [f for f in rules.__struct_fields__ if getattr(rules, f) != getattr(printed, f)]
    old, new = ({f: values_of(getattr(each, f)) for f in differing} for each in (printed, rules))
    changes = _changed(old, new)
    if flatten(old.get("board", {})).keys() - flatten(new.get("board", {})).keys():
        # An override only adds.
        changes["board"] = new["board"] | {"replace": True}
    return changes


def _changed(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    return {
        key: _changed(old[key], value) if isinstance(old.get(key), dict) else value
        for key, value in new.items()
        if old.get(key) != value
    }
