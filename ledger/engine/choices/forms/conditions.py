"""The fields for `if CONDITION:`, which any order of a packet may take."""

from collections.abc import Callable
from typing import Any

from ledger.engine.choices.builder import MOST_COUNT, MOST_REPEATS, OrderBuilder
from ledger.engine.forecast.prices import SELL_STAGE
from ledger.game.accounts import NEUTRALS
from ledger.game.board import RESOURCES
from ledger.game.ruleset import money
from ledger.game.state import STRIKES, Act
from ledger.orders.conditions import joined, negated
from ledger.orders.cursor import MAX_MONEY
from ledger.orders.forms import (
    AnyOf,
    Comparison,
    Condition,
    DeedTest,
    ForceTest,
    Holding,
    OrderTest,
    PactTest,
)
from ledger.util.forms import Option, plain_options

OPERATORS = [
    Option(">=", "at least"),
    Option("<=", "at most"),
    Option(">", "over"),
    Option("<", "under"),
    Option("=", "exactly"),
    Option("!=", "not"),
]


_DEEDS: dict[Act, tuple[str, str]] = {
    "battle": ("An attack", ""),
    "missiles": ("A launch of missiles", ""),
    "breach": ("A broken pact", ""),
    "nonpayment": ("A default", ""),
    "espionage": ("A spy", "unconventional"),
    "saboteur": ("A saboteur", "unconventional"),
    "assassin": ("An assassin", "unconventional"),
}
"""Each label, and the expansion that it needs."""


def ask_conditions(form: OrderBuilder) -> tuple[Condition, ...]:
    stocks = ("cash", "debt", *RESOURCES, *form.in_play(form.rules.weapons))
    subjects = [
        *(
            Option(f"deed {a}", label)
            for a, (label, needs) in _DEEDS.items()
            if form.rules.uses(needs)
        ),
        Option("peace", "Your pact with a power"),
        *[Option("order", "An earlier order of yours")] * bool(_orders_above(form)),
        Option("holder", "An area's holder"),
        Option("forces", "The forces in an area"),
        *(Option(f"price {resource}", f"The price of {resource}") for resource in RESOURCES),
        *(Option(f"own {item}", f"Your {form.option(item).label.lower()}") for item in stocks),
    ]
    found: list[Condition] = []
    while len(found) < MOST_REPEATS:
        name = f"if_{len(found)}"
        label = "Another condition" if found else "Only if"
        if not (subject := form.choice(name, label, subjects, advanced=True)):
            break
        found.append(_ASKERS[subject.split()[0]](form, name, subject))
    joints = [Option("and", "All must hold"), Option("or", "One is enough")]
    if found[1:] and form.choice("if_joint", "Of these conditions", joints) == "or":
        return (joined(AnyOf, found),)
    return tuple(found)


def _so_or_not(form: OrderBuilder, name: str, test: Condition, so: str, not_so: str) -> Condition:
    answer = form.choice(f"{name}_is", "Test that it", [Option("is", so), Option("not", not_so)])
    return negated(test) if answer == "not" else test


def _deed(form: OrderBuilder, name: str, subject: str) -> Condition:
    act: Any = subject.split()[1]
    anyone = Option("anyone", "Anyone")
    power = form.choice(f"{name}_power", "By", [*form.options(form.rivals), anyone])
    victims = [Option("me", "You"), anyone, *form.options(form.rivals * (act != "nonpayment"))]
    victim = form.choice(
        f"{name}_victim", "Against", [v for v in victims if v.value != power or v is anyone]
    )
    area = ""
    if act in STRIKES:
        areas = [Option("any", "Any area"), *form.options(sorted(form.board.areas))]
        area = form.choice(f"{name}_in", "In", areas)
    times = plain_options(("this turn", "last turn", "this turn or last"))
    when: Any = form.choice(f"{name}_when", "When", times)
    power, victim, area = (each * (each not in ("anyone", "any")) for each in (power, victim, area))
    test = DeedTest(power, act, victim, area, when)
    return _so_or_not(form, name, test, "has happened", "has not happened")


def _pact(form: OrderBuilder, name: str, subject: str) -> Condition:
    partner = form.choice(f"{name}_power", "With", form.options(form.rivals))
    return _so_or_not(form, name, PactTest("me", partner), "stands", "does not stand")


def _orders_above(form: OrderBuilder) -> list[Option]:
    """A form that changes a line of the draft is told which, since only those above it count."""
    reading, replaced = form.planner.reading, form.given.get("replaces")
    above = [line for line in reading.lines if type(replaced) is not int or line.number < replaced]
    return [
        Option(str(number), f"{number}: {line.text}")
        for line in above
        if line.order.has_outcome
        and (number := reading.numbering.number_of(line.number, above[-1].turn))
    ]


def _order(form: OrderBuilder, name: str, subject: str) -> OrderTest:
    orders = _orders_above(form)
    number = form.choice(f"{name}_order", "Order", orders, default=orders[-1].value)
    result = form.choice(f"{name}_result", "Has", plain_options(("succeeded", "failed")))
    return OrderTest(int(number), result == "succeeded")


def _forces(form: OrderBuilder, name: str, subject: str) -> ForceTest:
    area = form.choice(f"{name}_area", "Area", form.options(sorted(form.board.areas)))
    owners = [Option("enemy", "All but yours"), Option("me", "Yours"), *form.options(form.rivals)]
    owner = form.choice(f"{name}_owner", "Whose", owners)
    kinds = [Option("units", "All units"), *form.options(form.in_play(form.rules.units))]
    kind = form.choice(f"{name}_kind", "Counting", kinds)
    operator: Any = form.choice(f"{name}_operator", "Are", OPERATORS)
    count = form.number(f"{name}_value", "How many", range(MOST_COUNT + 1), default=1)
    return ForceTest(owner, kind * (kind != "units"), area, operator, count)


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


def _holding(form: OrderBuilder, name: str, subject: str) -> Holding:
    area = form.choice(f"{name}_area", "Area", form.options(sorted(form.board.areas)))
    held = form.choice(f"{name}_is", "Is", [Option("is", "held by"), Option("not", "not held by")])
    neutrals = sorted(NEUTRALS) if form.rules.uses("warlords") else []
    holders = [Option("me", "You"), *form.options([*form.rivals, *neutrals, "nobody"])]
    return Holding(form.choice(f"{name}_holder", "Holder", holders), area, held == "not")


_ASKERS: dict[str, Callable[[OrderBuilder, str, str], Condition]] = {
    "deed": _deed,
    "peace": _pact,
    "order": _order,
    "holder": _holding,
    "forces": _forces,
    "price": _compare,
    "own": _compare,
}
