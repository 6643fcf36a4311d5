"""What a power is worth at Détente, and what goods count for when they are lost or given."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ledger.game.accounts import Counts
from ledger.game.board import RESOURCES
from ledger.game.events import WindfallCounted
from ledger.game.records import Record
from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.game.track import mean_price

if TYPE_CHECKING:  # A panel values a power without loading the order language.
    from ledger.rules.table import Table

_LONGEST_YIELD = 12
"""The most turns of a company's output that count in a windfall."""
_YIELD_PERCENT = 40
"""What each unit of that output counts for, against the opening price."""


class Asset(Record, frozen=True):
    item: str
    count: int
    each: int

    @property
    def value(self) -> int:
        return self.count * self.each


def pieces_of(state: State, owner: str) -> Counts:
    """All that an owner has on the board, disabled vehicles included."""
    total: Counts = {}
    for book in (state.public.forces, state.public.disabled):
        for here in book.values():
            if owner in here:
                for kind, count in here[owner].items():
                    total[kind] = total.get(kind, 0) + count
    return total


def supply_value(state: State, resource: str) -> int:
    return state.rules.detente.supply or state.price(resource)


def assets(state: State, power: str) -> list[Asset]:
    """An itemised valuation. The state must hold that power's private part."""
    return [Asset(item, count, each) for item, count, each in _items(state, power) if count * each]


def worth(state: State, power: str) -> int:
    return sum([count * each for _, count, each in _items(state, power)])


def _items(state: State, power: str) -> list[tuple[str, int, int]]:
    if not state.public.seats[power].playing:
        return []
    rules, private = state.rules, state.private[power]
    terms, percent = rules.detente, rules.detente.price_percent
    stock, owned = state.public.stocks[power], pieces_of(state, power)
    return [
        ("cash", state.cash(power), 1),
        ("debt", state.debt(power), -1),
        *[(r, stock[r], supply_value(state, r)) for r in RESOURCES if r in stock],
        ("company", len(private.companies), terms.company),
        ("card", sum(private.hand.values()), terms.card),
        *[(k, owned[k], u.price * percent // 100) for k, u in rules.units.items() if k in owned],
        *[(k, stock[k], w.price * percent // 100) for k, w in rules.weapons.items() if k in stock],
        ("tech", state.tech(power), rules.tech.price * percent // 100),
        ("territory", [*state.public.control.values()].count(power), terms.territory),
        ("windfall", excess_windfall(state, power), -1),
    ]


def excess_windfall(state: State, power: str) -> int:
    """The part of a power's gains from deals and spoils that does not count."""
    limit = state.rules.detente.windfall_limit
    return limit and max(0, state.private[power].windfall - limit)


@contextmanager
def counting_windfalls(table: "Table", *powers: str, with_yields: bool = False) -> Iterator[None]:
    """Record how far the events within raise or lower these powers' wealth.

    `with_yields` counts what companies will yet yield too, as a price agreed for them would.
    """
    state = table.state
    counted = [p for p in powers if table.rules.detente.windfall_limit and p in state.private]
    prices = {resource: _glut_price(state, resource) for resource in RESOURCES if counted}

    def wealth(power: str) -> int:
        dearer = (state.stock(power, r) * (prices[r] - supply_value(state, r)) for r in RESOURCES)
        return worth(state, power) + sum(dearer) + (_yields(state, power) if with_yields else 0)

    before = {power: wealth(power) for power in counted}
    yield
    for power, had in before.items():
        if gain := wealth(power) - had:
            total = state.private[power].windfall + gain
            table.emit(WindfallCounted(power, gain, total, audience=(power,)), "campaign.windfalls")


def _glut_price(state: State, resource: str) -> int:
    """What a unit would fetch if everyone sold. It is low, so that a gift is never a loss."""
    stocks = sum([state.stock(power, resource) for power in state.terms.players])
    return mean_price(state.rules, state.public.market[resource], max(1, stocks), selling=True)


def _yields(state: State, power: str) -> int:
    """The price is fixed, so that passing a company to and fro gains nothing."""
    rules, limit = state.rules, state.terms.turn_limit
    turns = max(0, min(_LONGEST_YIELD, limit - state.public.turn)) if limit else _LONGEST_YIELD
    output: dict[str, int] = dict.fromkeys(RESOURCES, 0)
    for name in state.private[power].companies:
        output[rules.board.companies[name].resource] += rules.board.companies[name].output
    stored = sum([min(rules.market.storage, count) for count in output.values()])
    return stored * turns * rules.market.start * _YIELD_PERCENT // 100


def leaders(state: State, worths: Mapping[str, int] | None = None) -> tuple[str, ...]:
    """The highest worth; then the most territories; failing that, all who tie."""
    worths = worths or {power: worth(state, power) for power in state.playing()}
    scores = {p: (worths[p], len(state.territories(p))) for p in state.playing()}
    return tuple(power for power, score in scores.items() if score == max(scores.values()))


def price_of(
    rules: Ruleset, goods: Mapping[str, int], supply_prices: Mapping[str, int] | None = None
) -> int:
    """Pieces count at the price of building them, and land, companies and cards as at Détente.

    Supplies count at the given prices, or else at the market's start. An officer has no price.
    """

    def each(item: str) -> int:
        if rules.is_piece(item):
            return rules.piece(item).price
        if item in RESOURCES:
            return supply_prices[item] if supply_prices else rules.market.start
        for names, value in (
            (rules.board.companies, rules.detente.company),
            (rules.board.territories, rules.detente.territory),
            (rules.cards, rules.detente.card),
        ):
            if item in names:
                return value
        return int(item == "cash")

    return sum(count * each(item) for item, count in goods.items())
