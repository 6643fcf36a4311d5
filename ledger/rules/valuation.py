"""What a power is worth at Détente, and what goods count for when they are lost or given."""

from collections.abc import Mapping

from ledger.game.board import RESOURCES
from ledger.game.records import Record
from ledger.game.ruleset import Ruleset
from ledger.game.state import State


class Asset(Record, frozen=True):
    item: str
    count: int
    each: int

    @property
    def value(self) -> int:
        return self.count * self.each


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
    stock, owned = state.public.stocks[power], state.all_owned(power)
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
    ]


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
