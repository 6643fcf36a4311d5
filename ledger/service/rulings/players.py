"""The rulings that hand a seat to another person or to a bot, or back to its own player."""

from collections.abc import Sequence
from datetime import datetime

from ledger.engine import absences
from ledger.engine.new_game import bot_level, check_action_pace
from ledger.engine.rounds import ABSENCE_RULE
from ledger.engine.seating import PERSON, read_entrant
from ledger.game import events as ev
from ledger.service.reading.moments import find_player
from ledger.service.rulings.recorder import RulingRecorder
from ledger.util.deadlines import next_deadline
from ledger.util.errors import LedgerError

RULE = "ruling.players"


def replace_player(recorder: RulingRecorder, words: Sequence[str]) -> None:
    if len(words) < 2:
        raise LedgerError("Write `replace POWER WHO`, with a name, an address, `bot` or `person`.")
    state, wait = recorder.state, recorder.state.public.round
    power = find_player(state, " ".join(word for word in words[:-1] if word.lower() != "with"))
    recorder.require_playing(power)
    name, seat, level = state.rules.name(power), state.public.seats[power], bot_level(words[-1])
    who = None if level or words[-1].lower() == PERSON else words[-1]
    if level and state.terms.pace == "action":
        check_action_pace(state.terms, [power])
    if level and level == state.bot_levels().get(power):
        raise LedgerError(f"A bot already plays {name}, at the level {level}.")
    if not level:
        _check_person(recorder, power, who)
    recorder.new_player = power, who
    recorder.announce(f"hand {name} to {f'a bot ({level})' if level else 'a new player'}", RULE)
    # An answer that is in stands, as do the packets of a round that is to be run again.
    awaited = not (level or wait.asked or wait.frozen or state.terms.pace == "action")
    recorder.emit(ev.PlayerReplaced(power, bool(level), level, awaited), RULE)
    if seat.away:
        now = recorder.now.replace(microsecond=0)
        recorder.emit(absences.ending(state, power, now, by_game_master=False), ABSENCE_RULE)
    recorder.outcome.seated = "" if level else power
    if awaited:
        _give_a_whole_round(recorder, name)
    if state.public.turn in seat.commitments:
        recorder.warn(f"{name} has filed for this turn. That packet stands until it is replaced.")


def relink(recorder: RulingRecorder, words: Sequence[str]) -> None:
    """The old link works until the invitation is used, so this alone shuts nobody out."""
    if not words:
        raise LedgerError("Write `relink POWER`.")
    state = recorder.state
    power = find_player(state, " ".join(words))
    name = state.rules.name(power)
    if state.public.seats[power].bot:
        raise LedgerError(f"A bot plays {name}. To seat a person, replace it.")
    recorder.invited = power
    recorder.announce(f"give the player of {name} a new link", RULE)


def _check_person(recorder: RulingRecorder, power: str, who: str | None) -> None:
    terms, address = recorder.state.terms, who and read_entrant(who).address
    if who is not None and not address and (terms.host or not who.strip()):
        raise LedgerError(f"Write an address, or `{PERSON}` for someone who will be invited.")
    if address and (terms.parent or terms.seeded):
        raise LedgerError(
            f"{recorder.game} takes no mail. Write `{PERSON}` in place of the address."
        )
    if power == terms.host:
        raise LedgerError(f"The host sees all that {power} sees, so only a bot can take it over.")
    if terms.host and not address:  # The host may not see the key, and no mail can carry it.
        recorder.invited = power


def _give_a_whole_round(recorder: RulingRecorder, name: str) -> None:
    spec, wait = recorder.state.terms.deadline, recorder.state.public.round
    if not spec or not wait.deadline or wait.paused:
        return
    deadline = next_deadline(spec, recorder.now).isoformat(timespec="seconds")
    if datetime.fromisoformat(deadline) > datetime.fromisoformat(wait.deadline):
        reason = f"The new player of {name} gets a whole round."
        recorder.emit(ev.DeadlineMoved(deadline, reason), "round.closing")
