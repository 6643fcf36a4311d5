"""Loading a preset, a game master's overrides, and the source of each value."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, ValuesView
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ledger.game.board import RESOURCES
from ledger.game.presets import (
    CAMPAIGN,
    DATA,
    DEFAULT_PRESET,
    POSTAL,
    PRESETS,
    PRINTED,
    Edition,
    nearest_edition,
    preset_named,
    preset_settings,
)
from ledger.game.rule_limits import check_size
from ledger.game.ruleset import EXPANSIONS, Ruleset
from ledger.util.control_characters import keys_with_controls
from ledger.util.conversion import convert, flatten, merge, nested
from ledger.util.errors import LedgerError, suggest
from ledger.util.text_files import read_toml

SOURCES = {
    "S": "printed in a rule sheet",
    "P": "from public accounts of the game",
    "H": "a house value",
    "GM": "set for this game",
}
_RESERVED = {
    *RESOURCES,
    *("bank", "cash", "debt", "tech", "cards", "company", "space", "all"),
    *("warlord", "pirate", "referee", "public", "arsenal", "me", "nobody"),
}
_DEEPEST = 12
_NESTING = (list, tuple, ValuesView)
_NAME = re.compile(r"[^\W\d_][\w .'-]{0,39}")

Overrides = Mapping[str, Any] | str | Path | None


class Setting(NamedTuple):
    key: str
    value: Any
    source: str


def parse_expansions(names: str | Iterable[str]) -> tuple[str, ...]:
    """Names, `all` or `none`, as a list or with commas."""
    given = names.split(",") if isinstance(names, str) else names
    chosen = {name.strip().lower().replace(" ", "-").replace("_", "-") for name in given} - {""}
    for name in sorted(chosen - {*EXPANSIONS, "all", "none"}):
        hint = suggest(name, EXPANSIONS) or f" Choose from {', '.join(EXPANSIONS)}, all, none."
        raise LedgerError(f"There is no expansion '{name}'.{hint}")
    return tuple(name for name in EXPANSIONS if name in chosen or "all" in chosen)


def load_rules(expansions: str | Iterable[str] = "all", overrides: Overrides = None) -> Ruleset:
    """The rules that a preset's name, a mapping or a TOML file asks for.

    Overrides that name no preset build on the default one. Callers may be given the same rules,
    and must not change them.
    """
    used, changes = parse_expansions(expansions), dict(read_overrides(overrides))
    try:
        check_depth(changes)
        preset = preset_named(changes.pop("preset", DEFAULT_PRESET))
        return _build(_values(used, preset), changes) if changes else _preset_rules(used, preset)
    except LedgerError as error:
        if isinstance(overrides, str | Path):
            raise LedgerError(f"{overrides}: {error}") from None
        raise


@lru_cache(maxsize=32)
def _preset_rules(expansions: tuple[str, ...], preset: str) -> Ruleset:
    return _build(_values(expansions, preset), {})


def _values(expansions: tuple[str, ...], preset: str) -> dict[str, Any]:
    return merge(_printed()[0], preset_settings(preset)) | {"expansions": expansions}


def read_overrides(overrides: Overrides) -> Mapping[str, Any]:
    if not isinstance(overrides, str | Path):
        return overrides or {}
    if isinstance(overrides, Path) or overrides.lower() not in (*PRESETS, POSTAL):
        return read_toml(overrides)
    return {"preset": preset_named(overrides)}


def amend(rules: Ruleset, changes: Mapping[str, Any], *, limited: bool = True) -> Ruleset:
    """Changes build on the game's own rules, unless they name the printed ones.

    A change that was made before there were limits on a game's size is not `limited`.
    """
    changes = with_campaign_written_out(rules, changes)
    values = _values(rules.expansions, PRINTED) if changes.pop("preset", None) else _plain(rules)
    return _build(values, changes, partial(check_size, earlier=rules) if limited else None)


def with_campaign_written_out(rules: Ruleset, changes: Mapping[str, Any]) -> dict[str, Any]:
    """The same changes to a game's rules, with settings in place of `preset = "campaign"`.

    They undo what an earlier release's preset gave the game, and keep its other house rules.
    """
    check_depth(changes)
    if "preset" not in changes or preset_named(changes["preset"]) != CAMPAIGN:
        return dict(changes)
    campaign, printed = preset_settings(CAMPAIGN), _printed_settings()
    for key in sorted(edition_of(rules).own - flatten(campaign).keys()):
        campaign = merge(campaign, nested(key.split("."), printed.get(key, 0)))
    return merge(campaign, {key: changes[key] for key in changes if key != "preset"})


def edition_of(rules: Ruleset) -> Edition:
    return nearest_edition(_settings_of(rules), _printed_settings())


def settings(rules: Ruleset) -> list[Setting]:
    """Every value in force, with its source."""
    values, printed, sources = _settings_of(rules), _printed_settings(), _printed()[1]
    stored, edition = flatten(_plain(rules)), nearest_edition(values, printed)

    def source(key: str) -> str:
        if key in edition.own:
            return "H"
        is_printed = key not in edition.changed and printed.get(key) == values[key]
        return sources.get(key, "H") if is_printed else "GM"

    listed = (key for key in values if key in stored or key in sources)
    return [Setting(key, values[key], source(key)) for key in listed]


def printed_value(key: str) -> Any:
    """None if the printed rules have no such setting."""
    return _printed_settings().get(key)


@cache
def _printed_settings() -> dict[str, Any]:
    return _settings_of(load_rules("all", PRINTED))


def _settings_of(rules: Ruleset) -> dict[str, Any]:
    values = flatten(values_of(rules))
    del values["expansions"]
    return values


def changed_settings(old: Ruleset, new: Ruleset) -> Iterator[tuple[str, str]]:
    """Each as `key = value`, with the value that it had."""
    before, after = flatten(values_of(old)), flatten(values_of(new))

    def spell(values: dict[str, Any], key: str) -> str:
        return msgspec.json.encode(values[key]).decode() if key in values else "none"

    for key in before | after:
        if before.get(key) != after.get(key):
            yield f"{key} = {spell(after, key)}", spell(before, key)


def values_of(value: Any) -> Any:
    """Rules as nested tables. Encoding them would leave out the fields at their defaults."""
    if isinstance(value, msgspec.Struct):
        value = msgspec.structs.asdict(value)
    if isinstance(value, dict):
        return {key: values_of(inner) for key, inner in value.items()}
    return [values_of(inner) for inner in value] if isinstance(value, tuple) else value


def _plain(rules: Ruleset) -> dict[str, Any]:
    return msgspec.json.decode(msgspec.json.encode(rules), type=dict[str, Any])


@cache
def _printed() -> tuple[dict[str, Any], dict[str, str]]:
    """The printed rules as nested tables, and the source of each setting."""
    sources: dict[str, str] = {}

    def unwrap(table: dict[str, Any], path: str) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for key, inner in table.items():
            if key in SOURCES:
                sources.update(dict.fromkeys(flatten(inner, path), key))
                values = merge(values, inner)
            else:
                values[key] = unwrap(inner, f"{path}{key}.")
        return values

    board = {"board": {"P": read_toml(DATA / "board.toml")}}
    return unwrap(merge(board, read_toml(DATA / "rules.toml")), ""), sources


def _build(
    values: dict[str, Any],
    overrides: Mapping[str, Any],
    check_limits: Callable[[Ruleset], None] | None = check_size,
) -> Ruleset:
    changes = dict(overrides)
    for key in keys_with_controls(changes):
        raise LedgerError(f"{key!a:.80}: this holds a control character or a line break.")
    if "expansions" in changes:
        raise LedgerError(
            "expansions: these are chosen when the game is created.", at_terminal="Use --with."
        )
    if isinstance(board := changes.get("board"), Mapping) and "replace" in board:
        changes["board"] = {key: value for key, value in board.items() if key != "replace"}
        if convert(board["replace"], bool, "board.replace"):
            values = values | {"board": {}}
    merged = merge(values, changes)
    _check_new_names(values, merged)
    rules = _linked_both_ways(convert(merged, Ruleset))
    if check_limits:
        check_limits(rules)
    for check in (_name_faults, _card_faults, _board_faults, _reference_faults, _unit_faults):
        for fault in check(rules):
            raise LedgerError(fault)
    return rules


def check_depth(changes: object) -> None:
    """Before anything walks the changes by recursion."""
    level = [changes]
    for _ in range(_DEEPEST):
        lists = (each.values() if isinstance(each, Mapping) else each for each in level)
        level = [inner for each in lists if isinstance(each, _NESTING) for inner in each]
    if level:
        raise LedgerError(f"The rules are nested deeper than the limit of {_DEEPEST} levels.")


def _check_new_names(before: dict[str, Any], after: dict[str, Any]) -> None:
    """A half-written new entry is most likely a misspelt old one."""
    for section, required in (("units", "plural"), ("weapons", "plural"), ("cards", "suit")):
        entries = after[section] if isinstance(after[section], Mapping) else {}
        for name, entry in entries.items():
            new = name not in before[section] and isinstance(entry, Mapping)
            if new and required not in entry:
                if hint := suggest(name, before[section]):
                    raise LedgerError(f"{section}.{name}: unknown key.{hint}")
                return  # It is refused for the key that it lacks.


def _linked_both_ways(rules: Ruleset) -> Ruleset:
    areas = rules.board.areas
    links = {name: [*area.links] for name, area in areas.items()}
    written = {(name, link) for name, area in areas.items() for link in area.links}
    for name, area in areas.items():
        for link in dict.fromkeys(area.links):
            if link not in areas or link == name:
                hint = suggest(link, areas.keys() - {name})
                raise LedgerError(f"board.areas.{name}.links: cannot link to '{link}'.{hint}")
            if (link, name) not in written:
                links[link].append(name)
    for name, area in areas.items():
        areas[name] = msgspec.structs.replace(area, links=tuple(links[name]))
    return rules


def _name_faults(rules: Ruleset) -> Iterator[str]:
    surnames = [name.rpartition(" ")[2] for p in rules.powers.values() for name in p.officers]
    plurals = [(kind, rules.piece(kind).plural) for kind in (*rules.units, *rules.weapons)]
    groups: dict[str, Iterable[str]] = {
        "units": rules.units,
        "weapons": rules.weapons,
        "plural": [plural for kind, plural in plurals if plural != kind],
        "powers": rules.powers,
        "board.areas": rules.board.areas,
        "officers": surnames,
    }
    for group, names in groups.items():
        shares_words = group in ("board.areas", "officers", "powers")
        taken = set(_RESERVED) | (set() if shares_words else set(rules.cards))
        taken |= set(rules.units) if group in ("weapons", "plural") else set()
        for name in names:
            if not _NAME.fullmatch(name) or (group == "powers" and "." in name):
                yield f"{group}: '{name}' must be up to 40 letters, digits, spaces and hyphens."
            if name.casefold() in taken:
                yield f"{group}: the name '{name}' is taken."
            taken.add(name.casefold())


def _card_faults(rules: Ruleset) -> Iterator[str]:
    for group, names in (("cards", rules.cards), ("search.cards", rules.search.cards)):
        for name in names:
            if not _NAME.fullmatch(name.replace("/", " ")):
                yield f"{group}: '{name}' must be up to 40 letters, digits, spaces and hyphens."
            if name.casefold() in _RESERVED or name in rules.board.companies:
                yield f"{group}: the name '{name}' is taken."


def _unit_faults(rules: Ruleset) -> Iterator[str]:
    for kind in ("army", "navy"):
        if rules.units[kind].branch != kind:
            yield f"units.{kind}.branch: this must stay '{kind}'."
        if rules.units[kind].expansion:
            yield f"units.{kind}.expansion: every game has {rules.units[kind].plural}."
    for kind, unit in rules.units.items():
        if unit.branch == "navy" and unit.free_at_setup:
            yield f"units.{kind}.free_at_setup: a free unit starts on land, so it cannot be a navy."
        if unit.branch != "site" and (unit.launches or unit.bombed_on):
            key = "launches" if unit.launches else "bombed_on"
            yield f"units.{kind}.{key}: this is only for a unit whose branch is 'site'."
    for kind, weapon in rules.weapons.items():
        site = rules.units.get(weapon.site)
        if site and site.branch != "site":
            yield f"weapons.{kind}.site: '{weapon.site}' is not a site."
        if site and site.expansion not in ("", weapon.expansion):
            yield f"weapons.{kind}.site: {site.plural} belong to another expansion."


def _board_faults(rules: Ruleset) -> Iterator[str]:
    for name, area in rules.board.areas.items():
        if area.home and area.home not in rules.powers:
            hint = suggest(area.home, rules.powers)
            yield f"board.areas.{name}.home: there is no power '{area.home}'.{hint}"
        if area.terrain != "land" and (area.home or area.companies):
            yield f"board.areas.{name}: a sea has no home power and no companies."
        if area.pirates and area.terrain != "light":
            yield f"board.areas.{name}.pirates: pirates hold light blue seas only."
        if area.coasts and area.terrain == "land":
            yield f"board.areas.{name}.coasts: list them under the sea, not under the territory."
        for coast in area.coasts:
            if coast not in rules.board.territories:
                hint = suggest(coast, rules.board.territories)
                yield f"board.areas.{name}.coasts: '{coast}' is not a territory.{hint}"


def _reference_faults(rules: Ruleset) -> Iterator[str]:
    def unknown(key: str, names: Iterable[str], known: Iterable[str]) -> Iterator[str]:
        for name in filter(None, names):
            if name not in known:
                yield f"{key}: '{name}' is not known.{suggest(name, known)}"

    if rules.market.start not in rules.market.track:
        yield f"market.start = {rules.market.start}: no space of market.track has this price."
    if list(rules.market.track) != sorted(rules.market.track):
        yield "market.track: prices must rise from first to last."
    if rules.start.supplies > rules.market.storage:
        yield f"start.supplies = {rules.start.supplies}: market.storage has no room for so many."
    yield from unknown("start.extra_cash", rules.start.extra_cash, rules.powers)
    for handicap in rules.start.handicaps:
        yield from unknown("start.handicaps", handicap, rules.powers)
    for kind, unit in rules.units.items():
        yield from unknown(f"units.{kind}.expansion", [unit.expansion], EXPANSIONS)
        yield from unknown(f"units.{kind}.carries", unit.carries, rules.units)
    for kind, weapon in rules.weapons.items():
        yield from unknown(f"weapons.{kind}.expansion", [weapon.expansion], EXPANSIONS)
        yield from unknown(f"weapons.{kind}.card", [weapon.card], rules.search.cards)
        yield from unknown(f"weapons.{kind}.site", [weapon.site], rules.units)
        yield from unknown(f"weapons.{kind}.duels", weapon.duels, rules.weapons)
    targets = [*RESOURCES, *rules.units, *rules.weapons, "vehicle", "site"]
    for name, card in rules.cards.items():
        yield from unknown(f"cards.{name}.cures", [card.cures], rules.cards)
        yield from unknown(f"cards.{name}.targets", card.targets, targets)
    fates = ["earthquake", "revolt", "calm year", *rules.fortuna.diseases]
    yield from unknown("fortuna.deck", rules.fortuna.deck, fates)
