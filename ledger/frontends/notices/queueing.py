"""Queueing the notices for whatever has happened in a game, and writing each as it is sent."""

from datetime import datetime, timedelta

from ledger.frontends.notices import wording
from ledger.frontends.notices.courier import Message
from ledger.frontends.notices.urls import Checked
from ledger.frontends.notices.wording import Reader
from ledger.game import events as ev
from ledger.game.state import PUBLIC, State
from ledger.service.access import friends, links, seats
from ledger.service.access.identity import AsFriend, Identity
from ledger.service.clock import timing
from ledger.service.clock.timing import Timing
from ledger.service.club import roster
from ledger.service.office import notice_outbox, notice_targets, schedule
from ledger.service.office.notice_outbox import Notice, Parcel, Prompt
from ledger.service.office.notice_targets import Owner, Target
from ledger.service.people import claims, directory
from ledger.service.transactions import LedgerWriter, Transaction
from ledger.store.store import Store

TALK_AN_HOUR = 10
"""Notices of press and offers, to one URL from one game. More wait, and go as one."""
_HOUR = timedelta(hours=1)

Readers = list[tuple[Target, Reader]]


def owner_for(player: Identity) -> Owner:
    """A friend's URLs are their own, and go when the seat is handed back."""
    game, power = player
    return Owner(game, friends.role(power) if isinstance(player, AsFriend) else power)


def subscribe(ledger: LedgerWriter, owner: Owner, checked: Checked) -> Target:
    """The URL hears nothing of the past, but is told whom its game waits for."""
    store = ledger.store
    games = [owner.game] if owner.game else _games_of(store, owner)
    for game in games:
        if notice_outbox.noticed(store, game) < store.head(game)[0]:
            with ledger.transaction(game) as transaction:
                _queue_news(transaction, _readers(transaction))
    target = notice_targets.add(store, owner, checked.url, checked.label, trusted=checked.trusted)
    if owner.game:
        with ledger.transaction(owner.game) as transaction:
            own = [pair for pair in _readers(transaction) if pair[0].id == target.id]
            _queue_prompts(transaction, own, "turn")
    for game in games:
        if not store.find(game, "SecretRevealed"):  # Its reminders may not have been scheduled.
            with store.writing(game):
                schedule.wake(store, game)
    return target


def _games_of(store: Store, owner: Owner) -> list[str]:
    return [game for game, _ in roster.seats_of(store, directory.get(store, owner.person or 0))]


def queue_test(ledger: LedgerWriter, target: Target) -> None:
    with ledger.store.writing():
        notice_outbox.stop_waiting(ledger.store, target)
        notice = Notice(target.game or "", news=wording.TEST)
        notice_outbox.add(ledger.store, target, notice, ledger.clock())


def queue_due(transaction: Transaction, rules: Timing) -> datetime | None:
    """Returns when the game's next reminders fall due."""
    readers = _readers(transaction)
    _queue_news(transaction, readers)
    if not readers:
        return None
    if late := timing.take_due_reminders(transaction, rules, "notices"):
        told = [pair for pair in readers if pair[1].power in late or not pair[1].power]
        _queue_prompts(transaction, told, "reminder")
    return timing.next_reminder(transaction, rules)


def _readers(transaction: Transaction) -> Readers:
    """A URL that stands for one seat twice, as the seat's and as its person's, is told once."""
    store, game, ledger = transaction.store, transaction.game, transaction.ledger
    seated = directory.seated_in(store, game)
    found = notice_targets.in_game(store, game, [person.id for person in seated.values()])
    readers: dict[tuple[str, str], tuple[Target, Reader]] = {}
    for target in sorted(found, key=lambda target: target.person is None):
        if target.person is None:
            own = [_reader_of(transaction, target.role)]
        else:
            powers = (power for power in seated if seated[power].id == target.person)
            host = ledger.terms(game).host
            own = [Reader(p, claims.opens(ledger, seated[p], game, p), p == host) for p in powers]
        for reader in (each for each in own if each is not None):
            readers[target.url, reader.power or target.role] = target, reader
    return list(readers.values())


