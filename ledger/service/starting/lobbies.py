"""A game that is still gathering its players.

When it starts, each member's token becomes their seat's, and the host's the game master's.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from ledger.crypto.keys import Secrets
from ledger.engine.draw import draw_seats
from ledger.engine.new_game import BOT, GameSetup, validate_setup
from ledger.engine.seating import checked_name
from ledger.game.presets import DEFAULT_PRESET, as_released, on_printed, preset_named, written_out
from ledger.game.state import DEFAULT_ALLOWANCE
from ledger.orders.words import printable
from ledger.service import creation
from ledger.service.access import links, seats
from ledger.service.commands import Ledger
from ledger.service.people import directory
from ledger.service.people.directory import Person
from ledger.store.office.web_tables import lobbies, lobby_members
from ledger.store.store import Store
from ledger.util.errors import LedgerError, NotFound
from ledger.util.mail_syntax import checked_address


class LobbyTerms(Struct, frozen=True, kw_only=True):
    powers: tuple[str, ...]
    rules: str = DEFAULT_PRESET
    expansions: str = "all"
    turns: int = 12
    deadline: str = ""
    pace: Literal["turn", "stage"] = "turn"
    dice: Literal["sealed", "beacon"] = "sealed"
    bots: str = "normal"
    host_plays: bool = False
    public: bool = False
    allowance: int = DEFAULT_ALLOWANCE


class Member(Struct, kw_only=True):
    person: int = 0
    """Until the game starts. Its seats then know who plays."""
    address: str
    ranking: tuple[str, ...]
    token: str
    is_host: bool = False
    power: str = ""
    is_invited: bool = True
    """The invitation by which they joined is still in force."""


class Lobby(Struct, kw_only=True):
    game: str
    terms: LobbyTerms
    invitation: str
    host_token: str
    members: list[Member] = []
    started: bool = False
    settings: dict[str, Any] | None = None
    """The preset as it was when the terms were set. Earlier releases stored only its name."""

    @property
    def rules(self) -> dict[str, Any]:
        return self.settings or on_printed(as_released({"preset": self.terms.rules}))

    def set_terms(self, terms: LobbyTerms) -> None:
        self.terms = msgspec.structs.replace(terms, rules=preset_named(terms.rules))
        self.settings = written_out(self.terms.rules)

    @property
    def folded(self) -> str:
        return self.game.casefold()


class Caller(NamedTuple):
    """What a request has shown."""

    token: str = ""
    """One of the lobby's."""
    person: Person | None = None
    is_organiser: bool = False


class Visitor(NamedTuple):
    """Who holds one of a lobby's tokens. With only the invitation, neither host nor member."""

    lobby: Lobby
    is_host: bool
    member: Member | None
    token: str
    person: Person | None = None
    """Whose link they hold, which need not be the member's."""

    @property
    def can_join(self) -> bool:
        lobby = self.lobby
        if lobby.started or self.member:
            return False
        if self.is_host:
            return lobby.terms.host_plays
        guests = sum(not member.is_host for member in lobby.members)
        return guests < len(lobby.terms.powers) - lobby.terms.host_plays

    @property
    def can_start(self) -> bool:
        lobby = self.lobby
        ready = self.member if lobby.terms.host_plays else lobby.members
        return self.is_host and not lobby.started and bool(ready)


class WrongToken(LedgerError):
    def __init__(self, why: str = "") -> None:
        super().__init__(why or "This link does not work, or no longer does. Ask for a new one.")


def lobby_link(base: str, game: str, token: str) -> str:
    return f"{base}/join/{game}#{token}"


def create(ledger: Ledger, game: str, terms: LobbyTerms) -> Lobby:
    lobby = Lobby(
        game=game, terms=terms, invitation=links.new_token(), host_token=links.new_token()
    )
    lobby.set_terms(terms)
    _setup(ledger, lobby)
    taken = LedgerError(f"There is already a game called {game}. Choose another name.")
    with ledger.store.writing() as connection:
        if ledger.store.has_game(game):
            raise taken
        row = {"folded": game.casefold(), "data": msgspec.json.encode(lobby), "is_open": True}
        try:
            connection.execute(lobbies.insert(), row)
        except IntegrityError:
            raise taken from None
    return lobby


