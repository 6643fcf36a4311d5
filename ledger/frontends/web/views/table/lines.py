"""What the page is told of a line that it sends: its outcome, or a question to answer by taps."""

from msgspec import Struct

from ledger.frontends.web.access import Viewer
from ledger.game.state import State
from ledger.orders.transcripts.script import Need
from ledger.orders.words import check_length, code_of
from ledger.service.recording.commands import Seen, ends_game, record_line
from ledger.util.forms import capitalised
from projections.table.view import outcome


class SentLine(Struct):
    text: str
    answers: list[str] = []
    """The `clause` of each answer to the line's questions so far."""
    asks: bool = True
    """False takes the usual for the choices that the line leaves out."""
    may_end_game: bool = False
    seen: Seen = Seen()


class TapAnswer(Struct, frozen=True):
    label: str
    clause: str
    area: str = ""


class LineQuestion(Struct, frozen=True):
    need: Need
    title: str
    area: str
    answers: list[TapAnswer]
    usual: str
    """The clause that takes a choice's default."""


class LineResult(Struct, kw_only=True):
    recorded: str = ""
    """In standard spelling. For an `undo`, the line that it took back."""
    undone: bool = False
    outcome: list[str] = []
    """As far as the line is complete."""
    warnings: list[str] = []
    question: LineQuestion | None = None
    error: str = ""
    ends_game: bool = False
    """It was not recorded. Send it again with `may_end_game`."""


def send_line(viewer: Viewer, sent: SentLine, request_id: str) -> LineResult:
    ledger, game = viewer.ledger, viewer.game
    check_length(sent.text)
    text = "; ".join([code_of(sent.text), *sent.answers])
    if not sent.may_end_game and ends_game(ledger, game, text, asks=sent.asks):
        return LineResult(ends_game=True)
    attempt = record_line(ledger, game, text, asks=sent.asks, request_id=request_id, seen=sent.seen)
    line, state = attempt.line, viewer.view()
    return LineResult(
        recorded=line.text if line.first else "",
        undone=line.undone,
        outcome=[] if line.undone else outcome(attempt.events, state),
        warnings=line.warnings,
        question=_question(line.need, state) if line.need else None,
        error=line.error,
    )


def _question(need: Need, state: State) -> LineQuestion:
    rules, areas = state.rules, state.rules.board.areas
    answers = [
        TapAnswer(
            rules.name(option) if option in rules.powers else capitalised(option),
            f"{need.clause} {option}",
            option if option in areas else "",
        )
        for option in (need.options if need.kind != "search" else ())
    ]
    title, usual = need.prompt, ""
    if need.decision:
        title = f"{rules.name(need.power)} chooses"
        usual = f"{need.clause} default"
    elif need.throws:
        title = capitalised(need.throws[0].purpose) if len(need.throws) == 1 else "The dice"
    purpose = need.throws[0].purpose if need.throws else ""
    area = (
        need.area
        if need.area in areas
        else max(filter(purpose.endswith, areas), key=len, default="")
    )
    return LineQuestion(need, title, area, answers, usual)
