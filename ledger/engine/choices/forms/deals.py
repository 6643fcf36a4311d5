"""Forms for trades, loans, pacts and answers to offers, and for arms deals with neutrals."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec.structs import replace

from ledger.engine.choices.builder import MOST_COUNT, OrderBuilder, Unavailable
from ledger.engine.choices.forms.declared import OrderForm
from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.deals import Deal
from ledger.orders import spell, vocabulary
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import (
    Accept,
    BuyArms,
    Decline,
    Default,
    Order,
    Pact,
    Reply,
    SellArms,
    Thing,
    Trade,
    Withdraw,
)
from ledger.rules.deals import debts, offers
from ledger.rules.deals.terms import order_of
from ledger.rules.economy import trades
from ledger.rules.table import Lapse
from ledger.util.forms import Option

_ON_CAPTURE = "on capture"
_TURNS_OFFERED = 20


def _thing(form: OrderBuilder, name: str, count: int = 1) -> Thing:
    rules = form.rules
    if name in rules.units:
        return Thing("unit", name, count)
    if name in rules.weapons:
        return Thing("weapon", name, count)
    if name in RESOURCES:
        return Thing("resource", name, count)
    if name in rules.board.companies or name in rules.board.areas:
        return Thing("company" if name in rules.board.companies else "territory", name)
    return Thing("card" if name in rules.cards else "prisoner", name)


def _goods_of(form: OrderBuilder, owner: str, taker: str) -> Counts:
    """What a power could hand over. A rival's hand is secret, so any card may be asked for."""
    view, rules = form.planner.view, form.rules
    goods: Counts = dict.fromkeys(RESOURCES, MOST_COUNT)
    goods |= {kind: view.stock(owner, kind) for kind in rules.weapons}
    goods |= {k: view.owned(owner, k) for k, u in rules.units.items() if u.branch == "vehicle"}
    if owner == form.power:
        cards = view.private[owner].hand
    else:
        cards = dict.fromkeys(rules.cards, int(rules.uses("unconventional")))
    goods |= {card: count for card, count in cards.items() if rules.deck_of(card) == "weapons"}
    goods |= dict.fromkeys(_property_of(form, owner), 1)
    # The other side's serving officers too, for a ransom that is agreed before the capture.
    return goods | {
        name: 1
        for name, officer in view.public.officers.items()
        if officer.captor == owner or (officer.power == taker and officer.status == "active")
    }


def _property_of(form: OrderBuilder, owner: str) -> list[str]:
    """A rival's companies are secret, so those in its territories may be asked for."""
    view, board = form.planner.view, form.board
    if not form.rules.options.property_trades:
        return []
    held = view.territories(owner)
    companies = [name for area in held for name in board.companies_in(area)]
    companies = sorted(view.private[owner].companies) if owner == form.power else companies
    return [*companies, *(area for area in held if board.areas[area].home != owner)]


def _turns(form: OrderBuilder, first: int) -> list[Option]:
    last = form.planner.view.terms.turn_limit or first + _TURNS_OFFERED
    return [Option(str(n), f"Turn {n}") for n in range(first, last + 1)[:_TURNS_OFFERED]]


def _later_turns(form: OrderBuilder) -> list[Option]:
    allowed = form.rules.options.trades_over_time
    return _turns(form, form.planner.view.public.turn + 1) if allowed else []


def _dated(form: OrderBuilder, side: str, label: str, things: list[Thing]) -> tuple[Thing, ...]:
    turns = _later_turns(form)
    first = form.choice(f"{side}_turn", f"{label}: on", turns, advanced=True, help="Else now.")
    if not first:
        return tuple(things)
    later = _turns(form, int(first) + 1)
    last = form.choice(f"{side}_until", f"{label}: and each turn to", later, advanced=True)
    dates = range(int(first), int(last or first) + 1)
    return tuple(replace(thing, turn=turn) for turn in dates for thing in things)