def exists(store: Store, game: str) -> bool:
    return _stored(store, game) is not None


def find(store: Store, game: str, *, lock: bool = False) -> Lobby:
    """An unknown name gets the answer that a wrong token gets, so that none can be guessed."""
    if (data := _stored(store, game, lock=lock)) is None:
        raise WrongToken
    return msgspec.json.decode(data, type=Lobby)


def _stored(store: Store, game: str, *, lock: bool = False) -> bytes | None:
    query = select(lobbies.c.data).filter_by(folded=printable(game).casefold())
    with store.reading() as connection:
        data: bytes | None = connection.scalar(query.with_for_update() if lock else query)
    return data


def visit(store: Store, game: str, caller: Caller) -> Visitor:
    return _visitor(store, find(store, game), caller)


def people_in(store: Store, lobby: Lobby) -> dict[int, Person]:
    """By id. Nobody, once the game has started."""
    return directory.with_ids(store, (member.person for member in lobby.members))


def _visitor(store: Store, lobby: Lobby, caller: Caller) -> Visitor:
    """Once the game has started, a token counts only while the game's own links have it."""
    host_token, members, person = lobby.host_token, lobby.members, caller.person
    if lobby.started:
        issued = links.issued_tokens(store, lobby.game)
        host_token = issued.get(links.MASTER, "")
        members = [member for member in members if issued.get(member.power) == member.token]
    host = next((member for member in members if member.is_host), None)
    as_host = Visitor(lobby, True, host, host_token, person)
    if links.same_token(caller.token, host_token):
        return as_host
    if member := next((m for m in members if links.same_token(caller.token, m.token)), None):
        return Visitor(lobby, False, member, member.token, person)
    if member := next(
        (m for m in members if person and has_claimed(store, lobby, m, person)), None
    ):
        return as_host if member.is_host else Visitor(lobby, False, member, member.token, person)
    if links.same_token(caller.token, lobby.invitation):
        return Visitor(lobby, False, None, caller.token, person)
    # There may be several organisers, and the host's link leads to the host's seat.
    if caller.is_organiser and not any(member.is_host for member in lobby.members):
        return as_host
    if caller.is_organiser:
        raise WrongToken("The host plays in this game, so only their own link opens its lobby.")
    if person and any(member.person == person.id for member in members):
        raise WrongToken("Open this lobby where you joined it, or with the link that it gave you.")
    raise WrongToken


def has_claimed(store: Store, lobby: Lobby, member: Member, person: Person) -> bool:
    """The host may yet decide to play, so every place in a lobby needs a claim."""
    if lobby.started:
        player = seats.players(store, lobby.game)[member.power]
        return player.person == person.id and player.claimed and not player.barred
    return member.person == person.id and person.id in _claimants(store, lobby)


def _claimants(store: Store, lobby: Lobby) -> set[int]:
    query = select(lobby_members.c.person).filter_by(lobby=lobby.folded, claimed=True)
    with store.reading() as connection:
        return set(connection.scalars(query))


@contextmanager
def editing(store: Store, game: str) -> Iterator[Lobby]:
    with store.writing() as connection:
        lobby = find(store, game, lock=True)
        yield lobby
        change = lobbies.update().filter_by(folded=lobby.folded)
        connection.execute(
            change.values(data=msgspec.json.encode(lobby), is_open=not lobby.started)
        )
        has_left = lobby_members.c.person.not_in([member.person for member in lobby.members])
        connection.execute(lobby_members.delete().filter_by(lobby=lobby.folded).where(has_left))


