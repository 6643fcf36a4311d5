"""Validity checks for any position, whether written by hand, ruled, or reached in play."""

from collections import Counter
from collections.abc import Iterator

from ledger.game.accounts import NEUTRALS, minus
from ledger.game.state import State
from ledger.rules.forces import cargo


def faults(state: State) -> Iterator[str]:
    yield from _board_faults(state)
    yield from _holding_faults(state)


def _board_faults(state: State) -> Iterator[str]:
    rules, public = state.rules, state.public
    for area in public.nuked:
        if not rules.board.is_land(area) or area in public.forces:
            yield f"clouds.{area}: a nuclear cloud lies only on a territory with nothing in it."
    for area, here in public.forces.items():
        if len(state.occupants(area)) > 1 and not rules.board.is_dark(area):
            yield f"forces.{area}: only a dark blue sea can be shared."
        for owner in here:
            if fault := _stack_fault(state, area, owner):
                yield f"forces.{area}.{owner}: {fault}."
    for area, here in public.loads.items():
        for owner, load in here.items():
            if minus(load, state.units(area, owner)):
                yield f"loads.{area}.{owner}: these must be among the forces there."


def _stack_fault(state: State, area: str, owner: str) -> str:
    rules = state.rules
    navies = state.units(area, owner, "navy")
    if owner not in (*NEUTRALS, *state.playing()):
        return "a power that is out has no pieces"
    if rules.board.is_land(area):
        return "navies cannot be on land" if navies else ""
    if state.units(area, owner, "site"):
        return "silos and spaceports cannot be at sea"
    if cargo.bulk(rules, cargo.aboard(state, area, owner)) > cargo.capacity(rules, navies):
        return "the navies there have no room for these land units"
    return ""


def _holding_faults(state: State) -> Iterator[str]:
    held: Counter[str] = Counter()
    for private in state.private.values():
        held.update(private.companies)
    for company, count in held.items():
        if count > 1:
            yield f"companies: {company} is held twice."
    for power, stock in state.public.stocks.items():
        storage = state.storage(power)
        for item, count in stock.items():
            if item != "cards" and count > storage:
                stored = state.rules.count(item, count)
                yield f"powers.{power}: {stored} is over the limit of {storage}."