def _side(form: OrderBuilder, side: str, label: str, giver: str, taker: str) -> tuple[Thing, ...]:
    view = form.planner.view
    cash = form.number(f"{side}_cash", f"{label}: cash ($M)", range(0, MAX_MONEY + 1, 10))
    things = [Thing("cash", "cash", cash)] if cash else []
    goods = _goods_of(form, giver, taker)
    supplies = form.count_options({resource: goods.pop(resource) for resource in RESOURCES})
    counts = form.counts(side, f"{label}: supplies", supplies, required=False)
    others = form.count_options(goods)
    counts = counts | form.counts(f"{side}_other", f"{label}: other", others, advanced=True)
    for name, count in counts.items():
        thing = _thing(form, name, count)
        if thing.sort == "unit":
            origins = form.options(a for a in view.areas_of(giver) if name in view.units(a, giver))
            ends = form.options(view.territories(taker))
            thing = replace(
                thing,
                origin=form.choice(f"{side}_{name}_from", f"{name} from", origins, advanced=True),
                destination=form.choice(f"{side}_{name}_to", f"{name} to", ends, advanced=True),
            )
        things += [thing] * (count // thing.count)
    return _dated(form, side, label, things)


def _deal_options(form: OrderBuilder, check: Callable[[int], object]) -> Iterator[Option]:
    """The player's deals for which `check` raises no Lapse."""
    view = form.planner.view
    for deal in view.deals(form.power):
        with suppress(Lapse):
            check(deal.seq)
            terms = spell(order_of(deal, form.power), vocabulary(view))
            yield Option(str(deal.seq), f"e{deal.seq}", terms)


def _answerable(form: OrderBuilder, kind: type[Reply]) -> Iterator[Option]:
    return _deal_options(form, lambda n: offers.offer_for(form.planner.view, form.power, kind(n)))


def _countered(form: OrderBuilder, partner: str) -> int:
    deals = form.planner.view.private[form.power].deals
    theirs = (o for o in _answerable(form, Decline) if partner in deals[int(o.value)].parties)
    return int(form.choice("counters", "Instead of their offer", theirs, advanced=True) or 0)


def _reply(kind: type[Reply], form: OrderBuilder) -> Order:
    return kind(int(form.choice("deal", "Offer", _answerable(form, kind))))


def _default(form: OrderBuilder) -> Order:
    owed = _deal_options(form, partial(debts.debt_of, form.planner.view, form.power))
    return Default(int(form.choice("deal", "Trade", owed)))


def _loan(form: OrderBuilder) -> Order:
    partner = form.choice("partner", "With", form.options(form.rivals))
    way = form.choice("way", "You", [Option("borrow", "Borrow"), Option("lend", "Lend")])
    sums = range(10, MAX_MONEY + 1, 10)
    amount = form.number("amount", "Now ($M)", sums, default=form.rules.money.loan_step)
    repaid = form.number("repaid", "To be repaid ($M)", sums, default=form.rules.money.loan_step)
    turn = int(form.choice("turn", "On", _later_turns(form)))
    sides = (Thing("cash", "cash", amount),), (Thing("cash", "cash", repaid, turn=turn),)
    give, get = sides if way == "lend" else sides[::-1]
    return Trade(partner, give, get, counters=_countered(form, partner))


def _pact(form: OrderBuilder) -> Order:
    if not form.rules.options.pacts:
        raise Unavailable
    turn = form.planner.view.public.turn
    partner = form.choice("partner", "With", form.options(form.rivals))
    until = form.choice("until", "To the end of", _turns(form, turn), default=str(turn + 2))
    forfeit = form.number("forfeit", "Forfeit for a breach ($M)", range(0, MAX_MONEY + 1, 100))
    secret = form.flag("secret", "Keep it secret", advanced=False)
    areas = form.options(sorted(form.board.areas))
    exceptions = tuple(form.choices("exceptions", "Except in", areas, advanced=True))
    return Pact(partner, int(until), exceptions, forfeit, secret, _countered(form, partner))


def _trade(form: OrderBuilder) -> Order:
    partner = form.choice("partner", "With", form.options(form.rivals))
    give = _side(form, "give", "You give", form.power, partner)
    order = Trade(partner, give, _side(form, "get", "You get", partner, form.power))
    if not (order.give or order.get or form.sample):
        raise Unavailable
    order = replace(order, counters=_countered(form, partner))
    if trades.stage_of(order) is not None:
        return order
    times = [Option(_ON_CAPTURE, "As soon as he is captured"), *form.stage_options()]
    when = form.choice("when", "When", times, advanced=True, help="Else as soon as it can be.")
    return replace(
        order, stage=int(when) if when.isdigit() else None, on_capture=when == _ON_CAPTURE
    )


def counter_form(offer: Deal, power: str) -> tuple[str, dict[str, Any]]:
    """The form that counters an offer, with as much of its terms as the form can hold."""
    values: dict[str, Any] = {"partner": offer.other(power), "counters": str(offer.seq)}
    if offer.kind == "pact":
        values |= {"until": str(offer.until), "exceptions": [*offer.exceptions]}
        return "pact", values | {"forfeit": offer.forfeit, "secret": offer.secret}
    for side, giver in (("give", power), ("get", offer.other(power))):
        things = offer.given_by(giver)
        turns = sorted({thing.turn for thing in things}) or [0]
        goods = trades.terms([thing for thing in things if thing.turn == turns[0]])
        values[f"{side}_cash"] = goods.pop("cash", 0)
        values[side] = {name: goods.pop(name) for name in RESOURCES if name in goods}
        values[f"{side}_other"] = goods
        values |= {f"{side}_turn": str(turns[0]), f"{side}_until": str(turns[-1])}
    return "trade", values


def _arms_deal(kind: type[SellArms | BuyArms], form: OrderBuilder) -> Order:
    state, rules = form.state, form.rules
    names = [*form.in_play(rules.units), *form.in_play(rules.weapons), *rules.cards]
    if kind is SellArms:
        hand = state.private[form.power].hand
        power = form.power
        names = [n for n in names if n in hand or state.stock(power, n) or state.owned(power, n)]

    neutrals = form.neutrals

    def wares(area: str) -> Iterator[Option]:
        neutral = neutrals[area]
        held = form.neutral_arms(area, neutral)
        offered = names if kind is SellArms else [name for name in names if name in held]
        for name in offered:
            if form.allows(order := kind(_thing(form, name), neutral, area)):
                yield form.option(name, form.price(order))

    dealers = [area for area in neutrals if any(wares(area))]
    area = form.area("area", "Dealer", (form.option(area, neutrals[area]) for area in dealers))
    thing, neutral = _thing(form, form.choice("thing", "What", wares(area))), neutrals[area]
    if thing.sort != "card":
        (most,) = form.countable(
            {thing.name: MOST_COUNT},
            lambda lots: kind(replace(thing, count=lots[0].count), neutral, area),
        )
        count = form.number("count", "How many", range(1, most.max + 1))
        thing = replace(thing, count=count, up_to=form.flag("up_to", "Or as many as possible"))
    if kind is SellArms:
        end, label, places = "origin", "From", state.areas_of(form.power)
    else:
        end, label, places = "destination", "Deliver to", state.territories(form.power)

    def deal(place: str) -> Order:
        return kind(replace(thing, **{end: place}), neutral, area)

    options = form.legal(places if thing.sort == "unit" else (), deal)
    return deal(form.choice(end, label, options, advanced=True))


DEALS = [
    OrderForm(
        Trade, "Trade with a power", _trade, stage=3, nothing="Choose something to give or to get."
    ),
    OrderForm(
        Trade,
        "Lend or borrow",
        _loan,
        hint="Money now, for money in a later turn. A debtor may default, in public.",
        id="loan",
        stage=3,
    ),
    OrderForm(Pact, "Offer a pact", _pact),
    *(
        OrderForm(kind, f"{kind.__name__} an offer", partial(_reply, kind))
        for kind in (Accept, Decline, Withdraw)
    ),
    OrderForm(Default, "Default on a debt", _default),
    OrderForm(
        SellArms,
        "Sell arms",
        partial(_arms_deal, SellArms),
        hint="Warlords and pirates buy weapons, vehicles and cards, and may use them.",
        id="sell-arms",
        anchors=("area",),
    ),
    OrderForm(
        BuyArms,
        "Buy arms",
        partial(_arms_deal, BuyArms),
        hint="Warlords and pirates sell what they were sold.",
        id="buy-arms",
        anchors=("area",),
    ),
]