@contextmanager
def _changing(store: Store, game: str, caller: Caller, only_host: str = "") -> Iterator[Visitor]:
    """`only_host` says what is to be done, if only the host may do it."""
    with editing(store, game) as lobby:
        visitor = _visitor(store, lobby, caller)
        if lobby.started:
            raise LedgerError(f"{lobby.game} has started already.")
        if only_host and not visitor.is_host:
            raise LedgerError(f"Only the organiser can {only_host}.")
        yield visitor


def replace_invitation(store: Store, game: str, caller: Caller) -> Visitor:
    """Those who have joined keep their places, until the host removes them."""
    with editing(store, game) as lobby:
        if not (visitor := _visitor(store, lobby, caller)).is_host:
            raise LedgerError("Only the organiser can replace the invitation.")
        _void_invitation(lobby)
        return visitor


def _void_invitation(lobby: Lobby) -> None:
    lobby.invitation = links.new_token()
    for member in lobby.members:
        member.is_invited = False


def replace_host_link(store: Store, game: str, caller: Caller) -> Visitor:
    """The old link showed the invitation and the host's own seat, so those change too."""
    with _changing(store, game, caller, "replace that link") as visitor:
        _void_invitation(visitor.lobby)
        visitor.lobby.host_token = links.new_token()
        if visitor.member:
            visitor.member.token = links.new_token()
            place = {"lobby": visitor.lobby.folded, "person": visitor.member.person}
            with store.writing() as connection:
                connection.execute(lobby_members.update().filter_by(**place).values(claimed=False))
        return visitor._replace(token=visitor.lobby.host_token)


def change_terms(ledger: Ledger, game: str, caller: Caller, terms: LobbyTerms) -> Visitor:
    """A host who no longer plays leaves their seat. Nobody else loses one."""
    with ledger.store.writing():
        with _changing(ledger.store, game, caller, "change the terms") as visitor:
            lobby, host = visitor.lobby, visitor.member
            lobby.set_terms(terms)
            _setup(ledger, msgspec.structs.replace(lobby, members=[]))
            guests = [member for member in lobby.members if not member.is_host]
            if (needed := len(guests) + terms.host_plays) > len(terms.powers):
                raise LedgerError(
                    f"{needed} people would play {len(terms.powers)} powers. Add a power, or"
                    " remove a player first."
                )
            for member in lobby.members:
                member.ranking = tuple(power for power in member.ranking if power in terms.powers)
            if not terms.host_plays:
                lobby.members = guests
        return visitor._replace(member=host if terms.host_plays else None)


def join(
    store: Store, game: str, caller: Caller, name: str, address: str, ranking: Sequence[str]
) -> Visitor:
    """Take a place, or change one's entry. Only their link, and nothing typed, says who joins."""
    with _changing(store, game, caller) as visitor:
        lobby, member = visitor.lobby, visitor.member
        if member is None and not visitor.can_join:
            why = "You referee this game" if visitor.is_host else "Every seat is taken"
            raise LedgerError(f"{why}, so you cannot join it.")
        if unknown := [power for power in ranking if power not in lobby.terms.powers]:
            raise LedgerError(f"{unknown[0]!r:.40} is not one of this game's powers.")
        address, present = (
            address.strip() and checked_address(address.strip()),
            people_in(store, lobby),
        )
        person = present.pop(member.person) if member else visitor.person
        if person and person.id in present:
            raise LedgerError(
                f"You have joined already, as {person.title}. Open the link that you got then."
            )
        person = person_called(store, person, name, present.values())
        if not person.address_confirmed:
            person = directory.change(store, person, address=address)
        if member is None:
            member = Member(
                person=person.id,
                address="",
                ranking=(),
                token=links.new_token(),
                is_host=visitor.is_host,
            )
            lobby.members.append(member)
            row = {"lobby": lobby.folded, "person": person.id, "claimed": not person.link_shown}
            with store.writing() as connection:
                connection.execute(lobby_members.insert(), row)
            visitor = visitor._replace(person=person)
        member.address, member.ranking = address, tuple(dict.fromkeys(ranking))
        return visitor._replace(
            member=member, token=visitor.token if visitor.is_host else member.token
        )


