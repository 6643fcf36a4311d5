"""The offers and open deals in a view, and what falls due under them."""

from collections.abc import Iterator
from contextlib import suppress

from ledger.game.deals import Deal
from ledger.game.state import State
from ledger.orders import spell, vocabulary
from ledger.orders.forms import Default, Reply
from ledger.rules.deals.debts import debt_of, falling_due
from ledger.rules.deals.offers import offer_for
from ledger.rules.deals.terms import order_of
from ledger.rules.economy.trades import terms
from ledger.rules.table import Lapse
from projections.text.deals.model import DealRow, Due
from projections.text.sentences.deals import terms_of
from projections.text.sentences.words import Words


def live_deals(view: State, power: str) -> list[DealRow]:
    """A power's offers and open deals, from its view alone."""
    if view.public.ending:
        return []
    return [live_row(view, deal, power) for deal in view.deals(power)]


def dues(view: State, party: str = "") -> list[Due]:
    things = Words(view.rules).things
    return [
        Due(deal.seq, turn, giver, deal.other(giver), terms(owed), things(terms(owed)))
        for deal, giver, turn, owed in falling_due(view, party)
    ]


def deal_row(view: State, deal: Deal) -> DealRow:
    text = terms_of(deal, Words(view.rules))
    return DealRow(
        seq=deal.seq,
        kind=deal.kind,
        parties=deal.parties,
        status="offered",
        turn=deal.turn,
        terms=f"{text[0].upper()}{text[1:]}.",
        secret=deal.secret,
    )


def live_row(view: State, deal: Deal, viewer: str) -> DealRow:
    row, name = deal_row(view, deal), view.rules.name
    row.status = "open" if deal.is_binding else "offered"
    if deal.status == "open":
        row.note = f"The next part is due on turn {deal.next_due}." * bool(deal.next_due)
    elif deal.is_binding:
        row.note = f"Accepted. It takes effect as turn {deal.turn} is played."
    elif deal.is_agreed:
        row.note = f"Agreed for turn {deal.turn}, unless either takes it back."
    else:
        row.waits_for = deal.waits_for
        whom = "you" if row.waits_for == viewer else name(row.waits_for)
        row.note = f"It waits for {whom}, and lapses when turn {deal.turn} is played."
    if "conditional" in deal.consents.values():
        row.note += " It depends on a condition."
    if viewer in deal.parties:
        row.orders = [*_orders_open_to(view, viewer, deal)]
        row.line = spell(order_of(deal, viewer), vocabulary(view)) * (deal.status == "offered")
    return row


def _orders_open_to(view: State, power: str, deal: Deal) -> Iterator[str]:
    words = vocabulary(view)
    for kind in Reply.__subclasses__():
        with suppress(Lapse):
            offer_for(view, power, kind(deal.seq))
            # Whoever has a line for it takes that back, and has nothing to decline.
            if kind.answer != "declined" or power not in deal.consents:
                yield spell(kind(deal.seq), words)
    with suppress(Lapse):
        debt_of(view, power, deal.seq)
        yield spell(Default(deal.seq), words)
