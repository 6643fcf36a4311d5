"""Taking up the invitation to a seat of a running game."""

from typing import NamedTuple

from ledger.game import events as ev
from ledger.service.access import invitations, links, seats
from ledger.service.commands import Ledger
from ledger.service.people import claims, directory
from ledger.service.people.directory import Person
from ledger.service.rulings.players import RULE
from ledger.service.starting.lobbies import WrongToken, person_called
from ledger.util.errors import LedgerError


class Invitation(NamedTuple):
    game: str
    power: str
    player: str
    """The name of whoever the seat belongs to. Empty for a newcomer."""


class Accepted(NamedTuple):
    invitation: Invitation
    token: str
    """The seat's."""
    caller: Person | None


def find(ledger: Ledger, game: str, token: str) -> Invitation:
    """An unknown game gets the answer that a wrong token gets."""
    store = ledger.store
    with store.reading():
        if store.has_game(game):
            game = store.find_game(game)
            issued = invitations.open_invitations(store, game, ledger.current_state(game))
            for power in (power for power in issued if links.same_token(token, issued[power])):
                owner = directory.seated_in(store, game).get(power)
                return Invitation(game, power, owner.title if owner else "")
    raise WrongToken


def accept(
    ledger: Ledger, game: str, token: str, name: str, caller: Person | None = None
) -> Accepted:
    """The invitation and the earlier link stop working. A seat that has a person keeps them."""
    store = ledger.store
    with ledger.transaction(find(ledger, game, token).game) as transaction:
        game, power, _ = invitation = find(ledger, game, token)
        seated = directory.seated_in(store, game)
        if (owner := seated.get(power)) is None:
            if caller in seated.values():
                raise LedgerError(f"You play in {game} already. Pass this invitation on.")
            owner = caller = person_called(store, caller, name, seated.values())
        is_owner = caller is not None and caller.id == owner.id
        seats.change(store, game, power, person=owner.id, claimed=False, barred=not is_owner)
        if caller:
            claims.claim(store, caller, game, power)
        invitations.withdraw(store, game, power)
        seats.revoke_delegates(store, game, power)
        transaction.record(ev.InvitationUsed(power), RULE)
        return Accepted(invitation, links.replace_token(store, game, power), caller)
