"""The URLs to which notices go. This module is light, so that `status` can use it."""

import secrets
from collections.abc import Collection, Mapping
from datetime import UTC, datetime
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import ColumnElement, select

from ledger.store.office.notice_tables import outbox, targets
from ledger.store.store import Store
from ledger.util.errors import LedgerError, NotFound

MOST_TARGETS = 5
"""Of one owner."""
FORMER = "former player"
"""The role of someone who has left a game, and is owed one last letter or notice."""


class Owner(NamedTuple):
    """A role in a game, or else a person. The role of the group's channel is `public`."""

    game: str | None = None
    role: str = ""
    person: int | None = None


class Target(NamedTuple):
    id: str
    game: str | None
    role: str
    person: int | None
    url: str
    label: str
    trusted: bool
    """It was typed at the server's own terminal, and so may lead anywhere."""
    sent_at: int = 0
    failures: int = 0
    error: str = ""

    def __repr__(self) -> str:
        return f"<{self.label}>"


class ListedTarget(Struct, frozen=True):
    """What may be shown of one."""

    id: str
    role: str
    label: str
    sent_at: datetime | None
    error: str
    """Why the last try failed."""
    waiting: bool
    """A notice has yet to reach it."""


_ALL = select(*targets.c[Target._fields]).order_by(targets.c.role, targets.c.id)
_ANY = select(targets.c.id).limit(1)


def _of(owner: Owner) -> ColumnElement[bool]:
    if owner.person is not None:
        return targets.c.person == owner.person
    return (targets.c.game == owner.game) & (targets.c.role == owner.role)


def _find(store: Store, condition: ColumnElement[bool]) -> list[Target]:
    with store.reading() as connection:
        return [Target(*row) for row in connection.execute(_ALL.where(condition))]


def exist(store: Store) -> bool:
    return bool(store.rows(_ANY))


def owned_by(store: Store, owner: Owner) -> list[Target]:
    return _find(store, _of(owner))


def with_ids(store: Store, ids: Collection[str]) -> list[Target]:
    return _find(store, targets.c.id.in_(ids))


def in_game(store: Store, game: str, people: Collection[int] = ()) -> list[Target]:
    """Those of all its roles, and of these people."""
    return _find(store, (targets.c.game == game) | targets.c.person.in_(people))


def listed(store: Store, found: Collection[Target]) -> list[ListedTarget]:
    query = select(outbox.c.target).where(outbox.c.target.in_([each.id for each in found]))
    with store.reading() as connection:
        waiting = set(connection.scalars(query))
    return [
        ListedTarget(
            each.id,
            each.role,
            each.label,
            datetime.fromtimestamp(each.sent_at, UTC) if each.sent_at else None,
            each.error,
            each.id in waiting,
        )
        for each in found
    ]


def add(store: Store, owner: Owner, url: str, label: str, *, trusted: bool) -> Target:
    """A URL that its owner has already is kept once."""
    with store.writing(owner.game or "the notices") as connection:
        own = owned_by(store, owner)
        for same in (each for each in own if each.url == url):
            if trusted:
                connection.execute(targets.update().filter_by(id=same.id).values(trusted=True))
            return same
        if len(own) >= MOST_TARGETS:
            raise LedgerError(f"Notices go to at most {MOST_TARGETS} URLs. Remove one first.")
        target = Target(secrets.token_hex(5), *owner, url, label, trusted)
        connection.execute(targets.insert(), target._asdict())
        return target


def inherit(store: Store, game: str, rematch: str, roles: Mapping[str, str]) -> None:
    """Notices of a rematch go where the game's went. `roles` gives each old role's new one."""
    for each in in_game(store, game):
        if role := roles.get(each.role):
            add(store, Owner(rematch, role), each.url, each.label, trusted=each.trusted)


def pick(store: Store, owner: Owner, which: str = "") -> list[Target]:
    """The owner's target with this id or URL. With neither, all of them."""
    found = [each for each in owned_by(store, owner) if which in ("", each.id, each.url)]
    if not found:
        raise NotFound("Notices do not go to that URL." if which else "No URL has been given.")
    return found


def remove(store: Store, found: Collection[Target]) -> None:
    """What waits for them goes too."""
    if ids := [each.id for each in found]:
        with store.writing() as connection:
            connection.execute(outbox.delete().where(outbox.c.target.in_(ids)))
            connection.execute(targets.delete().where(targets.c.id.in_(ids)))


def remove_all(store: Store, owner: Owner) -> None:
    remove(store, owned_by(store, owner))
