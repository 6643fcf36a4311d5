"""What a power is worth at Détente, and what goods count for when they are lost or given."""

from collections.abc import Mapping

from msgspec import Struct

from ledger.game.board import RESOURCES
from ledger.game.ruleset import Ruleset
from ledger.game.state import State


class Asset(Struct, frozen=True):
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
    if not state.public.seats[power].playing:
        return []
    rules, private = state.rules, state.private[power]
    terms = rules.detente

    def share(price: int) -> int:
        return price * terms.price_percent // 100

    found = [
        Asset("cash", state.cash(power), 1),
        Asset("debt", state.debt(power), -1),
        *(Asset(r, state.stock(power, r), supply_value(state, r)) for r in RESOURCES),
        Asset("company", len(private.companies), terms.company),
        Asset("card", sum(private.hand.values()), terms.card),
        *(Asset(kind, state.owned(power, kind), share(u.price)) for kind, u in rules.units.items()),
        *(Asset(k, state.stock(power, k), share(w.price)) for k, w in rules.weapons.items()),
        Asset("tech", state.tech(power), share(rules.tech.price)),
        Asset("territory", len(state.territories(power)), terms.territory),
    ]
    return [asset for asset in found if asset.value]


def worth(state: State, power: str) -> int:
    return sum(asset.value for asset in assets(state, power))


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
