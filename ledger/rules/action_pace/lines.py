"""Playing one line of a transcript. A stage stays open from one line to the next."""

from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.orders import vocabulary
from ledger.orders.forms import Default
from ledger.orders.transcripts.forms import Details, GoTo, Play, Repudiate, SetUp, TranscriptLine
from ledger.orders.transcripts.reading import read_line
from ledger.orders.transcripts.script import Script
from ledger.rules import fortuna, setup
from ledger.rules.action_pace.orders import RULE, debts_of, play_order
from ledger.rules.decks import reveal
from ledger.rules.order_queue import read_items
from ledger.rules.personnel import sightings
from ledger.rules.stages import OrderQueues, close_stage, open_stage
from ledger.rules.table import GameOver, Lapse, Table
from ledger.rules.turn import ALL_STAGES, end_turn, play_set_up
from ledger.util.phrases import counted

_JOINT = "|"


def noted(state: State, *key: str) -> int:
    """One count of the open stage's tally, from the referee's state."""
    own = state.private.get(REFEREE)
    return own.tally.get(_JOINT.join(key), 0) if own else 0


def open_tally(state: State) -> dict[tuple[str, ...], int]:
    """All of it, as a table keeps it."""
    return {tuple(key.split(_JOINT)): n for key, n in state.private[REFEREE].tally.items()}


def play_lines(table: Table, first_stage: int) -> None:
    """A round is one line, though a what-if goes on to the next."""
    given = table.script
    while not table.state.public.ending and (text := table.next_line()):
        line = read_line(text, vocabulary(table.state))
        table.script = given or Script(table.state, line.details)
        _play_line(table, line)
    if not first_stage and not table.state.public.market:  # It needs nothing from the table.
        table.script = Script(table.state, Details())
        play_set_up(table)


def _play_line(table: Table, line: TranscriptLine) -> None:
    state, script = table.state, table.script
    assert script
    table.tally.clear()
    table.tally.update(open_tally(state))
    table.cause = state.public.stage_seq
    try:
        _play(table, line)
    except Lapse as lapse:
        script.note(f"{lapse.reason[0].upper()}{lapse.reason[1:]}.")
    except GameOver:
        if state.public.stage_seq:
            table.emit(ev.StageClosed(), "turn.stages")
        table.emit(ev.TurnEnded(), "turn.stages")
        return
    _note_tally(table)


def _play(table: Table, line: TranscriptLine) -> None:
    action, details = line.action, line.details
    if isinstance(action, Repudiate):
        action = _as_order(table, action)
    if isinstance(action, SetUp):
        play_set_up(table)
    for power, cards in details.holdings:
        reveal(table, power, cards)
    for seen in details.sightings:
        sightings.sight(table, seen, stays=not isinstance(action, Play))
    if isinstance(action, GoTo):
        _go_to(table, action)
        return
    if isinstance(action, Play):
        play_order(table, action.power, action.order)
    table.tally["lines",] += 1


def _as_order(table: Table, action: Repudiate) -> Play:
    if action.debt > len(debts := debts_of(table.state, action.power)):
        raise Lapse(f"{table.rules.name(action.power)} owes {counted(len(debts), 'debt')}", RULE)
    return Play(action.power, Default(debts[action.debt - 1]))


def _go_to(table: Table, goal: GoTo) -> None:
    """A later stage of this turn, or the start of the next turn."""
    state, nothing = table.state, OrderQueues(())
    last = ALL_STAGES[-1] if goal.turn else goal.stage
    if not table.stage:
        setup.place_free_units(table, ())
    elif last == 1 and table.tally.get((fortuna.UNTURNED,)):
        fortuna.turn_card(table)
    while table.stage < last:
        _close(table)
        open_stage(table, table.stage + 1, nothing, last=table.stage + 1 == ALL_STAGES[-1])
    if goal.turn:
        _close(table)
        end_turn(table, read_items(state, table.turn))
        table.emit(ev.TurnEnded(), "turn.stages")


def _close(table: Table) -> None:
    if opened := table.state.public.stage_seq:
        table.cause = opened
        sightings.hide_again(table)
        close_stage(table, OrderQueues(()), last=table.stage == ALL_STAGES[-1])
        table.tally.clear()


def _note_tally(table: Table) -> None:
    earlier = table.state.private[REFEREE].tally
    counts = {_JOINT.join(key): int(count) for key, count in sorted(table.tally.items())}
    if changed := {key: count for key, count in counts.items() if count != earlier.get(key, 0)}:
        table.cause = 0
        table.emit(ev.TallyNoted(changed, audience=()), RULE)
