"""`python -m benchmarks.bots` prints the figures that docs/bots.md holds."""

import time
from collections.abc import Iterator, Sequence
from statistics import fmean

from benchmarks.bots import deals, forecasts
from benchmarks.bots.positions import play_for_positions
from benchmarks.games import SCRIPTS
from benchmarks.shares import Share, verdict
from benchmarks.tournaments import NORMAL, Part, Rows, Run, command
from ledger.bots import PublicRecord, write_packet
from ledger.bots.tournament.entrants import Entrant, parse_entrant
from ledger.bots.tournament.game import Game
from ledger.bots.tournament.results import GameResult, Standing, play_for_result, standings
from ledger.game.presets import PRESETS
from ledger.game.state import PUBLIC, REFEREE

SEED = 13
FORECAST_SEED = 16
"""No constant of the forecasts was chosen on these games."""


def _match(run: Run, one: Entrant, others: Entrant = NORMAL) -> Standing:
    names = [one.name, *[others.name] * (run.table.powers - 1)]
    return standings(run.play(play_for_result, one, others), names).entrants[0]


def _refused(what: str, row: Standing) -> Sequence[str]:
    share, held_back = row.refused / row.orders, row.held_back / row.orders
    measured = f"{share:.1%} of {row.orders:,}; {held_back:.1%} held back"
    return (what, measured, "under 2%", verdict(share, share, most=0.02))


def against_easy(run: Run) -> Rows:
    row = _match(run, NORMAL, parse_entrant("easy"))
    yield ("One `normal` beats five `easy`", *Share(row.wins, run.games).cells(0.6))


def against_normal(run: Run) -> Rows:
    row = _match(run, parse_entrant("hard"))
    yield ("One `hard` beats five `normal`", *Share(row.wins, run.games).cells(0.4))
    yield _refused("`hard`'s orders refused", row)


def scripts(run: Run) -> Rows:
    for path in SCRIPTS:
        row = _match(run, parse_entrant(f"script:{path}"))
        yield (f"`{path.name}` beats five `normal`", *Share(row.wins, run.games).cells(most=0.1))


def _forecast_and_result(game: Game) -> tuple[list[forecasts.Forecast], GameResult]:
    return forecasts.forecasts_of(play_for_positions(game), REFEREE), play_for_result(game)


def evaluation(run: Run) -> Rows:
    played = run._replace(seed=FORECAST_SEED).play(_forecast_and_result)
    table = standings([result for _, result in played], ["normal"] * run.table.powers)
    yield _refused("`normal`'s orders refused", table.entrants[0])
    games = [found for found, _ in played if found]
    skill, bands = forecasts.skill(games), forecasts.calibration(games)
    result = verdict(*skill.interval, least=0.15)
    yield (
        f"Brier score against rank and turn, {len(games):,} games",
        str(skill),
        "15% better",
        result,
    )
    worst = max(abs(gap) for _, gap in bands)
    yield ("Calibration, by band", _gaps(bands), "5 points", verdict(worst, worst, most=0.05))


def _gaps(bands: Sequence[tuple[int, float]]) -> str:
    mean = fmean([abs(gap) for _, gap in bands], [count for count, _ in bands])
    return f"{', '.join(f'{100 * gap:+.1f}' for _, gap in bands)}; mean {100 * mean:.1f}"


def _public_forecasts(game: Game) -> list[forecasts.Forecast]:
    return forecasts.forecasts_of(play_for_positions(game), PUBLIC)


def public_view(run: Run) -> Rows:
    played = run._replace(seed=FORECAST_SEED).play(_public_forecasts)
    games = [found for found in played if found]
    yield (
        f"Brier score from the public view, {len(games)} games",
        str(forecasts.skill(games)),
        "",
        "",
    )


def _packet_times(game: Game, level: str) -> Iterator[float]:
    """The processor time of one packet in each round, for each power in turn."""
    while not game.state.public.ending:
        playing, record = game.state.playing(), PublicRecord(game.events)
        power, start = playing[game.state.public.turn % len(playing)], time.process_time()
        write_packet(game.state, power, b"timing", level=level, record=record)
        yield time.process_time() - start
        game.play_round()


def packet_time(run: Run) -> Rows:
    event = run.tournament()
    for level, limit in (("easy", 0.02), ("normal", 0.02), ("hard", 2.0)):
        games = (event.game(number) for number in range(1, run.games + 1))
        times = [seconds for game in games for seconds in _packet_times(game, level)]
        mean = fmean(times)
        measured = f"mean {1000 * mean:,.0f} ms, longest {1000 * max(times):,.0f} ms"
        result = verdict(mean, mean, most=limit)
        yield (f"A packet of `{level}`", measured, f"{1000 * limit:,.0f} ms", result)


PARTS = {
    "easy": Part(against_easy, 24, PRESETS),
    "hard": Part(against_normal, 240, PRESETS),
    "scripts": Part(scripts, 36, ["printed"]),
    "dealing": Part(deals.dealing, 240, PRESETS),
    "cheating": Part(deals.cheating, 72, PRESETS),
    "evaluation": Part(evaluation, 400, PRESETS),
    "public": Part(public_view, 120),
    "time": Part(packet_time, 2, PRESETS),
}

if __name__ == "__main__":
    command(PARTS, SEED)()
