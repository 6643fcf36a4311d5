"""The statistics as tables, for a terminal, a mail or a page."""

import math
from collections.abc import Iterable, Mapping, Sequence

from ledger.game.state import REFEREE
from ledger.util.phrases import counted
from projections.statistics.all_games import AllGamesStatistics, Record
from projections.statistics.fairness import FEWEST_DICE, Fairness
from projections.statistics.figures import Career, GameStatistics
from projections.statistics.finishes import Finish
from projections.statistics.trading import MEANING
from projections.text.deals.tables import word_grid
from projections.text.grids import Block, Grid

_MOST_TURNS = 16
SHARES = (
    "A seat that changed hands moves each player's rating by their share of its turns. Its win and"
    " its head to head go to whoever played the most."
)
_UNSEEN = "?"
_ENDINGS = {
    "detente": "Détente",
    "conquest": "conquest",
    "nuclear winter": "nuclear winter",
    "ruling": "a ruling",
}
BY_TURN = {
    "worth": "Worth at Détente ($M)",
    "cash": "Cash ($M)",
    "territories": "Territories",
    "units": "Forces (units)",
}


def statistics_blocks(stats: GameStatistics | AllGamesStatistics) -> list[Block]:
    """Tables with no rows are left out."""
    blocks = _one_game(stats) if isinstance(stats, GameStatistics) else _all_games(stats)
    return [block for block in blocks if block]


def _grid(
    title: str, headings: str, rows: Iterable[Iterable[object]], align: str = "l", note: str = ""
) -> Grid:
    """Columns that `align` leaves out hold numbers."""
    columns = headings.split("|")
    cells = [[_cell(value) for value in row] for row in rows]
    return Grid(title, columns, cells, align.ljust(len(columns), "r"), note)


def _cell(value: object) -> str:
    if isinstance(value, int | float):
        return f"{round(value):,}"
    return _UNSEEN if value is None else str(value)


def signed(amount: float) -> str:
    return f"{round(amount):+,}" if round(amount) else "0"


def _one_game(stats: GameStatistics) -> list[Block]:
    name = stats.name
    return [
        _headline(stats),
        _result(stats),
        _grid(
            "Notable moments",
            "Turn|Event|What happened",
            ((p.turn, f"e{p.seq}", p.text) for p in stats.turning_points),
            "rll",
        ),
        *(_by_turn(title, _standings(stats, figure)) for figure, title in BY_TURN.items()),
        _by_turn("Prices ($M)", [(r.capitalize(), v) for r, v in stats.prices_by_turn().items()]),
        _grid(
            "Trading ($M)",
            "Power|Sold|Takings|Bought|Outlay|Profit",
            (
                (name(r.power), r.sold, r.takings, r.bought, r.outlay, signed(r.profit))
                for r in stats.trading
            ),
            note=f"Profit is {MEANING}.",
        ),
        word_grid(stats.word, name),
        *_war(stats),
        *_dice(stats.dice),
        _grid(
            "Officers",
            "Officer|Power|Battles|Won|Offense|Defense|Fate",
            (_career(stats, career) for career in stats.careers),
            "llrrrrl",
            note="2>4 is a rating that began at 2 and is now 4.",
        ),
        _grid(
            "Special services",
            "Power|Mission|Sent|Succeeded|Rate",
            (
                (name(r.power), r.kind, r.sent, r.succeeded, f"{r.succeeded / r.sent:.0%}")
                for r in stats.missions
            ),
            "ll",
        ),
        _grid(
            "Fortuna's toll",
            "Power|Strikes|Paid ($M)|Pieces lost|Their value ($M)|Disabled",
            (
                (name(r.power), r.strikes, r.paid, r.units_lost, r.value_lost, r.units_disabled)
                for r in stats.fortuna
            ),
        ),
    ]


