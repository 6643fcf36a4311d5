"""Forms for battles and air raids."""

from collections.abc import Callable, Iterable
from itertools import chain
from typing import Literal

from msgspec.structs import replace

from ledger.engine.choices.builder import MOST_COUNT, OrderBuilder, lots_of
from ledger.engine.choices.forms.declared import OrderForm
from ledger.engine.forecast.estimates import percent
from ledger.game.accounts import Counts
from ledger.game.ruleset import GAS_SUITS
from ledger.orders.forms import Attack, Bomb, Dogfight, Lots, Order, Tactics
from ledger.rules.personnel import officers
from ledger.rules.war import assault
from ledger.util.forms import Option, plain_options


def _ends(
    form: OrderBuilder,
    candidates: Callable[[str], Iterable[str]],
    simplest: Callable[[str, str], Order | None],
) -> tuple[str, str]:
    """The origin and the target. `simplest` gives a legal order between two areas, if any."""
    state = form.state

    def reaches(origin: str, target: str) -> bool:
        return simplest(origin, target) is not None

    def size(area: str) -> int:
        return sum(state.units(area, form.power).values())

    origins = [
        origin
        for origin in sorted(state.areas_of(form.power), key=size, reverse=True)
        if any(reaches(origin, target) for target in candidates(origin))
    ]
    origin = form.origin(origins, reaches, "target")
    targets = (
        _target(form, target, order)
        for target in candidates(origin)
        if (order := simplest(origin, target))
    )
    return origin, form.area("target", "Target", targets)


def _target(form: OrderBuilder, area: str, order: Order) -> Option:
    state = form.state
    forces = [
        f"{form.rules.name(rival)}: {form.rules.counts(state.units(area, rival))}"
        for rival in state.rivals_in(area, form.power)
    ]
    is_near = not (isinstance(order, Attack) and order.by_air)
    chances = form.planner.chances(order) if is_near and not form.sample else None
    odds = [f"{percent(chances.win)} to win"] if chances else []
    option = form.option(area, "; ".join([*odds, *forces]) or "undefended")
    return replace(option, chance=chances.win if chances else None)


def _is_foreign(form: OrderBuilder, area: str) -> bool:
    """An attack on an area that nobody holds is legal, but a move does the same for less."""
    return bool(form.state.rivals_in(area, form.power)) or form.state.holder(area) not in (
        "",
        form.power,
    )


def _attack(form: OrderBuilder, by_air: bool) -> Order:
    def candidates(origin: str) -> list[str]:
        areas = form.board.territories if by_air else (*form.board.links(origin), origin)
        return [area for area in areas if _is_foreign(form, area)]

    def simplest(origin: str, target: str) -> Attack | None:
        if not _is_foreign(form, target):
            return None
        there = lots_of(form.state.units(origin, form.power), up_to=True)
        order = Attack(target, origin, there if by_air else (), by_air=by_air)
        return order if form.allows(order) else None

    origin, target = _ends(form, candidates, simplest)
    order = simplest(origin, target)
    assert order
    able = assault.plan(form.state, form.power, order).units
    chosen = form.counts("units", "With", form.count_options(able), default=able)
    units = form.lots(chosen)
    everyone = chosen == able and not by_air
    order = replace(order, units=() if everyone else units)
    rivals = form.state.rivals_in(target, form.power)
    shared = form.options(rivals if rivals[1:] else ())
    order = replace(order, against=form.choice("against", "Against", shared, advanced=True))
    tactics = replace(_tactics(form, order, chosen), units=order.units, by_air=by_air)
    order = tactics.attack(target, origin, order.against)
    return _reinforced(form, _repeated(form, order, chosen))


def _tactics(form: OrderBuilder, order: Attack, units: Counts) -> Tactics:
    """The clauses of any battle, each tried on the plain attack."""
    state, power = form.state, form.power
    rivals = state.rivals_in(order.target, power)
    kinds = [kind for rival in rivals for kind in state.units(order.target, rival)]
    primaries = form.options(dict.fromkeys(kinds) if kinds[1:] else ())
    primary = form.choice("primary", "Fire first on", primaries, advanced=True)
    cards = form.legal(form.held_cards(*GAS_SUITS), lambda card: replace(order, card=card))
    card = form.choice("card", "Using", cards, advanced=True)
    leader, second = _leaders(form, order)
    occupy = _occupation(form, units)
    return Tactics(primary=primary, card=card, leader=leader, second_leader=second, occupy=occupy)


