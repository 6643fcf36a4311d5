"""Notices that are queued and not yet sent. Each URL has its own queue, and its own retries."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal, NamedTuple
from uuid import uuid4

from sqlalchemy import bindparam, select

from ledger.service.office import notice_targets
from ledger.service.office.notice_targets import FORMER, Owner, Target
from ledger.service.office.outbox import backoff
from ledger.store.office.notice_tables import outbox, targets
from ledger.store.store import Store
from ledger.store.tables import games

GIVE_UP_AFTER = timedelta(days=2)
_LEASE = timedelta(minutes=1)
"""If its sender dies, another tries a parcel after this long."""

Prompt = Literal["", "turn", "reminder"]


class Notice(NamedTuple):
    game: str
    """Empty for the test of a person's URL."""
    power: str = ""
    """Its reader's, if they play."""
    seq: int = 0
    news: str = ""
    prompt: Prompt = ""
    """It is to say whom the game waits for. That is worked out when it is sent."""


class Parcel(NamedTuple):
    """All that waits for one URL about one game. It goes as one message."""

    target: Target
    notices: dict[str, Notice]
    """By id, the oldest first."""


_NOTICED = select(games.c.noticed).filter_by(name=bindparam("game"))
_DUE = (
    select(outbox.c.target)
    .join(targets, targets.c.id == outbox.c.target)
    .where(outbox.c.due_at <= bindparam("now"), targets.c.retry_at <= bindparam("now"))
    .distinct()
)
_DROP_FORMER = targets.delete().where(
    targets.c.role == FORMER, targets.c.id.not_in(select(outbox.c.target))
)


def noticed(store: Store, game: str) -> int:
    """The last event for which the notices have been queued."""
    [(seq,)] = store.rows(_NOTICED, game=game)
    return int(seq)


def set_noticed(store: Store, game: str, seq: int) -> None:
    with store.writing(game) as connection:
        connection.execute(games.update().filter_by(name=game).values(noticed=seq))


def add(store: Store, target: Target, notice: Notice, due: datetime) -> None:
    row = {"id": uuid4().hex, "target": target.id, "due_at": _seconds(due), **notice._asdict()}
    with store.writing() as connection:
        connection.execute(outbox.insert(), row)


def add_last(store: Store, owner: Owner, news: str, now: datetime) -> None:
    """In place of all that waits for an owner's URLs, which are then removed."""
    with store.writing() as connection:
        for target in notice_targets.owned_by(store, owner):
            connection.execute(outbox.delete().filter_by(target=target.id))
            connection.execute(targets.update().filter_by(id=target.id).values(role=FORMER))
            add(store, target, Notice(target.game or "", news=news), now)


def stop_waiting(store: Store, target: Target) -> None:
    """Try a URL that has failed again at once."""
    change = targets.update().filter_by(id=target.id).where(targets.c.failures > 0)
    with store.writing() as connection:
        connection.execute(change.values(retry_at=0, failures=0, error=""))


def due(store: Store, now: datetime) -> list[str]:
    """The ids of the targets to try now."""
    return [target for (target,) in store.rows(_DUE, now=_seconds(now))]


def claim(store: Store, ids: Collection[str], now: datetime) -> list[Parcel]:
    """A parcel for each of these targets that no other process has taken."""
    free = targets.update().where(targets.c.retry_at <= _seconds(now))
    lease = free.values(retry_at=_seconds(now + _LEASE))
    queued = select(outbox.c.id, *outbox.c[Notice._fields]).order_by(outbox.c.seq)
    parcels = []
    with store.writing() as connection:
        for target in notice_targets.with_ids(store, ids):
            if connection.execute(lease.filter_by(id=target.id)).rowcount:
                rows = connection.execute(queued.filter_by(target=target.id)).all()
                notices = {row.id: Notice(*row[1:]) for row in rows if row.game == rows[0].game}
                parcels.append(Parcel(target, notices))
    return parcels


def settle(store: Store, parcel: Parcel, sent: datetime | None) -> None:
    """With no time, it was out of date, and nothing was sent."""
    outcome = {"sent_at": _seconds(sent), "failures": 0, "error": ""} if sent else {}
    change = targets.update().filter_by(id=parcel.target.id).values(retry_at=0, **outcome)
    with store.writing() as connection:
        connection.execute(outbox.delete().where(outbox.c.id.in_(parcel.notices)))
        connection.execute(change)
        connection.execute(_DROP_FORMER)


def postpone(store: Store, target: Target, error: str, now: datetime) -> None:
    """What has waited too long is given up. The URL stays, and is tried with the next notice."""
    retry_at = _seconds(now + backoff(target.failures))
    change = targets.update().filter_by(id=target.id)
    too_old = outbox.c.due_at <= _seconds(now - GIVE_UP_AFTER)
    with store.writing() as connection:
        connection.execute(outbox.delete().filter_by(target=target.id).where(too_old))
        connection.execute(
            change.values(failures=target.failures + 1, error=error, retry_at=retry_at)
        )
        connection.execute(_DROP_FORMER)


def _seconds(moment: datetime) -> int:
    return int(moment.timestamp())
