"""Turning a position into the events that start a game from it."""

from msgspec.structs import replace

from ledger.game import events as ev
from ledger.game.accounts import (
    BANK,
    PIECE_BOOKS,
    Transfers,
    arsenal,
    at,
    hand,
    move,
    portfolio,
    vault,
)
from ledger.game.state import REFEREE, Round, State
from ledger.positions.deals import outlasting
from ledger.rules.table import Recorder

_RULE = "setup.position"


def restate(recorder: Recorder, position: State) -> None:
    """Holdings come from the bank, so that the books balance from the first event."""
    public = position.public
    transfers: Transfers = ()
    for power, stock in public.stocks.items():
        transfers += move({item: n for item, n in stock.items() if item != "cards"}, BANK, power)
    for book in PIECE_BOOKS:
        for area, here in getattr(public, book).items():
            for owner, pieces in here.items():
                transfers += move(pieces, BANK, at(area, owner, book))
    for area, held in public.arsenals.items():
        transfers += move(held, BANK, arsenal(area))
    rest = replace(public, stocks={}, forces={}, disabled={}, stranded={}, arsenals={})
    seats = {power: replace(seat, commitments={}) for power, seat in public.seats.items()}
    # No TurnEnded will follow a position taken as Stage 7 closed.
    is_open = bool(public.stage_seq) and position.terms.pace == "action"
    turn_is_over = public.stage == 7 and not is_open
    if turn_is_over:
        seats = {power: replace(seat, bids=[], missions=[]) for power, seat in seats.items()}
    recorder.turn, recorder.stage = public.turn, public.stage
    rest = replace(rest, pacts=outlasting(position, public.pacts))
    opened = recorder.state.seq + 1 if is_open else 0
    rest = replace(rest, seats=seats, round=Round(), stage_seq=opened, ending=None, revision=0)
    recorder.emit(ev.PositionSet(rest, transfers=transfers), _RULE)
    for power in position.terms.players:
        private = position.private[power]
        transfers = move(private.vault, BANK, vault(power)) + move(private.hand, BANK, hand(power))
        transfers += move(private.companies, BANK, portfolio(power))
        own = replace(
            private, vault={}, companies={}, hand={}, packets={}, question=None, answer=None
        )
        own = replace(own, deals=outlasting(position, private.deals))
        own = replace(own, unpaid=[]) if turn_is_over else own
        recorder.emit(ev.SecretsSet(power, own, audience=(power,), transfers=transfers), _RULE)
    if tally := position.private[REFEREE].tally:
        recorder.emit(ev.TallyNoted(dict(tally), audience=()), _RULE)
