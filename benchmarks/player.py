"""`player.py LEVEL [RULES]` plays a game of six bots for each line of input.

It prints each game's CPU seconds and a digest of its events. It runs on older commits too.
"""

import sys
import time
from hashlib import sha256

import msgspec

import cli  # noqa: F401 (it sets the garbage collector as `supremacy tournament` has it)
from ledger.bots.tournament.entrants import parse_entrant
from ledger.bots.tournament.game import Game
from ledger.bots.tournament.schedule import Tournament


def main(level: str, rules: str | None = None) -> None:
    tournament = Tournament([parse_entrant(level)] * 6, 1000, rules=rules)
    start = time.process_time()

    def play(game: Game) -> None:
        nonlocal start
        if not sys.stdin.readline():
            sys.exit()
        game.play()
        seconds = time.process_time() - start  # With the game's set-up. Waiting costs nothing.
        print(seconds, sha256(msgspec.json.encode(game.events)).hexdigest(), flush=True)
        start = time.process_time()

    tournament.run(play)


if __name__ == "__main__":
    main(*sys.argv[1:])
