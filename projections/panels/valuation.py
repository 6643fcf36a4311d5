"""What a power would be worth at Détente, item by item."""

from msgspec import Struct

from ledger.game.ruleset import Ruleset, money
from ledger.game.state import State
from ledger.rules.valuation import assets
from projections.panels.holdings import Row, Section
from projections.panels.names import heading

MONEY = ("cash", "debt", "windfall")
"""The items that count at face value."""


class Item(Struct, frozen=True):
    item: str
    count: int
    each: int
    value: int


def valuation(view: State, power: str) -> list[Item]:
    """The view must hold that power's secrets."""
    return [Item(a.item, a.count, a.each, a.value) for a in assets(view, power)]


def valuation_section(rules: Ruleset, items: list[Item]) -> Section:
    def row(item: Item) -> Row:
        sums = "" if item.item in MONEY else f"{item.count} at {money(item.each)}"
        return Row(heading(rules, item.item), money(item.value), note=sums)

    return Section("Valuation", list(map(row, items)))
