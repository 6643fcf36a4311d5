"""Reading a ruling's words, and the rulings on Fortuna and the game's end."""

import shlex
from collections.abc import Callable, Sequence

from ledger.engine.seating import read_entrant
from ledger.game import events as ev
from ledger.game.ruleset import money
from ledger.game.track import nearest_price, space_of
from ledger.orders import slots, vocabulary
from ledger.orders.cursor import Cursor
from ledger.orders.transcripts.forms import Ruling, TranscriptLine
from ledger.orders.transcripts.spelling import spell_line
from ledger.orders.words import MAX_LINE_LENGTH, check_length, split_words
from ledger.rules import fortuna
from ledger.rules.endings import ending
from ledger.service.access import invitations, seats
from ledger.service.clock import absences
from ledger.service.people import choosing
from ledger.service.rulings import amendments, holdings, officers, players, results
from ledger.service.rulings.recorder import (
    Answers,
    Outcome,
    RulingRecorder,
    record_ruling,
    require_running,
)
from ledger.service.transactions import Transaction
from ledger.util.errors import LedgerError, suggest

_LONGEST = 20_000
_AFTER_THE_END = ("dismiss", "result")
NOT_ON_THE_POSITION = ("replace", "relink", *_AFTER_THE_END)


def read_words(written: str | Sequence[str], *, read_files: bool = True) -> list[str]:
    """A ruling's words, the first of which is a known verb in lower case."""
    verb, *rest = (_split(written) if isinstance(written, str) else list(written)) or [""]
    if not rest and len(verb.split()) > 1:
        verb, *rest = _split(verb)
    if not all(word.isprintable() for word in rest):
        raise LedgerError("The ruling has characters that cannot be printed.")
    verb, verbs = verb.lower(), [*_READERS, "set", "replace", "relink"]
    if verb not in verbs:
        hint = suggest(verb, verbs) or f" Choose from {', '.join(verbs)}."
        raise LedgerError(f"'{verb:.40}' is not a kind of ruling.{hint}")
    if not read_files and verb == "set" and amendments.names_a_file(rest):
        raise LedgerError("Write each change as KEY=VALUE, as in set units.tank.price=300.")
    return [verb, *rest]


def make_ruling(
    transaction: Transaction, words: Sequence[str], reason: str, answers: Answers
) -> Outcome:
    with record_ruling(transaction, reason, answers) as recorder:
        _enter_as_line(recorder, words)
        apply_ruling(recorder, words)
        if recorder.new_player:
            absences.vacate(transaction, recorder.new_player[0])
            _seat_new_player(transaction, recorder.outcome, *recorder.new_player)
        if recorder.invited:
            invitations.invite(transaction.store, recorder.game, recorder.invited)
    return recorder.outcome


def _seat_new_player(
    transaction: Transaction, outcome: Outcome, power: str, who: str | None
) -> None:
    store, player = transaction.store, seats.Player(None)
    if who:
        # Where the host plays, the votes are in by now, and nobody can be asked who is meant.
        choose = choosing.choose_or_add if transaction.state.terms.host else choosing.choose
        chosen = choose(store, read_entrant(who))
        player = seats.Player(chosen.address, person=chosen.person.id)
        outcome.player = chosen.sentence(transaction.state.rules.name(power))
    outcome.key = seats.hand_over(store, transaction.game, power, player)


def _enter_as_line(recorder: RulingRecorder, words: Sequence[str]) -> None:
    """At the action pace, a ruling on the position is a line of the transcript like any other."""
    state = recorder.state
    if state.terms.pace == "action" and words[0] not in NOT_ON_THE_POSITION:
        if not state.public.turn and words[0] not in ("set", "end"):
            raise LedgerError("The set-up comes first. Record 'setup'.")
        if words[0] == "set":
            words = ["set", *amendments.as_settings(state.rules, words[1:])]
        quoted = (f'"{word}"' if " " in word else word for word in words)
        line = TranscriptLine(Ruling(" ".join(quoted), recorder.reason))
        text = spell_line(line, vocabulary(state))
        if len(text) > MAX_LINE_LENGTH:
            raise LedgerError(
                f"At a table, a ruling and its reason must fit a line of {MAX_LINE_LENGTH:,}"
                " characters. Make it in several parts."
            )
        recorder.emit(ev.LineEntered(text, audience=()), "table.lines")


