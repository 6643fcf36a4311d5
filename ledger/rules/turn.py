"""The course of a round: what takes effect first, its stages, and the end of the turn."""

from collections.abc import Sequence
from functools import partial

from ledger.game import events as ev
from ledger.orders import Vocabulary, forms, spell_choice, vocabulary
from ledger.rules import setup
from ledger.rules.deals import making
from ledger.rules.economy.market import recover_prices
from ledger.rules.endings import end_game
from ledger.rules.order_queue import (
    Item,
    Unreadable,
    carry_out,
    conditions_hold,
    has_begun,
    read_items,
    refuse,
)
from ledger.rules.personnel import officers
from ledger.rules.stages import OrderQueues, play_stage, stage_of
from ledger.rules.table import GameOver, Lapse, Table

ALL_STAGES = (1, 2, 3, 4, 5, 6, 7)


def play_set_up(table: Table) -> None:
    table.emit(ev.StageOpened(), "turn.stages")
    setup.set_up(table)
    table.emit(ev.StageClosed(), "turn.stages")


def play_stages(
    table: Table, stages: Sequence[int], *, ends_turn: bool, resuming: bool = False
) -> None:
    """Play some stages of the table's turn. A question interrupts this by raising Stopped."""
    items = read_items(table.state, table.turn)
    queues = OrderQueues(items)
    try:
        if not resuming:
            _open_round(table, [item for item in items if not has_begun(table, item)])
        for stage in stages:
            play_stage(table, stage, queues, last=ends_turn and stage == stages[-1])
        if not ends_turn:
            return
        end_turn(table, items)
    except GameOver:
        if table.state.public.stage_seq:
            table.emit(ev.StageClosed(), "turn.stages")
    table.emit(ev.TurnEnded(), "turn.stages")


def _open_round(table: Table, items: Sequence[Item]) -> None:
    """Carry out the orders that take effect before any stage, and refuse those that are late."""
    table.cause = 0
    take_effect(table, items)
    setup.place_free_units(table, [item for item in items if type(item.order) is forms.Place])
    if table.turn == 1 and not table.stage:
        officers.repost(table, items, last_chance=False)


def take_effect(table: Table, items: Sequence[Item]) -> None:
    set_standing_order = partial(_set_standing_order, vocabulary(table.state))
    for item in items:
        if type(item.order) is forms.Standing:
            carry_out(table, item, set_standing_order)
        elif type(item.order) is forms.Resign:
            carry_out(table, item, _resign)
        elif type(item.order) is Unreadable:
            refuse(table, item, Lapse(item.order.reason))
        elif table.stage and (stage := stage_of(table.state, item.order)) and stage <= table.stage:
            # It has not failed: if it repeats a line that was played, that line's result stands.
            late = Item(item.power, item.line, item.text, item.order)
            refuse(table, late, Lapse(f"Stage {stage} has been played", "turn.stages"))


def _set_standing_order(words: Vocabulary, table: Table, power: str, order: forms.Standing) -> None:
    value = spell_choice(order.kind, order.choice, words)
    event = ev.StandingOrderSet(power, order.kind, order.area, value, audience=(power,))
    table.emit(event, "order.standing")


def _resign(table: Table, power: str, order: forms.Resign) -> None:
    table.emit(ev.Resigned(power), "ending.absence")


def end_turn(table: Table, items: Sequence[Item]) -> None:
    """Count the votes for Détente, which also comes at the turn limit. Else prices recover."""
    state = table.state
    table.cause = 0
    making.end_turn(table)
    voters = [power for power in state.playing() if not state.is_absent(power)]
    votes = {
        item.power
        for item in items
        if type(item.order) is forms.VoteDetente and conditions_hold(state, item)
    }
    for power in voters:
        if power in votes:
            table.emit(ev.DetenteVoted(power), "ending.detente")
    if (voters and votes.issuperset(voters)) or 0 < state.terms.turn_limit <= table.turn:
        end_game(table, "detente")
    recover_prices(table)
