"""What is left in each deck: its cards, less those that someone holds."""

from collections import Counter
from collections.abc import Iterable

from ledger.game import events as ev
from ledger.game.accounts import BANK, Counts, hand, move, pay
from ledger.game.ruleset import UNSEEN
from ledger.game.state import State
from ledger.rules.table import Lapse, Pick, Table


def resource_deck(state: State) -> list[str]:
    held = set[str]().union(*[private.companies for private in state.private.values()])
    companies = [company for company in state.rules.board.companies if company not in held]
    return companies + one_by_one(state.rules.search.cards)


def card_deck(state: State, deck: str) -> list[str]:
    """The `services` or the `weapons` deck."""
    left = state.rules.decks[deck].copy()
    hands = [private.hand for private in state.private.values()]
    for held in (*hands, *state.public.arsenals.values()):
        for name, count in held.items():
            if name in left:
                left[name] -= count
    return one_by_one(left)


def one_by_one(copies: Counts) -> list[str]:
    cards: list[str] = []
    for name, count in copies.items():
        for _ in range(count):
            cards.append(name)
    return cards


def deal(table: Table, power: str, deck: str, rule: str, suit: str = "", cost: int = 0) -> None:
    """Draw one card into a hand, in secret. An empty deck gives nothing and charges nothing."""
    names, left = list(table.rules.decks[deck]), card_deck(table.state, deck)
    if suit:
        names = [name for name in names if table.rules.cards[name].suit == suit]
        left = [name for name in left if name in names]
    if table.hidden_from_recorder:
        left = left if len(left) > _unseen_of(table.state, deck) * (not suit) else []
        card = _dealt_at_table(table, power, deck, left, names) or f"unseen {suit or deck}"
    else:
        card = table.draw(power, deck, left, hidden=True, names=names) or ""
    if card:  # The switch `limit_arms_sales` bars its sale in the same stage.
        table.tally["built", power, card] += 1
    if left:
        # A preview draws no card, but pays for it.
        gained = move({card: 1} if card else {}, BANK, hand(power))
        transfers = gained + pay(power, cost)
        table.emit(ev.CardGained(power, card, cost, audience=(power,), transfers=transfers), rule)


def _dealt_at_table(table: Table, power: str, deck: str, left: list[str], names: list[str]) -> str:
    """Empty unless the line names the card."""
    assert table.script
    card = table.script.take(names)
    if card in left:
        return table.note_draw(power, deck, Pick(card, "table"), hidden=True)
    if card:
        table.script.note(f"'{card}' is not in the {deck.capitalize()} deck now.")
    return ""


def _unseen_of(state: State, deck: str) -> int:
    hands = (private.hand.items() for private in state.private.values())
    return sum(count for held in hands for name, count in held if UNSEEN.get(name) == deck)


def unseen_for(state: State, power: str, card: str) -> str:
    """One of a power's unseen cards that could be this one, if it has any."""
    terms, held = state.rules.cards[card], state.private[power].hand
    return next((n for n in (f"unseen {terms.suit}", f"unseen {terms.deck}") if n in held), "")


def reveal(table: Table, power: str, cards: Iterable[str]) -> None:
    """At a table, a power shows these cards. Those that the books lack must be unseen ones."""
    state, rule = table.state, "table.secrets"
    for card in (Counter(filter(None, cards)) - Counter(state.private[power].hand)).elements():
        name, deck = table.rules.name(power), table.rules.deck_of(card)
        if not (unseen := unseen_for(state, power, card)):
            raise Lapse(f"{name} does not hold {card}, or an unseen card that could be it", rule)
        if card not in card_deck(state, deck):
            raise Lapse(f"{name} cannot hold {card}: every copy is known to be elsewhere", rule)
        transfers = move({unseen: 1}, hand(power), BANK) + move({card: 1}, BANK, hand(power))
        table.emit(ev.CardRevealed(power, card, audience=(power,), transfers=transfers), rule)
        if table.tally["built", power, unseen] > state.private[power].hand.get(unseen, 0):
            table.tally["built", power, unseen] -= 1
            table.tally["built", power, card] += 1
