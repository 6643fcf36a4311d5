"""Players' ratings and head-to-head records over finished games.

Ratings use the Plackett-Luce model of the `openskill` library, which ranks all of a game's seats.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby
from statistics import fmean

from msgspec import Struct
from openskill.models import PlackettLuce

from projections.statistics.finishes import Finish


class PlayerRating(Struct, frozen=True):
    who: str
    games: int
    rating: float
    uncertainty: float
    """One standard deviation. The true strength is within two of them 19 times in 20."""
    name: str


class HeadToHead(Struct, frozen=True):
    who: str
    rival: str
    games: int
    ahead: int
    level: int
    behind: int


def ratings(finishes: Sequence[Finish]) -> list[PlayerRating]:
    """The finishes are in the order that their games ended. The surest good players come first."""
    model = PlackettLuce()
    start = model.rating()
    current: dict[str, tuple[float, float]] = defaultdict(lambda: (start.mu, start.sigma))
    played: Counter[str] = Counter()
    for players in contests(finishes):
        # A seat that changed hands is as strong as its players, each weighed by their share.
        seats = [list(own) for _, own in groupby(players, key=lambda row: row.power)]
        before = [
            model.rating(
                sum(row.share * current[row.who][0] for row in seat),
                sum(row.share * current[row.who][1] for row in seat),
            )
            for seat in seats
        ]
        figures = [(each.mu, each.sigma) for each in before]
        after = model.rate([[each] for each in before], ranks=[seat[0].place for seat in seats])
        moved = defaultdict(list)
        for seat, (old_mu, old_sigma), (new,) in zip(seats, figures, after, strict=True):
            for row in seat:
                mu, sigma = current[row.who]
                narrowing = 1 - row.share * (1 - new.sigma / old_sigma)
                moved[row.who].append((mu + row.share * (new.mu - old_mu), sigma * narrowing))
        for who, own in moved.items():
            # A bot may hold several seats. It gets the mean of their new ratings.
            current[who] = fmean(mu for mu, _ in own), fmean(sigma for _, sigma in own)
            played[who] += 1
    names = {row.who: row.name for row in finishes}
    rows = [PlayerRating(who, played[who], *current[who], names[who]) for who in played]
    return sorted(rows, key=lambda row: (2 * row.uncertainty - row.rating, row.who))


def head_to_head(finishes: Sequence[Finish]) -> list[HeadToHead]:
    """One row for each pair that has met. A player with several seats is judged by the best."""
    return [
        HeadToHead(
            who,
            rival,
            games=len(each),
            ahead=sum(margin > 0 for margin in each.values()),
            level=sum(margin == 0 for margin in each.values()),
            behind=sum(margin < 0 for margin in each.values()),
        )
        for (who, rival), each in sorted(margins(finishes).items())
    ]


def margins(finishes: Sequence[Finish]) -> dict[tuple[str, str], dict[str, int]]:
    """For each pair, by game: the places by which the first finished ahead of the second."""
    found: dict[tuple[str, str], dict[str, int]] = {}
    for seats in contests(row for row in finishes if row.credited):
        best = {seat.who: seat.place for seat in sorted(seats, key=lambda seat: -seat.place)}
        for who, rival in combinations(sorted(best), 2):
            found.setdefault((who, rival), {})[seats[0].game] = best[rival] - best[who]
    return found


def contests(finishes: Iterable[Finish]) -> Iterator[list[Finish]]:
    """The seats of each game that had at least two different players."""
    for _, group in groupby(finishes, key=lambda finish: finish.game):
        seats = list(group)
        if len({seat.who for seat in seats}) > 1:
            yield seats
