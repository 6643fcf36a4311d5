"""Who plays each power. Names, addresses and keys are in no event."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import bindparam, func, insert, select, update

from ledger.crypto.keys import Secrets, player_key
from ledger.service.access import friends
from ledger.service.office import notice_targets, schedule
from ledger.store import tables
from ledger.store.store import Store
from ledger.util.errors import LedgerError


class Player(NamedTuple):
    address: str | None
    key_version: int = 0
    person: int | None = None
    claimed: bool = False
    barred: bool = False
    """With `claimed`, it says whether the person's link opens the seat. See `people.claims`."""


class FormerPlayer(NamedTuple):
    power: str
    until: int
    """They played up to this event."""
    person: int | None


_FORMER = (
    select(*tables.former_players.c[FormerPlayer._fields])
    .filter_by(game=bindparam("game"))
    .order_by(tables.former_players.c.until)
)
_PLAYERS = select(*tables.seats.c["power", *Player._fields]).filter_by(game=bindparam("game"))


def players(store: Store, game: str) -> dict[str, Player]:
    rows = store.rows(_PLAYERS, game=game)
    return {
        p: Player(to, key, who, bool(claimed), bool(barred))
        for p, to, key, who, claimed, barred in rows
    }


def seats_of(store: Store, address: str) -> list[tuple[str, str]]:
    """Each game and power that an address is registered for."""
    seats = tables.seats
    query = select(seats.c.game, seats.c.power).where(
        func.lower(seats.c.address) == address.lower()
    )
    with store.reading() as connection:
        return sorted((game, power) for game, power in connection.execute(query))


def add_players(store: Store, game: str, seated: dict[str, Player]) -> None:
    rows = [{"game": game, "power": power, **p._asdict()} for power, p in seated.items()]
    with store.writing(game) as connection:
        connection.execute(insert(tables.seats), rows)


def reseat(store: Store, game: str, power: str, player: Player) -> str:
    """Give a seat a person, an address and a new key. The old key and link stop working."""
    seats = tables.seats
    with store.writing(game):
        change(store, game, power, **player._asdict() | {"key_version": seats.c.key_version + 1})
        schedule.wake(store, game)
        return keys(store, game)[power]


def hand_over(store: Store, game: str, power: str, player: Player) -> str:
    """As `reseat`, and note whose seat it was until now."""
    with store.writing(game):
        former = FormerPlayer(power, store.head(game)[0], players(store, game)[power].person)
        add_former_players(store, game, [former])
        change(store, game, power, unread=0)
        return reseat(store, game, power, player)


def change(store: Store, game: str, power: str, **values: object) -> None:
    """Change a seat, and keep its key."""
    with store.writing(game) as connection:
        connection.execute(update(tables.seats).filter_by(game=game, power=power).values(values))


def former_players(store: Store, game: str) -> list[FormerPlayer]:
    """In the order in which they left."""
    return [FormerPlayer(*row) for row in store.rows(_FORMER, game=game)]


def add_former_players(store: Store, game: str, former: list[FormerPlayer]) -> None:
    with store.writing(game) as connection:
        for player in former:
            connection.execute(insert(tables.former_players), {"game": game, **player._asdict()})


def friends_at(store: Store, game: str, now: datetime) -> dict[str, friends.Friend]:
    """Those who may play a seat at this moment, by power."""
    named = friends.named(store, game)
    seated = players(store, game) if named else {}
    return {
        power: friend
        for power, friend in named.items()
        if now < friend.until and friend.key_version == seated[power].key_version
    }


def revoke_delegates(store: Store, game: str, role: str) -> None:
    """Whoever had a lost link or key may have named a friend, or entered a URL for notices."""
    friends.forget(store, game, role)
    for name in (role, friends.role(role)):
        found = notice_targets.owned_by(store, notice_targets.Owner(game, name))
        notice_targets.remove(store, [target for target in found if not target.trusted])


def secrets_of(store: Store, game: str) -> Secrets:
    dice, private_key = store.secrets(game)
    if dice is None or private_key is None:
        raise LedgerError(f"{game} was imported without its keys, so it can only be read.")
    return Secrets(dice, private_key)


def keys(store: Store, game: str) -> dict[str, str]:
    private_key = secrets_of(store, game).private_key
    seated = players(store, game)
    return {power: player_key(private_key, power, p.key_version) for power, p in seated.items()}


def key_remover(store: Store, game: str) -> Callable[[str], str]:
    """Blanks each key that the game has issued, however a client has broken or dashed it."""
    private_key = store.secrets(game)[1]
    if private_key is None:
        return str
    issued = [
        player_key(private_key, power, version)
        for power, player in players(store, game).items()
        for version in range(player.key_version + 1)
    ]
    issued += [friend.key for friend in friends.named(store, game).values()]
    pattern = "|".join(issued).replace("-", r"(?:[^\w\n]|_){0,3}")
    return partial(re.compile(pattern, re.IGNORECASE).sub, "[key]")
