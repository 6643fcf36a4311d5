"""Broken promises, the offers that wait for a player, and what falls due next."""

from collections.abc import Iterator, Sequence

from ledger.game import events as ev
from ledger.game.accounts import Counts, plus
from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.rules.deals.debts import falling_due
from ledger.rules.economy.trades import terms
from ledger.rules.valuation import price_of
from projections.text.briefing.item import URGENT, Item, some
from projections.text.sentences.deals import kind_of
from projections.text.sentences.words import Words


def deal_items(events: Sequence[ev.Event], view: State, power: str) -> Iterator[Item]:
    told = {event.power for event in events if isinstance(event, ev.DealDefaulted)}
    for event in events:
        if news := _news(event, view, power, told):
            yield Item("news", *news)
    if not view.public.ending and view.is_playing(power):
        yield from _offers(view, power)
        yield from _dues(view, power)


def _news(event: ev.Event, view: State, power: str, told: set[str]) -> tuple[float, str] | None:
    words, supply = Words(view.rules), view.rules.market.start
    if isinstance(event, ev.DefaultAnnounced) and event.power not in told:
        return 2 * supply, f"{words.name(event.power)} defaulted on a deal"
    if not isinstance(event, ev.OfDeal):
        return None
    actor, partner = words.name(event.power), words.name(event.partner)
    is_party, is_own = power in (event.power, event.partner), event.power == power
    other = partner if is_own else actor
    match event:
        case ev.PactBroken() if is_party:
            text = f"you broke your pact with {other}" if is_own else f"{other} broke your pact"
            return 4 * supply if is_own else URGENT / 2, text
        case ev.PactBroken():
            return 2 * supply, f"{actor} broke its pact with {partner}"
        case ev.ForfeitPaid() if is_party and event.amount:
            who = f"you forfeited {money(event.amount)} to {other}"
            return 3 * supply, who if is_own else f"{other} forfeited {money(event.amount)} to you"
        case ev.DealDefaulted() if is_party:
            who = f"you defaulted, owing {other}" if is_own else f"{other} defaulted, owing you"
            return URGENT / 2, f"{who} {words.things(event.owed)}"
        case ev.DealMade(agreed=deal) if deal.kind == "pact":
            who = f"you and {other}" if is_party else f"{actor} and {partner}"
            return supply * (3 if is_party else 1), f"{who} made a pact to turn {deal.until}"
        case ev.DealPaid() if is_party and (got := event.got if is_own else event.gave):
            return 2 * supply, f"{other} paid you {words.things(got)}"
    return None


def _offers(view: State, power: str) -> Iterator[Item]:
    waiting = [d for d in view.deals(power) if d.waits_for == power]
    if names := [f"{view.rules.name(d.other(power))}'s {kind_of(d)} e{d.seq}" for d in waiting]:
        yield Item("waiting", 4 * view.rules.market.start, f"on offer to you: {some(names)}")


def _dues(view: State, power: str) -> Iterator[Item]:
    """In the turn that is to be played."""
    rules, turn = view.rules, view.public.turn
    owed: dict[bool, Counts] = {}
    for _, giver, when, things in falling_due(view, power):
        if when == turn:
            owed[giver == power] = plus(owed.get(giver == power, {}), terms(things))
    for is_own, items in owed.items():
        text = f"on turn {turn} you {'owe' if is_own else 'are owed'} {Words(rules).things(items)}"
        yield Item("waiting", URGENT / 2 if is_own else price_of(rules, items), text)
