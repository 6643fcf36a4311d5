"""Trying a player's orders against guessed ones, from that player's view alone.

Rivals' secrets are sampled, and the dice are the sandbox's own. Once the view has been read,
nothing hidden is within reach.
"""

from typing import NamedTuple

from msgspec.structs import replace

from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.bots.sampling import sample_state
from ledger.engine.whatif.packets import Draft, file_drafts
from ledger.engine.whatif.replay import FreshDice
from ledger.engine.whatif.spread import MOST_EVENTS, Facts, Spread, Topic, check_runs, facts_of
from ledger.game import events as ev
from ledger.game.state import PUBLIC, State
from ledger.rules.table import Table
from ledger.rules.turn import ALL_STAGES, play_stages
from ledger.service.reading.moments import find_player
from ledger.service.reading.queries import LedgerReader
from ledger.service.whatif.questions import read_draft, read_packets
from ledger.util.errors import LedgerError
from ledger.util.progress import Progress

DEFAULT_RUNS = 200


class Trial(NamedTuple):
    view: State
    power: str
    packets: dict[str, Draft]
    spread: Spread
    """Against the position now."""
    reasons: dict[Topic, str]
    """Why each line that lapsed first did so."""


def try_orders(
    ledger: LedgerReader,
    game: str,
    power: str,
    text: str | None,
    guesses: dict[str, str],
    runs: int | None = None,
    *,
    most_events: int = MOST_EVENTS,
    progress: Progress | None = None,
) -> Trial:
    """Play the rest of the turn many times. With no `text`, the packet in force is tried."""
    runs = DEFAULT_RUNS if runs is None else runs
    with ledger.store.reading():
        game = ledger.store.find_game(game)
        power = find_player(ledger.state(game, viewer=PUBLIC), power)
        view = ledger.state(game, viewer=power)
        _check_round(game, view, power)
        check_runs(runs, 1, most_events)
        record = PublicRecord(ledger.history(game, viewer=PUBLIC))
    packets = _packets(view, power, text, guesses)
    trial = Trial(view, power, packets, Spread(facts_of(view)), {})
    played = 0
    for number in range(runs):
        table = _play(trial, record, number)
        played += len(table.events)
        check_runs(runs, played // (number + 1), most_events)
        trial.spread.add(facts_of(table.state.view(power)) | _lapses(table, trial.reasons))
        if progress:
            progress(number + 1, runs)
    return trial


def _check_round(game: str, view: State, power: str) -> None:
    public = view.public
    if public.ending:
        raise LedgerError(f"{game} is over, so any of its rounds can now be played again.")
    if view.terms.pace == "action":
        raise LedgerError(f"{game} is played at a table, so it has no packet to try.")
    if not view.is_playing(power):
        raise LedgerError(f"{view.rules.name(power)} is out of the game.")
    if public.round.asked or not public.turn:
        raise LedgerError(f"The sandbox tries a round's orders, and {game} takes none just now.")


def _packets(
    view: State, power: str, text: str | None, guesses: dict[str, str]
) -> dict[str, Draft]:
    turn = view.public.turn
    readings = read_packets(view, {name: guess for name, guess in guesses.items() if guess.strip()})
    if power in readings:
        raise LedgerError(f"Guess only at the orders of {view.rules.name(power)}'s rivals.")
    if text is not None:
        readings |= read_packets(view, {power: text})
    elif turn not in view.private[power].packets:
        raise LedgerError(f"{view.rules.name(power)} has filed no orders. Give a file of them.")
    return {name: read_draft(view, name, reading) for name, reading in readings.items()}


def _play(trial: Trial, record: PublicRecord, number: int) -> Table:
    state = sample_state(trial.view, record, RandomStream(b"sandbox", number))
    _share_deals(state, trial.view, trial.power)
    file_drafts(state, trial.packets)
    table = Table(state, FreshDice(f"sandbox {number}"), can_ask=False)
    play_stages(table, ALL_STAGES[state.public.round.first_stage - 1 :], ends_turn=True)
    return table


def _share_deals(state: State, view: State, power: str) -> None:
    """Rivals know their deals with the player, and stand by their offers unless guessed not to."""
    for deal in view.private[power].deals.values():
        if (rival := deal.other(power)) in deal.consents:
            deal = replace(deal, consents=deal.consents | {rival: "firm"})
        for party in deal.parties:
            state.private[party].deals[deal.seq] = deal


def _lapses(table: Table, reasons: dict[Topic, str]) -> Facts:
    lapses: Facts = {}
    for event in table.events:
        if isinstance(event, ev.OrderLapsed):
            topic = Topic("lapse", event.power, event.text)
            lapses[topic] = "lapses"
            reasons.setdefault(topic, event.reason)
    return lapses
