"""Every change of a power's Détente valuation, and the source that it is booked to."""

from msgspec import Struct

from ledger.game import events as ev
from ledger.game.accounts import Counts, locate
from ledger.game.board import RESOURCES
from ledger.game.state import State
from ledger.rules.valuation import Asset, assets

SOURCES = {
    "start": "Starting holdings",
    "companies": "Companies",
    "market": "Market",
    "arms_trade": "Arms trade",
    "trades": "Trades",
    "conquest": "Conquest",
    "windfalls": "Windfall limit",
    "losses": "Losses",
    "operations": "Fuel and munitions",
    "building": "Building and research",
    "agents": "Agents",
    "upkeep": "Upkeep",
    "fortuna": "Fortuna",
    "rulings": "Rulings",
}


class WorthChange(Struct, frozen=True):
    event: ev.Event
    """The event that explains it."""
    source: str
    counts: Counts
    """The change in the number held of each item of the valuation."""
    value: int
    """The change in the value of all but supplies, whose value moves with the market."""


class WorthTracker:
    """Follows the valuations that a view includes. Call `record` after each event is applied."""

    def __init__(self, view: State) -> None:
        self._view = view
        powers = [power for power in view.terms.players if power in view.private]
        self.changes: dict[str, list[WorthChange]] = {power: [] for power in powers}
        self._held: dict[str, list[Asset]] = {power: [] for power in powers}
        self._previous: ev.Event | None = None

    def record(self, event: ev.Event) -> None:
        explanation, self._previous = self._explanation(event), event
        for power in self._affected(event):
            before, after = self._held[power], assets(self._view, power)
            self._held[power] = after
            counts = {asset.item: asset.count for asset in after}
            for asset in before:
                counts[asset.item] = counts.get(asset.item, 0) - asset.count
            counts = {item: count for item, count in counts.items() if count}
            value = _value_less_supplies(after) - _value_less_supplies(before)
            if counts or value:
                is_gain = (value or sum(counts.values())) > 0
                change = WorthChange(explanation, _source(explanation, is_gain), counts, value)
                self.changes[power].append(change)

    def _explanation(self, event: ev.Event) -> ev.Event:
        """The public half of a secret event is explained by the secret half, just before it."""
        previous = self._previous
        if isinstance(event, ev.HoldingsChanged) and previous and previous.seq == event.cause:
            return previous
        return event

    def _affected(self, event: ev.Event) -> list[str]:
        if event.has(ev.Trait.REVALUES):
            return list(self.changes)
        owners = {locate(end).owner for t in event.transfers for end in (t.source, t.sink)}
        return [power for power in self.changes if power in owners] if owners else []


def _value_less_supplies(held: list[Asset]) -> int:
    return sum(asset.value for asset in held if asset.item not in RESOURCES)


def _source(event: ev.Event, is_gain: bool) -> str:
    """Whatever has no source of its own is war: a gain is conquest, and the rest are losses."""
    if event.booked_to:
        return event.booked_to
    if not event.turn:
        return "start"
    if isinstance(event, ev.SearchEnded):
        return "companies" if event.target in RESOURCES else "building"
    if isinstance(event, ev.CardGained):
        return "building" if event.cost else "agents"
    by_rule = {"fortuna": "fortuna", "ruling": "rulings", "market": "market", "deals": "trades"}
    return by_rule.get(event.rule.partition(".")[0]) or ("conquest" if is_gain else "losses")
