"""A tournament's standings, and one of its games, as tables."""

from ledger.bots.tournament.results import GameResult, Standing, Standings
from ledger.game.rulebook import edition_of
from ledger.game.ruleset import Ruleset, money
from ledger.util.phrases import counted, listed
from projections.text.grids import Block, Grid

_EXAMPLES = 5


def standings_blocks(table: Standings, rules: Ruleset) -> list[Block]:
    powers = list(table.entrants[0].wins_by_power)
    endings = listed(f"{count} by {how}" for how, count in sorted(table.endings.items()))
    draws = f" {counted(table.draws, 'game')} had no single winner." if table.draws else ""
    results = Grid(
        f"{counted(table.games, 'game')} under {edition_of(rules).title}",
        [
            "Entrant",
            "Seats",
            "Wins",
            "Share",
            "95% interval",
            "Equal share",
            "Mean rank",
            "Refused",
        ],
        [_row(row, len(powers)) for row in table.entrants],
        "lrrrrrrr",
        f"They ended {endings}.{draws} Refused is the share of an entrant's orders that lapsed, "
        "other than by their own price limit or condition.",
    )
    by_power = Grid(
        "Wins by power",
        ["Entrant", *map(rules.name, powers)],
        [[row.name, *map(str, row.wins_by_power.values())] for row in table.entrants],
        "l" + "r" * len(powers),
    )
    examples = [f"{row.name} won {won}." for row in table.entrants if (won := _won(table, row))]
    hint = "To replay one, run the same command with --save and the game's number."
    return [results, by_power, "\n".join([*examples, hint])]


def _row(row: Standing, seats: int) -> list[str]:
    low, high = row.interval
    return [
        row.name,
        str(row.seats),
        str(row.wins),
        f"{row.share:.0%}",
        f"{100 * low:.0f} to {high:.0%}",
        f"{row.seats / seats:.0%}",
        f"{row.mean_rank:.2f}",
        f"{row.refused / max(1, row.orders):.1%}",
    ]


def _won(table: Standings, row: Standing) -> str:
    numbers = [str(n) for n, r in enumerate(table.results, 1) if r.winning_entrant == row.name]
    more = [f"{len(numbers) - _EXAMPLES} more"] if len(numbers) > _EXAMPLES else []
    games = listed([*numbers[:_EXAMPLES], *more], empty="")
    return games and f"game{'s' * (len(numbers) > 1)} {games}"


def saved_game_blocks(name: str, result: GameResult, rules: Ruleset) -> list[Block]:
    seats = sorted(result.seats.items(), key=lambda item: item[1].rank)
    grid = Grid(
        f"{name} ended by {result.ending} in turn {result.turns}",
        ["Rank", "Power", "Entrant", "Worth"],
        [[f"{s.rank:g}", rules.name(power), s.entrant, money(s.worth)] for power, s in seats],
        "rllr",
    )
    return [grid, f"It is in the store. To watch it: supremacy replay {name} -o {name}.html"]
