"""Going away and coming back. The game waits meanwhile, or a bot or a friend plays the seat."""

from datetime import UTC, datetime
from typing import NamedTuple

from ledger.engine import absences
from ledger.engine.rounds import ABSENCE_RULE
from ledger.engine.seating import checked_name
from ledger.game import events as ev
from ledger.game.state import Cover, State
from ledger.orders.words import printable
from ledger.service.access import friends, links, seats
from ledger.service.access.friends import Friend
from ledger.service.access.identity import AsFriend, Identity
from ledger.service.clock import farewells
from ledger.service.clock.return_dates import read_return
from ledger.service.office import notice_targets, outbox
from ledger.service.people import directory
from ledger.service.reading.moments import find_player
from ledger.service.transactions import LedgerWriter, Transaction
from ledger.store.selection import select_events
from ledger.store.store import Store
from ledger.util.deadlines import zone_of
from ledger.util.errors import LedgerError
from ledger.util.mail_syntax import checked_address

MOST_ABSENCES = 50
"""That one player may announce in a game. Everyone is told of each."""


class Plan(NamedTuple):
    until: str
    """As the player wrote it."""
    cover: Cover = "delay"
    friend: str = ""
    """A name, perhaps with an address: `Dee <dee@example.org>`."""


class Organiser(Identity):
    """The organiser, who acts for this seat without its key."""


def go_away(
    ledger: LedgerWriter, who: Identity, plan: Plan, arrived: datetime | None = None
) -> ev.AbsenceBegun:
    """Said again, an absence changes nothing. Another takes the place of the one before."""
    at = _whole_seconds(arrived or ledger.clock())
    until = read_return(plan.until, at, zone_of(ledger.terms(who.game).deadline))
    with ledger.transaction(who.game) as transaction:
        hand_back(transaction)
        power, by_game_master = _seat_of(transaction, who)
        state = transaction.state
        friend = _friend(transaction, power, plan.friend, until) if plan.cover == "friend" else None
        earlier = select_events(transaction.store, transaction.game, ev.AbsenceBegun)
        own = [each for each in earlier if each.power == power]
        present = seats.friends_at(transaction.store, transaction.game, at).get(power)
        away = state.public.seats[power].away
        asked = until.isoformat(), plan.cover, by_game_master
        is_same = away and (away.until, away.cover, away.by_game_master) == asked
        if own and is_same and friend == present:
            return own[-1]
        if len(own) >= MOST_ABSENCES:
            raise LedgerError(f"A player may announce up to {MOST_ABSENCES} absences in a game.")
        begun = absences.beginning(state, power, at, until, plan.cover, by_game_master)
        if not (friend and present and friend.token == present.token):
            _dismiss_friend(transaction, power)
        if friend:
            friends.keep(transaction.store, transaction.game, power, friend)
        transaction.record(begun, ABSENCE_RULE)
        return begun


def come_back(ledger: LedgerWriter, who: Identity) -> ev.AbsenceEnded:
    with ledger.transaction(who.game) as transaction:
        power, by_game_master = _seat_of(transaction, who)
        return _end(transaction, power, by_game_master)


def set_allowance(ledger: LedgerWriter, game: str, days: int) -> None:
    """Absences that have been announced stand, whatever it becomes."""
    with ledger.transaction(game) as transaction:
        if absences.checked_allowance(days) != _running(transaction).terms.allowance:
            transaction.record(ev.AllowanceSet(days), ABSENCE_RULE)


def hand_back(transaction: Transaction) -> None:
    """End each absence whose time is up."""
    state = transaction.state
    for power, until in _returns(state).items():
        if until <= transaction.now and state.public.ending:  # Nothing may follow the last event.
            _dismiss_friend(transaction, power)
        elif until <= transaction.now:
            _end(transaction, power, by_game_master=False)


def vacate(transaction: Transaction, power: str) -> None:
    """A player who leaves a seat for good takes their friend and their notices with them."""
    _dismiss_friend(transaction, power)
    notice_targets.remove_all(transaction.store, notice_targets.Owner(transaction.game, power))