def _reader_of(transaction: Transaction, role: str) -> Reader | None:
    store, game = transaction.store, transaction.game
    if role in (PUBLIC, links.MASTER):
        return Reader(organises=role == links.MASTER)
    if role == notice_targets.FORMER:
        return None
    if power := friends.power_of(role):
        is_playing = power in seats.friends_at(store, game, transaction.now)
        return Reader(power, holds_seat=True) if is_playing else None
    return Reader(role, True, role == transaction.ledger.terms(game).host)


def _queue_news(transaction: Transaction, readers: Readers) -> None:
    """The mark moves in the transaction that queues the notices, so each event is told once."""
    store, game = transaction.store, transaction.game
    mark, head = notice_outbox.noticed(store, game), store.head(game)[0]
    if mark == head:
        return
    notice_outbox.set_noticed(store, game, head)
    if not readers:
        return
    state, events = transaction.state, list(store.history(game, head, after=mark))
    # A game's ending is recorded before its last turn is. It is told next, ahead of any appeal.
    told = list(filter(wording.is_news, events))
    ended = next((e.seq for e in told if isinstance(e, ev.GameEnded)), head + 1)
    told.sort(key=lambda e: e.seq >= ended and not isinstance(e, ev.TurnEnded))
    for target, reader in readers:
        news = [(e, line) for e in told for line in wording.news(store, game, state, e, reader)]
        if news:
            lines = dict.fromkeys(wording.inert(line) for _, line in news)
            is_talk = all(wording.is_talk(event) for event, _ in news)
            due = _time_for_talk(transaction, target) if is_talk else transaction.now
            notice_outbox.add(
                store, target, Notice(game, reader.power, head, "\n".join(lines)), due
            )
    if state.public.round.seq > mark:
        timing.note_round_announced(transaction, state.public.round.seq)
    if state.public.round.seq > mark or any(e.has(ev.Trait.CHANGES_ROUND) for e in told):
        _queue_prompts(transaction, readers, "turn")


def _time_for_talk(transaction: Transaction, target: Target) -> datetime:
    sent, now = transaction.memos(f"talk {target.id}"), transaction.now
    if sent.count_since(now - _HOUR) >= TALK_AN_HOUR:
        return now + _HOUR
    sent.note(str(transaction.state.seq), now)
    return now


def _queue_prompts(transaction: Transaction, readers: Readers, prompt: Prompt) -> None:
    state = transaction.state
    for target, reader in readers:
        if _prompt(state, target, reader.power, {}, is_near=False):
            notice = Notice(transaction.game, reader.power, state.seq, prompt=prompt)
            notice_outbox.add(transaction.store, target, notice, transaction.now)


def _prompt(state: State, target: Target, power: str, names: dict[str, str], is_near: bool) -> str:
    if power in state.absences() and not friends.power_of(target.role):
        return ""
    reader = Reader(power, organises=target.role == links.MASTER)
    return wording.prompt(state, reader, names, is_near=is_near)


def write_message(ledger: LedgerWriter, parcel: Parcel) -> Message | None:
    """None if the game has moved on, and nothing is left to say."""
    store, target, notices = ledger.store, parcel.target, list(parcel.notices.values())
    lines = [line for notice in notices for line in notice.news.split("\n") if line]
    game, last = notices[0].game if notices else "", ""
    if prompts := [notice for notice in notices if notice.prompt]:
        state = store.state(game)
        names = {power: p.name for power, p in directory.seated_in(store, game).items()}
        names |= {p: f.name for p, f in seats.friends_at(store, game, ledger.clock()).items()}
        is_near = any(n.prompt == "reminder" and n.seq >= state.public.round.seq for n in prompts)
        said = (_prompt(state, target, notice.power, names, is_near) for notice in prompts)
        last = next(filter(None, said), "")
    if not (lines or last):
        return None
    title = wording.inert(f"Supremacy: {game}" if game else "Supremacy")
    body = wording.body(lines, last, _page(ledger, target))
    return Message(target.id, target.url, title, body)


def _page(ledger: LedgerWriter, target: Target) -> str:
    """It holds no token, so it opens only where its reader has signed in."""
    if target.role == notice_targets.FORMER or not (base := links.public_url(ledger.store)):
        return ""
    if not target.game or target.role == PUBLIC:
        return f"{base}/me"
    return links.game_page(base, target.game, friends.power_of(target.role) or target.role)
