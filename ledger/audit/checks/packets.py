"""Checks that a packet is stored as its player wrote it, and committed to in public."""

from collections.abc import Iterator

from ledger.audit.findings import Fault, require
from ledger.crypto import dice
from ledger.engine.deals.offers import stands_for_pass
from ledger.engine.filing import answers_in, read_answer
from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.orders import OrderError, read_packet, vocabulary
from ledger.orders.words import split_lines
from ledger.service.reading.sight import Sight

Filed = ev.PacketFiled | ev.AnswerFiled


def check_filing(state: State, event: Filed, secret: bytes | None) -> None:
    if secret is not None:
        salt = dice.packet_salt(secret, event.power, state.public.round.seq)
        require("packets", "Its salt is not the one that the secret gives.", event.salt, salt)


def check_redacted(copy: ev.Event, sight: Sight, created: ev.GameCreated) -> None:
    if created.revision:
        problem = "This game's packets hold nothing private, so none may be given as a copy."
        raise Fault("audience", problem, "a redacted copy", "the event")
    if not sight.is_over or not isinstance(copy, Filed):
        problem = "Only a packet of a finished game may be given as a redacted copy."
        raise Fault("audience", problem, f"a copy of a {copy.type}", "the event, or its hash")
    if copy.power == sight.viewer:
        problem = "The viewer's own packet is withheld."
        raise Fault("audience", problem, "a redacted copy", "the event")


def check_commitment(
    state: State, event: ev.PacketCommitted, before: ev.Event | None, view: str, is_redacted: bool
) -> bool:
    """`before` is the event just before this one, or None if that is withheld.

    False if it is a redacted copy that lacks lines, and so cannot be held to the commitment.
    """
    wait = state.public.round
    if wait.frozen:
        raise Fault("packets", "A round that is to be run again takes no packet.", event, "none")
    if not event.turns:
        require("packets", "It answers a question put to another.", event.power, wait.asked)
    elif min(event.turns) < state.public.turn + bool(wait.asked):
        raise Fault("packets", "It is for a turn that takes no orders.", event.turns, "later ones")
    if before is None and view not in (event.power, REFEREE):
        return True
    if not isinstance(before, Filed):
        found = before.type if before else "a withheld event"
        raise Fault("packets", "A commitment has no packet before it.", found, "the packet")
    turns = before.turns if isinstance(before, ev.PacketFiled) else ()
    found_facts = event.power, event.turns, event.commitment
    due = before.power, turns, dice.commitment(before.salt, before.text)
    if found_facts == due:
        return True
    if is_redacted and found_facts[:2] == due[:2] and "" in split_lines(before.text):
        return False
    problem = "The packet is not the one that the next event commits to."
    raise Fault("packets", problem, due, found_facts, at=before.seq)


def parse_mismatch(state: State, event: Filed) -> tuple[object, object] | None:
    """What is stored and what the text reads as, if they differ."""
    try:
        if isinstance(event, ev.AnswerFiled):
            stored, read = [(event.question, event.value)], list(_answers(state, event))
            return None if stored == read else (stored, read)
        return _orders_mismatch(state, event)
    except OrderError as error:
        return "a packet that was accepted", f"a refusal: {error}"


def _answers(state: State, event: ev.AnswerFiled) -> Iterator[tuple[int, str]]:
    question, words = state.open_question(), vocabulary(state)
    for given in answers_in(read_packet(event.text, words, state.public.turn, stored=True)):
        if question and given.question == question.seq:
            yield question.seq, read_answer(words.as_stored, question, given.value)


def _orders_mismatch(state: State, event: ev.PacketFiled) -> tuple[object, object] | None:
    # The header is not stored. It named this turn, or else the first that the packet is for.
    for turn in sorted({state.public.turn, min(event.turns, default=state.public.turn)}):
        reading = read_packet(event.text, vocabulary(state), turn, stored=True)
        if stands_for_pass(state, event.power, reading):
            reading = reading._replace(turns=(state.public.turn,))
        lines = reading.queued
        if not reading.errors and (reading.turns, lines) == (event.turns, event.lines):
            return None
    if reading.errors:
        raise OrderError(reading.errors[0].message)
    if lines == event.lines:
        return {"turns": event.turns}, {"turns": reading.turns}
    stored, read = set(event.lines), set(lines)
    if stored == read:
        return event.lines, lines
    return [x for x in event.lines if x not in read], [x for x in lines if x not in stored]
