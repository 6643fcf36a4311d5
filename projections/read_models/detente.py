"""The Détente projection: each power's itemised worth at the end of each turn."""

from collections import Counter
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import asdict

from ledger.game.events import Event, TurnEnded
from ledger.game.ruleset import Ruleset, money
from ledger.game.state import State
from ledger.service.reading.moments import When
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.viewers import WIDEST_VIEW
from projections.panels.names import heading
from projections.panels.valuation import MONEY, Item, valuation
from projections.read_models.runner import Projection, Row, read_rows
from projections.read_models.tables import detente_assets
from projections.text.grids import Block, Grid


def _rows(state: State, event: Event) -> Iterator[Row]:
    for power in _visible(state) if isinstance(event, TurnEnded) else ():
        for item in valuation(state, power):
            yield detente_assets, {"turn": event.turn, "power": power, **asdict(item)}


DETENTE = Projection("detente", (detente_assets,), _rows)


class Valuation(Struct, frozen=True):
    total: int
    items: list[Item]
    by_turn: dict[int, int]


class Valuations(Struct, frozen=True):
    game: str
    event: int
    turn: int
    powers: dict[str, Valuation]
    """Those that the viewer may see, the richest first."""


def _visible(state: State) -> list[str]:
    return [power for power in state.terms.players if power in state.private]


def valuations(
    ledger: LedgerReader, game: str, at: When = None, viewer: str = WIDEST_VIEW
) -> Valuations:
    """What each power would be worth if Détente came at that moment, and was after each turn."""
    game = ledger.store.find_game(game)
    view = ledger.state(game, at, viewer)
    past: dict[str, Counter[int]] = {power: Counter() for power in _visible(view)}
    for row in read_rows(ledger, game, DETENTE, detente_assets, view.seq, viewer):
        past[row["power"]][row["turn"]] += row["value"]
    powers = {}
    for power, by_turn in past.items():
        items = valuation(view, power)
        powers[power] = Valuation(sum(item.value for item in items), items, dict(by_turn))
    richest_first = dict(sorted(powers.items(), key=lambda pair: -pair[1].total))
    return Valuations(game, view.seq, view.public.turn, richest_first)


def valuation_blocks(found: Valuations, rules: Ruleset) -> list[Block]:
    if not found.powers:
        return ["Cash and companies are secret, so the public sees no valuation until the end."]
    names = [rules.name(power) for power in found.powers]
    align = "l" + "r" * len(names)
    held = [{item.item: item for item in v.items} for v in found.powers.values()]
    kinds = ("cash", "debt", "grain", "oil", "minerals", "company", "card")
    rows = [
        [heading(rules, kind), *(_cell(items.get(kind)) for items in held)]
        for kind in (*kinds, *rules.units, *rules.weapons, "tech", "territory", "windfall")
        if any(kind in items for items in held)
    ]
    rows.append(["Total", *(money(v.total) for v in found.powers.values())])
    turns = sorted({turn for v in found.powers.values() for turn in v.by_turn})
    history = [
        [str(turn), *(money(v.by_turn.get(turn, 0)) for v in found.powers.values())]
        for turn in turns
    ]
    title = f"Worth at Détente in {found.game}, as of e{found.event} (turn {found.turn})"
    return [
        Grid(title, ["", *names], rows, align, "How many of each is in brackets."),
        Grid("Worth at the end of each turn", ["Turn", *names], history, "r" + align[1:]),
    ]


def _cell(item: Item | None) -> str:
    if item is None:
        return "-"
    return money(item.value) if item.item in MONEY else f"({item.count}) {money(item.value)}"
