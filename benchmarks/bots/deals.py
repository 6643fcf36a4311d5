"""What dealing is worth to a bot, and what cheating the bots is worth."""

from statistics import fmean

from benchmarks.bots.cheats import CHEAT, Cheat
from benchmarks.shares import Share
from benchmarks.tournaments import NORMAL, Rows, Run
from ledger.bots.planner.style import Style
from ledger.bots.tournament.entrants import Entrant
from ledger.bots.tournament.results import GameResult, play_for_result

SEED = 27
"""Nothing was tuned on these games."""
LONER = Entrant("loner", "normal", Style(barred=frozenset(["trades", "loans", "pacts"])))
CHEATS = {
    "Borrows in turn 1, and defaults in turn 2": Cheat(borrows=[1], due=2),
    "Borrows in turns 5 and 6, and defaults in turn 7": Cheat(borrows=[5, 6], due=7),
    "Borrows in turn 8, and defaults in turn 9, the last with any credit": Cheat([8], due=9),
    "Collects pacts, and breaks them whenever it gains": Cheat(collects=True, strikes_from=1),
    "Collects pacts, and breaks them from turn 9": Cheat(collects=True, strikes_from=9),
    "Collects pacts, and breaks them in turn 11, the last with any": Cheat(
        collects=True, strikes_from=11
    ),
}


def _wins(results: list[GameResult], name: str) -> Share:
    return Share(sum(result.winning_entrant == name for result in results), len(results))


def _rank(results: list[GameResult], name: str) -> str:
    ranks = (seat.rank for each in results for seat in each.seats.values() if seat.entrant == name)
    return f"mean rank {fmean(ranks):.1f}"


def dealing(run: Run) -> Rows:
    results = run._replace(seed=SEED).play(play_for_result, NORMAL, LONER, seats=3)
    yield ("Three that deal beat three that do not", *_wins(results, NORMAL.name).cells(0.58))


def cheating(run: Run) -> Rows:
    run = run._replace(seed=SEED)
    for what, cheat in {"Plays honestly": Cheat(), **CHEATS}.items():
        results = run.play(cheat.play, CHEAT)
        measured, *target = _wins(results, CHEAT.name).cells(most=1 / run.table.powers)
        yield (
            what,
            f"{measured}; {_rank(results, CHEAT.name)}",
            *(target if any(cheat) else ("", "")),
        )
