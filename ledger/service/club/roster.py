"""The organiser's list of people, with renaming, merging and handing out links."""

from collections import defaultdict

from msgspec import Struct
from sqlalchemy import Column, Connection, select

from ledger.engine.seating import NEW, checked_name, read_entrant
from ledger.service.access import invitations, links, seats
from ledger.service.office import notice_targets
from ledger.service.people import choosing, claims, directory
from ledger.service.people.directory import Person
from ledger.service.reading.moments import find_player
from ledger.service.reading.queries import LedgerReader
from ledger.service.starting import lobbies
from ledger.store import tables
from ledger.store.office.web_tables import lobby_members
from ledger.store.store import Store
from ledger.util.errors import LedgerError
from ledger.util.phrases import listed


class Member(Struct, frozen=True):
    id: int
    name: str
    handle: str
    address: str
    confirmed: bool
    """The organiser has named them, or given their address. Else they came through a lobby."""
    games: list[str]


def members(store: Store) -> list[Member]:
    games = defaultdict(set)
    with store.reading() as connection:
        for column in (tables.seats.c.game, tables.former_players.c.game, lobby_members.c.lobby):
            for person, game in connection.execute(select(column.table.c.person, column)):
                games[person].add(game)
        everyone = directory.everyone(store)
    return [
        Member(
            p.id,
            p.title,
            p.handle,
            p.address,
            p.name_confirmed or p.address_confirmed,
            sorted(games[p.id]),
        )
        for p in sorted(everyone, key=lambda person: person.title.casefold())
        if p.token
    ]


def seats_of(store: Store, person: Person) -> list[tuple[str, str]]:
    """Each game and power that is theirs now."""
    query = select(*tables.seats.c["game", "power"]).filter_by(person=person.id)
    with store.reading() as connection:
        return sorted((game, power) for game, power in connection.execute(query))


def lobbies_of(store: Store, person: Person, **conditions: bool) -> list[str]:
    query = select(lobby_members.c.lobby).filter_by(person=person.id, **conditions)
    with store.reading() as connection:
        return sorted(connection.scalars(query))


def rename(store: Store, person: Person, name: str) -> Person:
    directory.require_remembered(person)
    return directory.change(store, person, name=checked_name(name), name_confirmed=True)


def name_seat(ledger: LedgerReader, game: str, power: str, who: str) -> str:
    """Name the player of a seat that has none, or has the wrong namesake. Says what was done."""
    store = ledger.store
    with store.writing(game := store.find_game(game)):
        state, entrant = store.state(game), read_entrant(who)
        power = find_player(state, power)
        if power not in state.people():
            raise LedgerError(f"A bot plays {state.rules.name(power)}.")
        if not any(entrant) or entrant == ("", "", NEW):
            raise LedgerError("Give a name or an address.")
        chosen = choosing.choose(store, entrant)
        seats.change(store, game, power, person=chosen.person.id, claimed=False)
    return chosen.sentence(state.rules.name(power))


def merge(store: Store, other: Person, kept: Person) -> Person:
    """All that was `other`'s becomes `kept`'s, and `other`'s link stops working."""
    if directory.require_remembered(other).id == directory.require_remembered(kept).id:
        raise LedgerError("Name two different people.")
    with store.writing() as connection:
        games = [
            {*lobbies_of(store, p), *(game for game, _ in seats_of(store, p))}
            for p in (other, kept)
        ]
        if shared := games[0] & games[1]:
            raise LedgerError(
                f"{other.handle} and {kept.handle} are both in {min(shared)}, so they are two"
                " people."
            )
        claims.drop_claims(store, other)
        if any(seats.players(store, g)[power].claimed for g, power in seats_of(store, kept)):
            # Else a host who plays could have a rival's notices sent to a URL of their own.
            notice_targets.remove_all(store, notice_targets.Owner(person=other.id))
        for game in lobbies_of(store, other):
            with lobbies.editing(store, game) as lobby:
                for member in lobby.members:
                    if member.person == other.id:
                        member.person = kept.id
                _move(connection, lobby_members.c.person, other, kept, lobby=game)
        for column in directory.references():
            _move(connection, column, other, kept)
        connection.execute(tables.people.delete().filter_by(id=other.id))
        if other.address_confirmed and not kept.address_confirmed:
            kept = directory.change(store, kept, address=other.address, address_confirmed=True)
            claims.drop_claims(store, kept)  # Their link is mailed to that address.
        name = kept.name or other.name
        return directory.change(store, kept, name=name, name_confirmed=bool(name))


def _move(
    connection: Connection, column: Column[int], other: Person, kept: Person, **where: str
) -> None:
    """Where both have the same row, `kept`'s stays."""
    table = column.table
    if column.primary_key:
        rest = [each for each in table.primary_key if each is not column]
        for row in connection.execute(select(column, *rest).where(column == kept.id)).all():
            connection.execute(table.delete().filter_by(**{**row._asdict(), column.name: other.id}))
    change = table.update().where(column == other.id).filter_by(**where)
    connection.execute(change.values({column: kept.id}))


def hand_out_link(ledger: LedgerReader, person: Person, *, replace: bool = False) -> Person:
    """For the organiser, who may be a host who plays. So it opens no seat of such a game."""
    with ledger.store.writing():
        claims.drop_claims(ledger.store, directory.require_remembered(person))
        if replace:
            replace_link(ledger, person)
        return directory.change(ledger.store, person, link_shown=True)


def closed_games(ledger: LedgerReader, person: Person) -> list[str]:
    """The live games in which their link does not open their seat."""
    return [
        game
        for game, power in seats_of(ledger.store, person)
        if not (claims.opens(ledger, person, game, power) or ledger.store.find(game, "GameEnded"))
    ]


def link_note(ledger: LedgerReader, person: Person) -> str:
    """What to tell the organiser who has been shown their link."""
    if not (games := closed_games(ledger, person)):
        return ""
    return (
        f"This link lists {listed(games)}, but only the seat's own link opens it. Either the host"
        " plays there, or that link has been replaced since this one was made."
    )


def replace_link(ledger: LedgerReader, person: Person) -> Person:
    """Whoever had the old link could get the link of all that it opened, so those go too."""
    store = ledger.store
    with store.writing():
        claims.lift_bars(store, person)  # It may be they who replaced a seat's link.
        held = [
            (game, role)
            for game, power in seats_of(store, person)
            for role in (power, links.MASTER)
        ]
        for game, role in [each for each in held if claims.opens(ledger, person, *each)]:
            invitations.withdraw(store, game, role)
            seats.revoke_delegates(store, game, role)
            links.replace_token(store, game, role)
        notice_targets.remove_all(store, notice_targets.Owner(person=person.id))
        for game in lobbies_of(store, person, claimed=True):
            with lobbies.editing(store, game) as lobby:
                own = next(member for member in lobby.members if member.person == person.id)
                own.token = links.new_token()
                if own.is_host:
                    lobby.host_token = links.new_token()
        return directory.change(store, person, token=links.new_token(), link_shown=False)
