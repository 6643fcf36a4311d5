"""Luck with the decks: searches, agents and weapons, and Fortuna."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean

from ledger.game import events as ev
from ledger.game.state import REFEREE, State
from ledger.rules.decks import card_deck, resource_deck
from ledger.rules.fortuna import (
    CALM,
    disease_damage,
    exposed,
    full_deck,
    mean_damage,
    unturned_cards,
)
from ledger.rules.war.combat import value_of
from projections.story.luck.outcomes import Outcome


def search(view: State, event: ev.SearchEnded) -> Iterator[Outcome]:
    """With k wanted cards among n, a search takes (n + 1) / (k + 1) cards on average."""
    rules, deck = view.rules, _resource_deck(view, event.power)
    if event.target in rules.weapons:
        kind, wanted = "research", deck.count(rules.weapons[event.target].card)
    else:
        companies = [rules.board.companies[card] for card in deck if card in rules.board.companies]
        kind = "prospecting"
        wanted = sum(
            company.resource == event.target
            and company.area not in view.public.nuked
            and view.public.control.get(company.area, event.power) == event.power
            for company in companies
        )
    if wanted and event.cards:
        # A search that was given up still has the rest of the deck to expect.
        expected = (len(deck) + 1 if event.found else event.cards) / (wanted + 1)
        saved = (expected - event.cards) * rules.search.card_price
        yield Outcome(event.seq, kind, event.power, expected, event.cards, saved)


def _resource_deck(view: State, power: str) -> list[str]:
    """A player cannot see rivals' companies, so takes them to hold those in their territories."""
    deck = resource_deck(view)
    if REFEREE in view.private:
        return deck
    companies, control = view.rules.board.companies, view.public.control
    unseen = set(view.terms.players) - view.private.keys()
    return [c for c in deck if c not in companies or control.get(companies[c].area) not in unseen]


def draw(view: State, event: ev.CardGained) -> Iterator[Outcome]:
    """All cards count alike at Détente, so the money is what a warlord or pirate would pay."""
    cards = view.rules.cards
    if not (drawn := cards.get(event.card)):  # A table's recorder has not seen it.
        return
    deck = [cards[name] for name in card_deck(view, drawn.deck)]
    if not event.turn:  # The set-up deals one of each suit.
        deck = [card for card in deck if card.suit == drawn.suit]
    gain = drawn.neutral.pays - fmean(card.neutral.pays for card in deck)
    expected = fmean(card.points for card in deck)
    money = gain if view.rules.uses("warlords") else None
    yield Outcome(event.seq, "cards", event.power, expected, drawn.points, money)


def fortuna_card(view: State, event: ev.FortunaTurned) -> Iterator[Outcome]:
    """What each power had to expect of the card, its territory and its dice together."""
    if event.entered:
        deck = Counter([event.card])
    else:
        deck = Counter(unturned_cards(view) or full_deck(view))
    strikes = dict.fromkeys(view.playing(), 0.0)
    damage = dict(strikes)
    for card, copies in deck.items():
        if event.entered:
            areas = [event.area] if event.area else []
        else:
            areas = [] if card == CALM else exposed(view, card)
        for area in areas:
            chance, power = copies / deck.total() / len(areas), view.holder(area)
            strikes[power] += chance
            damage[power] += chance * mean_damage(view, card, power, area)
    struck = view.holder(event.area) if event.area else ""
    for power, expected in strikes.items():
        yield Outcome(event.seq, "fortuna", power, expected, power == struck, damage[power])


def fortuna_damage(
    view: State, event: ev.EarthquakeStruck | ev.DiseaseStruck | ev.RevoltFought
) -> Iterator[Outcome]:
    damage = value_of(view.rules, event.lost)
    if isinstance(event, ev.EarthquakeStruck) and event.paid:
        damage += event.damage
    elif isinstance(event, ev.DiseaseStruck):
        damage = disease_damage(view.rules, event.lost, event.disabled)
    yield Outcome(event.seq, "fortuna", event.power, 0, 0, -damage, tries=0)
