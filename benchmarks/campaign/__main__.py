"""`python -m benchmarks.campaign` prints the figures that docs/balance.md holds."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from statistics import fmean

from benchmarks.campaign import search
from benchmarks.campaign.outcomes import EARLY_TURN, SHEETS, Outcome, play
from benchmarks.campaign.plans.catalogue import ALONE, LAST_GIFT, LEAGUES, NEUTRON_RUSH
from benchmarks.campaign.switches import SWITCHES, campaign_without
from benchmarks.games import SCRIPTS
from benchmarks.shares import Share
from benchmarks.tournaments import Part, Rows, Run, Table, command
from ledger.bots.planner.style import Activity, Style
from ledger.bots.tournament.entrants import Entrant, parse_entrant

SEED = 32
"""Nothing was tuned on these games."""
_BEST_PLAN = 0.25
_SEARCH_GAMES = 12
_BARRED: tuple[Activity, ...] = ("attack", "market", "research")
_TABLES = (*(Table(powers) for powers in (2, 3, 4, 5, 7, 8)), Table(expansions="none"))
_OVERVIEW = (
    "Wins by power",
    f"Turn {EARLY_TURN}'s leader wins",
    "A missile flies",
    "Attacks on powers",
    "Powers put out",
    "Lowest and highest sale",
)


def _wins(run: Run, one: Entrant) -> Share:
    return _share(outcome.won_by(one.name) for outcome in run.play(play, one))


def _share(happened: Iterable[object]) -> Share:
    results = list(map(bool, happened))
    return Share(sum(results), len(results))


def _early_leader_wins(games: Sequence[Outcome]) -> Share:
    return _share({*game.early_leaders} & {*game.winners} for game in games)


def equal_bots(run: Run) -> Rows:
    games = run.play(play)
    for power in games[0].entrants:
        yield f"`{power}` wins", *_share(power in g.winners for g in games).cells(0.11, 0.23)
    yield f"The leader after turn {EARLY_TURN} wins", *_early_leader_wins(games).cells(0.3, 0.55)
    yield "A missile is fired", *_share(game.missiles for game in games).cells(0.5)
    yield "A nuke is fired", *_share(game.nukes for game in games).cells(0.2)
    yield "A nuke leaves a cloud", str(_share(game.clouds for game in games)), "", ""
    yield "Nuclear winter", *_share(game.winter for game in games).cells(most=0.1)
    yield "A sale at 600 or more", *_share(g.sale_prices[1] >= 600 for g in games).cells(0.5)
    yield "A sale at 300 or less", *_share(g.sale_prices[0] <= 300 for g in games).cells(0.5)
    for sheet in SHEETS:
        yield f"The winner uses `{sheet}`", *_share(sheet in g.sheets for g in games).cells(0.2)


def scripts(run: Run) -> Rows:
    for path in SCRIPTS:
        yield f"`{path.name}` wins", *_wins(run, parse_entrant(f"script:{path}")).cells(most=0.05)


def barred_bots(run: Run) -> Rows:
    for activity in _BARRED:
        bot = Entrant("barred", "normal", Style(barred=frozenset([activity])))
        yield f"A bot with no {activity} wins", *_wins(run, bot).cells(most=0.12)


def _plan_row(run: Run, name: str) -> Sequence[str]:
    return name, *_share(trial.won for trial in search.trials(run, name)).cells(most=_BEST_PLAN)


def known_tricks(run: Run) -> Rows:
    return (_plan_row(run, name) for name in (NEUTRON_RUSH, LAST_GIFT))


def best_plan(plans: Iterable[str], run: Run) -> Rows:
    report = partial(print, file=sys.stderr)
    yield _plan_row(run, search.best_plan(run._replace(games=_SEARCH_GAMES), plans, report))


def other_tables(run: Run) -> Rows:
    for table in _TABLES:
        games, equal = run._replace(table=table).play(play), 1 / table.powers
        for power in games[0].entrants:
            wins = _share(power in game.winners for game in games)
            what = f"{table.powers} powers, `--with {table.expansions}`: `{power}` wins"
            yield what, *wins.cells(equal / 2, 1.5 * equal)


def _overview(games: Sequence[Outcome]) -> list[str]:
    wins = Counter(power for game in games for power in game.winners)
    shares = [wins[power] / len(games) for power in games[0].entrants]
    return [
        f"{100 * min(shares):.0f} to {max(shares):.0%}",
        f"{_early_leader_wins(games).hits / len(games):.0%}",
        f"{fmean(game.missiles > 0 for game in games):.0%}",
        f"{fmean(game.attacks for game in games):.0f}",
        f"{fmean(game.eliminated for game in games):.1f}",
        " and ".join(f"{fmean(game.sale_prices[end] for game in games):.0f}" for end in (0, 1)),
    ]


def switches(run: Run) -> Rows:
    yield "None", *_overview(run.play(play))
    for name in SWITCHES:
        yield f"`{name}`", *_overview(run._replace(rules=campaign_without(name)).play(play))


PARTS = {
    "equal": Part(equal_bots, 600),
    "scripts": Part(scripts, 78),
    "barred": Part(barred_bots, 60),
    "tricks": Part(known_tricks, 180),
    "plans": Part(partial(best_plan, ALONE), 180),
    "leagues": Part(partial(best_plan, LEAGUES), 180),
    "tables": Part(other_tables, 240),
    "switches": Part(switches, 24, headings=("Switch left off", *_OVERVIEW)),
}

if __name__ == "__main__":
    command(PARTS, SEED)()
