"""A player's unfiled orders. Whoever saves or files must have seen what they would replace."""

from datetime import datetime
from typing import NamedTuple
from uuid import uuid4

from msgspec import Struct
from sqlalchemy import select

from ledger.engine.receipts import Receipt
from ledger.game import events as ev
from ledger.game.state import Packet, State
from ledger.orders import EMPTY_PACKET, vocabulary
from ledger.orders.rearranging import rearranged
from ledger.service.access.identity import Identity
from ledger.service.commands import Ledger
from ledger.service.filing.submissions import Submission, storable, with_outlook
from ledger.store.office.web_tables import drafts
from ledger.store.store import Store
from ledger.util.errors import LedgerError


class Draft(Struct, frozen=True, kw_only=True):
    text: str
    revision: int
    turn: int
    filed: int
    """The event of the packet in force for this turn, or 0."""
    filed_text: str
    filed_by: str
    """Its channel."""
    base: int
    """What `filed` was when this text was begun."""
    stale: bool
    """Another packet has been filed since then."""
    changed: bool
    unsent: str
    """What was drafted for an earlier round, and never filed."""
    empty_packet: str = EMPTY_PACKET
    """What to file if the text is blank."""


class Seen(NamedTuple):
    """The draft as the caller last saw it. What is None is not compared."""

    turn: int | None = None
    base: int | None = None
    revision: int | None = None


class Conflict(LedgerError):
    def __init__(self, message: str, draft: Draft) -> None:
        super().__init__(message)
        self.draft = draft


def draft_of(store: Store, player: Identity, view: State) -> Draft:
    """With nothing saved for this round, the text is that of the packet in force."""
    query = select(drafts).filter_by(game=player.game, power=player.power)
    with store.reading() as connection:
        row = connection.execute(query).first()
        packet = view.private[player.power].packets.get(view.public.turn)
        event = store.event(player.game, packet.seq) if packet else None
    filed, filed_text = (packet.seq, _text_of(packet, event, view)) if packet else (0, "")
    is_current = row is not None and row.period == _period(view)
    saved = row if is_current and row is not None and row.text is not None else None
    text = saved.text if saved else filed_text
    changed = text.strip() != filed_text.strip()
    base = saved.base if saved and changed else filed
    return Draft(
        text=text,
        revision=row.revision + (not is_current) if row else 0,
        turn=view.public.turn,
        filed=filed,
        filed_text=filed_text,
        filed_by=event.channel if isinstance(event, ev.PacketFiled) else "",
        base=base,
        stale=base != filed,
        changed=changed,
        unsent=row.text or "" if row and not is_current else "",
    )


def revision_of(store: Store, player: Identity) -> int:
    """A number that changes whenever the draft is saved or filed."""
    query = select(drafts.c.revision).filter_by(game=player.game, power=player.power)
    with store.reading() as connection:
        return connection.scalar(query) or 0


def _period(view: State) -> str:
    return f"{view.public.turn}.{view.public.round.first_stage}"


def _text_of(packet: Packet, event: ev.Event | None, view: State) -> str:
    """As it was written, unless some of that is for other turns or has been carried out."""
    turn = view.public.turn
    if isinstance(event, ev.PacketFiled) and event.turn == turn and not packet.begun:
        return event.text
    text = "".join(f"{line.text}\n" for line in packet.lines)
    if not packet.begun:
        return text
    numbers, begun = dict(enumerate((line.number for line in packet.lines), 1)), set(packet.begun)
    results = {n: packet.results.get(line, False) for n, line in numbers.items() if line in begun}
    return rearranged(text, vocabulary(view), turn, sorted(numbers.keys() - results), results)


def save(ledger: Ledger, player: Identity, text: str, seen: Seen) -> Draft:
    text = storable(text).replace("\0", "")  # PostgreSQL stores no NUL.
    with ledger.transaction(player.game) as transaction:
        state = transaction.state
        draft = draft_of(ledger.store, player, state)
        _need_same_packet(draft, seen)
        if seen.revision not in (None, draft.revision):
            if text == draft.text:  # A retry, whose first answer was lost.
                return draft
            raise Conflict(
                "This draft has been changed in another tab or on another device.", draft
            )
        _write(ledger.store, player, state, None if text == draft.filed_text else text, draft)
        return draft_of(ledger.store, player, state)


def file(
    ledger: Ledger, player: Identity, text: str, seen: Seen, request_key: str, arrived: datetime
) -> tuple[Receipt, Draft]:
    """File a packet. A different draft that the caller has not seen is kept, and becomes stale."""
    store, request_id = ledger.store, web_request_id(player.power, request_key)
    packet = Submission(
        channel="web", power=player.power, text=text, arrived=arrived, request_id=request_id
    )
    with ledger.transaction(player.game) as transaction:
        before = draft_of(store, player, transaction.state)
        receipt, _, is_repeat, filed = ledger.submit(player.game, packet)
        if not is_repeat:
            _need_same_packet(before, seen)  # A conflict undoes the filing.
            after = draft_of(store, player, transaction.state)
            superseded = seen.revision == before.revision or not (before.changed and after.changed)
            if after.filed != before.filed and superseded:
                _write(store, player, transaction.state, None, after)
        draft = draft_of(store, player, transaction.state)
    return with_outlook(ledger, receipt, filed), draft


def web_request_id(role: str, request_key: str) -> str:
    """Each role's keys are its own, so that nobody can use up or probe another's."""
    return f"web:{role}:{request_key or uuid4().hex}"


def _need_same_packet(draft: Draft, seen: Seen) -> None:
    if seen.turn not in (None, draft.turn):
        raise Conflict(
            f"This was written for turn {seen.turn}, and it is turn {draft.turn}.", draft
        )
    if seen.base not in (None, draft.filed):
        route = {"web": " from another tab or device", "mail": " by mail"}.get(draft.filed_by, "")
        raise Conflict(f"Other orders have been filed{route} since you began these.", draft)


def _write(store: Store, player: Identity, state: State, text: str | None, last: Draft) -> None:
    seat = {"game": player.game, "power": player.power}
    row = {"period": _period(state), "text": text, "revision": last.revision + 1}
    with store.writing(player.game) as connection:
        connection.execute(drafts.delete().filter_by(**seat))
        connection.execute(drafts.insert().values(base=last.filed, **seat, **row))
