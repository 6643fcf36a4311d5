"""A what-if on the page: the form that asks it, and its answer beside what happened."""

from msgspec import Struct

from ledger.frontends.web import map_data
from ledger.frontends.web.access import Viewer
from ledger.frontends.web.map_data import MapPosition
from ledger.game import events as ev
from ledger.game.state import PUBLIC, State
from ledger.service.access.links import MASTER
from ledger.service.whatif import keeping, replays
from ledger.service.whatif.questions import Asked
from ledger.service.whatif.replays import WhatIf
from ledger.util.errors import LedgerError
from ledger.util.phrases import listed
from projections.text.diff import change_grids
from projections.text.grids import Block
from projections.text.sentences import describe
from projections.whatif.verdict import (
    COLUMNS,
    differences,
    of_first_run,
    verdict_blocks,
    verdict_of,
)

MOST_EVENTS = 400_000
"""In all the runs of one request."""


class RollToChange(Struct, frozen=True):
    seq: int
    text: str
    dice: tuple[int, ...]
    is_near: bool
    """It belongs to the same action as the event that is asked about."""


class WhatIfForm(Struct, frozen=True):
    stage: int
    """That of the event, if it has an order of play; else 0."""
    rolls: list[RollToChange]
    packets: dict[str, str]
    """Those of the powers in play."""
    may_attach: bool


class Comparison(Struct, frozen=True):
    verdict: str
    blocks: list[Block]
    actual: MapPosition
    other: MapPosition
    areas: list[str]
    """Where the two maps differ."""
    runs: int
    """The other map is that of the first."""


class WhatIfData(Struct, frozen=True):
    attached: list[Comparison]
    form: WhatIfForm | None
    refusal: str
    """Why there is no form."""


def what_if_data(viewer: Viewer, event: str, dispute: str) -> WhatIfData:
    found = keeping.verdicts_on(viewer.ledger, viewer.game, int(dispute)) if dispute else []
    attached = [_attached(*each) for each in found]
    try:
        return WhatIfData(attached, _form(viewer, int(event)), "")
    except LedgerError as refusal:
        return WhatIfData(attached, None, refusal.message)


def _form(viewer: Viewer, seq: int) -> WhatIfForm:
    recorded = replays.played_round(viewer.ledger, viewer.game, f"e{seq}", viewer.sight)
    start = recorded.start
    event = next((each for each in recorded.play if each.seq == seq), recorded.closed)
    near = {roll.seq for roll in recorded.rolls_beside(event)}
    rolls = [
        RollToChange(roll.seq, describe(roll, start.rules), roll.dice, roll.seq in near)
        for roll in recorded.rolls()
    ]
    packets = {}
    for power in start.playing():
        packet = start.private[power].packets.get(start.public.turn)
        packets[power] = "\n".join(line.text for line in packet.lines) if packet else ""
    return WhatIfForm(event.stage * (event.stage >= 3), rolls, packets, viewer.role == MASTER)


def ask(viewer: Viewer, asked: Asked) -> WhatIf:
    return replays.what_if(
        viewer.ledger, viewer.game, asked, viewer.sight, most_events=MOST_EVENTS, read_files=False
    )


def comparison(found: WhatIf) -> Comparison:
    verdict = verdict_of(found)
    _, *details = verdict_blocks(verdict, found.actual.rules)
    runs = found.spread.runs if found.spread else 1
    return _side_by_side(verdict.verdict, details, found.actual, found.run.state, runs)


def _attached(event: ev.WhatIfAttached, actual: State) -> Comparison:
    other = State(actual.seq, actual.terms, actual.rules, event.position, {})
    grids = change_grids(differences(actual, other), actual.rules, COLUMNS)
    grids = of_first_run(grids) if event.runs > 1 else grids
    asked = f"The round is played again, where {listed(event.asked, 'nothing is changed')}."
    return _side_by_side(event.verdict, [asked, *grids], actual, other, event.runs)


def _side_by_side(
    verdict: str, blocks: list[Block], actual: State, other: State, runs: int
) -> Comparison:
    was, would = (map_data.position(state.view(PUBLIC), []) for state in (actual, other))
    areas = [area for area, facts in was.facts.items() if would.facts.get(area) != facts]
    return Comparison(verdict, blocks, was, would, areas, runs)
