"""Where a game at a table stands, and the lines that move it on."""

from msgspec import Struct
from msgspec.structs import asdict

from ledger.frontends.web.access import Viewer
from ledger.game.ruleset import STAGE_NAMES
from ledger.game.state import State
from ledger.orders import vocabulary
from ledger.orders.forms import Pass
from ledger.orders.transcripts.forms import Action, GoTo, Play, SetUp, TranscriptLine
from ledger.orders.transcripts.spelling import spell_line
from ledger.rules.turn import ALL_STAGES
from projections.table.view import TableView, table_view

_PRODUCTION, _ATTACK = 2, 4


class Onward(Struct, frozen=True):
    label: str
    line: str


class AtTable(TableView, frozen=True, kw_only=True):
    """The lines name their turn, so one that comes late or from two devices does no harm."""

    onward: Onward | None
    later_stages: dict[int, str]
    end_of_turn: Onward | None
    passes: dict[str, str]
    """For the powers that could still play in the open stage."""


def at_table(viewer: Viewer, view: State) -> AtTable:
    table, words = table_view(viewer.ledger, viewer.game, viewer.sight), vocabulary(view)

    def line(action: Action) -> str:
        return spell_line(TranscriptLine(action), words)

    stages: dict[int, str] = {}
    onward = end = None
    if not table.turn:
        onward = Onward("Set up", line(SetUp()))
    elif not table.result:
        first = table.stage + table.stage_is_open
        stages = {n: line(GoTo(table.turn, n)) for n in ALL_STAGES if n >= first}
        is_last = table.turn == table.turn_limit
        label = "End the game" if is_last else f"Next: turn {table.turn + 1}"
        onward = end = Onward(label, line(GoTo(table.turn + 1)))
        idle = (_PRODUCTION, _ATTACK * (table.turn < view.rules.turn.first_attack))
        if following := next((n for n in stages if n not in idle), 0):
            onward = Onward(f"Next: {STAGE_NAMES[following]}", stages[following])
    may_pass = (each.power for each in table.powers if each.may_play and not each.has_passed)
    passes = {power: line(Play(power, Pass())) for power in may_pass if table.stage > _PRODUCTION}
    return AtTable(
        **asdict(table), onward=onward, later_stages=stages, end_of_turn=end, passes=passes
    )
