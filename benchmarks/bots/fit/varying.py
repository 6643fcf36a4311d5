"""Games in which the bots depart from normal play at random, as the hard bot's candidates do."""

from collections import ChainMap

from ledger.bots.hard.candidates import MOODS, is_optional
from ledger.bots.planner.style import Style
from ledger.bots.randomness import RandomStream
from ledger.bots.tournament.entrants import Entrant
from ledger.bots.tournament.game import Game
from ledger.orders import parse_order, vocabulary

_NEW_MOOD = 0.4
"""The chance in each turn. If a mood lasted, a position would tell of its player, not of itself."""
_MOODS_AT_ONCE = (0, 0, 1, 1, 2, 3)
_FORGETFUL = 0.2
"""The chance that a packet loses some of its orders."""
_LEFT_OUT = 0.35


def play_varied(game: Game) -> Game:
    rng = RandomStream(b"moods", game.seed)
    while not game.state.public.ending:
        for power in game.seats:
            if game.state.public.turn == 1 or rng.chance(_NEW_MOOD):
                moods = [rng.pick(MOODS) for _ in range(rng.pick(_MOODS_AT_ONCE))]
                game.seats[power] = Entrant(power, "normal", Style(**dict(ChainMap(*moods))))
        game.let_bots_file()
        for power in game.state.playing():
            if rng.chance(_FORGETFUL):
                _leave_out_orders(game, power, rng)
        game.play_round()
    return game


def _leave_out_orders(game: Game, power: str, rng: RandomStream) -> None:
    state, words = game.state, vocabulary(game.state)
    lines = [line.text for line in state.private[power].packets[state.public.turn].lines]
    kept = [
        line
        for line in lines
        if not (is_optional(state, parse_order(line, words)) and rng.chance(_LEFT_OUT))
    ]
    if kept != lines:
        game.file(power, "\n".join(kept or ["pass"]))
