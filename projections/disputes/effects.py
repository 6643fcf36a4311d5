"""What a ruling would do, for the game master to read before making it."""

from msgspec import Struct

from ledger.service.rulings.previews import Preview
from ledger.util.phrases import listed, stopped
from projections.panels.result import result
from projections.text.diff import Change, change_grids, changes_between
from projections.text.grids import Block, Grid
from projections.text.paragraphs import paragraph


class Effect(Struct, frozen=True, kw_only=True):
    game: str
    at: int
    """The game's last event when this was worked out."""
    action: str
    summary: str
    changes: list[Change]
    tables: list[Grid]
    """The same changes, as `diff` prints them."""
    notes: list[str]
    warnings: list[str]


def effect_of(preview: Preview) -> Effect:
    outcome, before, after = preview.outcome, preview.before, preview.after
    rules, changes = after.rules, changes_between(before, after)
    notes = []
    if (ending := after.public.ending) and ending != before.public.ending:
        notes.append(f"The result would be: {result(ending, rules).verdict}.")
    if preview.is_partial:
        notes.append(
            "You play, so what rests on the other powers' secrets is not shown or checked."
        )
    elif not changes:
        notes.append("The position would stay as it is.")
    if preview.answers:
        notes.append(f"It would answer {listed(f'e{seq}' for seq in preview.answers)}.")
    if preview.voters:
        notes.append(f"It goes to a vote first, by {listed(map(rules.name, preview.voters))}.")
    return Effect(
        game=outcome.game,
        at=before.seq,
        action=outcome.action,
        summary=stopped(f"This would {outcome.action}"),
        changes=changes,
        tables=change_grids(changes, rules, ("Now", "After")),
        notes=notes,
        warnings=outcome.warnings,
    )


def effect_blocks(effect: Effect) -> list[Block]:
    told = paragraph(*effect.notes, *effect.warnings, "Nothing has been stored.")
    return [paragraph(effect.summary), *effect.tables, told]
