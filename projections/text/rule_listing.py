"""The rules that bear on a game, picked out for `supremacy rules`."""

import json
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from msgspec import Struct

from ledger.game.presets import differ
from ledger.game.rulebook import SOURCES, Setting, edition_of, printed_value, settings
from ledger.game.ruleset import Ruleset
from ledger.util.errors import NotFound, suggest
from ledger.util.phrases import counted
from projections.text.grids import Block, Grid
from projections.text.paragraphs import paragraph

_LONGEST_LIST = 12
_SECTIONS = {
    "unconventional": ("cards.", "officers.", "services.", "special_weapons."),
    "air-units": ("bombing.",),
    "fortuna": ("fortuna.",),
    "high-tech": ("tech.",),
    "warlords": ("neutrals.",),
}


def _in_use(rules: Ruleset) -> list[Setting]:
    unused = [prefix for name, own in _SECTIONS.items() if not rules.uses(name) for prefix in own]
    for section, kinds in (("units", rules.units), ("weapons", rules.weapons)):
        unused += [f"{section}.{kind}." for kind in kinds if not rules.in_play(kind)]
    return [setting for setting in settings(rules) if not setting.key.startswith(tuple(unused))]


def departures(rules: Ruleset) -> list[Setting]:
    """Those that differ from the printed rules, which are the ones that the manual gives."""
    return [s for s in _in_use(rules) if differ(s.value, printed_value(s.key))]


def in_force(rules: Ruleset, containing: str = "") -> list[Setting]:
    """The board is long, so it is listed only when searched for, or where it was changed."""
    used = _in_use(rules)
    if not containing:
        return [s for s in used if s.source == "GM" or not s.key.startswith("board.")]
    if found := [setting for setting in used if containing.casefold() in setting.key.casefold()]:
        return found
    words = {word for setting in used for word in setting.key.split(".")}
    raise NotFound(
        f"No setting in force has '{containing}' in its name.{suggest(containing, words)}"
    )


def rules_blocks(rules: Ruleset, listed: Sequence[Setting]) -> list[Block]:
    rows = [[s.key, spell_value(s.value), s.source, meaning(s.key)] for s in listed]
    legend = "; ".join(f"{letter}: {source}" for letter, source in SOURCES.items())
    title = f"From {edition_of(rules).title}"
    return [Grid(title, ["Setting", "Value", "Source", "Meaning"], rows, note=f"{legend}.")]


def house_blocks(rules: Ruleset) -> list[Block]:
    """A paragraph for each kind of setting, since a table of long keys does not fit a phone."""
    by_meaning: dict[str, list[str]] = {}
    for key, value, _ in departures(rules):
        by_meaning.setdefault(meaning(key), []).append(_departure(key, value))
    opening = f"These are {edition_of(rules).title}."
    return [
        paragraph(opening, "This is what differs from the box:" * bool(by_meaning)),
        *(paragraph(about, f"{'; '.join(each)}.") for about, each in by_meaning.items()),
    ]


def _departure(key: str, value: object) -> str:
    told, printed = f"`{key}` is {_in_brief(value)}", printed_value(key)
    is_plain = printed in (None, []) or isinstance(printed, bool)
    return told if is_plain else f"{told}, not {_in_brief(printed)}"


def _in_brief(value: object) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return f"a list of {counted(len(value), 'table')}"
    if isinstance(value, list) and len(value) > _LONGEST_LIST:
        return f"{len(value)} values from {value[0]} to {value[-1]}"
    return spell_value(value)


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
