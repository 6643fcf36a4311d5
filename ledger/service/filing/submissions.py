"""The one way in for a packet, whichever channel it came by."""

from datetime import datetime
from functools import partial
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ledger.crypto.checkpoints import find_checkpoints
from ledger.crypto.dice import commitment
from ledger.engine import rounds
from ledger.engine.filing import Channel, Entry, Filing, Said, file_packet
from ledger.engine.receipts import Receipt, Remark, add_outlook
from ledger.game.events import PacketFiled, PressSent
from ledger.game.state import REFEREE, State
from ledger.orders import OrderError, split_header
from ledger.service import hosting
from ledger.service.access import seats
from ledger.service.access.identity import author_of
from ledger.service.clock import outages, timing
from ledger.service.clock.timing import Timing
from ledger.service.filing import admission, disputes
from ledger.service.filing.disputes import Dispute
from ledger.service.idempotency import Request
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.trading import market_forecast
from ledger.service.transactions import LedgerWriter, Transaction
from ledger.store.selection import in_turn, select_events

_GRACE = "The deadline has been put back, once only, to let you send the packet again."


class Submission(Struct, frozen=True, kw_only=True):
    channel: Channel
    power: str | None = None
    """Whom the caller vouches for. With none, the text's header must hold the key."""
    text: str = ""
    """Order lines, with or without a header. Empty where there are only disputes."""
    arrived: datetime | None = None
    """When it reached us, if that was before now."""
    from_game_master: bool = False
    """It may be late, unless the game master plays too."""
    check: bool = False
    is_aside: bool = False
    """If it only answers offers, the round still waits for orders, as after a mail or a tap."""
    disputes: tuple[Dispute, ...] = ()
    unreadable: str = ""
    """Why the front end could not make out the packet. That is a refusal like any other."""
    request_id: str = ""


class Filed(NamedTuple):
    """What a preview is made from."""

    state: State
    packet: PacketFiled | None
    """None if it held only press or an answer."""


class Submitted(NamedTuple):
    receipt: Receipt
    disputes: tuple[Dispute, ...] = ()
    """Those that are new."""
    is_repeat: bool = False
    filed: Filed | None = None
    """For `with_outlook`, which otherwise loads it again."""


def refusal(reason: str, game: str = "") -> Receipt:
    return Receipt(accepted=False, game=game, errors=[Remark(0, reason)])


def storable(text: str) -> str:
    """A lone surrogate can be neither hashed nor stored."""
    return text.encode(errors="replace").decode()


def submit(ledger: LedgerWriter, game: str, packet: Submission, rules: Timing) -> Submitted:
    """Sent again with its `request_id`, a packet changes nothing, and gets its first receipt.

    Whoever calls this inside a transaction gives the receipt its `with_outlook` afterwards.
    """
    if packet.from_game_master and packet.power is not None:
        hosting.require_own_seat(ledger, game, packet.power)
    try:
        if packet.check:
            with ledger.store.reading():
                game = ledger.store.find_game(game)
                done = Submitted(_Packet(ledger, game, ledger.current_state(game), packet).check())
        else:
            with ledger.transaction(game) as transaction:
                done = _file_once(transaction, packet, rules)
    except (OrderError, disputes.TooManyDisputes) as error:
        return Submitted(refusal(str(error), ledger.store.find_game(game)))
    if not ledger.in_transaction:
        done = done._replace(receipt=with_outlook(ledger, done.receipt, done.filed))
    if packet.channel == "terminal":
        return done._replace(receipt=hosting.without_secrets(ledger, done.receipt))
    return done


def with_outlook(ledger: LedgerReader, receipt: Receipt, filed: Filed | None = None) -> Receipt:
    """A filed packet's receipt with its preview, which takes too long to make under the lock."""
    if not receipt.filed or receipt.preview:
        return receipt
    state, packet = filed or _as_filed(ledger, receipt)
    receipt = replace(receipt, warnings=[*receipt.warnings])
    market = market_forecast(ledger.store, receipt.game, state, receipt.power)
    add_outlook(receipt, state, packet, market)
    return receipt


def _as_filed(ledger: LedgerReader, receipt: Receipt) -> Filed:
    (checkpoint,) = find_checkpoints(receipt.checkpoint)
    with ledger.store.reading():
        state = ledger.store.state(receipt.game, checkpoint.length)
        last = max((each.seq for each in state.private[receipt.power].packets.values()), default=1)
        event = ledger.store.event(receipt.game, last)
    if isinstance(event, PacketFiled) and commitment(event.salt, event.text) == receipt.commitment:
        return Filed(state, event)
    return Filed(state, None)


