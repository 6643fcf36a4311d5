"""Taking in a packet, in memory: reading it, and recording its orders, answer and press."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Final, Literal, NamedTuple

from msgspec.structs import replace

from ledger.crypto import dice
from ledger.engine.deals import offers
from ledger.engine.deals.breaches import breach_warnings
from ledger.engine.figure_warnings import figure_warnings
from ledger.engine.receipts import Receipt, Remark
from ledger.engine.rounds import timestamp
from ledger.game import events as ev
from ledger.game.state import REFEREE, Question, State
from ledger.orders import (
    OrderError,
    Reading,
    ReadLine,
    Vocabulary,
    parse_choice,
    read_packet,
    spell_choice,
    vocabulary,
    without_private_press,
)
from ledger.orders.forms import Accept, Answer, Press, Wait
from ledger.rules.order_queue import Item, conditions_hold, read_items
from ledger.rules.table import Recorder, only
from ledger.util.errors import suggest
from ledger.util.phrases import listed

_RULE: Final = "order.packets"
_LOCKED: Final = (
    "This round's packets are locked, and it waits for the beacon. Until it is played, only press "
    "and orders for later turns are taken."
)
_SET_UP_LOCKED: Final = "The set-up waits for the beacon. File for turn 1 once it has been played."
_ONLY_ANSWERS: Final = "You have no other orders on file, so this packet counts as `pass`."


MOST_MESSAGES, MOST_CHARACTERS = 500, 100_000
"""The press that one power may send in a turn."""
FURTHEST_AHEAD: Final = 50

Channel = Literal["web", "mail", "terminal", ""]


class Entry(NamedTuple):
    """How a packet came in. A bot's has no channel."""

    channel: Channel = ""
    arrived: datetime | None = None
    by_game_master: bool = False
    answers_may_pass: bool = False
    """Whether a packet that only answers offers may count as the power's packet for the round."""


BY_BOT: Final = Entry()
Message = tuple[tuple[str, ...] | None, str]
"""Its audience and its text."""
Said = Sequence[Message]


class Filing(NamedTuple):
    receipt: Receipt
    events: list[ev.Event]
    packet: ev.PacketFiled | None = None


def file_packet(
    state: State,
    secret: bytes,
    power: str,
    body: str,
    now: datetime,
    *,
    turn: int | None = None,
    press_sent: Callable[[], Said] = tuple,
    entry: Entry = BY_BOT,
) -> Filing:
    """Apply a packet with no header to the state. A refused one leaves the state as it was.

    `press_sent` gives what the power has sent this turn. A corrected packet repeats its press,
    which must not go out twice.
    """
    receipt = Receipt(accepted=False, power=power, turn=state.public.turn)
    turn = receipt.turn if turn is None else turn
    if reason := _refusal(state, power, turn):
        receipt.errors = [Remark(0, reason)]
        return Filing(receipt, [])
    reading = read_packet(body, vocabulary(state), turn)
    receipt.orders = [line.text for line in reading.lines]
    receipt.lines = [(line.number, line.turn) for line in reading.lines]
    receipt.tested = reading.tested
    receipt.errors = [Remark(error.line, error.message) for error in reading.errors]
    receipt.errors += _timing_errors(state, power, reading)
    if reading.deals and power != REFEREE:
        receipt.errors += [Remark(*error) for error in offers.deal_errors(state, power, reading)]
    press = {n.number: _message(power, n.order) for n in reading.at_once if type(n.order) is Press}
    repeats: set[Message] = set()
    if press:
        sent = press_sent()
        repeats.update(sent if reading.turns else ())
        new = {number: said for number, said in press.items() if said not in repeats}
        receipt.errors += _press_errors(sent, new)
    if receipt.errors:
        receipt.errors.sort(key=lambda error: error.line)
        return Filing(receipt, [])
    receipt.accepted = True
    receipt.warnings = [
        Remark(line.number, warning)
        for line in reading.lines
        for warning in figure_warnings(state, power, line.order)
    ]
    is_now = turn == state.public.turn
    if is_now and entry.answers_may_pass and offers.stands_for_pass(state, power, reading):
        reading = reading._replace(turns=(turn,))
        receipt.warnings.append(Remark(0, _ONLY_ANSWERS))
    recorder = Recorder(state)
    # Every packet is opened at the game's end, and private press never is.
    text = without_private_press(body) if press else body
    packet = _record_packet(recorder, receipt, reading, text, secret, now, entry)
    _record_deals(recorder, receipt, reading, packet, entry)
    _record_press_and_wait(recorder, reading, receipt, repeats, entry)
    return Filing(receipt, recorder.events, packet)