def _leaders(form: OrderBuilder, order: Attack) -> tuple[str, str]:
    """A landing may have a general and an admiral."""
    present = officers.serving(form.state, form.power, order.origin)
    names = [*present, "nobody"] if present else []
    leaders = form.legal(names, lambda name: replace(order, leader=name))
    leaders = chain(leaders, form.options(form.planner.unplaced_officers))
    leader = form.choice("leader", "Led by", leaders, advanced=True, help="Else your best.")
    others = [name for name in present if leader in present and name != leader]
    seconds = form.legal(others, lambda name: replace(order, leader=leader, second_leader=name))
    return leader, form.choice("second_leader", "And by", seconds, advanced=True)


def _occupation(form: OrderBuilder, units: Counts) -> Lots | Literal["all", "none", ""]:
    ways = plain_options(("all", "none", "some"))
    way = form.choice("occupy", "If you win, move in", ways, advanced=True, help="Else one.")
    if way == "some":
        return lots_of(form.counts("occupiers", "Move in", form.count_options(units)))
    return "all" if way == "all" else "none" if way else ""


def _repeated(form: OrderBuilder, order: Attack, units: Counts) -> Attack:
    times = form.optional_number("times", "Attack up to this many times", range(1, MOST_COUNT + 1))
    losses = range(1, sum(units.values()) + 1)
    until_lost = form.optional_number("until_lost", "Stop after losing", losses)
    return replace(order, times=times or 1, until_lost=until_lost)


def _reinforced(form: OrderBuilder, order: Attack) -> Attack:
    reserves = [area for area in form.state.areas_of(form.power) if area != order.origin]
    source = form.choice("reinforce_from", "Reinforce from", form.options(reserves), advanced=True)
    if not source:
        return order
    there = form.count_options(form.state.units(source, form.power))
    return replace(
        order,
        reinforce_from=source,
        reinforcements=lots_of(form.counts("reinforcements", "Reinforce with", there)),
        reinforce_by_air=form.flag("reinforce_by_air", "Airlift the reinforcements"),
    )


def _planes(form: OrderBuilder, order_for: Callable[[Lots], Order], origin: str) -> Counts:
    options = list(form.countable(form.state.units(origin, form.power), order_for))
    everything = {option.value: option.max for option in options}
    return form.counts("units", "With", options, default=everything)


def _bombing_aims(form: OrderBuilder, area: str) -> list[str]:
    sites = form.state.pieces(area, form.state.holder(area))
    bombable = [kind for kind in sites if form.rules.units[kind].bombed_on]
    return [*form.board.companies_in(area), *bombable]


def _aims(form: OrderBuilder, area: str, planes: int) -> tuple[str, ...]:
    options = list(form.options(_bombing_aims(form, area)))
    aims = [form.choice("aim", "Bomb", options)]
    if planes > 1 and options[1:] and form.flag("spread", "A target for each plane"):
        aims += [form.choice(f"aim_{n}", f"Plane {n}", options) for n in range(2, planes + 1)]
    return tuple(aims)


def _dogfight(form: OrderBuilder) -> Order:
    def simplest(origin: str, target: str) -> Order | None:
        return order if form.allows(order := Dogfight(target, origin)) else None

    origin, target = _ends(form, form.board.links, simplest)
    planes = _planes(form, lambda lots: Dogfight(target, origin, lots), origin)
    sequels = [Option("stop", "Stop there"), Option("attack", "Attack on the ground")]
    sequels += [Option("bomb", "Bomb")] if _bombing_aims(form, target) else []
    sequel = form.choice("then", "If you win", sequels)
    order = Dogfight(target, origin, form.lots(planes))
    if sequel == "attack":
        tactics = _tactics(form, Attack(target, origin, lots_of(planes)), planes)
        return replace(order, then_attack=True, tactics=tactics)
    aims = _aims(form, target, sum(planes.values())) if sequel == "bomb" else ()
    return replace(order, then_bomb=aims)


def _bomb(form: OrderBuilder) -> Order:
    def simplest(origin: str, target: str) -> Order | None:
        orders = (Bomb(target, origin, (aim,)) for aim in _bombing_aims(form, target))
        return next(filter(form.allows, orders), None)

    origin, target = _ends(form, form.board.links, simplest)
    first = tuple(_bombing_aims(form, target)[:1])
    planes = _planes(form, lambda lots: Bomb(target, origin, first, lots), origin)
    return Bomb(target, origin, _aims(form, target, sum(planes.values())), form.lots(planes))


ATTACKS = [
    OrderForm(
        Attack,
        "Attack",
        lambda form: _attack(form, by_air=False),
        nothing="None of your forces is next to an enemy.",
        on_map=True,
    ),
    OrderForm(
        Attack,
        "Airborne assault",
        lambda form: _attack(form, by_air=True),
        hint="Attack any territory from the air, for the oil of an airlift as well.",
        id="airborne",
        nothing="You have no units that can attack by air.",
    ),
    OrderForm(Dogfight, "Dogfight", _dogfight),
    OrderForm(Bomb, "Bomb", _bomb),
]
