"""The finished games, and how each player did in them."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from ledger.game.events import PlayerReplaced, SeatDeclined, TurnEnded
from ledger.game.state import REFEREE
from ledger.service.access import seats
from ledger.service.people import directory
from ledger.service.people.listings import last_moved
from ledger.service.reading.queries import LedgerReader
from projections.statistics.figures import Side
from projections.statistics.sources import final_results, load_facts
from projections.statistics.tables import Result

HUMAN = "human"
"""Whoever played a seat that was given no name or address."""
_MOST_KEPT = 20_000


class Finish(Struct, frozen=True):
    """How one player did in one seat."""

    game: str
    who: str
    """No two players have the same. A bot is `bot:LEVEL`."""
    power: str
    place: int
    seats: int
    won: bool
    worth: int
    ending: str
    name: str = ""
    person: int | None = None
    turns: int = 1
    of_turns: int = 1
    credited: bool = True
    """They played more of the seat's turns than anyone else, so a win is theirs."""

    @property
    def share(self) -> float:
        return self.turns / self.of_turns

    @property
    def is_win(self) -> bool:
        return self.won and self.credited

    @property
    def is_bot(self) -> bool:
        return self.person is None and self.who != HUMAN


class _Turn(NamedTuple):
    """One that a seat played."""

    seq: int
    bot: str
    is_last_player: bool


class Finished(NamedTuple):
    """What a game's events say of its outcome."""

    results: list[Result]
    sides: dict[str, Side]
    turns: dict[str, list[_Turn]]
    ended: str
    secret_hash: str


_by_head: dict[tuple[str, bytes], Finished] = {}


def finished_games(ledger: LedgerReader) -> dict[str, Finished]:
    """Forks are what-ifs, and an imported copy of a game is that game: neither counts."""
    store = ledger.store
    copies: dict[tuple[int, bytes], list[str]] = {}
    for game in ledger.games():
        if (ended := store.find(game, "GameEnded")) and not ledger.terms(game).parent:
            copies.setdefault(store.head(game, ended[0]), []).append(game)
    if len(_by_head) > _MOST_KEPT:
        _by_head.clear()
    found = {}
    for games in copies.values():  # The longest has heard the latest appeal.
        game = max(games, key=lambda game: (store.head(game)[0], not store.imported_view(game)))
        key = game, store.head(game)[1]
        found[game] = _by_head[key] = _by_head.get(key) or _read(ledger, game)
    return found


def _read(ledger: LedgerReader, game: str) -> Finished:
    created = ledger.creation(game)
    results = final_results(load_facts(ledger, game, REFEREE, (Result,)))
    events = ledger.events_for(game, (TurnEnded, PlayerReplaced, SeatDeclined), None)
    changes = [event for event in events if isinstance(event, PlayerReplaced)]
    ends = [event.seq for event in events if isinstance(event, TurnEnded) and event.turn]

    def turn(power: str, seq: int) -> _Turn:
        is_bot, level = power in created.bots, created.levels.get(power)
        own = [change for change in changes if change.power == power]
        for change in (change for change in own if change.seq < seq):
            is_bot, level = change.bot, change.level
        return _Turn(seq, f"bot:{level or 'easy'}" * is_bot, not own or own[-1].seq < seq)

    nations = {row.power: created.rules.powers[row.power] for row in results}
    ends = ends or [ledger.store.head(game)[0]]
    return Finished(
        results,
        {power: Side(nation.name, nation.colour) for power, nation in nations.items()},
        {power: [turn(power, seq) for seq in ends] for power in nations},
        last_moved(ledger.store, game),
        created.secret_hash,
    )


def finishes_of(ledger: LedgerReader, games: dict[str, Finished]) -> list[Finish]:
    """In the order that the games ended. A seat that changed hands has one for each player."""
    with ledger.store.reading():
        people = {person.id: person for person in directory.everyone(ledger.store)}
        in_order = sorted(games, key=lambda game: (games[game].ended, game))
        held = [(game, *seat) for game in in_order for seat in _holders(ledger, game, games[game])]
    seen = {who for *_, holders in held for who in holders}
    labels = directory.labels([person for person in people.values() if person.id in seen])
    return [
        Finish(
            game,
            labels[who] if isinstance(who, int) else who,
            row.power,
            row.place,
            len(games[game].results),
            row.won,
            row.worth,
            row.ending,
            name=people[who].title if isinstance(who, int) else who,
            person=who if isinstance(who, int) else None,
            turns=turns,
            of_turns=holders.total(),
            credited=who == max(reversed(holders), key=holders.__getitem__),
        )
        for game, row, holders in held
        for who, turns in holders.items()
    ]


def _holders(
    ledger: LedgerReader, game: str, found: Finished
) -> Iterator[tuple[Result, Counter[int | str]]]:
    """Each seat's result, and the turns that each person or bot played in it, earliest first."""
    players, former = seats.players(ledger.store, game), seats.former_players(ledger.store, game)

    def person(power: str, turn: _Turn) -> int | None:
        if turn.is_last_player:
            return players[power].person
        return next((f.person for f in former if f.power == power and turn.seq <= f.until), None)

    for row in found.results:
        turns = found.turns[row.power]
        yield row, Counter(turn.bot or person(row.power, turn) or HUMAN for turn in turns)