def _record_packet(
    recorder: Recorder,
    receipt: Receipt,
    reading: Reading,
    text: str,
    secret: bytes,
    now: datetime,
    entry: Entry,
) -> ev.PacketFiled | None:
    """The orders and any answer, each followed by its public commitment."""
    state, power = recorder.state, receipt.power
    salt = dice.packet_salt(secret, power, state.public.round.seq)
    committed = dice.commitment(salt, text)
    public = ev.PacketCommitted(power, committed, (), timestamp(state, now), entry.by_game_master)
    # The referee's own dice are no player's, and a host who plays needs no telling.
    at_terminal = entry.channel == "terminal" and power not in (REFEREE, state.terms.host)
    arrived = timestamp(state, entry.arrived) if entry.arrived else ""
    packet = None
    if reading.turns:
        filed = ev.PacketFiled(power, text, salt, (), (), "", at_terminal, entry.channel, arrived)
        packet = _record_orders(recorder, receipt, reading, filed)
        recorder.emit(replace(public, turns=reading.turns), _RULE)
    for given in answers_in(reading):
        if question := state.open_question():
            value = read_answer(vocabulary(state), question, given.value)
            answer = ev.AnswerFiled(
                power, text, salt, question.seq, value, "", at_terminal, entry.channel, arrived
            )
            recorder.emit(replace(answer, audience=only(power)), "order.ask")
            recorder.emit(public, "order.ask")
            receipt.answers = True
    if recorder.events:
        receipt.commitment, receipt.salt = committed, salt
    return packet


def _message(power: str, press: Press) -> Message:
    return None if press.to == "all" else only(power, press.to, *press.also), press.text


def _record_deals(
    recorder: Recorder,
    receipt: Receipt,
    reading: Reading,
    packet: ev.PacketFiled | None,
    entry: Entry,
) -> None:
    """Offers and answers reach the other party at once."""
    state, power = recorder.state, receipt.power
    if not (reading.deals or state.private[power].deals or state.public.pacts):
        return
    if packet:
        offers.pass_on_offers(recorder, packet)
    receipt.replies, warnings = offers.record_replies(
        recorder, power, reading, entry.by_game_master
    )
    lines = [*reading.lines]
    accepts = any(isinstance(line.order, Accept) for line in reading.deals)
    if accepts and (turn := state.public.turn) not in reading.turns:
        # A pact that is accepted by itself may forbid an order that is on file.
        on_file = (item for item in read_items(state, turn) if item.power == power)
        lines += [ReadLine(0, turn, item.text, item.order) for item in on_file]
    warnings += breach_warnings(state, power, lines)
    receipt.warnings += [Remark(*warning) for warning in warnings]


def _press_errors(sent: Said, new: dict[int, Message]) -> list[Remark]:
    """At the first line that would pass the limit."""
    characters = sum(len(text) for _, text in sent)
    for messages, (number, (_, text)) in enumerate(new.items(), len(sent) + 1):
        characters += len(text)
        if messages > MOST_MESSAGES or characters > MOST_CHARACTERS:
            limit = f"{MOST_MESSAGES} messages or {MOST_CHARACTERS:,} characters of press"
            return [Remark(number, f"This is over the limit of {limit} in a turn.")]
    return []


def _refusal(state: State, power: str, turn: int) -> str:
    public = state.public
    if public.ending:
        votes = (
            f" To vote, send `agree e{seq}` or `object e{seq}` with no orders."
            for seq, proposal in public.round.proposals.items()
            if power in proposal.voters
        )
        return "The game is over." + "".join(votes)
    if state.terms.pace == "action":
        return "This game is recorded at a table, line by line, so it takes no packets."
    if power != REFEREE and not public.seats[power].playing:
        return f"{state.rules.name(power)} is out of the game."
    if public.round.frozen:
        return "This round is to be run again with the packets that it had, and takes no new ones."
    if turn < public.turn:
        return f"These orders are stale: they are for turn {turn}, and it is turn {public.turn}."
    return ""


def _timing_errors(state: State, power: str, reading: Reading) -> Iterator[Remark]:
    """Readable lines that the game cannot take just now."""
    public, limit = state.public, state.terms.turn_limit
    if public.round.beacon_round and is_for_this_round(state, reading):
        yield Remark(0, _LOCKED if public.turn else _SET_UP_LOCKED)
        return
    for line in reading.lines if power == REFEREE else reading.at_once:
        if isinstance(line.order, Answer):
            if fault := _answer_error(state, power, line.order):
                yield Remark(line.number, fault)
        elif power == REFEREE:
            yield Remark(line.number, "The referee files only answers.")
        elif isinstance(line.order, Press) and line.turn > (now := max(1, public.turn)):
            yield Remark(line.number, f"Press goes out at once: file it for turn {now}.")
    if len(reading.at_once) > 1 and len(answers_in(reading)) > 1:
        yield Remark(0, "One question is open at a time, so a packet holds one answer.")
    if public.round.asked and public.turn in reading.turns:
        stopped = f"turn {public.turn}" if public.turn else "the set-up"
        yield Remark(0, f"A question has stopped {stopped}, which takes only its answer.")
    if (last := max(reading.turns, default=0)) > limit > 0:
        yield Remark(0, f"The game ends with turn {limit}, so no orders are taken for later ones.")
    elif last > public.turn + FURTHEST_AHEAD:
        yield Remark(0, f"Orders can be filed up to {FURTHEST_AHEAD} turns ahead.")


