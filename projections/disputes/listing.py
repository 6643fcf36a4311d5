"""How a dispute stands, in words."""

from collections.abc import Sequence

from ledger.game import events as ev
from ledger.game.ruleset import Ruleset
from ledger.service.reading.disputes import Hearing
from ledger.util.phrases import stopped
from projections.text.grids import Grid
from projections.text.sentences.words import printable

MOST_ANSWERED = 5


def answer_of(hearing: Hearing) -> str:
    """Empty while the dispute is open."""
    if (answer := hearing.answer) is None:
        return ""
    action = answer.action if isinstance(answer, ev.RulingMade) else "rewind the game"
    return printable(stopped(f"The ruling e{answer.seq} is to {action}. Reason: {answer.reason}"))


def current(
    hearings: Sequence[Hearing], most_answered: int | None = MOST_ANSWERED
) -> list[Hearing]:
    """Every open dispute, and then those answered last."""
    answered = sorted(hearings, key=lambda each: -each.answer.seq if each.answer else 0)
    still_open = [each for each in hearings if not each.answer]
    return still_open + [each for each in answered if each.answer][:most_answered]


def disputes_grid(hearings: Sequence[Hearing], rules: Ruleset) -> Grid:
    rows = [
        [
            f"e{dispute.seq}",
            printable(f"{rules.name(dispute.power)}, of e{dispute.event}: {dispute.text}"),
            answer_of(hearing) or "None yet.",
        ]
        for hearing in hearings
        for dispute in [hearing.dispute]
    ]
    return Grid("Disputes", ["", "Complaint", "Answer"], rows)
