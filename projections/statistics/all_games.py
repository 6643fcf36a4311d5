"""Results over all finished games: by power, by player and by expansion."""

from collections.abc import Iterable, Iterator
from statistics import fmean

from msgspec import Struct

from ledger.game.events import PacketCommitted
from ledger.game.state import PUBLIC, REFEREE
from ledger.service.access import seats
from ledger.service.reading.queries import LedgerReader
from ledger.util.errors import LedgerError
from projections.statistics.fairness import Fairness, fairness
from projections.statistics.figures import Side
from projections.statistics.ratings import Finish, HeadToHead, PlayerRating, head_to_head, ratings
from projections.statistics.sources import final_results, load_facts
from projections.statistics.tables import DieFace, Result


class Record(Struct, frozen=True):
    """How a power or a player has done, over the seats that it has held."""

    who: str
    played: int
    wins: int
    fair_wins: float
    """Its wins if every seat in its games had had the same chance."""
    mean_place: float
    mean_worth: float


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
    """Every seat of every game, in the order that the games ended."""


Games = dict[str, list[Result]]


def all_games_statistics(ledger: LedgerReader, viewer: str = REFEREE) -> AllGamesStatistics:
    """Only the referee is shown addresses. To anyone else, every person is `human`."""
    store = ledger.store
    is_referee = _is_referee(ledger, viewer)
    facts = {
        game: load_facts(ledger, game, REFEREE, (Result, DieFace)) for game in _finished(ledger)
    }
    games = {game: final_results(rows) for game, rows in facts.items()}
    sides, players, levels = {}, [], {}
    dice: dict[str, list[DieFace]] = {}
    for game, results in games.items():
        created, seated = ledger.creation(game), seats.players(store, game)
        final = store.state(game).public.seats
        for row in results:
            nation = created.rules.powers[row.power]
            sides[row.power] = Side(nation.name, nation.colour)
            address = seated[row.power].address if is_referee and row.power in seated else None
            players.append(("bot" if row.bot else (address or "human").lower(), game, row))
            levels[game, row.power] = f":{final[row.power].level or 'easy'}" if row.bot else ""
        # Games from one seed share rolls, and the test needs them independent.
        dice.setdefault(created.secret_hash, facts[game][DieFace])
    powers = [(row.power, game, row) for game, results in games.items() for row in results]
    ended = {game: _time_of_ending(ledger, game) for game in games}
    finishes = [
        Finish(
            game,
            who + levels[game, row.power],
            row.power,
            row.place,
            len(games[game]),
            row.won,
            row.worth,
            row.ending,
        )
        for who, game, row in sorted(players, key=lambda seat: (ended[seat[1]], seat[1]))
    ]
    return AllGamesStatistics(
        list(games),
        dict(sorted(sides.items())),
        by_power=_records(powers, games),
        by_player=_records(players, games),
        by_expansion=list(_by_expansion(games)),
        dice=fairness(row for rows in dice.values() for row in rows),
        ratings=ratings(finishes),
        head_to_head=head_to_head(finishes),
        finishes=finishes,
    )


def _time_of_ending(ledger: LedgerReader, game: str) -> str:
    """The ending has no time of its own, so this is that of the last packet, or of the start."""
    filed = [ledger.store.event(game, n) for n in ledger.store.find(game, "PacketCommitted")[-1:]]
    times = [event.filed_at for event in filed if isinstance(event, PacketCommitted)]
    return max([ledger.creation(game).created_at, *times])


def _is_referee(ledger: LedgerReader, viewer: str) -> bool:
    name = viewer.strip().lower()
    if name in (REFEREE, PUBLIC):
        return name == REFEREE
    for game in ledger.games():
        try:
            ledger.effective_viewer(game, viewer)
        except LedgerError:
            continue
        return False
    raise LedgerError(f"'{viewer}' plays in no game here. Name a power, public or referee.")


def _finished(ledger: LedgerReader) -> Iterator[str]:
    """Forks are what-ifs, and an imported copy of a game is that game: neither counts."""
    store = ledger.store
    copies: dict[tuple[int, bytes], list[str]] = {}
    for game in ledger.games():
        if (ended := store.find(game, "GameEnded")) and not ledger.creation(game).terms.parent:
            copies.setdefault(store.head(game, ended[0]), []).append(game)
    for games in copies.values():  # The longest has heard the latest appeal.
        yield max(games, key=lambda game: (store.head(game)[0], not store.imported_view(game)))


def _records(held: Iterable[tuple[str, str, Result]], games: Games) -> list[Record]:
    groups: dict[str, list[tuple[str, Result]]] = {}
    for who, game, row in held:
        groups.setdefault(who, []).append((game, row))
    records = [
        Record(
            who,
            played=len(own),
            wins=sum(row.won for _, row in own),
            fair_wins=sum(fmean(row.won for row in games[game]) for game, _ in own),
            mean_place=fmean(row.place for _, row in own),
            mean_worth=fmean(row.worth for _, row in own),
        )
        for who, own in groups.items()
    ]
    return sorted(records, key=lambda r: (-r.wins / r.played, r.mean_place, r.who))


def _by_expansion(games: Games) -> Iterator[ExpansionRecord]:
    groups: dict[str, list[list[Result]]] = {}
    for results in games.values():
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
