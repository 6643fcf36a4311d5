"""Who a caller is. A key is checked here and nowhere else."""

from typing import NamedTuple

from ledger.crypto.keys import same_key
from ledger.game.state import REFEREE, State
from ledger.orders import Header, OrderError, find_power
from ledger.service.access import seats
from ledger.service.reading.moments import find_player
from ledger.service.reading.queries import LedgerReader
from ledger.util.errors import LedgerError, NotFound


class Identity(NamedTuple):
    """A player who has proved their seat."""

    game: str
    power: str


class AsFriend(Identity):
    """One who plays the seat while its player is away, and can give it to nobody else."""


def authenticate(ledger: LedgerReader, game: str, power: str, key: str) -> Identity | None:
    """The names may be as a player typed them. None does not say which of the three is wrong."""
    store = ledger.store
    with store.reading():
        try:
            game = store.find_game(game)
        except NotFound:
            return None
        if None in store.secrets(game):
            return None
        holders = [p for p, issued in seats.keys(store, game).items() if same_key(key, issued)]
        kind = Identity if holders else AsFriend
        if not holders:
            lent = seats.friends_at(store, game, ledger.clock())
            holders = [p for p, friend in lent.items() if same_key(key, friend.key)]
        if holders and power not in holders:
            rules = ledger.creation(game).rules
            try:
                power = find_power(power, rules)
            except LedgerError:
                return None
    return kind(game, power) if power in holders else None


def author_of(
    ledger: LedgerReader, game: str, state: State, header: Header | None, power: str | None
) -> str:
    """Whose packet this is: the `power` that the caller vouches for, else the header's."""
    if power is not None:
        power = REFEREE if power.lower() == REFEREE else find_player(state, power)
    if header is None:
        if power is None:
            raise OrderError(
                f"Start the packet with `orders {game} POWER turn {state.public.turn} key KEY`"
                " and close it with `end`, or name its power with --power."
            )
        return power
    if header.game.casefold() != game.casefold():
        raise OrderError(f"The header names another game than {game}.")
    try:
        named = find_player(state, header.power)
    except LedgerError:
        raise OrderError(f"The header names no power of {game}.") from None
    if power is not None and power != named:
        raise OrderError(f"The header is for {named}, not {power}.")
    if power is None and not authenticate(ledger, game, named, header.key):
        seats.secrets_of(ledger.store, game)  # An import with no keys has a better error.
        raise OrderError(f"The header does not have the key of {named}.")
    return named