def apply_ruling(recorder: RulingRecorder, words: Sequence[str]) -> None:
    """Emit a ruling's events, in memory."""
    verb, *rest = words
    wait = recorder.state.public.round
    if verb not in _AFTER_THE_END:
        require_running(recorder.game, recorder.state)
    if wait.beacon_round and not wait.frozen and verb not in ("end", *_AFTER_THE_END):
        raise LedgerError(
            "The round is locked, and its dice may be known by now, so it is played as it stands."
            " Rule once it has been played."
        )
    if verb == "set":
        amendments.change_rules(recorder, rest)
    elif verb == "replace":
        players.replace_player(recorder, rest)
    elif verb == "relink":
        players.relink(recorder, rest)
    else:
        check_length(text := " ".join(words))
        line = Cursor(text, vocabulary(recorder.state))
        line.expect(verb)
        _READERS[verb](recorder, line)


def _split(text: str) -> list[str]:
    """Only double quotes group words: names have apostrophes, and paths backslashes."""
    if len(text) > _LONGEST:
        raise LedgerError(f"A ruling is at most {_LONGEST:,} characters long.")
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    try:
        return list(lexer)
    except ValueError:
        raise LedgerError("A quotation mark is not closed.") from None


def _enter_fortuna(recorder: RulingRecorder, line: Cursor) -> None:
    state = recorder.state
    card = _read_card(line, list(fortuna.full_deck(state)))
    line.accept("in")
    area = "" if card == fortuna.CALM else line.name(slots.AREA)
    line.finish()
    if area and not state.rules.board.is_land(area):
        raise LedgerError(f"Fortuna strikes territories, and {area} is a sea.")
    if area and area not in fortuna.exposed(state, card):
        recorder.warn(f"As {area} stands now, this card would strike nothing there.")
    if state.public.fortuna_entered:
        recorder.warn(f"This replaces the {state.public.fortuna_entered[0]} entered before.")
    where = f" in {area}" if area else ""
    recorder.announce(f"open the next Stage 1 with a Fortuna card: {card}{where}", "ruling.fortuna")
    recorder.emit(ev.FortunaEntered(card, area), "ruling.fortuna")


def _read_card(line: Cursor, cards: list[str]) -> str:
    for card in sorted(cards, key=len, reverse=True):
        words = split_words(card)
        if line.words[line.at : line.at + len(words)] == words:
            line.at += len(words)
            return card
    raise LedgerError(f"Name a Fortuna card: {', '.join(cards)}.")


def _set_price(recorder: RulingRecorder, line: Cursor) -> None:
    rules = recorder.state.rules
    resource = line.name(slots.RESOURCE, leading=True)
    line.accept("at", "to", "is", "=")
    price = line.money()
    line.finish()
    recorder.require_no_question()
    if price not in rules.market.track:
        near = nearest_price(rules, price)
        raise LedgerError(
            f"The track has no space for {money(price)}. The nearest is {money(near)}."
        )
    recorder.announce(f"set the price of {resource} to {money(price)}", "ruling.holdings")
    recorder.emit(ev.MarketReset({resource: space_of(rules, price)}, price), "ruling.holdings")


def _end(recorder: RulingRecorder, line: Cursor) -> None:
    line.finish()
    if not recorder.state.public.turn:
        raise LedgerError("The set-up is not finished, so there is nothing to score.")
    recorder.announce("end the game", "ruling.ending")
    recorder.emit(ending(recorder.state, "ruling"), "ruling.ending")
    if recorder.state.public.stage_seq:
        recorder.emit(ev.StageClosed(), "ruling.ending")
    recorder.emit(ev.TurnEnded(), "ruling.ending")
    recorder.emit(ev.SecretRevealed(recorder.secret.hex()), "ruling.ending")


def _dismiss(recorder: RulingRecorder, line: Cursor) -> None:
    line.finish()
    recorder.announce("change nothing", "ruling.dismissal")


_READERS: dict[str, Callable[[RulingRecorder, Cursor], None]] = {
    "give": holdings.give,
    "take": holdings.take,
    "count": holdings.recount,
    "price": _set_price,
    "control": holdings.control,
    "officer": officers.correct_officer,
    "fortuna": _enter_fortuna,
    "end": _end,
    "dismiss": _dismiss,
    "result": results.amend_result,
}