def _file_once(transaction: Transaction, packet: Submission, rules: Timing) -> Submitted:
    ledger, game = transaction.ledger, transaction.game
    words = "orders", (packet.power or "").casefold(), storable(packet.text)
    request = Request(ledger.store, game, packet.request_id, *words)
    # A retry gets its first receipt, even though the deadline has passed since.
    if earlier := request.earlier_result(Receipt):
        return Submitted(earlier, is_repeat=True)
    read = _Packet(ledger, game, transaction.state, packet)
    receipt = read.file(transaction, rules)
    if receipt.filed:
        request.remember(receipt)
    raised = packet.disputes if receipt.accepted else ()
    new = tuple(
        each for each in raised if disputes.raise_dispute(transaction, read.power, each).is_new
    )
    return Submitted(receipt, new, filed=read.filed)


class _Packet:
    """A submission whose header has been read, and whose author is known."""

    def __init__(self, ledger: LedgerReader, game: str, state: State, packet: Submission) -> None:
        self._ledger, self._game, self._state, self._packet = ledger, game, state, packet
        self._unreadable = packet.unreadable
        try:
            header, body = split_header(storable(packet.text))
        except OrderError as error:
            if packet.power is None:
                raise
            header, body, self._unreadable = None, "", str(error)
        self.power = author_of(ledger, game, state, header, packet.power)
        self._turn = header.turn if header else None
        self._body = seats.key_remover(ledger.store, game)(body)
        self._has_orders = bool(packet.text) or packet.channel != "mail"
        self.filed: Filed | None = None

    def check(self, faults: list[Remark] | None = None) -> Receipt:
        """The receipt that it would get. Nothing changes."""
        packet, state = self._packet, self._state
        if self._unreadable:
            return self._refused([Remark(0, self._unreadable)])
        invalid = [each for each in packet.disputes if not disputes.is_valid(state, each)]
        faults = [*(Remark(each.line, disputes.FORM) for each in invalid), *(faults or ())]
        if not self._has_orders:
            return self._refused(faults) if faults else self._receipt(accepted=True)
        state = state.copy()
        receipt, _, filed = self._apply(state, self._ledger.clock())
        if faults:
            return self._refused(faults + receipt.errors)
        if receipt.accepted:
            market = market_forecast(self._ledger.store, self._game, state, self.power)
            add_outlook(receipt, state, filed, market)
        receipt.commitment = receipt.salt = ""
        receipt.checkpoint = self._ledger.checkpoint(self._game)
        return receipt

    def file(self, transaction: Transaction, rules: Timing) -> Receipt:
        packet, state = self._packet, self._state
        arrived = packet.arrived or transaction.arrived
        if packet.from_game_master and not state.terms.host:
            return self._store(transaction, arrived)
        if rounds.deadline_passed(state, arrived):  # That may be the referee's own fault.
            outages.adjust_clock(transaction)
        arrival = admission.Arrival(self.power, self._body, self._turn, packet.channel, arrived)
        if self._has_orders and (reason := admission.objection(transaction, arrival)):
            receipt = self.check([Remark(0, reason)])
        else:
            receipt = self._store(transaction, arrived)
        is_attempt = self._has_orders and self._turn in (None, state.public.turn)
        is_timely = is_attempt and not rounds.deadline_passed(state, arrived)
        if is_timely and not receipt.accepted:
            moved = timing.allow_correction(transaction, rules, self.power)
            receipt.errors += [Remark(0, _GRACE)] * moved
        return receipt

    def _store(self, transaction: Transaction, arrived: datetime) -> Receipt:
        packet, state = self._packet, self._state
        is_sound = all(disputes.is_valid(state, each) for each in packet.disputes)
        if self._unreadable or not (is_sound and self._has_orders):
            return self.check()
        receipt, events, filed = self._apply(state, transaction.now, arrived)
        if receipt.accepted:
            transaction.append(events, state)
            receipt.filed, self.filed = True, Filed(state.copy(), filed)
        receipt.checkpoint = self._ledger.checkpoint(self._game)
        return receipt

    def _apply(self, state: State, now: datetime, arrived: datetime | None = None) -> Filing:
        packet, store = self._packet, self._ledger.store
        is_for_another = packet.from_game_master and self.power not in (REFEREE, state.terms.host)
        by_game_master = is_for_another and packet.power is not None
        filing = file_packet(
            state,
            # A finished game refuses every packet, and its import has no secrets.
            b"" if state.public.ending else seats.secrets_of(store, self._game).dice,
            self.power,
            self._body,
            now,
            turn=self._turn,
            press_sent=partial(self._press_sent, state.public.turn),
            entry=Entry(packet.channel, arrived, by_game_master, not packet.is_aside),
        )
        filing.receipt.game = self._game
        return filing

    def _press_sent(self, turn: int) -> Said:
        sent = select_events(self._ledger.store, self._game, PressSent, in_turn(turn))
        return [(press.audience, press.text) for press in sent if press.power == self.power]

    def _refused(self, errors: list[Remark]) -> Receipt:
        receipt = self._receipt(accepted=False)
        receipt.errors = errors
        return receipt

    def _receipt(self, *, accepted: bool) -> Receipt:
        turn = self._state.public.turn
        return Receipt(accepted=accepted, game=self._game, power=self.power, turn=turn)
