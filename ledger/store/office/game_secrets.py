"""Facts about a game that no event may hold. A full export carries them all."""

from sqlalchemy import bindparam, select

from ledger.store.store import Store
from ledger.store.tables import game_secrets

_SECRETS = (
    select(*game_secrets.c["name", "value"])
    .filter_by(game=bindparam("game"))
    .order_by(game_secrets.c.name)
)


def secrets_in(store: Store, game: str) -> dict[str, str]:
    return dict(map(tuple, store.rows(_SECRETS, game=game)))


def keep_secret(store: Store, game: str, name: str, value: str) -> None:
    with store.writing(game) as connection:
        connection.execute(game_secrets.delete().filter_by(game=game, name=name))
        connection.execute(game_secrets.insert().values(game=game, name=name, value=value))


def drop_secret(store: Store, game: str, name: str) -> None:
    with store.writing(game) as connection:
        connection.execute(game_secrets.delete().filter_by(game=game, name=name))
