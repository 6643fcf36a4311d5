"""What is still owed under trades. Worth leaves it out, but the chances of winning count it."""

from collections import Counter
from collections.abc import Iterator
from copy import copy

from msgspec.structs import replace

from ledger.bots import PublicRecord
from ledger.bots.guessing import guess_state
from ledger.game import events as ev
from ledger.game.accounts import Counts, locate
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.rules.economy.trades import terms
from ledger.rules.valuation import price_of, worth
from ledger.util.phrases import listed

_MOST_TOLD = 3


def note_payment(record: PublicRecord, event: ev.Event) -> None:
    """A party knows what its partner paid or got, though the public record does not."""
    if isinstance(event, ev.Exchange | ev.ForfeitPaid):
        for transfer in event.transfers:
            if transfer.item == "cash":
                record.cash[locate(transfer.source).owner] -= transfer.count
                record.cash[locate(transfer.sink).owner] += transfer.count


def debts_in(view: State) -> Counter[tuple[str, str]]:
    """The value that each debtor owes each creditor, less what it is owed by that power."""
    prices: Counts = {resource: view.price(resource) for resource in RESOURCES}
    owed: Counter[tuple[str, str]] = Counter()
    for deal in view.deals():
        for debtor in deal.parties if deal.status == "open" else ():
            value = price_of(view.rules, terms(deal.owed_by(debtor)), prices)
            owed[debtor, deal.other(debtor)] += value
            owed[deal.other(debtor), debtor] -= value
    return +owed


def as_if_repaid(view: State, record: PublicRecord) -> tuple[State, PublicRecord]:
    """A view and its record with each debt settled in money, as far as its debtor's worth goes.

    The trades themselves are taken out, so that playing forward does not pay them again.
    """
    if view.public.ending or not (debts := debts_in(view)):
        return view, record
    guessed = guess_state(view, record)
    means = {debtor: max(0, worth(guessed, debtor)) for debtor, _ in debts}
    record = copy(record)
    record.cash, gains = record.cash.copy(), Counter[str]()
    for (debtor, creditor), owed in debts.items():
        means[debtor] -= (paid := min(owed, means[debtor]))
        gains.update({debtor: -paid, creditor: paid})
    record.cash.update(gains)
    private = {
        power: replace(
            part,
            vault=_with_gain(part.vault, gains[power]),
            windfall=part.windfall + gains[power],
            deals={n: d for n, d in part.deals.items() if d.status != "open" or not d.next_due},
        )
        for power, part in view.private.items()
    }
    return State(view.seq, view.terms, view.rules, view.public, private), record


def _with_gain(vault: Counts, gain: int) -> Counts:
    """What the cash does not cover is borrowed."""
    cash = vault.get("cash", 0) + gain
    changed = vault | {"cash": cash, "debt": vault.get("debt", 0) + max(0, -cash)}
    return {item: amount for item, amount in changed.items() if amount > 0}


def debts_told(view: State) -> Iterator[str]:
    """A sentence on the largest debts, if there are any."""
    name, is_over = view.rules.name, bool(view.public.ending)
    debts = [
        f"{name(debtor)} {'owed' if is_over else 'owes'} {name(creditor)} {money(value)}"
        for (debtor, creditor), value in debts_in(view).most_common(_MOST_TOLD)
    ]
    if debts and is_over:
        yield f"At the end {listed(debts)}, which counted for nothing."
    elif debts:
        yield f"Under open trades {listed(debts)}, which the chances count and worth does not."
