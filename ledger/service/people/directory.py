"""The people of a store. No event holds a name or an address, so both can be forgotten."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any

from msgspec import Struct
from sqlalchemy import Column, ColumnElement, bindparam, func, select

from ledger.service.access.links import TOKEN_SHAPE, new_token, server_url
from ledger.store.store import Store
from ledger.store.tables import metadata, people, seats
from ledger.util.errors import LedgerError, NotFound

_NUMBERING = "the people"
"""A lock that no game can share."""
_NOT_PEOPLE = re.compile(r"human|bot(:.*)?|player \d+")
"""What the records call those who have no name."""


class Person(Struct, frozen=True):
    id: int
    name: str
    address: str
    name_confirmed: bool
    """The organiser has typed it. One that was typed in a lobby proves nothing."""
    address_confirmed: bool
    link_shown: bool
    """The organiser may know their link."""
    token: str | None
    """None once they are forgotten."""

    @property
    def title(self) -> str:
        return title_of(self.id, self.name)

    @property
    def handle(self) -> str:
        """It names them alone, whoever shares their name."""
        return f"{self.name or 'Player'}#{self.id}"


_EVERYONE = select(*people.c[Person.__struct_fields__]).order_by(people.c.id)
_BY_TOKEN = _EVERYONE.where(people.c.token == bindparam("token"))
_SEATED = (
    _EVERYONE.add_columns(seats.c.power)
    .join(seats, seats.c.person == people.c.id)
    .where(seats.c.game == bindparam("game"))
)


def title_of(number: int, name: str) -> str:
    return name or f"Player {number}"


def labels(among: Collection[Person]) -> dict[int, str]:
    """What to call each, by id, so that no two are called the same."""
    uses = Counter(person.name.casefold() for person in among)

    def is_unclear(name: str) -> bool:
        return bool(name) and (uses[name] > 1 or bool(_NOT_PEOPLE.fullmatch(name)))

    return {p.id: p.handle if is_unclear(p.name.casefold()) else p.title for p in among}


def everyone(store: Store, *conditions: ColumnElement[bool]) -> list[Person]:
    """Those who are forgotten included."""
    with store.reading() as connection:
        return [Person(*row) for row in connection.execute(_EVERYONE.where(*conditions))]


def with_ids(store: Store, ids: Iterable[int]) -> dict[int, Person]:
    return {person.id: person for person in everyone(store, people.c.id.in_(list(ids)))}


def get(store: Store, number: int) -> Person:
    for person in everyone(store, people.c.id == number) if 0 < number < 2**31 else ():
        return person
    raise NotFound(f"Nobody has the number {number}.")


def named(store: Store, name: str) -> list[Person]:
    return everyone(store, people.c.folded == name.casefold()) if name else []


def at_address(store: Store, address: str) -> list[Person]:
    return everyone(store, func.lower(people.c.address) == address.lower()) if address else []


def holder_of(store: Store, token: str) -> Person | None:
    """The person whose link has this token."""
    if not re.fullmatch(TOKEN_SHAPE, token):
        return None
    with store.reading() as connection:
        row = connection.execute(_BY_TOKEN, {"token": token}).first()
    return Person(*row) if row else None


def seated_in(store: Store, game: str) -> dict[str, Person]:
    """By power. A bot's seat has nobody, nor has one that was given no name or address."""
    with store.reading() as connection:
        return {row.power: Person(*row[:-1]) for row in connection.execute(_SEATED, {"game": game})}


def names_in(store: Store, game: str) -> dict[str, str]:
    """By power, for those who have one."""
    seated = seated_in(store, game)
    names = labels(set(seated.values()))
    return {power: names[person.id] for power, person in seated.items() if person.name}


def add(store: Store, name: str, address: str, *, confirmed: bool) -> Person:
    with store.writing(_NUMBERING) as connection:
        number = (connection.scalar(select(func.max(people.c.id))) or 0) + 1
        row = {"id": number, "name": name, "folded": name.casefold(), "address": address}
        proof = {"name_confirmed": confirmed and bool(name)}
        proof["address_confirmed"] = confirmed and bool(address)
        connection.execute(people.insert(), {**row, **proof, "token": new_token()})
        return get(store, number)


def change(store: Store, person: Person, **values: Any) -> Person:
    if "name" in values:
        values["folded"] = values["name"].casefold()
    with store.writing() as connection:
        connection.execute(people.update().filter_by(id=person.id).values(values))
        return get(store, person.id)


def require_remembered(person: Person) -> Person:
    if person.token is None:
        raise LedgerError(f"{person.title} has been forgotten.")
    return person


def person_link(base: str, person: Person) -> str:
    return f"{base}/me#{person.token}"


def mailed_link(store: Store, game: str, power: str, recipient: str) -> str:
    """The link of a seat's person, if the organiser has said that this address is theirs."""
    person = seated_in(store, game).get(power)
    if person and person.address_confirmed and person.address.lower() == recipient.lower():
        return person_link(server_url(store), person)
    return ""


def references() -> list[Column[int]]:
    """Every column that names a person."""
    columns = (column for table in metadata.sorted_tables for column in table.c)
    return [column for column in columns if column.references(people.c.id)]


def remove_if_unused(store: Store, person: Person) -> None:
    """Someone who left the only lobby that they ever joined leaves no trace."""
    with store.writing() as connection:
        uses = (select(column).where(column == person.id).limit(1) for column in references())
        if not (
            person.name_confirmed or person.address_confirmed or any(map(connection.scalar, uses))
        ):
            connection.execute(people.delete().filter_by(id=person.id))
