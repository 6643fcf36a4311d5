"""Facts about a game that no event may hold. A full export carries them all."""

from sqlalchemy import select

from ledger.store.store import Store
from ledger.store.tables import game_secrets


def secrets_in(store: Store, game: str) -> dict[str, str]:
    query = select(*game_secrets.c["name", "value"]).filter_by(game=game)
    with store.reading() as connection:
        rows = connection.execute(query.order_by(game_secrets.c.name))
        return {row.name: row.value for row in rows}


def keep_secret(store: Store, game: str, name: str, value: str) -> None:
    with store.writing(game) as connection:
        connection.execute(game_secrets.delete().filter_by(game=game, name=name))
        connection.execute(game_secrets.insert().values(game=game, name=name, value=value))


def drop_secret(store: Store, game: str, name: str) -> None:
    with store.writing(game) as connection:
        connection.execute(game_secrets.delete().filter_by(game=game, name=name))
