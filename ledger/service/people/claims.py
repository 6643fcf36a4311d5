"""Which seats a person's link opens.

It opens all of theirs, with two exceptions.

Where the host plays, the host must not reach a rival's seat, and may be the organiser who handed
out the rival's link. There a seat must first be claimed, by someone who holds the seat and a link
that the organiser has not been shown.

A seat's own link is replaced because a device or a letter has gone astray, and that may hold the
person's link too. So the seat is then barred to it, until it is replaced as well.
"""

from ledger.service.access import seats
from ledger.service.access.links import MASTER
from ledger.service.people.directory import Person
from ledger.service.reading.queries import LedgerReader
from ledger.store import tables
from ledger.store.office.web_tables import lobby_members
from ledger.store.store import Store


def opens(ledger: LedgerReader, person: Person, game: str, role: str) -> bool:
    """The link of a host who plays opens the game master's page too."""
    host = ledger.terms(game).host
    player = seats.players(ledger.store, game).get(host if role == MASTER else role)
    if player is None or player.person != person.id:
        return False
    return is_open(host_plays=bool(host), claimed=player.claimed, barred=player.barred)


def is_open(*, host_plays: bool, claimed: bool, barred: bool) -> bool:
    return (claimed or not host_plays) and not barred


def has_sat_in(store: Store, person: Person, game: str) -> bool:
    """If so, they may watch it."""
    present = [player.person for player in seats.players(store, game).values()]
    return person.id in [*present, *(each.person for each in seats.former_players(store, game))]


def claim(store: Store, person: Person, game: str, power: str) -> None:
    """For a caller who has shown both the seat's link and the person's."""
    if not person.link_shown:
        own = tables.seats.update().filter_by(game=game, power=power, person=person.id)
        with store.writing(game) as connection:
            connection.execute(own.values(claimed=True))


def lift_bars(store: Store, person: Person) -> None:
    with store.writing() as connection:
        connection.execute(tables.seats.update().filter_by(person=person.id).values(barred=False))


def drop_claims(store: Store, person: Person) -> None:
    """The organiser may now come by their link."""
    with store.writing() as connection:
        connection.execute(tables.people.update().filter_by(id=person.id).values(link_shown=True))
        connection.execute(tables.seats.update().filter_by(person=person.id).values(claimed=False))
        connection.execute(lobby_members.update().filter_by(person=person.id).values(claimed=False))