def _result(stats: GameStatistics) -> Grid:
    fallen = {e.power: f"Out in turn {e.turn}: {e.how} (e{e.seq})" for e in stats.eliminations}
    has_winner = any(row.won for row in stats.results)
    rows = [
        (
            stats.name(row.power),
            row.place if has_winner else "lost",
            "-" if row.power in fallen else row.worth,
            fallen.get(row.power, ""),
        )
        for row in stats.results
    ]
    note = "" if has_winner else "Nobody wins or takes a place. The worths are for the record."
    if fallen:
        return _grid("Result", "Power|Place|Worth ($M)|Fate", rows, "lrrl", note)
    return _grid("Result", "Power|Place|Worth ($M)", (row[:-1] for row in rows), note=note)


def _standings(stats: GameStatistics, figure: str) -> list[tuple[str, Mapping[int, object]]]:
    out = {(row.power, row.turn) for row in stats.standings if not row.playing}
    return [
        (stats.name(power), {t: "out" if (power, t) in out else n for t, n in values.items()})
        for power, values in stats.by_turn(figure).items()
    ]


def _headline(stats: GameStatistics) -> str:
    if stats.results:
        end = stats.results[0]
        winners = " and ".join(stats.name(r.power) for r in stats.results if r.won) or "Nobody"
        ended = f"{stats.game} ended by {_ENDINGS[end.ending]} in turn {end.turn}."
        return f"{ended} {winners} won. {stats.amendment}".rstrip()
    if stats.viewer == REFEREE:
        return f"{stats.game} is still being played. These figures include every power's secrets."
    who = stats.name(stats.viewer) if stats.viewer in stats.sides else "the public"
    return f"{stats.game} is still being played. These are the figures that {who} may see."


def _by_turn(title: str, series: Sequence[tuple[str, Mapping[int, object]]]) -> Grid:
    turns = sorted({turn for _, values in series for turn in values})
    step = max(1, math.ceil(len(turns) / _MOST_TURNS))
    shown = sorted({*turns[::step], *turns[-1:]})
    rows = [[str(turn or "Start"), *(_cell(v.get(turn)) for _, v in series)] for turn in shown]
    note = f"One turn in {step} is shown. JSON and CSV hold them all." if step > 1 else ""
    headings = ["Turn", *(label for label, _ in series)]
    return Grid(title, headings, rows, "r" * len(headings), note)


def _war(stats: GameStatistics) -> list[Block]:
    name = stats.name
    owners = list(dict.fromkeys(row.owner for row in stats.casualties))
    tallies = {(r.kind, r.owner): f"{r.kills}/{r.losses}" for r in stats.casualties}
    kinds = sorted({row.kind for row in stats.casualties})
    return [
        _grid(
            "Battles",
            "Side|Attacks|Defenses|Won",
            ((name(r.owner), r.attacks, r.defenses, r.won) for r in stats.battles),
            note="Each roll is a battle. It is won by wiping the enemy out, and surviving.",
        ),
        Grid(
            "Kills/losses by kind",
            ["Kind", *map(name, owners)],
            [[kind, *(tallies.get((kind, owner), "-") for owner in owners)] for kind in kinds],
            "l" + "r" * len(owners),
            "Pieces destroyed or captured, by any means.",
        ),
        _grid(
            "Luck in battle ($M)",
            "Side|Destroyed|Expected|Lost|Expected|Luck|SDs",
            (
                (
                    name(r.owner),
                    r.destroyed,
                    r.expected_destroyed,
                    r.lost,
                    r.expected_lost,
                    signed(r.luck),
                    "-" if r.deviations is None else f"{r.deviations:+z.1f}",
                )
                for r in stats.battles
            ),
            note="SDs is luck in standard deviations: between -2 and +2 is ordinary.",
        ),
    ]


def _dice(dice: Fairness) -> list[Block]:
    rows = [("Rolled", *dice.faces)] if any(dice.faces) else []
    return [_grid("Dice", "Face|1|2|3|4|5|6", rows), verdict(dice)]


