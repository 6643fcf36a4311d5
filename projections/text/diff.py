"""What differs between two moments of a game, or between two games."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct

from ledger.game.rulebook import values_of
from ledger.game.ruleset import Ruleset, money
from ledger.game.state import REFEREE, State
from ledger.positions.writing import position_of
from ledger.service.reading.moments import When, seq_at
from ledger.service.reading.queries import LedgerReader
from ledger.util.errors import LedgerError, NotFound
from projections.text.grids import Block, Grid
from projections.text.position_grids import moment
from projections.text.sentences.words import printable

Path = tuple[str, ...]

_OMITTED_KEYS = ("event", "turn", "stage", "market_spaces", "taken", "fallout", "deeds")
"""The title gives the moments, and the other keys follow from those that are compared."""
_OMITTED_POWER_KEYS = (
    "wronged",
    "bought",
    "intel",
    "dossiers",
    "bids",
    "missions",
    "unpaid",
    "hand_size",
    "deeds",
)
_MONEY = ("cash", "debt", "windfall", "detente")
_TITLES = {"neutrals": "Arsenals", "resumes": "Companies that resume", "loads": "Loaded flyers"}


class Change(Struct, frozen=True):
    path: Path
    """Its keys in the position that `show --json` prints."""
    before: Any
    after: Any


class Difference(Struct, frozen=True):
    before: str
    after: str
    changes: list[Change]


def compare(
    ledger: LedgerReader, game: str, others: Sequence[str], at: When = None, viewer: str = REFEREE
) -> Difference:
    """`others` holds two moments, or one to compare with now, or another game."""
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        sides = _moments_to_compare(ledger, game, others, at)
        views = [ledger.state(name, when, viewer) for name, when in sides]
    # A finished game shows everything, and a live one does not: compare what both show.
    narrow = [view.private for view in views if REFEREE not in view.private]
    shown = [view.view(next(iter(narrow[0]), "")) if narrow else view for view in views]
    first, second = (f"{name} at {moment(v)}" for (name, _), v in zip(sides, views, strict=True))
    return Difference(first, second, changes_between(*shown))


def changes_between(before: State, after: State) -> list[Change]:
    """Both must be views of the same viewer."""
    with_rules = before.rules is not after.rules
    return list(_changes(_facts(before, with_rules), _facts(after, with_rules)))


def _moments_to_compare(
    ledger: LedgerReader, game: str, others: Sequence[str], at: When
) -> list[tuple[str, When]]:
    if len(others) == 1:
        try:
            return [(game, at), (ledger.store.find_game(others[0]), at)]
        except NotFound as no_game:
            if not others[0].lower().lstrip("e")[:1].isdigit() and others[0].lower() != "start":
                raise no_game from None
            seq_at(ledger.store, game, others[0])
    if at is not None or len(others) not in (1, 2):
        raise LedgerError("Write `diff GAME WHEN [WHEN]`, or `diff GAME OTHER [--at WHEN]`.")
    return [(game, when) for when in (*others, None)[:2]]


def _facts(view: State, with_rules: bool) -> dict[str, Any]:
    position = {key: value for key, value in position_of(view).items() if key not in _OMITTED_KEYS}
    for power, sheet in position["powers"].items():
        for key in _OMITTED_POWER_KEYS:
            if key != "hand_size" or power in view.private:
                sheet.pop(key, None)
        sheet |= {key: len(sheet[key]) for key in ("breaches", "defaults") if key in sheet}
    for name, deal in position.get("deals", {}).items():
        position["deals"][name] = {key: deal[key] for key in ("terms", "status")}
    position.get("ending", {}).pop("amendment", None)
    rules = values_of(view.rules) if with_rules else {}
    rules.pop("expansions", None)
    return position | {"rules": rules}


def _changes(before: Any, after: Any, path: Path = ()) -> Iterator[Change]:
    if isinstance(before, dict) or isinstance(after, dict):
        before, after = before or {}, after or {}
        for key in before | after:
            yield from _changes(before.get(key), after.get(key), (*path, key))
    elif before != after and (before or after):
        empty = type(before or after)()
        yield Change(path, before or empty, after or empty)


def difference_blocks(found: Difference, rules: Ruleset) -> list[Block]:
    title = f"Before: {found.before}\nAfter:  {found.after}"
    grids = change_grids(found.changes, rules)
    return [title, *grids] if grids else [title, "The positions are the same."]


def change_grids(
    changes: Sequence[Change], rules: Ruleset, headings: Sequence[str] = ("Before", "After")
) -> list[Grid]:
    """A table for each part of the position."""
    return [
        Grid(
            _TITLES.get(section, section.capitalize()),
            ["", *headings, "Change"],
            [[printable(cell) for cell in _row(change, rules)] for change in group],
        )
        for section, group in groupby(changes, key=lambda change: change.path[0])
    ]


def _row(change: Change, rules: Ruleset) -> list[str]:
    section, *keys = change.path
    before, after = change.before, change.after

    def named(value: object) -> str:
        text = str(value).lower() if isinstance(value, bool) else str(value)
        return rules.powers[text].name if text in rules.powers else text

    if section == "rules":
        label = ".".join(keys)
    else:
        label = ", ".join(named(key).replace("_", "-") for key in keys if key != "officers")
    if keys == ["winners"]:
        return [label, *(", ".join(map(named, each)) or "-" for each in (before, after)), ""]
    if isinstance(after, list):
        old, new = Counter(map(named, before)), Counter(map(named, after))
        moves = [*(f"+{item}" for item in (new - old).elements())]
        moves += [f"-{item}" for item in (old - new).elements()]
        return [label, str(len(before)), str(len(after)), ", ".join(moves)]
    if type(after) is not int:
        return [label, named(before) or "-", named(after) or "-", ""]
    is_money = section in ("market", "ending", "damage") or keys[-1] in _MONEY
    spell = money if is_money else str
    return [label, spell(before), spell(after), "+" * (after > before) + spell(after - before)]
