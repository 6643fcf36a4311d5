"""The chances of winning between two turns, made sharper by playing the next one forward."""

from math import pow
from statistics import fmean

from ledger.bots.evaluation import win_chances
from ledger.bots.evaluation.features import turns_to_go
from ledger.bots.hard.simulation import Luck, play_forward, sample_world
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.game.state import PUBLIC, Round, State

LAST_TURNS = 5
"""Before these, one turn changes the chances too little to repay the time."""
_WORLDS, _PLAYS_OF_A_WORLD = 2, 4
_TRUST_IN_PLAYS = 0.6
"""The plays are few, and the players may not do what a normal bot would."""
_SHARPNESS = 1.15
"""A mean of two forecasts is too timid, since each knows something that the other does not."""


def chances_after_turn(view: State, record: PublicRecord | None = None) -> dict[str, float]:
    """As `win_chances`, for a view at a turn's end. The same view always gives the same chances.

    Near the end much hangs on the very sales and strikes that are open, which only play can find.
    """
    chances = win_chances(view, record)
    if view.public.ending or len(view.playing()) < 2 or not 1 <= turns_to_go(view) <= LAST_TURNS:
        return chances
    start, plays, dice = _next_turn(view), [], RandomStream(b"lookahead", view.public.turn)
    for number in range(_WORLDS):
        rng = RandomStream(b"lookahead", view.public.turn, number)
        world = sample_world(start, PUBLIC, record, rng)
        for play in range(_PLAYS_OF_A_WORLD):
            luck = Luck(dice, number * _PLAYS_OF_A_WORLD + play)
            plays.append(win_chances(play_forward(world.copy(), luck)))
    played = {power: fmean(play[power] for play in plays) for power in chances}
    mixed = {p: (1 - _TRUST_IN_PLAYS) * chances[p] + _TRUST_IN_PLAYS * played[p] for p in chances}
    odds = {power: pow(chance, _SHARPNESS) for power, chance in mixed.items()}
    return {power: own / sum(odds.values()) for power, own in odds.items()}


def _next_turn(view: State) -> State:
    start = view.copy()
    public = start.public
    public.turn, public.stage, public.revision, public.round = public.turn + 1, 0, 0, Round()
    return start
