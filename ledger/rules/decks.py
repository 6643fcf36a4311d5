"""What is left in each deck: its cards, less those that someone holds."""

from ledger.game import events as ev
from ledger.game.accounts import BANK, hand, move, pay
from ledger.game.state import State
from ledger.rules.table import Table


def resource_deck(state: State) -> list[str]:
    held = {company for private in state.private.values() for company in private.companies}
    companies = [company for company in state.rules.board.companies if company not in held]
    others = [card for card, copies in state.rules.search.cards.items() for _ in range(copies)]
    return companies + others


def card_deck(state: State, deck: str) -> list[str]:
    """The `services` or the `weapons` deck."""
    left = {name: card.copies for name, card in state.rules.cards.items() if card.deck == deck}
    hands = [private.hand for private in state.private.values()]
    for held in (*hands, *state.public.arsenals.values()):
        for name, count in held.items():
            if name in left:
                left[name] -= count
    return [name for name, count in left.items() for _ in range(count)]


def deal(table: Table, power: str, deck: str, rule: str, suit: str = "", cost: int = 0) -> None:
    """Draw one card into a hand, in secret. An empty deck gives nothing and charges nothing."""
    cards = table.rules.cards
    names = (n for n, card in cards.items() if card.deck == deck and suit in ("", card.suit))
    left = [name for name in card_deck(table.state, deck) if not suit or cards[name].suit == suit]
    card = table.draw(power, deck, left, hidden=True, names=names)
    if card:  # The postal rules bar its sale in the same stage.
        table.tally["built", power, card] += 1
    if left:
        # A preview draws no card, but pays for it.
        gained = move({card: 1} if card else {}, BANK, hand(power))
        transfers = gained + pay(power, cost)
        table.emit(
            ev.CardGained(power, card or "", cost, audience=(power,), transfers=transfers), rule
        )
