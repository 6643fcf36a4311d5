"""The friend who plays a seat while its player is away, with a link and a key of their own."""

from datetime import datetime

import msgspec
from msgspec import Struct

from ledger.crypto.keys import player_key
from ledger.store.office.game_secrets import drop_secret, keep_secret, secrets_in
from ledger.store.store import Store

_SUFFIX = " friend"


class Friend(Struct, frozen=True):
    name: str
    address: str | None
    token: str
    until: datetime
    key_version: int
    """The seat's. A new key for the seat shuts its friend out too."""

    @property
    def key(self) -> str:
        return player_key(self.token.encode(), "friend", 0)


def role(power: str) -> str:
    """What a friend's secret, letters and notices are filed under."""
    return f"{power}{_SUFFIX}"


def power_of(name: str) -> str:
    """Empty unless this is the `role` of a friend."""
    return name.removesuffix(_SUFFIX) if name.endswith(_SUFFIX) else ""


def named(store: Store, game: str) -> dict[str, Friend]:
    """By power, whether or not their time is up. `seats.friends_at` says who may play."""
    return {
        power: msgspec.json.decode(value, type=Friend)
        for name, value in secrets_in(store, game).items()
        if (power := power_of(name))
    }


def keep(store: Store, game: str, power: str, friend: Friend) -> None:
    keep_secret(store, game, role(power), msgspec.json.encode(friend).decode())


def forget(store: Store, game: str, power: str) -> None:
    drop_secret(store, game, role(power))
