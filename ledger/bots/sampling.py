"""Filling in the secrets that a view lacks at random, so that a turn can be played forward."""

from collections import Counter

from msgspec.structs import replace

from ledger.bots.guessing import guess_state, known_officers, latest_intel
from ledger.bots.public_record import PublicRecord
from ledger.bots.randomness import RandomStream
from ledger.game.accounts import Counts
from ledger.game.state import Rating, State
from ledger.rules.decks import card_deck

_CASH_DOUBT = 0.35
"""How far a guess of cash may be off, as a part of the starting cash. Wealth adds little to it."""
_SERVICES_KEPT = 3
"""A hand seldom has fewer, since a player draws one in each turn."""
_STRONGEST_KEPT = 2
"""A saboteur with more points is sent at the first chance."""


def sample_state(view: State, record: PublicRecord | None, rng: RandomStream) -> State:
    """A complete, independent state that fits the view, for playing a turn forward."""
    state = guess_state(view, record).copy()
    hidden = [power for power in view.terms.players if power not in view.private]
    for power in hidden:
        state.private[power].hand = {}
    decks = {deck: rng.shuffled(card_deck(state, deck)) for deck in view.rules.decks}
    for power in hidden:
        private = state.private[power]
        private.hand = _sample_hand(view, power, record.cards_bought[power] if record else 0, decks)
        private.officers = _sample_officers(view, power, rng)
        private.vault = _sample_vault(view, power, private.vault, rng)
    _share_deals(state)
    return state


def _sample_hand(view: State, power: str, bought: int, decks: dict[str, list[str]]) -> Counts:
    """Takes from the decks: the newest card, any weapons, and cards that were not worth playing."""
    size, services, weapons = view.stock(power, "cards"), decks["services"], decks["weapons"]
    hand = [services.pop()] if size and services else []
    hand += [weapons.pop() for _ in range(min(bought, size - _SERVICES_KEPT, len(weapons)))]

    def would_be_sent(name: str) -> bool:
        card = view.rules.cards[name]
        return card.suit == "saboteur" and card.points > _STRONGEST_KEPT

    for name in [*sorted(services, key=would_be_sent), *weapons][: size - len(hand)]:
        (services if name in services else weapons).remove(name)
        hand.append(name)
    return dict(Counter(hand))


def _sample_vault(view: State, power: str, guess: Counts, rng: RandomStream) -> Counts:
    """A battle shows only a lead in tech, so a rival may well have kept up with the viewer."""
    shown, viewers = guess.get("tech", 0), view.private.keys() & view.public.seats.keys()
    may_have_more = not latest_intel(view, power, "tech")
    tech = max([shown, *[view.tech(viewer) for viewer in viewers if may_have_more]])
    doubt = _CASH_DOUBT * view.rules.start.cash * (view.public.turn > 1 and view.is_playing(power))
    cash = guess.get("cash", 0) + doubt * (2 * rng.fraction() - 1)
    vault = guess | {"tech": tech, "cash": int(cash - (tech - shown) * view.rules.tech.price)}
    return {item: amount for item, amount in vault.items() if amount > 0}


def _share_deals(state: State) -> None:
    """Give both parties each deal that is known. Those agreed will be made, and no others."""
    known = {n: deal for private in state.private.values() for n, deal in private.deals.items()}
    for private in state.private.values():
        private.deals = {}
    for number, deal in sorted(known.items()):
        if deal.status == "open" or (deal.status == "offered" and deal.is_agreed):
            firm = replace(deal, consents=dict.fromkeys(deal.consents, "firm"))
            for party in deal.parties:
                state.private[party].deals[number] = firm


def _sample_officers(view: State, power: str, rng: RandomStream) -> dict[str, Rating]:
    """Officers that the viewer knows nothing of are put with the largest forces."""
    sizes = {area: sum(view.units(area, power).values()) for area in view.areas_of(power)}
    posts = [area for area in sizes if view.units(area, power, "army", "navy")]
    posts = sorted(posts, key=lambda area: -sizes[area]) or view.rules.board.homes(power)
    known, ratings = known_officers(view, power), {}
    surnames = [name for name, officer in view.public.officers.items() if officer.power == power]
    for number, surname in enumerate(surnames):
        offense, defense = (rng.pick(range(1, view.rules.officers.best + 1)) for _ in range(2))
        rating = known.get(surname) or Rating(offense, defense, "")
        post = rating.post if rating.post in posts else posts[number % len(posts)]
        ratings[surname] = Rating(rating.offense, rating.defense, post)
    return ratings