def person_called(
    store: Store, person: Person | None, name: str, rivals: Iterable[Person]
) -> Person:
    """Someone who has typed their own name. They are new here, unless `person` is given."""
    name = checked_name(name)
    if person and person.name == name:
        return person
    if any(rival.name.casefold() == name.casefold() for rival in rivals):
        raise LedgerError(
            f"{name} has joined already. If that is you, open your private link, or ask the host"
            " to let you back in. If not, choose another name."
        )
    if person is None:
        return directory.add(store, name, "", confirmed=False)
    return directory.change(store, person, name=name, name_confirmed=False)


def remove(store: Store, game: str, caller: Caller, name: str) -> Visitor:
    """The host may remove anyone, and a member may leave."""
    with store.writing():
        with _changing(store, game, caller) as visitor:
            lobby, people = visitor.lobby, people_in(store, visitor.lobby)
            names = directory.labels(people.values())
            leaving = next((each for each in lobby.members if names[each.person] == name), None)
            if leaving is None:
                raise NotFound("Nobody of that name has joined.")
            if not visitor.is_host and leaving is not visitor.member:
                raise LedgerError("Only the organiser can remove another player.")
            lobby.members.remove(leaving)
        directory.remove_if_unused(store, people[leaving.person])
    if leaving is not visitor.member:
        return visitor
    # Leaving must not hand over an invitation that was made to shut them out.
    kept = visitor.token if visitor.is_host else lobby.invitation * leaving.is_invited
    return visitor._replace(member=None, token=kept)


def cancel(store: Store, game: str, caller: Caller) -> None:
    """The lobby goes, and its name is free again."""
    with store.writing() as connection:
        with _changing(store, game, caller, "cancel the game") as visitor:
            people, visitor.lobby.members = people_in(store, visitor.lobby), []
        connection.execute(lobbies.delete().filter_by(folded=visitor.lobby.folded))
        for person in people.values():
            directory.remove_if_unused(store, person)


def start(ledger: Ledger, game: str, caller: Caller) -> Visitor:
    """Draw the powers, give the rest to bots, and create the game."""
    store = ledger.store
    with _changing(store, game, caller, "start the game") as visitor:
        lobby = visitor.lobby
        if not visitor.can_start:
            who = "Join it yourself" if lobby.terms.host_plays else "Wait for someone to join"
            raise LedgerError(f"{who} before you start the game.")
        secrets, claimants = Secrets.fresh(), _claimants(store, lobby)
        draw = draw_seats(secrets.dice, [m.ranking for m in lobby.members], lobby.terms.powers)
        for seat in draw:
            lobby.members[seat.number - 1].power = seat.power
        seated = {
            m.power: seats.Player(m.address or None, 0, m.person, m.person in claimants)
            for m in lobby.members
        }
        creation.start_game(ledger, _setup(ledger, lobby)._replace(draw=draw), secrets, seated)
        for member in lobby.members:
            links.replace_token(store, lobby.game, member.power, member.token)
            member.person, member.address = 0, ""
        links.replace_token(store, lobby.game, links.MASTER, lobby.host_token)
        links.set_public(store, lobby.game, lobby.terms.public)
        lobby.started = True
    ledger.let_bots_follow(lobby.game)
    return visitor


def _setup(ledger: Ledger, lobby: Lobby) -> GameSetup:
    terms = lobby.terms
    players: dict[str, str | None] = dict.fromkeys(terms.powers, f"{BOT}:{terms.bots}")
    players |= dict.fromkeys(member.power for member in lobby.members)
    return validate_setup(
        lobby.game,
        players,
        now=ledger.clock(),
        expansions=terms.expansions,
        rules=lobby.rules,
        pace=terms.pace,
        deadline=terms.deadline,
        turns=terms.turns,
        dice=terms.dice,
        play_as=next((member.power for member in lobby.members if member.is_host), None),
        by_link=True,
        allowance=terms.allowance,
    )
