"""Which way each of the normal bot's numbers should move.

Every seat plays with each number of its `Style` either raised or lowered, at random. So one set of
games compares both sides of every number.

    python -m benchmarks.bots.tuning --rules campaign --games 300
"""

from math import sqrt
from statistics import fmean, pstdev

import click

from benchmarks.tournaments import Run
from ledger.bots.planner.style import Style
from ledger.bots.randomness import RandomStream
from ledger.bots.tournament.entrants import Entrant
from ledger.bots.tournament.game import Game
from ledger.bots.tournament.results import play_for_result

NUMBERS = {
    name: value for name, value in Style()._asdict().items() if value and isinstance(value, float)
}
STEP = 1.4
Trial = tuple[dict[str, int], float]
"""A seat's direction for each number, and its score."""


def play_varied(game: Game) -> list[Trial]:
    """A seat scores for its place, and more for a win."""
    rng, signs = RandomStream(b"tuning", game.seed), {}
    for power in game.seats:
        signs[power] = {name: rng.pick((-1, 1)) for name in NUMBERS}
        varied = {name: NUMBERS[name] * STEP**sign for name, sign in signs[power].items()}
        game.seats[power] = Entrant(power, "normal", Style()._replace(**varied))  # type: ignore[arg-type]
    result = play_for_result(game)
    return [(signs[p], 2 * (p in result.winners) - seat.rank) for p, seat in result.seats.items()]


@click.command()
@click.option("--rules", default="printed", metavar="FILE|PRESET", show_default=True)
@click.option("--games", default=300)
@click.option("--seed", default=1)
@click.option("--jobs", type=int)
def main(rules: str, games: int, seed: int, jobs: int | None) -> None:
    played = Run(rules, games, seed, jobs).play(play_varied)
    # Each power's own advantage is taken out, since it is only noise here.
    means = [fmean(game[seat][1] for game in played) for seat in range(6)]
    trials = [(signs, score - means[i]) for game in played for i, (signs, score) in enumerate(game)]
    error = pstdev(score for _, score in trials) / sqrt(len(trials))
    effects = {name: fmean(signs[name] * score for signs, score in trials) for name in NUMBERS}
    print(f"Places gained by multiplying a number by {STEP}. The standard error is {error:.3f}.")
    for name in sorted(effects, key=lambda name: -abs(effects[name])):
        print(f"{name:20} {NUMBERS[name]:6.2f} {effects[name]:+.3f}")


if __name__ == "__main__":
    main()
