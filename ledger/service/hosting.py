"""What a host who plays may not do alone. What they may see is `LedgerReader.effective_viewer`."""

from datetime import timedelta

from msgspec.structs import replace

from ledger.engine import rounds
from ledger.engine.receipts import Receipt, Remark
from ledger.engine.rounds import VOTING_RULE
from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.service.clock.timing import running_state, unlocked_state
from ledger.service.reading.moments import find_player
from ledger.service.reading.queries import LedgerReader
from ledger.service.rulings.recorder import checked_reason
from ledger.service.transactions import Transaction
from ledger.util.deadlines import parse_interval
from ledger.util.errors import LedgerError

SHORTEST_NEW_DEADLINE = timedelta(hours=48)


def unseal(transaction: Transaction, reason: str) -> None:
    game = transaction.game
    if not running_state(transaction).terms.host:
        raise LedgerError(f"You do not play in {game}, so nothing is hidden from you.")
    if transaction.ledger.is_unsealed(game):
        raise LedgerError(f"{game} is unsealed already.")
    transaction.record(ev.GameUnsealed(checked_reason(reason)), VOTING_RULE)


def require_own_seat(ledger: LedgerReader, game: str, power: str) -> None:
    if not (host := ledger.terms(game).host):
        return
    if power.lower() == REFEREE or find_player(ledger.store.state(game, 1), power) != host:
        raise LedgerError(f"You play {host} in {game}, so you cannot file for another power.")


def force_needs_votes(transaction: Transaction) -> bool:
    state = running_state(transaction)
    is_early = not state.public.round.beacon_round and not rounds.is_due(state, transaction.now)
    return bool(state.terms.host) and is_early


def shortest_extension(state: State) -> timedelta:
    """A short deadline, where there was none, would force the round with no vote."""
    is_new = state.terms.host and not state.public.round.deadline
    return SHORTEST_NEW_DEADLINE if is_new else timedelta()


def check_extension(transaction: Transaction, by: str) -> None:
    if shortest_extension(unlocked_state(transaction)) > parse_interval(by):
        hours = SHORTEST_NEW_DEADLINE // timedelta(hours=1)
        raise LedgerError(
            f"You play in {transaction.game}, so a deadline that you add must leave {hours} hours."
            " To close the round sooner, propose that to the others.",
            at_terminal=f"Use `supremacy advance {transaction.game} --force`.",
        )


def without_secrets(ledger: LedgerReader, receipt: Receipt) -> Receipt:
    """For another power's packet that is typed at the host's terminal: only how it was read."""
    if not _is_anothers(ledger, receipt):
        return receipt
    told = redacted(ledger, receipt)
    return replace(told, orders=receipt.orders, lines=receipt.lines, errors=receipt.errors)


def redacted(ledger: LedgerReader, receipt: Receipt) -> Receipt:
    """For a packet that the host has not read: only whether it was taken."""
    if not _is_anothers(ledger, receipt):
        return receipt
    remarks = [Remark(0, "The host plays in this game, so only the player is told the rest.")]
    return Receipt(
        accepted=receipt.accepted,
        game=receipt.game,
        power=receipt.power,
        turn=receipt.turn,
        filed=receipt.filed,
        warnings=remarks if receipt.accepted else [],
        errors=[] if receipt.accepted else remarks,
    )


def _is_anothers(ledger: LedgerReader, receipt: Receipt) -> bool:
    return bool(receipt.game) and ledger.confined_to(receipt.game) not in ("", receipt.power)
