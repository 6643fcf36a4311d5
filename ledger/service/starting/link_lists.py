"""The links of one game that its host may see."""

from msgspec import Struct

from ledger.game.state import PUBLIC
from ledger.service.access import invitations, links, seats
from ledger.service.reading.moments import find_player
from ledger.service.reading.queries import LedgerReader
from ledger.service.starting import lobbies
from ledger.store.store import Store
from ledger.util.errors import LedgerError, NotFound

_INVITATION = "invitation"
_ROLES = {"master": links.MASTER, "spectator": PUBLIC, "spectators": PUBLIC, "public": PUBLIC}


class GameLinks(Struct, frozen=True, kw_only=True):
    game: str
    links: dict[str, str] = {}
    """By power."""
    tokens: dict[str, str] = {}
    master: str
    public: str = ""
    """The spectators'."""
    invitation: str = ""
    """While the game is still gathering its players."""
    seat_invitations: dict[str, str] = {}
    """By power. Each works once, for a newcomer or for a player who has lost their link."""
    is_public: bool = False
    """Anyone may watch, with no link."""


def links_of(
    ledger: LedgerReader,
    game: str,
    base: str,
    replace: str | None = None,
    public: bool | None = None,
) -> GameLinks:
    """`replace` names a power, `master`, `spectator` or `invitation`, whose link is made anew."""
    store = ledger.store
    try:
        game = store.find_game(game)
    except NotFound as no_game:
        if not lobbies.exists(store, game):
            raise no_game from None
        if public is not None:
            raise LedgerError(f"{game} has not started, so there is nothing to watch.") from None
        return _lobby_links(ledger, game, base, replace)
    if replace and replace.lower() == _INVITATION:
        if not lobbies.exists(store, game):
            raise LedgerError(f"{game} was not gathered in a lobby, so it has no invitation.")
        host = lobbies.Caller(links.token_for(store, game, links.MASTER))
        lobbies.replace_invitation(store, game, host)
    elif replace:
        replace_link(store, game, _own_role(ledger, game, replace))
    if public is not None:
        links.set_public(store, game, public)

    def link(role: str) -> str:
        return links.game_link(base, game, role, links.token_for(store, game, role))

    powers = ledger.own_seats(game)
    invited = invitations.open_invitations(store, game, store.state(game))
    return GameLinks(
        game=game,
        links={power: link(power) for power in powers},
        tokens={power: links.token_for(store, game, power) for power in powers},
        master=link(links.MASTER),
        public=link(PUBLIC),
        seat_invitations={
            power: invitations.invitation_link(base, game, token)
            for power, token in invited.items()
        },
        is_public=links.is_public(store, game),
    )


def replace_link(store: Store, game: str, role: str) -> str:
    """Returns the new token. An unused invitation to the seat stops working too."""
    with store.writing(game):
        invitations.withdraw(store, game, role)
        if role != PUBLIC and role in links.issued_tokens(store, game):
            seats.revoke_delegates(store, game, role)
            power = store.state(game, 1).terms.host if role == links.MASTER else role
            seats.change(store, game, power, barred=True)
        return links.replace_token(store, game, role)


def _lobby_links(ledger: LedgerReader, game: str, base: str, replace: str | None) -> GameLinks:
    lobby = lobbies.find(ledger.store, game)
    if replace:
        changes = {_INVITATION: lobbies.replace_invitation, "master": lobbies.replace_host_link}
        if replace.lower() not in changes:
            raise LedgerError(
                f"{lobby.game} has not started, so only its `invitation` or `master` link can be"
                " replaced."
            )
        lobby = changes[replace.lower()](ledger.store, game, lobbies.Caller(lobby.host_token)).lobby
    return GameLinks(
        game=lobby.game,
        master=lobbies.lobby_link(base, lobby.game, lobby.host_token),
        invitation=lobbies.lobby_link(base, lobby.game, lobby.invitation),
        is_public=lobby.terms.public,
    )


def _own_role(ledger: LedgerReader, game: str, name: str) -> str:
    if role := _ROLES.get(name.lower()):
        return role
    power = find_player(ledger.store.state(game, 1), name)
    if power not in ledger.own_seats(game):
        raise LedgerError(
            f"You play in {game}, so only its player can replace that link.",
            at_terminal=f"If it is lost, propose `supremacy rule {game} relink {power}`.",
        )
    return power
