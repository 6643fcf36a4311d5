"""Deals as tables, for a terminal or a mail."""

from collections.abc import Callable, Iterable, Sequence

from ledger.game.deals import DUE_STAGE
from ledger.game.ruleset import Ruleset
from ledger.util.phrases import counted, either
from projections.text.deals.model import DealRow, Deals, Due, Word
from projections.text.grids import Block, Grid

_TITLES = {
    "offered": "Offered",
    "open": "Open",
    "broken": "Broken",
    "kept": "Kept",
    "lapsed": "Lapsed",
}


def deals_blocks(found: Deals, rules: Ruleset, most: int | None = None) -> list[Block]:
    """`most` keeps only the latest of each table."""
    if not (found.deals or found.record):
        return ["There are no deals that this view can see."]
    offered, standing, *ended = (
        deals_grid(title, [row for row in found.deals if row.status == status], rules, most)
        for status, title in _TITLES.items()
    )
    return [
        offered,
        standing,
        due_grid(found.due, rules),
        *ended,
        word_grid(found.record, rules.name),
    ]


def deals_grid(title: str, rows: Sequence[DealRow], rules: Ruleset, most: int | None) -> Grid:
    shown = rows[-most:] if most else rows
    cells = [[f"e{row.seq}", _told(row, rules)] for row in shown]
    left_out = len(rows) - len(shown)
    note = f"That leaves out {counted(left_out, 'earlier one')}." * bool(left_out)
    return Grid(title, ["", ""], cells, note=note)


def _told(row: DealRow, rules: Ruleset) -> str:
    kind = "Secret pact" if row.secret else row.kind.capitalize()
    between = " and ".join(map(rules.name, row.parties))
    lines = [f"{kind} between {between}. {row.terms}".strip(), row.note]
    if row.orders:
        lines.append(f"You may write {either(f'`{order}`' for order in row.orders)}.")
    elif row.line and row.waits_for and not rules.options.offers:
        lines.append(f"Your line for it: {row.line}")
    return "\n".join(filter(None, lines))


def due_grid(due: Iterable[Due], rules: Ruleset) -> Grid:
    rows = [
        [str(each.turn), f"e{each.deal}", rules.name(each.giver), rules.name(each.taker), each.what]
        for each in due
    ]
    title = f"Falling due, as Stage {DUE_STAGE} opens"
    return Grid(title, ["Turn", "Deal", "From", "To", "What"], rows, "r")


def word_grid(record: Iterable[Word], name: Callable[[str], str]) -> Grid:
    rows = [
        [name(each.power), *map(str, (each.kept, each.breaches, each.defaults, each.betrayed))]
        for each in record
    ]
    note = (
        "Kept counts pacts that ran their course, and debts paid in full. Until the game ends,"
        " others' private deals count only as breaches and defaults."
    )
    headings = ["Power", "Kept", "Pacts broken", "Defaults", "Betrayed"]
    return Grid("Who kept their word", headings, rows, "lrrrr", note)