def next_return(state: State, now: datetime) -> datetime | None:
    return min((until for until in _returns(state).values() if until > now), default=None)


def newly_silent(store: Store, game: str, closed: ev.RoundClosed) -> list[str]:
    """Those for whom the organiser is to be offered the choices, now that this round has closed."""
    if not closed.missed or store.find(game, "GameEnded"):
        return []
    state = store.state(game, closed.seq)
    silent = (power for power in absences.silent(state) if power in closed.missed)
    return [p for p in silent if state.public.seats[p].misses == absences.MISSES_BEFORE_OFFER]


def _returns(state: State) -> dict[str, datetime]:
    seated = state.public.seats.items()
    return {power: datetime.fromisoformat(seat.away.until) for power, seat in seated if seat.away}


def _end(transaction: Transaction, power: str, by_game_master: bool) -> ev.AbsenceEnded:
    at = _whole_seconds(transaction.now)
    ended = absences.ending(transaction.state, power, at, by_game_master)
    _dismiss_friend(transaction, power)
    transaction.record(ended, ABSENCE_RULE)
    return ended


def _dismiss_friend(transaction: Transaction, power: str) -> None:
    """Their link, key, name, letters and notices all go, and they are told so."""
    store, game, state = transaction.store, transaction.game, transaction.state
    urls = notice_targets.Owner(game, friends.role(power))
    outbox.redirect(store, game, urls.role, None)
    if (friend := friends.named(store, game).get(power)) and not state.public.ending:
        said = (
            f"You no longer play {state.rules.name(power)} in {game}, so your link and your key"
            " have stopped working. Thank you for standing in."
        )
        farewells.send(transaction, said, friend.address, urls)
    friends.forget(store, game, power)
    notice_targets.remove_all(store, urls)


def _running(transaction: Transaction) -> State:
    if transaction.state.public.ending:
        raise LedgerError(f"{transaction.game} is over.")
    return transaction.state


def _seat_of(transaction: Transaction, who: Identity) -> tuple[str, bool]:
    """The power, and whether the organiser acts for another."""
    state = _running(transaction)
    power = find_player(state, who.power)
    if isinstance(who, AsFriend):
        raise LedgerError(f"Only the player of {state.rules.name(power)} can change its absence.")
    return power, isinstance(who, Organiser) and power != state.terms.host


def _friend(transaction: Transaction, power: str, written: str, until: datetime) -> Friend:
    """One who is named again keeps their link."""
    store, game, terms = transaction.store, transaction.game, transaction.state.terms
    name, address = _name_and_address(written)
    if address and (terms.seeded or terms.parent):
        raise LedgerError(f"{game} takes no mail, so give only your friend's name.")
    seated, lent = seats.players(store, game), seats.friends_at(store, game, transaction.now)
    present = lent.pop(power, None)
    people = directory.seated_in(store, game)
    others = [(each.name, each.address) for each in lent.values()]
    others += [
        (people[p].name if p in people else "", seated[p].address) for p in seated if p != power
    ]
    others += [("", people[p].address) for p in people if p != power]
    taken = {known.casefold() for each in others for known in each if known}
    if taken & {name.casefold(), (address or "").casefold()}:
        raise LedgerError(
            f"{name} plays another seat in {game}, and would see the secrets of both."
            " Name a friend who is not in this game."
        )
    is_same = present and (present.name, present.address) == (name, address)
    token = present.token if present and is_same else links.new_token()
    return Friend(name, address, token, until, seated[power].key_version)


def _name_and_address(written: str) -> tuple[str, str | None]:
    *words, last = printable(written[:400]).split() or [""]
    address = checked_address(last.strip("<>()")) if "@" in last[1:] else None
    name = " ".join(words if address else [*words, last]).strip(' ,"')
    if not name:
        raise LedgerError("Give your friend's name, and then their address if they want letters.")
    return checked_name(name), address


def _whole_seconds(moment: datetime) -> datetime:
    return moment.astimezone(UTC).replace(microsecond=0)
