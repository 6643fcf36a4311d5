"""Which keys a position may have, so that a misspelt one is an error and never a silent zero."""

from collections.abc import Mapping
from typing import Any

from ledger.game.accounts import NEUTRALS
from ledger.game.board import RESOURCES
from ledger.game.ruleset import Ruleset
from ledger.util.errors import LedgerError, suggest

ANY = "*"
Outline = Mapping[str, "Outline | None"]
"""Each allowed key with what it may hold: more keys, or None for a value."""

_DEEPEST = 12
_FEW = 10
_LARGEST = 10**12
_POWER_KEYS = (
    "cash",
    "debt",
    "tech",
    "researched",
    "companies",
    "damaged",
    "cards",
    "learned",
    "status",
    "detente",
    "hand_size",
    "storage",
    "standing",
    "intel",
    "dossiers",
    "unpaid",
    "bids",
    "missions",
    "resigned",
    "misses",
    "breaches",
    "defaults",
    "wronged",
    "windfall",
    "bought",
    "deeds",
)
_OFFICER_KEYS = ("name", "rank", "offense", "defense", "post", "unseen", "status", "captor")
_DEAL_KEYS = ("power", "terms", "status", "turn", "agreed", "paid_to")
_PLAIN_KEYS = (
    "game",
    "event",
    "turn",
    "stage",
    "players",
    "expansions",
    "taken",
    "fortuna",
    "free_units_due",
    "deeds",
    "ending",
)


def key_of(rules: Ruleset, kind: str) -> str:
    """`army` is counted under `armies`, and `l-star` under `l_stars`."""
    return rules.piece(kind).plural.replace(" ", "_").replace("-", "_")


def outline(rules: Ruleset, players: tuple[str, ...]) -> dict[str, Outline | None]:
    areas, companies = rules.board.areas, rules.board.companies
    units = dict.fromkeys(key_of(rules, kind) for kind in rules.units)
    weapons = dict.fromkeys(key_of(rules, kind) for kind in rules.weapons)
    stacks = dict.fromkeys(areas, dict.fromkeys((*players, *NEUTRALS), units))
    power: Outline = {
        **dict.fromkeys((*_POWER_KEYS, *RESOURCES, *weapons)),
        "officers": {ANY: dict.fromkeys(_OFFICER_KEYS)},
    }
    return {
        **dict.fromkeys(_PLAIN_KEYS),
        **dict.fromkeys(("market", "market_spaces"), dict.fromkeys(RESOURCES)),
        **dict.fromkeys(("forces", "disabled", "stranded", "loads"), stacks),
        **dict.fromkeys(("clouds", "control", "fallout"), dict.fromkeys(areas)),
        **dict.fromkeys(("damage", "resumes"), dict.fromkeys(companies)),
        "deals": {ANY: dict.fromkeys(_DEAL_KEYS)},
        "powers": dict.fromkeys(players, power),
        "neutrals": dict.fromkeys(areas, dict.fromkeys(("cards", *weapons))),
    }


def check_keys(data: Any, allowed: Outline, path: str = "") -> None:
    if not isinstance(data, Mapping):
        raise LedgerError(f"{path.rstrip('.')}: expected a table of keys, not {data!r:.40}.")
    for key, value in data.items():
        if key not in allowed and ANY not in allowed:
            few = f" Choose from {', '.join(allowed)}." if len(allowed) <= _FEW else ""
            raise LedgerError(f"{path}{key}: unknown key.{suggest(key, allowed) or few}")
        if (inner := allowed.get(key, allowed.get(ANY))) is not None:
            check_keys(value, inner, f"{path}{key}.")


def check_values(value: Any, path: str = "", depth: int = 0) -> None:
    """Whatever its key, a value must be fit to store and to print."""
    if depth > _DEEPEST:
        raise LedgerError(f"{path:.80}: this is nested too deeply.")
    if isinstance(value, Mapping):
        for key, inner in value.items():
            check_values(key, path)
            check_values(inner, f"{path}.{key}".lstrip("."), depth + 1)
    elif isinstance(value, list):
        for inner in value:
            check_values(inner, path, depth + 1)
    elif isinstance(value, str) and not value.isprintable():
        raise LedgerError(f"{path}: {value!a:.40} has characters that cannot be printed.")
    elif isinstance(value, int) and abs(value) > _LARGEST:
        raise LedgerError(f"{path}: this number is too large.")
