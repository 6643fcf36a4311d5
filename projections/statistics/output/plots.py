"""Which charts the statistics get. `drawing` draws them."""

from collections.abc import Iterator

from ledger.game.accounts import NEUTRALS
from projections.statistics.all_games import AllGamesStatistics
from projections.statistics.fairness import Fairness
from projections.statistics.figures import GameStatistics
from projections.statistics.output.palette import RESOURCE_COLOURS, chart_colours
from projections.statistics.text import BY_TURN, p_text, signed

_NEUTRAL_COLOUR = "#6f8299"


def charts(stats: GameStatistics | AllGamesStatistics) -> dict[str, str]:
    """The SVG of each that has something to show, by name. The same figures give the same bytes."""
    own = _one_game(stats) if isinstance(stats, GameStatistics) else _all_games(stats)
    return dict([*own, *_dice(stats.dice)])


def _one_game(stats: GameStatistics) -> Iterator[tuple[str, str]]:
    # Imported here, so that only those who ask for charts wait for matplotlib.
    from projections.statistics.output.drawing import Bar, Line, bars, lines, opposed_bars

    sides, order = stats.sides, list(stats.sides)
    colours = chart_colours({p: side.colour for p, side in sides.items() if p not in NEUTRALS})
    for figure, title in BY_TURN.items():
        series = [
            Line(sides[power].name, colours[power], order.index(power), values)
            for power, values in stats.by_turn(figure).items()
        ]
        if series and len(series[0].values) > 1:
            yield figure, lines(title, series)
    series = [
        Line(resource.capitalize(), RESOURCE_COLOURS[resource], number, values)
        for number, (resource, values) in enumerate(stats.prices_by_turn().items())
    ]
    if series and len(series[0].values) > 1:
        yield "prices", lines("Prices ($M)", series)
    for name, title, amounts in (
        ("trading", "Trading profit ($M)", [(r.power, float(r.profit)) for r in stats.trading]),
        ("luck", "Luck in battle ($M)", [(r.owner, r.luck) for r in stats.battles]),
    ):
        ranked = sorted(amounts, key=lambda pair: -pair[1])
        if rows := [Bar(sides[o].name, sides[o].colour, n, signed(n)) for o, n in ranked]:
            yield name, bars(title, rows)
    pairs = []
    for owner, side in sides.items():
        if own := [row for row in stats.casualties if row.owner == owner]:
            values = sum(r.losses_value for r in own), sum(r.kills_value for r in own)
            lost, killed = (Bar(side.name, side.colour, value, f"{value:,}") for value in values)
            pairs.append((lost, killed))
    if pairs:
        pairs.sort(key=lambda pair: -pair[1].value)
        yield "kills", opposed_bars("Losses and kills ($M)", pairs, ("Lost", "Killed"))


def _all_games(stats: AllGamesStatistics) -> Iterator[tuple[str, str]]:
    from projections.statistics.output.drawing import Bar, bars

    powers = [(stats.sides[r.who].name, stats.sides[r.who].colour, r) for r in stats.by_power]
    players = [(r.who, _NEUTRAL_COLOUR, r) for r in stats.by_player]
    for name, records in (("power", powers), ("player", players)):
        rows = [
            Bar(label, colour, r.wins / r.played, f"{r.wins} of {r.played}")
            for label, colour, r in records
        ]
        if rows:
            yield f"wins-by-{name}", bars(f"Games won, by {name}", rows)


def _dice(dice: Fairness) -> Iterator[tuple[str, str]]:
    from projections.statistics.output.drawing import Bar, columns

    if dice.p_value is not None:
        title = f"Dice by face ({sum(dice.faces):,} rolled, {p_text(dice.p_value)})"
        rows = [Bar(str(f), _NEUTRAL_COLOUR, n, f"{n:,}") for f, n in enumerate(dice.faces, 1)]
        yield "dice", columns(title, rows, sum(dice.faces) / 6, "Fair")
