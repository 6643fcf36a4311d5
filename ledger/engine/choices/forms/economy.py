"""Forms for the set-up, loans and salaries, and the market."""

from ledger.engine.choices.builder import MOST_COUNT, OrderBuilder
from ledger.engine.choices.forms.declared import OrderForm
from ledger.engine.forecast.prices import how_lots_trade
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.orders import forms
from ledger.orders.forms import Lot, Order
from ledger.util.forms import Option


def _place(form: OrderBuilder) -> Order:
    view = form.planner.view
    due = view.public.free_units_due
    free = [kind for kind in form.in_play(form.rules.units) if form.rules.units[kind].free_at_setup]
    placed = form.planner.placed
    kinds = [Option(kind, f"A free {kind}") for kind in free if due and kind not in placed]
    kind = form.choice("kind", "Vehicle", kinds)
    if form.flag("decline", "Do without it", help="It would draw a salary."):
        return forms.Place(kind, "")
    return forms.Place(kind, form.area("area", "In", form.options(view.territories(form.power))))


def _loan(form: OrderBuilder, kind: type[forms.Borrow] | type[forms.Repay]) -> Order:
    step = form.rules.money.loan_step
    most = max(form.rules.money.debt_limit, form.state.debt(form.power))
    amounts = range(step, most + 1, step)
    highest = next((amount for amount in reversed(amounts) if form.allows(kind(amount))), 0)
    amount = form.number("amount", "Amount ($M)", range(step, highest + 1, step))
    return kind(amount, form.flag("up_to", "Or as much as possible"))


def _trade_with_market(form: OrderBuilder, kind: type[forms.MarketOrder]) -> Order:
    state, selling = form.state, kind.selling
    bounds: dict[str, int] = dict.fromkeys(RESOURCES, MOST_COUNT)
    most = {each.value: each.max for each in form.countable(bounds, lambda lots: kind(lots[0]))}
    wanted = given if isinstance(given := form.given.get("count"), int) else 1
    each = {
        name: form.planner.likely_price(kind(Lot(name, max(1, min(wanted, count)))), form.stage)
        for name, count in most.items()
    }
    about = "about " * form.planner.takes_orders  # At a table, no rival can trade first.
    resources = [
        form.option(
            name, f"{about}{money(each[name])} each; you have {state.stock(form.power, name)}"
        )
        for name in sorted(
            most, key=lambda name: form.planner.price_in(name, form.stage), reverse=selling
        )
    ]
    resource = form.choice("resource", "Resource", resources)
    count = form.number("count", "How many", range(1, most[resource] + 1))
    up_to = form.flag("up_to", "Or as many as possible")
    track = sorted(set(form.rules.market.track))
    prices = [Option(str(price), money(price)) for price in (track[1:] if selling else track[:-1])]
    label = "Only at this price or more" if selling else "Only at this price or less"
    limit = form.choice("limit", label, prices, advanced=True, help="Rivals may move the price.")
    return kind(Lot(resource, count, up_to), int(limit) if limit else None)


def _prospect(form: OrderBuilder) -> Order:
    resource = form.choice("resource", "Resource", form.legal(RESOURCES, forms.Prospect))
    step = form.rules.search.card_price
    return forms.Prospect(resource, form.money_limit("limit", "Spend at most ($M)", step))


SET_UP = [OrderForm(forms.Place, "Place a free vehicle", _place, anchors=("area",), on_map=True)]
MARKET = [
    OrderForm(
        forms.Sell,
        "Sell supplies",
        lambda form: _trade_with_market(form, forms.Sell),
        hint=how_lots_trade,
        nothing="You have nothing to sell.",
    ),
    OrderForm(
        forms.Buy,
        "Buy supplies",
        lambda form: _trade_with_market(form, forms.Buy),
        hint=how_lots_trade,
        nothing="You can buy nothing.",
    ),
    OrderForm(
        forms.Prospect,
        "Prospect for a company",
        _prospect,
        hint=lambda rules: (
            f"Turn cards at {money(rules.search.card_price)} each until one is found."
        ),
        nothing="You cannot pay for a search.",
    ),
]
FINANCE = [
    OrderForm(
        forms.Borrow,
        "Borrow",
        lambda form: _loan(form, forms.Borrow),
        hint=lambda rules: f"Interest is {rules.money.interest_percent}% a turn.",
        nothing="The bank will lend you no more.",
    ),
    OrderForm(forms.Repay, "Repay a loan", lambda form: _loan(form, forms.Repay)),
    OrderForm(
        forms.Idle,
        "Idle a company",
        hint=lambda rules: (
            f"It yields nothing this turn, and saves {money(rules.money.company_salary)}."
        ),
    ),
]