def verdict(dice: Fairness) -> str:
    count = sum(dice.faces)
    others = f" Table and given dice are left out: {dice.left_out:,}." if dice.left_out else ""
    if dice.p_value is None:
        return f"Too few dice to test for fairness: {count}, and it takes {FEWEST_DICE}.{others}"
    if dice.p_value < 0.01:
        reading = (
            "Fair dice are this uneven less than 1 time in 100. An audit of the game checks them."
        )
    else:
        reading = f"Fair dice are at least this uneven {dice.p_value:.0%} of the time."
    test = f"chi-square {dice.chi_square:.2f} on 5 degrees of freedom, {p_text(dice.p_value)}"
    return f"{count:,} dice: {test}. {reading}{others}"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def _career(stats: GameStatistics, career: Career) -> tuple[object, ...]:
    def rating(first: int | None, last: int | None) -> object:
        return last if first == last else f"{first}>{last}"

    return (
        f"{career.rank.capitalize()} {career.officer}",
        stats.name(career.power),
        career.battles,
        career.victories,
        rating(career.first_offense, career.offense),
        rating(career.first_defense, career.defense),
        f"{career.fate}, e{career.fate_seq}" if career.fate else career.status,
    )


def _all_games(stats: AllGamesStatistics) -> list[Block]:
    if not stats.games:
        return ["No game has finished yet. Name a game to see one that is being played."]
    count = len(stats.games)
    headings = "Played|Wins|Fair share|Mean place|Mean worth ($M)"
    return [
        f"{counted(count, 'finished game')}. Forks are left out.",
        _grid(
            "By power",
            f"Power|{headings}",
            ((stats.sides[r.who].name, *_record(r)) for r in stats.by_power),
            note="Fair share: the wins to expect if every seat had the same chance.",
        ),
        _grid("By player", f"Player|{headings}", ((r.who, *_record(r)) for r in stats.by_player)),
        *_players(stats),
        _grid(
            "By expansion",
            "Expansion|Games|Mean turns|Détente|Conquest|Winter|Ruling|Winner's worth ($M)",
            (
                (
                    r.expansion,
                    r.games,
                    f"{r.mean_turns:.1f}",
                    r.detente,
                    r.conquest,
                    r.nuclear_winter,
                    r.ruling,
                    "-" if r.mean_winning_worth is None else r.mean_winning_worth,
                )
                for r in stats.by_expansion
            ),
        ),
        *_dice(stats.dice),
    ]


def _players(stats: AllGamesStatistics) -> list[Block]:
    people = [row for row in stats.finishes if not row.is_bot]
    return [
        _grid(
            "Ratings",
            "Player|Games|Rating|Give or take",
            (
                (r.who, r.games, f"{r.rating:.1f}", f"{2 * r.uncertainty:.1f}")
                for r in stats.ratings
            ),
            note="Everyone starts at 25. The order is by rating less its give or take.",
        ),
        _grid(
            "Head to head",
            "Player|Against|Games|Ahead|Level|Behind",
            ((r.who, r.rival, r.games, r.ahead, r.level, r.behind) for r in stats.head_to_head),
            "ll",
        ),
        _grid(
            "Each player's powers",
            "Player|Power|Played|Wins|Mean place",
            (
                (r.who, stats.sides[r.power].name, r.played, r.wins, f"{r.mean_place:.1f}")
                for r in stats.by_player_and_power
                if r.who != "bot"
            ),
            "ll",
        ),
        _grid(
            "Each player's games",
            "Player|Game|Power|Result|Worth ($M)",
            (
                (r.who, r.game, stats.sides[r.power].name, finish_in_words(r), r.worth)
                for r in sorted(people, key=lambda row: row.who)
            ),
            "llll",
            note=SHARES * any(row.share < 1 for row in people),
        ),
    ]


def finish_in_words(row: Finish) -> str:
    result = "won" if row.won else f"place {row.place} of {row.seats}"
    share = f", played {row.turns} of {row.of_turns} turns" * (row.share < 1)
    return (row.ending if row.ending == "nuclear winter" else result) + share


def _record(row: Record) -> tuple[object, ...]:
    return row.played, row.wins, f"{row.fair_wins:.1f}", f"{row.mean_place:.1f}", row.mean_worth
