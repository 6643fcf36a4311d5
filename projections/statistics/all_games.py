"""Results over all finished games: by power, by player and by expansion."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from statistics import fmean
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ledger.game.state import PUBLIC, REFEREE
from ledger.service.reading.queries import LedgerReader
from ledger.util.errors import LedgerError
from projections.statistics.fairness import Fairness, fairness
from projections.statistics.figures import Side
from projections.statistics.finishes import Finish, Finished, finished_games, finishes_of
from projections.statistics.ratings import HeadToHead, PlayerRating, head_to_head, ratings
from projections.statistics.sources import load_facts
from projections.statistics.tables import DieFace, Result

K = TypeVar("K")


class Record(Struct, frozen=True):
    """How a power or a player has done, over the seats that it has held."""

    who: str
    played: int
    wins: int
    fair_wins: float
    """Its wins if every seat in its games had had the same chance."""
    mean_place: float
    mean_worth: float
    name: str
    share: float
    """`played`, with a seat that changed hands counted by the part of its turns."""


class PowerRecord(Struct, frozen=True):
    """How one player has done with one power."""

    who: str
    power: str
    played: int
    wins: int
    mean_place: float


class ExpansionRecord(Struct, frozen=True):
    expansion: str
    games: int
    mean_turns: float
    detente: int
    conquest: int
    nuclear_winter: int
    ruling: int
    mean_winning_worth: float | None


class AllGamesStatistics(Struct, frozen=True):
    games: list[str]
    sides: dict[str, Side]
    by_power: list[Record]
    by_player: list[Record]
    by_expansion: list[ExpansionRecord]
    dice: Fairness
    ratings: list[PlayerRating]
    head_to_head: list[HeadToHead]
    finishes: list[Finish]
    """Every player of every seat, in the order that the games ended."""
    by_player_and_power: list[PowerRecord]


def all_games_statistics(ledger: LedgerReader, viewer: str = REFEREE) -> AllGamesStatistics:
    """Every viewer is shown the same: people's names, and never an address."""
    _check_viewer(ledger, viewer)
    games = finished_games(ledger)
    finishes = finishes_of(ledger, games)
    sides = {power: side for each in games.values() for power, side in each.sides.items()}
    # Games from one seed share rolls, and the test needs them independent.
    rolled = {each.secret_hash: game for game, each in reversed(games.items())}.values()
    dice = (
        row for game in rolled for row in load_facts(ledger, game, REFEREE, (DieFace,))[DieFace]
    )
    seats = [
        replace(row, who=row.power, name=sides[row.power].name, turns=row.of_turns)
        for row in finishes
        if row.credited
    ]
    players = [replace(row, who="bot", name="bot") if row.is_bot else row for row in finishes]
    return AllGamesStatistics(
        list(games),
        dict(sorted(sides.items())),
        by_power=_records(seats, games),
        by_player=_records(players, games),
        by_expansion=list(_by_expansion(games)),
        dice=fairness(dice),
        ratings=ratings(finishes),
        head_to_head=head_to_head(finishes),
        finishes=finishes,
        by_player_and_power=[
            PowerRecord(
                who,
                power,
                len(own),
                sum(row.is_win for row in own),
                fmean(row.place for row in own),
            )
            for (who, power), own in sorted(
                grouped(players, lambda row: (row.who, row.power)).items()
            )
        ],
    )


def grouped(finishes: Iterable[Finish], key: Callable[[Finish], K]) -> dict[K, list[Finish]]:
    groups: dict[K, list[Finish]] = {}
    for finish in finishes:
        groups.setdefault(key(finish), []).append(finish)
    return groups


def _check_viewer(ledger: LedgerReader, viewer: str) -> None:
    if viewer.strip().lower() in (REFEREE, PUBLIC):
        return
    for game in ledger.games():
        with suppress(LedgerError):
            ledger.effective_viewer(game, viewer)
            return
    raise LedgerError(f"'{viewer}' plays in no game here. Name a power, public or referee.")


def _records(finishes: Iterable[Finish], games: dict[str, Finished]) -> list[Record]:
    records = [
        Record(
            who,
            played=len(own),
            wins=sum(row.is_win for row in own),
            fair_wins=sum(
                fmean(seat.won for seat in games[row.game].results) for row in own if row.credited
            ),
            mean_place=fmean(row.place for row in own),
            mean_worth=fmean(row.worth for row in own),
            name=own[0].name,
            share=sum(row.share for row in own),
        )
        for who, own in grouped(finishes, lambda row: row.who).items()
    ]
    return sorted(records, key=lambda r: (-r.wins / r.played, r.mean_place, r.who))


def _by_expansion(games: dict[str, Finished]) -> Iterator[ExpansionRecord]:
    groups: dict[str, list[list[Result]]] = {}
    for results in (each.results for each in games.values()):
        for expansion in (results[0].expansions or "none").split(","):
            groups.setdefault(expansion, []).append(results)
    for expansion, played in sorted(groups.items()):
        endings = [results[0].ending for results in played]
        winning = [row.worth for results in played for row in results if row.won]
        yield ExpansionRecord(
            expansion,
            games=len(played),
            mean_turns=fmean(results[0].turn for results in played),
            detente=endings.count("detente"),
            conquest=endings.count("conquest"),
            nuclear_winter=endings.count("nuclear winter"),
            ruling=endings.count("ruling"),
            mean_winning_worth=fmean(winning) if winning else None,
        )
