"""The fields for `if CONDITION:`, which any order of a packet may take."""

from typing import Any

from ledger.engine.choices.builder import MOST_COUNT, MOST_REPEATS, OrderBuilder
from ledger.engine.forecast.prices import SELL_STAGE
from ledger.game.accounts import NEUTRALS
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import Comparison, Holding
from ledger.util.forms import Option

OPERATORS = [
    Option(">=", "at least"),
    Option("<=", "at most"),
    Option(">", "over"),
    Option("<", "under"),
    Option("=", "exactly"),
    Option("!=", "not"),
]


def ask_conditions(form: OrderBuilder) -> tuple[Comparison | Holding, ...]:
    stocks = ("cash", "debt", *RESOURCES, *form.in_play(form.rules.weapons))
    subjects = [
        *(Option(f"price {resource}", f"The price of {resource}") for resource in RESOURCES),
        *(Option(f"own {item}", f"Your {form.option(item).label.lower()}") for item in stocks),
        Option("holder", "An area's holder"),
    ]
    found: list[Comparison | Holding] = []
    while len(found) < MOST_REPEATS:
        name = f"if_{len(found)}"
        subject = form.choice(name, "And if" if found else "Only if", subjects, advanced=True)
        if not subject:
            break
        found.append(_holding(form, name) if subject == "holder" else _compare(form, name, subject))
    return tuple(found)


def _compare(form: OrderBuilder, name: str, subject: str) -> Comparison:
    what, item = subject.split(" ", 1)
    operator: Any = form.choice(f"{name}_operator", "Is", OPERATORS)
    if what == "price":
        price = form.planner.price_in(item, form.stage)
        about = "about " * (form.stage > SELL_STAGE >= form.planner.view.public.round.first_stage)
        value = form.number(
            f"{name}_price",
            "$M",
            range(0, MAX_MONEY + 1, 5),
            default=price,
            help=f"It should be {about}{money(price)} by then.",
        )
        return Comparison("price", item, operator, value)
    span = range(0, MAX_MONEY + 1, 50) if item in ("cash", "debt") else range(MOST_COUNT + 1)
    return Comparison("own", item, operator, form.number(f"{name}_value", "Amount", span))


def _holding(form: OrderBuilder, name: str) -> Holding:
    area = form.choice(f"{name}_area", "Area", form.options(sorted(form.board.areas)))
    negated = form.choice(
        f"{name}_is", "Is", [Option("is", "held by"), Option("not", "not held by")]
    )
    neutrals = sorted(NEUTRALS) if form.rules.uses("warlords") else []
    holders = [Option("me", "You"), *form.options([*form.rivals, *neutrals, "nobody"])]
    return Holding(form.choice(f"{name}_holder", "Holder", holders), area, negated == "not")
