"""How each power stands."""

from collections.abc import Iterable

from msgspec import Struct

from ledger.game.accounts import Counts
from ledger.game.state import State
from projections.panels.holdings import spied
from projections.panels.valuation import Item, valuation


class Standing(Struct, frozen=True):
    """Cash, debt and worth are None where they are secret."""

    power: str
    playing: bool
    won: bool
    territories: int
    units: int
    stocks: Counts
    cash: int | None
    debt: int | None
    worth: int | None
    spied: str
    """What the viewer has learnt of a rival's cash."""


def standing(view: State, power: str, items: list[Item] | None = None) -> Standing:
    """`items` is the power's valuation, for a caller that has it already."""
    is_open, ending = power in view.private, view.public.ending
    worth = ending.worth.get(power) if ending else None
    if is_open and worth is None:
        worth = sum(item.value for item in items or valuation(view, power))
    return Standing(
        power=power,
        playing=view.public.seats[power].playing,
        won=bool(ending and power in ending.winners),
        territories=len(view.territories(power)),
        units=sum(units_of(view, power).values()),
        stocks=dict(view.public.stocks[power]),
        cash=view.cash(power) if is_open else None,
        debt=view.debt(power) if is_open else None,
        worth=worth,
        spied=spied(view, power, "cash"),
    )


def standings(view: State) -> list[Standing]:
    return [standing(view, power) for power in view.terms.players]


def ranked(powers: Iterable[Standing]) -> list[Standing]:
    """Those whose worth is known, any winners first, then as Détente would place them."""
    known = (each for each in powers if each.worth is not None)
    return sorted(known, key=lambda s: (s.won, s.playing, s.worth, s.territories), reverse=True)


def units_of(view: State, power: str) -> Counts:
    """A power's armies, navies and vehicles, disabled ones included. Every total uses this."""
    kinds = [kind for kind, unit in view.rules.units.items() if unit.branch != "site"]
    return {kind: view.owned(power, kind) for kind in kinds}
