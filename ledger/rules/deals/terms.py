"""A deal's terms: from an order and back, when two are the same, and which are impossible."""

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache

from msgspec.structs import replace

from ledger.game.deals import Deal, Thing, Things
from ledger.game.state import State
from ledger.orders.forms import Pact, Trade
from ledger.rules.economy.trades import PROPERTY_RULE
from ledger.rules.table import Lapse

Proposal = Trade | Pact

MOST_DEALS = 100
"""The offers and open deals that one power may have agreed to at a time."""
_KEYS_KEPT = 4096  # Lines are paired with their offers as each stage opens.

OFFERS_RULE, DEBTS_RULE, PACTS_RULE = "deals.offers", "deals.debts", "deals.pacts"


def deal_of(number: int, power: str, order: Proposal, turn: int) -> Deal:
    if isinstance(order, Trade):
        give, get = _dated(order.give, turn), _dated(order.get, turn)
        return Deal(
            number, "trade", power, order.partner, turn, give, get, order.stage, order.on_capture
        )
    deal = Deal(number, "pact", power, order.partner, turn, until=order.until, secret=order.secret)
    return replace(deal, exceptions=tuple(sorted({*order.exceptions})), forfeit=order.forfeit)


@lru_cache(maxsize=_KEYS_KEPT)
def _dated(things: Things, turn: int) -> Things:
    """What is due in the turn of the deal itself changes hands as it is made."""
    return tuple(replace(thing, turn=0) if 0 < thing.turn <= turn else thing for thing in things)


def trade_of(deal: Deal, party: str) -> Trade:
    partner = deal.other(party)
    return Trade(partner, deal.given_by(party), deal.given_by(partner), deal.stage, deal.on_capture)


def order_of(deal: Deal, party: str) -> Proposal:
    """The line with which a party would offer or match a deal."""
    if deal.kind == "trade":
        return trade_of(deal, party)
    return Pact(deal.other(party), deal.until, deal.exceptions, deal.forfeit, deal.secret)


def key_of(deal: Deal, party: str) -> Hashable:
    """Equal for deals with the same terms. Each side may choose its own areas for vehicles."""
    partner, give, get = deal.partner, deal.give, deal.get
    if party != deal.power:
        partner, give, get = deal.power, get, give
    if deal.kind == "pact":
        return partner, deal.until, deal.exceptions, deal.forfeit, deal.secret
    return partner, _totals(give), _totals(get), deal.stage, deal.on_capture


@lru_cache(maxsize=_KEYS_KEPT)
def key_of_line(order: Proposal, turn: int) -> Hashable:
    return key_of(deal_of(0, "", order, turn), "")


@lru_cache(maxsize=_KEYS_KEPT)
def _totals(things: Things) -> Hashable:
    counts: Counter[tuple[str, int]] = Counter()
    for thing in things:
        counts[thing.name, thing.turn] += thing.count
    return frozenset(counts.items())


def impossibility(state: State, power: str, order: Proposal, turn: int) -> Lapse | None:
    """Why nobody could make this deal in that turn, whatever they held."""
    if order.partner == power:
        return Lapse("you cannot make a deal with yourself", OFFERS_RULE)
    if order.counters and not state.rules.options.offers:
        return switched_off("answering offers by number", "offers", OFFERS_RULE)
    if isinstance(order, Pact):
        if not state.rules.options.pacts:
            return switched_off("pacts", "pacts", PACTS_RULE)
        return _past(order.until, turn, PACTS_RULE)
    for giver, things in ((power, order.give), (order.partner, order.get)):
        named: set[str] = set()
        for thing in things:
            if thing.sort in ("company", "territory") and thing.name in named:
                return Lapse(f"{thing.name} is named twice", PROPERTY_RULE)
            named.add(thing.name)
            if fault := _untradable(state, giver, thing) or _mistimed(state, thing, turn):
                return fault
    return None


def switched_off(what: str, option: str, rule: str) -> Lapse:
    return Lapse(f"this game is played without {what} (options.{option})", rule)


def _past(named: int, turn: int, rule: str) -> Lapse | None:
    if named >= turn:
        return None
    return Lapse(f"turn {named} is past: the deal would be made in turn {turn}", rule)


def _mistimed(state: State, thing: Thing, turn: int) -> Lapse | None:
    if thing.turn in (0, turn):
        return None
    if not state.rules.options.trades_over_time:
        return switched_off("trades over time", "trades_over_time", DEBTS_RULE)
    if thing.turn > (last := state.terms.turn_limit) > 0:
        reason = f"the game ends with turn {last}, so nothing can fall due on turn {thing.turn}"
        return Lapse(reason, DEBTS_RULE)
    return _past(thing.turn, turn, DEBTS_RULE)


def _untradable(state: State, giver: str, thing: Thing) -> Lapse | None:
    rules, name = state.rules, thing.name
    if thing.sort == "unit" and rules.units[name].branch != "vehicle":
        return Lapse("of the pieces on the board, only vehicles can be traded", "market.trades")
    if thing.sort == "card" and rules.cards[name].deck == "services":
        return Lapse("services cards cannot be traded", "market.trades")
    if thing.sort in ("company", "territory") and not rules.options.property_trades:
        return switched_off("trades of companies and territories", "property_trades", PROPERTY_RULE)
    if thing.sort == "territory" and not rules.board.is_land(name):
        return Lapse(f"{name} is a sea, which nobody can own", PROPERTY_RULE)
    if thing.sort == "territory" and rules.board.areas[name].home == giver:
        return Lapse(f"{rules.name(giver)} cannot give away its own home, {name}", PROPERTY_RULE)
    return None
