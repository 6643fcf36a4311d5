"""Mail that is committed and not yet sent. This module is light, so that `status` can use it."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct
from sqlalchemy import bindparam, func, select

from ledger.store.office.mail_tables import outbox
from ledger.store.store import Store
from ledger.store.tables import games

LONGEST_RETRY = timedelta(hours=6)
_NEVER = 2**62


class Queued(Struct, frozen=True):
    recipient: str
    subject: str
    attempts: int
    error: str
    """Why the last attempt failed."""


class Item(Struct, frozen=True):
    token: str
    game: str
    power: str
    recipient: str
    subject: str
    envelope: bytes
    attempts: int = 0
    retry_at: int = 0
    blocked_at: int | None = None
    error: str = ""

    @property
    def own_failures(self) -> int:
        """How often it has failed by itself, and not with all the others."""
        return self.attempts if self.retry_at else 0

    @property
    def blocked_since(self) -> datetime | None:
        return None if self.blocked_at is None else datetime.fromtimestamp(self.blocked_at, UTC)


class Blocked(Struct, frozen=True):
    power: str
    since: datetime
    has_failed: bool


_FETCH = select(*outbox.c[Item.__struct_fields__]).filter_by(token=bindparam("token"))
_REMOVE = outbox.delete().filter_by(token=bindparam("token"))
_DUE = (
    select(outbox.c.token)
    .where(outbox.c.retry_at <= bindparam("now"))
    .order_by(outbox.c.retry_at > 0, outbox.c.place)
)
_DUE_IN_GAME = _DUE.filter_by(game=bindparam("game"))
_MAILED = select(games.c.mailed).filter_by(name=bindparam("game"))
_LAST_PLACE = select(func.max(outbox.c.place))


def queued(store: Store, game: str | None = None) -> list[Queued]:
    """What waits to be sent for a game, or for all games, oldest first."""
    query = select(*outbox.c[Queued.__struct_fields__]).order_by(outbox.c.place)
    with store.reading() as connection:
        if game is not None:
            query = query.filter_by(game=store.find_game(game))
        return [Queued(*row) for row in connection.execute(query)]


def add(store: Store, item: Item) -> None:
    """Queue a letter, in place of any with the same token."""
    row = {name: getattr(item, name) for name in Item.__struct_fields__}
    with store.writing(item.game) as connection:
        last = connection.scalar(_LAST_PLACE) or 0
        connection.execute(_REMOVE, {"token": item.token})
        connection.execute(outbox.insert(), {"place": last + 1, **row})


def due(store: Store, now: datetime, game: str = "") -> list[str]:
    """The tokens of the mail to try now. A letter that has failed waits behind the rest."""
    rows = store.rows(_DUE_IN_GAME if game else _DUE, now=int(now.timestamp()), game=game)
    return [token for (token,) in rows]


def fetch(store: Store, token: str) -> Item | None:
    return next((Item(*row) for row in store.rows(_FETCH, token=token)), None)


def remove(store: Store, token: str) -> None:
    with store.writing() as connection:
        connection.execute(_REMOVE, {"token": token})


def backoff(failures: int, longest: timedelta = LONGEST_RETRY) -> timedelta:
    """No wait at first, and then 1, 3, 7... minutes."""
    return min(timedelta(minutes=2 ** min(failures, 20) - 1), longest)


def postpone(store: Store, item: Item, error: str, now: datetime, *, blocked: bool = False) -> None:
    """Unless it is `blocked`, the fault is its recipient's, and no clock waits for it."""
    retry_at = int((now + backoff(item.own_failures)).timestamp())
    _note_failure(store, item, error, retry_at, item.blocked_at if blocked else None)


def give_up(store: Store, item: Item, error: str) -> None:
    """Try no more. The letter stays, to go to the seat's next address."""
    _note_failure(store, item, error, _NEVER, None)


def _note_failure(
    store: Store, item: Item, error: str, retry_at: int, blocked_at: int | None
) -> None:
    change = outbox.update().filter_by(token=item.token)
    with store.writing() as connection:
        connection.execute(
            change.values(
                attempts=item.own_failures + 1,
                error=error,
                retry_at=retry_at,
                blocked_at=blocked_at,
            )
        )


def note_outage(store: Store, error: str, now: datetime, token: str = "") -> set[str]:
    """Our side is at fault, so this letter, or all that are due, are tried again at the next run.

    Returns their games.
    """
    seconds = int(now.timestamp())
    held = outbox.c.token == token if token else outbox.c.retry_at <= seconds
    since = func.coalesce(outbox.c.blocked_at, seconds)
    change = outbox.update().values(attempts=outbox.c.attempts + 1, error=error, blocked_at=since)
    with store.writing() as connection:
        connection.execute(change.where(held))
        return set(connection.scalars(select(outbox.c.game).where(held)))


def blocked(store: Store, game: str) -> list[Blocked]:
    """The mail that a fault on our side holds up, and the news of a round that has yet to go."""
    query = select(*outbox.c["power", "blocked_at", "error"]).filter_by(game=game)
    with store.reading() as connection:
        rows = connection.execute(query.where(outbox.c.blocked_at.is_not(None)))
        return [Blocked(power, datetime.fromtimestamp(at, UTC), bool(e)) for power, at, e in rows]


def mailed(store: Store, game: str) -> int:
    """The last event for which the letters have been queued."""
    [(seq,)] = store.rows(_MAILED, game=game)
    return int(seq)


def set_mailed(store: Store, game: str, seq: int) -> None:
    with store.writing(game) as connection:
        connection.execute(games.update().filter_by(name=game).values(mailed=seq))


def redirect(store: Store, game: str, power: str, address: str | None) -> None:
    """Send a seat's waiting mail to its present address. With none, nobody is left to read it."""
    own = (outbox.c.game == game) & (outbox.c.power == power)
    change = outbox.update().values(recipient=address, retry_at=0) if address else outbox.delete()
    with store.writing(game) as connection:
        connection.execute(change.where(own))