def is_for_this_round(state: State, reading: Reading) -> bool:
    """Whether a packet holds more than press and orders for later turns."""
    return state.public.turn in reading.turns or reading.acts_on_round


def answers_in(reading: Reading) -> list[Answer]:
    return [line.order for line in reading.at_once if isinstance(line.order, Answer)]


def _answer_error(state: State, power: str, answer: Answer) -> str:
    question = state.open_question()
    if not question or question.power != power:
        return "No question is open for you."
    if answer.question != question.seq:
        return f"The open question is e{question.seq}, not e{answer.question}."
    try:
        read_answer(vocabulary(state), question, answer.value)
    except OrderError as error:
        return str(error)
    return ""


def read_answer(words: Vocabulary, question: Question, value: str) -> str:
    """An answer in standard spelling."""
    if question.kind == "dice":
        faces = re.split(r"(?:[\s,+]|and)+", value.strip(" ."))
        if len(faces) != question.count or not all(face in tuple("123456") for face in faces):
            raise OrderError(f"Give {question.count} dice, each from 1 to 6, with spaces between.")
        return " ".join(faces)
    if question.kind == "card":
        for card in question.options:
            if card.casefold() == " ".join(value.casefold().strip(" .").split()):
                return card
        raise OrderError(f"'{value}' cannot be drawn here.{suggest(value, question.options)}")
    choice = parse_choice(question.kind, value, words)
    if choice.word == "ask":
        raise OrderError(f"Choose one of: {'; '.join(question.options)}.")
    return spell_choice(question.kind, choice, words)


def _record_orders(
    recorder: Recorder, receipt: Receipt, reading: Reading, filed: ev.PacketFiled
) -> ev.PacketFiled:
    state, power = recorder.state, filed.power
    for turn in reading.turns:
        if earlier := state.private[power].packets.get(turn):
            repeated = {line.text for line in reading.queued if line.turn == turn}
            done = {*earlier.begun, *offers.bound_lines(state, power, turn)}
            left = (line.text for line in earlier.lines if line.number not in done)
            receipt.dropped += [text for text in left if text not in repeated]
    filed = replace(filed, turns=reading.turns, lines=reading.queued, audience=(filed.power,))
    return recorder.emit(filed, _RULE)


def _record_press_and_wait(
    recorder: Recorder,
    reading: Reading,
    receipt: Receipt,
    sent: set[Message],
    entry: Entry,
) -> None:
    """Press goes out at once, and `wait` holds the open round."""
    for line in reading.at_once:
        if (
            isinstance(line.order, Wait)
            and receipt.power not in recorder.state.public.round.holding
        ):
            recorder.emit(ev.WaitRequested(receipt.power), "round.closing")
        elif isinstance(line.order, Press) and _message(receipt.power, line.order) in sent:
            receipt.warnings.append(Remark(line.number, "Not sent again: it went out earlier."))
        elif isinstance(line.order, Press):
            _send_press(recorder, line, line.order, receipt, entry)


def _send_press(
    recorder: Recorder, line: ReadLine, press: Press, receipt: Receipt, entry: Entry
) -> None:
    power = receipt.power
    if not conditions_hold(recorder.state, Item(power, line.number, line.text, press)):
        receipt.warnings.append(Remark(line.number, "Not sent: its condition does not hold."))
        return
    audience, text = _message(power, press)
    # A writer may stand in the list, so that one address serves every member of a conversation.
    to, *also = [reader for reader in (press.to, *press.also) if reader != power] or [power]
    sent = ev.PressSent(power, to, text, entry.by_game_master, tuple(also), audience=audience)
    recorder.emit(sent, "order.press")
    seats, name = recorder.state.public.seats, recorder.state.rules.name
    bots = [name(reader) for reader in sent.readers if reader in seats and seats[reader].bot]
    if bots and entry.channel:
        text = f"Bots do not read press. To deal with {listed(bots)}, offer a `trade` or a `pact`."
        receipt.warnings.append(Remark(line.number, text))
