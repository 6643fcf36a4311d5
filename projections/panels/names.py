"""What the panels call things."""

from ledger.game.accounts import Counts
from ledger.game.ruleset import Ruleset
from ledger.util.forms import capitalised
from projections.spelling import proper

_PLURALS = {
    "company": "companies",
    "card": "cards",
    "territory": "territories",
    "windfall": "windfalls over the limit",
}


def heading(rules: Ruleset, item: str) -> str:
    """The plural of a piece, a supply or an item of a valuation, to head a row or a column."""
    is_piece = rules.is_piece(item)
    return capitalised(proper(rules.piece(item).plural if is_piece else _PLURALS.get(item, item)))


def counted_items(rules: Ruleset, items: Counts) -> str:
    """Pieces in the ruleset's order, and then cards."""
    kinds = [*rules.units, *rules.weapons]
    pieces = [proper(rules.count(kind, items[kind])) for kind in kinds if kind in items]
    return ", ".join(pieces + sorted(name for name in items if name not in kinds))
