"""What a search of the Resource deck should cost."""

from collections.abc import Collection, Sequence
from random import Random
from typing import NamedTuple

from ledger.engine.forecast.estimates import Estimate, Uncertain, percent, range_of, spell_range
from ledger.engine.forecast.market import TURNS
from ledger.engine.forecast.rivals import Rivals
from ledger.game import events as ev
from ledger.orders.forms import Order, Prospect, Research


class Search(NamedTuple):
    """The moment at which a preview turns a search's first card."""

    deck: Sequence[str]
    wanted: Collection[str]
    cash: int


def search_estimate(
    rivals: Rivals, line: int, order: Order, search: Search, ended: ev.SearchEnded
) -> Uncertain:
    assert isinstance(order, Prospect | Research)
    rules, price = rivals.rules, rivals.rules.search.card_price
    # A preview's deck still has the companies that rivals hold in secret.
    deck = [card for card in search.deck if card not in rivals.companies]
    wanted = sum(card in search.wanted for card in deck)
    budget = search.cash - (rules.weapons[order.weapon].price if isinstance(order, Research) else 0)
    budget = budget if order.limit is None else min(budget, order.limit)
    most = min(len(deck), budget // price) if price else len(deck)
    unfound, mean = 1.0, 0.0
    cards: list[int] = []
    for turned in range(most):
        mean += unfound
        unfound *= max(0, 1 - wanted / (len(deck) - turned))
        cards += [turned + 1] * (round(TURNS * (1 - unfound)) - len(cards))
    amounts = [price * count for count in cards + [most] * (TURNS - len(cards))]
    middle = round(price * mean)
    low, high = range_of(amounts, middle)
    text = f"The search should cost {spell_range(low, middle, high)}."
    if unfound >= 0.005:
        text += f" The chance that it finds a card is {percent(1 - unfound)}."
    Random(line).shuffle(amounts)  # Its luck has nothing to do with another order's.
    estimate = Estimate(line, "search", low, middle, high, text)
    return Uncertain(estimate, ended.stage, ended.cost, amounts)
