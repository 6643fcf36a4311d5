"""Positions from self-play, each with how its game came out."""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

from ledger.bots.public_record import PublicRecord
from ledger.bots.tournament.game import Game
from ledger.game.events import StageClosed, TurnEnded
from ledger.game.evolve import evolve
from ledger.game.state import State


class Position(NamedTuple):
    """The close of a stage, while the game was still running."""

    state: State
    record: PublicRecord
    winner: str


def play_for_positions(game: Game, play: Callable[[Game], Game] = Game.play) -> list[Position]:
    """Two for each turn: one at its end, and one within it. A drawn game gives none."""
    state, record, seen = game.state.copy(), PublicRecord(game.events), []
    ending = play(game).state.public.ending
    if not ending or len(ending.winners) != 1:
        return []
    for event in game.events[state.seq :]:
        evolve(state, event)
        record.add(event)
        stage = 1 + (game.seed + event.turn) % 6
        within = isinstance(event, StageClosed) and event.stage == stage
        if (within or isinstance(event, TurnEnded)) and not state.public.ending:
            seen.append(Position(state.copy(), deepcopy(record), ending.winners[0]))
    return seen
