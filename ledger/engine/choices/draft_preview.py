"""What a draft would do, line by line and stage by stage."""

from msgspec import Struct
from msgspec.structs import asdict

from ledger.engine.choices.forms.declared import AREA_FIELDS
from ledger.engine.choices.planner import Planner
from ledger.engine.forecast.battles import Chances
from ledger.engine.forecast.estimates import Estimate
from ledger.engine.preview import StagePreview
from ledger.engine.receipts import Remark
from ledger.game.accounts import Counts
from ledger.game.ruleset import STAGE_NAMES
from ledger.orders import parse_order, vocabulary
from ledger.orders.forms import Battle
from ledger.orders.numbering import orders_tested
from ledger.orders.verbs import FORM_OF
from ledger.rules.stages import stage_of

_MOST_ODDS = 12


class LinePreview(Struct, frozen=True):
    line: int
    turn: int
    text: str
    """In standard spelling."""
    stage: int
    areas: list[str]
    cost: Counts
    odds: Chances | None
    estimate: Estimate | None
    tested_as: int
    """Its number in the conditions that test it, or 0 if none does."""
    tests: list[int]
    """The lines whose outcome its own condition tests."""


class StageHoldings(StagePreview, frozen=True, kw_only=True):
    name: str


class Bids(Struct, frozen=True):
    used: list[int]
    limit: int


class DraftPreview(Struct, kw_only=True):
    accepted: bool
    errors: list[Remark]
    warnings: list[Remark]
    lines: list[LinePreview]
    stages: list[StageHoldings]
    bids: Bids
    assumes: str


def preview_draft(planner: Planner) -> DraftPreview:
    receipt = planner.receipt
    return DraftPreview(
        accepted=not planner.errors,
        errors=planner.errors,
        warnings=receipt.warnings,
        lines=_lines(planner),
        stages=[
            StageHoldings(name=STAGE_NAMES[row.stage], **asdict(row)) for row in receipt.preview
        ],
        bids=Bids(planner.bids, planner.view.rules.turn.bids),
        assumes=receipt.assumes,
    )


def _lines(planner: Planner) -> list[LinePreview]:
    view, receipt = planner.view, planner.receipt
    words = vocabulary(view)
    lines: list[LinePreview] = []
    odds_given = 0
    tested = {(turn, receipt.tested.get(number)): number for number, turn in receipt.lines}
    for text, (number, turn) in zip(receipt.orders, receipt.lines, strict=True):
        order = parse_order(text, words)
        named = (getattr(order, field, "") for field in AREA_FIELDS)
        is_due = turn == view.public.turn and odds_given < _MOST_ODDS
        odds = planner.line_chances(number) if is_due else None
        odds_given += isinstance(order, Battle)
        lines.append(
            LinePreview(
                line=number,
                turn=turn,
                text=text,
                stage=(FORM_OF[type(order)].stage and stage_of(view, order)) or 0,
                areas=[area for area in named if area in view.rules.board.areas],
                cost=planner.line_cost(number),
                odds=odds,
                estimate=planner.line_estimate(number),
                tested_as=receipt.tested.get(number, 0),
                tests=[tested[turn, test.number] for test in orders_tested(order)],
            )
        )
    return lines
