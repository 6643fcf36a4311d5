"""The rules that bear on a game, picked out for `supremacy rules`."""

import json
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from msgspec import Struct

from ledger.game.rulebook import SOURCES, Setting, settings
from ledger.game.ruleset import Ruleset
from ledger.util.errors import NotFound, suggest
from projections.text.grids import Block, Grid

_SECTIONS = {
    "unconventional": ("cards.", "officers.", "services.", "special_weapons."),
    "air-units": ("bombing.",),
    "fortuna": ("fortuna.",),
    "high-tech": ("tech.",),
    "warlords": ("neutrals.",),
}


def in_force(rules: Ruleset, containing: str = "") -> list[Setting]:
    """The board is long, so it is listed only when searched for, or where it was changed."""
    unused = [prefix for name, own in _SECTIONS.items() if not rules.uses(name) for prefix in own]
    for section, kinds in (("units", rules.units), ("weapons", rules.weapons)):
        unused += [f"{section}.{kind}." for kind in kinds if not rules.in_play(kind)]
    used = [setting for setting in settings(rules) if not setting.key.startswith(tuple(unused))]
    if not containing:
        return [s for s in used if s.source == "GM" or not s.key.startswith("board.")]
    if found := [setting for setting in used if containing.casefold() in setting.key.casefold()]:
        return found
    words = {word for setting in used for word in setting.key.split(".")}
    raise NotFound(
        f"No setting in force has '{containing}' in its name.{suggest(containing, words)}"
    )


def rules_blocks(listed: Sequence[Setting]) -> list[Block]:
    rows = [[s.key, spell_value(s.value), s.source, meaning(s.key)] for s in listed]
    legend = "; ".join(f"{letter}: {source}" for letter, source in SOURCES.items())
    return [Grid("", ["Setting", "Value", "Source", "Meaning"], rows, note=f"{legend}.")]


def spell_value(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def meaning(key: str) -> str:
    """The sentence on the ruleset's field that holds this setting."""
    return next((text for pattern, text in _meanings() if fnmatchcase(key, pattern)), "")


@cache
def _meanings() -> list[tuple[str, str]]:
    """The longest first, since `units.*.limit` matches `units.tank.neutral.limit` too."""
    return sorted(_described(Ruleset, [], ""), key=lambda entry: -len(entry[0]))


def _described(shape: Any, path: list[str], text: str) -> Iterator[tuple[str, str]]:
    """Each key under this type, with `*` for a name, and its sentence."""
    if get_origin(shape) is Annotated:
        shape, *notes = get_args(shape)
        text = next((note for note in notes if isinstance(note, str)), text)
    if get_origin(shape) is dict:
        yield from _described(get_args(shape)[1], [*path, "*"], text)
    elif isinstance(shape, type) and issubclass(shape, Struct):
        for name, field in get_type_hints(shape, include_extras=True).items():
            yield from _described(field, [*path, name], "")
    else:
        yield ".".join(path), text
