"""The records of a club. Each figure comes with the games that it counts."""

from collections.abc import Iterable

from msgspec import Struct

from ledger.game.state import PUBLIC
from ledger.service.access import links
from ledger.service.commands import Ledger
from ledger.service.people.directory import Person
from projections.statistics.all_games import grouped
from projections.statistics.finishes import Finish, Finished, finished_games, finishes_of
from projections.statistics.ratings import PlayerRating, contests, margins, ratings
from projections.statistics.text import SHARES, finish_in_words

GameNames = list[str]


class PowerResults(Struct, frozen=True):
    power: str
    played: GameNames
    wins: GameNames


class Meetings(Struct, frozen=True):
    rival: str
    ahead: GameNames
    level: GameNames
    behind: GameNames


class PlayerRecord(Struct, frozen=True, kw_only=True):
    name: str
    is_me: bool
    played: GameNames
    wins: GameNames
    shared: GameNames
    """Those of which they played only a part."""
    rated: GameNames
    rating: str
    give_or_take: str
    powers: list[PowerResults]
    rivals: list[Meetings]


class Placing(Struct, frozen=True):
    player: str
    power: str
    result: str


class RecordedGame(Struct, frozen=True):
    ended: str
    page: str
    """Empty if the reader may not open it."""
    placings: list[Placing]


class Records(Struct, frozen=True):
    players: list[PlayerRecord]
    games: dict[str, RecordedGame]
    shares: str
    is_organiser: bool


def records(ledger: Ledger, reader: Person | None, *, is_organiser: bool) -> Records:
    games = finished_games(ledger)
    finishes = finishes_of(ledger, games)
    rated = {each.who: each for each in ratings(finishes)}
    contested = {seats[0].game for seats in contests(finishes)}
    rivals = _meetings(finishes)
    by_player = grouped(finishes, lambda row: row.who)

    def is_reader(row: Finish) -> bool:
        return reader is not None and row.person == reader.id

    def record(own: list[Finish], rating: PlayerRating | None) -> PlayerRecord:
        powers = grouped(own, lambda row: games[row.game].sides[row.power].name)
        return PlayerRecord(
            name=own[0].who,
            is_me=is_reader(own[0]),
            played=_games(own),
            wins=_games(row for row in own if row.is_win),
            shared=_games(row for row in own if row.share < 1),
            rated=_games(row for row in own if row.game in contested),
            rating=f"{rating.rating:.1f}" if rating else "",
            give_or_take=f"{2 * rating.uncertainty:.1f}" if rating else "",
            powers=[
                PowerResults(name, _games(rows), _games(row for row in rows if row.is_win))
                for name, rows in sorted(powers.items())
            ],
            rivals=rivals.get(own[0].who, []),
        )

    def recorded(game: str, found: Finished, rows: list[Finish]) -> RecordedGame:
        may_watch = is_organiser or any(map(is_reader, rows)) or links.is_public(ledger.store, game)
        placings = [
            Placing(row.who, found.sides[row.power].name, finish_in_words(row))
            for row in sorted(rows, key=lambda row: row.place)
        ]
        return RecordedGame(found.ended, links.game_page("", game, PUBLIC) * may_watch, placings)

    by_game = grouped(finishes, lambda row: row.game)
    return Records(
        [record(by_player[who], rated.get(who)) for who in {**rated, **by_player}],
        {game: recorded(game, games[game], rows) for game, rows in by_game.items()},
        SHARES * any(row.share < 1 for row in finishes),
        is_organiser,
    )


def _games(rows: Iterable[Finish]) -> GameNames:
    """The latest first."""
    return list(reversed({row.game: None for row in rows}))


def _meetings(finishes: list[Finish]) -> dict[str, list[Meetings]]:
    found: dict[str, list[Meetings]] = {}
    for (who, rival), by_game in sorted(margins(finishes).items()):
        ahead, level, behind = (
            [
                game
                for game, margin in reversed(by_game.items())
                if (margin > 0) - (margin < 0) == sign
            ]
            for sign in (1, 0, -1)
        )
        found.setdefault(who, []).append(Meetings(rival, ahead, level, behind))
        found.setdefault(rival, []).append(Meetings(who, behind, level, ahead))
    return found
