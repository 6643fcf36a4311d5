"""A Détente valuation, item by item: how each is valued, and how the power came to hold it."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ledger.game.board import RESOURCES
from ledger.game.events import PowerEliminated
from ledger.game.evolve import begin, evolve
from ledger.game.ruleset import Ruleset, money
from ledger.game.state import State
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.sight import Sight
from ledger.util.errors import LedgerError
from projections.panels.names import heading
from projections.panels.result import amendment_of
from projections.panels.valuation import MONEY, Item, valuation
from projections.text.grids import Block, Grid
from projections.text.position_grids import moment
from projections.text.sentences import describe
from projections.worth import SOURCES, WorthChange, WorthTracker

_EVENTS_SHOWN = 3


class Flow(Struct, frozen=True):
    """What one source added to an item, or took from it."""

    source: str
    change: int
    events: list[int]


class TracedItem(Struct, frozen=True):
    item: str
    name: str
    count: int
    each: int
    value: int
    basis: str
    """Why one is worth `each`."""
    flows: list[Flow]
    """They add up to `count`."""


class TracedValuation(Struct, frozen=True):
    game: str
    power: str
    title: str
    total: int
    items: list[TracedItem]
    notes: list[str]


def trace_valuation(
    ledger: LedgerReader, game: str, view: State, power: str, sight: Sight
) -> TracedValuation:
    name = view.rules.name(power)
    if power not in view.private:
        raise LedgerError(f"This view does not include {name}'s worth.")
    state = begin(ledger.creation(game)).view(sight.of_play)
    tracker, fates = WorthTracker(state), []
    price_events: dict[str, int] = {}
    for event in sight.events(ledger.store.history(game, view.seq, after=1)):
        spaces = dict(state.public.market)
        evolve(state, event)
        tracker.record(event)
        price_events |= {r: event.seq for r, _ in state.public.market.items() - spaces.items()}
        if isinstance(event, PowerEliminated) and event.power == power:
            fates.append(f"e{event.seq}: {describe(event, state.rules)}")
    items = [
        TracedItem(
            asset.item,
            heading(view.rules, asset.item),
            asset.count,
            asset.each,
            asset.value,
            _basis(view.rules, asset, price_events.get(asset.item, 0)),
            list(_flows(asset.item, tracker.changes[power])),
        )
        for asset in valuation(view, power)
    ]
    total = sum(item.value for item in items)
    title = f"{name}'s worth at {moment(view)}: {money(total)}."
    notes = [*fates, "A power that is out is worth nothing."] if fates else []
    if (ending := view.public.ending) and ending.worth[power] != ending.as_played.worth[power]:
        ruled = f"Its final worth is {money(ending.worth[power])}."
        notes.append(f"{ruled} {amendment_of(ending, view.rules)}")
    if items:
        notes.append(f"For each entry behind an item, ask `why {game} {power} cash`, and so on.")
    return TracedValuation(game, power, title, total, items, notes)


def _basis(rules: Ruleset, asset: Item, price_event: int) -> str:
    item, terms = asset.item, rules.detente
    if item == "windfall":
        return f"all but {money(terms.windfall_limit)} [detente.windfall_limit]"
    if item in MONEY:
        return "face value"
    if item in RESOURCES:
        is_fixed = asset.each == terms.supply
        return "fixed [detente.supply]" if is_fixed else f"the market price, set at e{price_event}"
    if item == "tech" or rules.is_piece(item):
        price = rules.tech.price if item == "tech" else rules.piece(item).price
        return f"{terms.price_percent}% of {money(price)} [detente.price_percent]"
    return f"fixed [detente.{item}]"


def _flows(item: str, changes: Sequence[WorthChange]) -> Iterator[Flow]:
    for source in SOURCES:
        if own := [each for each in changes if each.source == source and item in each.counts]:
            events = list(dict.fromkeys(each.event.seq for each in own))
            yield Flow(source, sum(each.counts[item] for each in own), events)


def valuation_blocks(found: TracedValuation) -> list[Block]:
    def amount(item: TracedItem, count: int) -> str:
        return money(count) if item.item in MONEY else f"{count:,}"

    values = [
        [item.name, "", "", money(item.value), item.basis]
        if item.item in MONEY
        else [item.name, f"{item.count:,}", money(item.each), money(item.value), item.basis]
        for item in found.items
    ]
    total = [["Total", "", "", money(found.total), ""]] if values else []
    flows = [
        [
            "" if number else item.name,
            SOURCES[flow.source],
            "+" * (flow.change > 0) + amount(item, flow.change),
            _events(flow.events),
        ]
        for item in found.items
        for number, flow in enumerate(item.flows)
    ]
    return [
        found.title,
        Grid("", ["Item", "Held", "Each", "Value", "Valued at"], values + total, "lrrr"),
        Grid("How each came to be held", ["Item", "Source", "Change", "Events"], flows, "llr"),
        "\n".join(found.notes),
    ]


def _events(seqs: Sequence[int]) -> str:
    latest = ", ".join(f"e{seq}" for seq in seqs[-_EVENTS_SHOWN:])
    earlier = len(seqs) - _EVENTS_SHOWN
    return f"{latest} and {earlier} earlier" if earlier > 0 else latest
