"""When each game next needs a background worker, so that an idle run looks at none of them."""

from datetime import UTC, datetime
from typing import Literal, get_args

from sqlalchemy import bindparam, func, select, union_all

from ledger.store.office.schedule_tables import schedule
from ledger.store.store import Store

Worker = Literal["mail", "web", "letters", "notices"]
"""The scheduler as `mail run` drives it, and as `serve` does; and what queues mail or notices."""

_WAKE = schedule.update().filter_by(game=bindparam("woken")).values(wake_at=0)
_OWN = select(schedule.c.game).filter_by(worker=bindparam("worker"))
_STORED, _WANTED = schedule.c.settings, bindparam("settings", type_=schedule.c.settings.type)
# Three ranges of the index. `!=` or `OR` would read every row.
_DUE = union_all(
    _OWN.where(_STORED == _WANTED, schedule.c.wake_at <= bindparam("now")),
    _OWN.where(_STORED < _WANTED),
    _OWN.where(_STORED > _WANTED),
)


def wake(store: Store, game: str) -> None:
    """Have every worker look at a game again. Call it under the game's lock."""
    if not store.change(_WAKE, woken=game):
        row = {"game": game, "settings": "", "wake_at": 0}
        with store.writing(game) as connection:
            connection.execute(schedule.insert(), [row | {"worker": w} for w in get_args(Worker)])


def sleep(store: Store, worker: Worker, settings: str, game: str, until: datetime | None) -> None:
    """Call it under the game's lock, in the transaction whose state gave `until`."""
    change = schedule.update().filter_by(game=game, worker=worker)
    wake_at = None if until is None else int(until.timestamp())
    with store.writing(game) as connection:
        connection.execute(change.values(settings=settings, wake_at=wake_at))


def due(store: Store, worker: Worker, settings: str, now: datetime) -> list[str]:
    """The games that have changed, whose time has come, or that slept under other settings."""
    bounds = {"worker": worker, "settings": settings, "now": int(now.timestamp())}
    with store.reading() as connection:
        return sorted(connection.scalars(_DUE, bounds), key=str.casefold)


def due_by(store: Store, worker: Worker, moment: datetime | None) -> list[str]:
    """The games that fall due by a moment; with none, at any time."""
    query = select(schedule.c.game).filter_by(worker=worker).where(schedule.c.wake_at.is_not(None))
    if moment:
        query = query.where(schedule.c.wake_at <= int(moment.timestamp()))
    with store.reading() as connection:
        return list(connection.scalars(query.order_by(schedule.c.wake_at)))


def next_wake(store: Store, worker: Worker, settings: str, now: datetime) -> datetime | None:
    """The first time after `now` at which a game falls due."""
    query = select(func.min(schedule.c.wake_at)).filter_by(worker=worker, settings=settings)
    with store.reading() as connection:
        at = connection.scalar(query.where(schedule.c.wake_at > int(now.timestamp())))
    return None if at is None else datetime.fromtimestamp(at, UTC)


def is_new_to(store: Store, worker: Worker, game: str) -> bool:
    """Whether the worker has yet to look at a game for the first time."""
    query = select(schedule.c.settings).filter_by(game=game, worker=worker)
    with store.reading() as connection:
        return not connection.scalar(query)
