"""Forgetting a person. Their seats and results stay, under a number, and no event changes."""

from collections import defaultdict

from sqlalchemy import Connection, Table, select

from ledger.service.club import roster
from ledger.service.office import notice_targets
from ledger.service.people import directory
from ledger.service.people.directory import Person
from ledger.service.reading.queries import LedgerReader
from ledger.service.starting import lobbies
from ledger.store import tables
from ledger.store.office import mail_tables
from ledger.util.errors import LedgerError

_LETTERS = (mail_tables.outbox, mail_tables.sent, mail_tables.failures)
_NOTES = (mail_tables.memos, tables.commands, tables.game_secrets)
_RECORDS = (tables.seats, tables.former_players)


def forget(ledger: LedgerReader, person: Person, *, by_organiser: bool) -> Person:
    """The links and keys of their seats go on working, so that a live game can be finished."""
    store = ledger.store
    with store.writing() as connection:
        person = directory.require_remembered(directory.get(store, person.id))
        _spare_rivals(ledger, person, by_organiser)
        for game in roster.lobbies_of(store, person):
            with lobbies.editing(store, game) as lobby:
                lobby.members = [each for each in lobby.members if each.person != person.id]
        _erase_addresses(connection, person)
        notice_targets.remove_all(store, notice_targets.Owner(person=person.id))
        for game, power in roster.seats_of(store, person):
            notice_targets.remove_all(store, notice_targets.Owner(game, power))
        for column in directory.references():
            if column.table not in _RECORDS:
                connection.execute(column.table.delete().where(column == person.id))
        unconfirmed = {"name_confirmed": False, "address_confirmed": False}
        return directory.change(store, person, name="", address="", token=None, **unconfirmed)


def _spare_rivals(ledger: LedgerReader, person: Person, by_organiser: bool) -> None:
    """A host who plays must not be able to cut a rival off from the game's mail."""
    closed = roster.closed_games(ledger, person)
    for game, power in roster.seats_of(ledger.store, person):
        is_rival = ledger.terms(game).host not in ("", power)
        if is_rival and (by_organiser or game in closed) and not ledger.status(game).ending:
            raise LedgerError(
                f"{person.title} plays against the host in {game}. Wait for its end, or have the"
                " players agree to replace them first."
            )


def _erase_addresses(connection: Connection, person: Person) -> None:
    """Others may share an address, or may have had theirs typed by this person. Theirs stay."""
    addresses, games, others = {person.address}, set(), defaultdict(set)
    for seat in connection.execute(select(tables.seats)).all():
        if seat.person != person.id:
            others[seat.game].add((seat.address or "").lower())
            continue
        games.add(seat.game)
        addresses.add(seat.address or "")
        for table in _LETTERS:
            connection.execute(table.delete().filter_by(game=seat.game, power=seat.power))
    connection.execute(tables.seats.update().filter_by(person=person.id).values(address=None))
    games.update(
        connection.scalars(select(tables.former_players.c.game).filter_by(person=person.id))
    )
    for address in {each.lower() for each in addresses if each}:
        is_proved = person.address_confirmed and address == person.address.lower()
        for table in (*_LETTERS, *_NOTES):
            for key in _rows_with(connection, table, address):
                if (is_proved or key["game"] in games) and not any(
                    address in each for each in others[key["game"]]
                ):
                    connection.execute(table.delete().filter_by(**key))


def _rows_with(connection: Connection, table: Table, address: str) -> list[dict[str, str]]:
    """The game and the key of each row that holds the address, in any column."""
    wanted, names = address.encode(), {"game", *(column.name for column in table.primary_key)}

    def holds(value: object) -> bool:
        data = value.encode() if isinstance(value, str) else value
        return isinstance(data, bytes) and wanted in data.lower()

    rows = connection.execute(select(table)).mappings()
    return [{name: row[name] for name in names} for row in rows if any(map(holds, row.values()))]
