"""Forms for trades between powers, and for arms deals with warlords and pirates."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from ledger.engine.choices.builder import MOST_COUNT, OrderBuilder, Unavailable
from ledger.engine.choices.forms.declared import OrderForm
from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import BuyArms, Order, SellArms, Thing, Trade
from ledger.rules.economy import trades
from ledger.util.forms import Option

_ON_CAPTURE = "on capture"


def _thing(form: OrderBuilder, name: str, count: int = 1) -> Thing:
    rules = form.rules
    if name in rules.units:
        return Thing("unit", name, count)
    if name in rules.weapons:
        return Thing("weapon", name, count)
    if name in RESOURCES:
        return Thing("resource", name, count)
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
    goods |= {card: count for card, count in cards.items() if rules.cards[card].deck == "weapons"}
    # The other side's serving officers too, for a ransom that is agreed before the capture.
    return goods | {
        name: 1
        for name, officer in view.public.officers.items()
        if officer.captor == owner or (officer.power == taker and officer.status == "active")
    }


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
    return tuple(things)


def _trade(form: OrderBuilder) -> Order:
    partner = form.choice("partner", "With", form.options(form.rivals))
    give = _side(form, "give", "You give", form.power, partner)
    order = Trade(partner, give, _side(form, "get", "You get", partner, form.power))
    if not (order.give or order.get or form.sample):
        raise Unavailable
    if trades.stage_of(order) is not None:
        return order
    times = [Option(_ON_CAPTURE, "As soon as he is captured"), *form.stage_options()]
    when = form.choice("when", "When", times, advanced=True, help="Else as soon as it can be.")
    return replace(
        order, stage=int(when) if when.isdigit() else None, on_capture=when == _ON_CAPTURE
    )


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
