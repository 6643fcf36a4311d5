"""Giving a player a new key, in a public event."""

from ledger.game import events as ev
from ledger.service.access import links, seats
from ledger.service.people import claims, directory
from ledger.service.people.directory import Person
from ledger.service.reading.moments import find_player
from ledger.service.transactions import Transaction
from ledger.store.store import Store
from ledger.util.errors import LedgerError
from ledger.util.mail_syntax import checked_address


def reissue(transaction: Transaction, name: str, address: str | None) -> tuple[str, str]:
    """Returns the power and its key, which is empty where the caller may not see it."""
    store, game, state = transaction.store, transaction.game, transaction.state
    power = find_player(state, name)
    player, is_own = seats.players(store, game)[power], power in transaction.ledger.own_seats(game)
    if state.public.seats[power].bot:
        raise LedgerError(
            f"A bot plays {power}.", at_terminal=f"To seat a player, use `rule {game} replace`."
        )
    if address is not None and (state.terms.seeded or state.terms.parent):
        raise LedgerError(f"{game} takes no mail, so its seats have no addresses.")
    if not is_own and (address is not None or not player.address):
        why = "the others must agree to a new address for a seat"
        if address is None:
            why = f"a new key could reach {power} only by mail, and that seat has no address"
        raise LedgerError(
            f"You play in {game}, so {why}.",
            at_terminal=f"Propose one with `supremacy rule {game} replace POWER ADDRESS --reason"
            " TEXT`, or a new link with `relink POWER`.",
        )
    link = links.issued_tokens(store, game).get(power)
    new = player._replace(address=player.address if address is None else checked_address(address))
    has_leaked = bool(player.address) and is_own
    key = seats.reseat(
        store, game, power, new._replace(barred=player.barred or (has_leaked and bool(link)))
    )
    if has_leaked:
        seats.revoke_delegates(store, game, power)
    if player.person and new.address and new.address != player.address:
        _move_person(store, directory.get(store, player.person), new.address)
    # A letter that has leaked holds the link too. But a seat with no address was sent none, and a
    # host who plays must not be able to shut a rival out.
    if link and not has_leaked:
        links.replace_token(store, game, power, link)
    if not state.public.ending:
        transaction.record(ev.KeyReissued(power, new.address != player.address), "ruling.players")
    return power, key if is_own else ""


def _move_person(store: Store, person: Person, address: str) -> None:
    """Their other seats keep the addresses to which their keys were sent."""
    if person.token:
        directory.change(store, person, address=address, address_confirmed=True)
        claims.drop_claims(store, person)  # Their link is mailed to that address.
