"""What became of the mail that was sent: recent letters, and the seats that mail does not reach."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Text, bindparam, func, select

from ledger.store.office.mail_tables import failures, sent
from ledger.store.store import Store

_REMEMBERED_FOR = timedelta(days=30)
_BOUNCES_WITHIN = timedelta(days=5)  # Most servers give up on a letter by then (RFC 5321, 4.5.4.1).
_SEAT = {"game": bindparam("game", type_=Text), "power": bindparam("power", type_=Text)}
_IS_EARLIER = sent.c.at < bindparam("before")
_LAST_SETTLED = select(func.max(sent.c.at)).filter_by(**_SEAT).where(_IS_EARLIER).scalar_subquery()
_FORGET_FAILURES = failures.delete().filter_by(**_SEAT).where(failures.c.at < _LAST_SETTLED)
_FORGET_SENT = (
    sent.delete().filter_by(**_SEAT).where(_IS_EARLIER | (sent.c.token == bindparam("token")))
)


class Addressee(NamedTuple):
    game: str
    power: str
    recipient: str


class Sent(NamedTuple):
    token: str
    to: Addressee
    envelope: bytes
    at: int


class Failure(Struct, frozen=True):
    power: str
    recipient: str
    reason: str


def note_sent(store: Store, token: str, to: Addressee, envelope: bytes, now: datetime) -> None:
    """A seat's failure is forgotten once a later letter has had time to bounce, and has not."""
    seat = {"game": to.game, "power": to.power}
    with store.writing(to.game) as connection:
        connection.execute(_FORGET_FAILURES, {**seat, "before": _seconds(now - _BOUNCES_WITHIN)})
        old = {"before": _seconds(now - _REMEMBERED_FOR), "token": token}
        connection.execute(_FORGET_SENT, {**seat, **old})
        row = {"token": token, "envelope": envelope, "at": _seconds(now), **to._asdict()}
        connection.execute(sent.insert(), row)


def sent_letters(store: Store, tokens: Collection[str]) -> list[Sent]:
    query = select(sent).where(sent.c.token.in_(tokens), sent.c.envelope.is_not(None))
    with store.reading() as connection:
        return [
            Sent(row.token, Addressee(row.game, row.power, row.recipient), row.envelope, row.at)
            for row in connection.execute(query)
        ]


def addressees(
    store: Store, tokens: Collection[str], addresses: Collection[str]
) -> list[Addressee]:
    """Who was sent these letters or, where none is named, any recent letter at these addresses."""
    match = sent.c.token.in_(tokens) if tokens else func.lower(sent.c.recipient).in_(addresses)
    query = select(*sent.c[Addressee._fields]).where(match).distinct()
    with store.reading() as connection:
        return sorted(Addressee(*row) for row in connection.execute(query))


def note_failure(store: Store, to: Addressee, reason: str, now: datetime) -> bool:
    """Mark a seat as one that mail does not reach, and say whether that is news."""
    with store.writing(to.game) as connection:
        is_new = not clear_failure(store, to.game, to.power)
        connection.execute(
            failures.insert().values(reason=reason, at=_seconds(now), **to._asdict())
        )
        return is_new


def clear_failure(store: Store, game: str, power: str) -> bool:
    with store.writing(game) as connection:
        return bool(
            connection.execute(failures.delete().filter_by(game=game, power=power)).rowcount
        )


def failures_in(store: Store, game: str) -> list[Failure]:
    query = select(*failures.c[Failure.__struct_fields__]).order_by(failures.c.power)
    with store.reading() as connection:
        rows = connection.execute(query.filter_by(game=store.find_game(game)))
        return [Failure(*row) for row in rows]


def _seconds(moment: datetime) -> int:
    return int(moment.timestamp())
