"""The office's record of who sits where. Addresses and keys are in no event."""

from typing import NamedTuple

from sqlalchemy import insert, select, update

from ledger.game.errors import LedgerError
from ledger.keys import Secrets, player_key
from ledger.store import tables
from ledger.store.store import Store


class Player(NamedTuple):
    address: str | None
    key_version: int = 0


def players(store: Store, game: str) -> dict[str, Player]:
    seats = tables.seats
    query = select(seats.c.power, seats.c.address, seats.c.key_version).where(seats.c.game == game)
    with store.reading() as connection:
        return {power: Player(*rest) for power, *rest in connection.execute(query)}


def add_players(store: Store, game: str, seated: dict[str, Player]) -> None:
    rows = [{"game": game, "power": power, **p._asdict()} for power, p in seated.items()]
    with store.writing(game) as connection:
        connection.execute(insert(tables.seats), rows)


def reseat(store: Store, game: str, power: str, address: str | None) -> str:
    """Give a seat an address and a new key. The old key stops working."""
    seats = tables.seats
    change = update(seats).where(seats.c.game == game, seats.c.power == power)
    with store.writing(game) as connection:
        connection.execute(change.values(address=address, key_version=seats.c.key_version + 1))
        return keys(store, game)[power]


def secrets_of(store: Store, game: str) -> Secrets:
    dice, private_key = store.secrets(game)
    if dice is None or private_key is None:
        raise LedgerError(f"{game} was imported without its keys, so it can only be read.")
    return Secrets(dice, private_key)


def keys(store: Store, game: str) -> dict[str, str]:
    private_key = secrets_of(store, game).private_key
    seated = players(store, game)
    return {power: player_key(private_key, power, p.key_version) for power, p in seated.items()}
