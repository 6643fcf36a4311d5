"""What stands in an area, and what hangs over it. All of it is public."""

from typing import Literal

from ledger.game.ruleset import money
from ledger.game.state import State
from ledger.util.forms import capitalised
from projections.panels.names import counted_items

_BOOKS = {"forces": "", "disabled": "disabled: ", "stranded": "stranded: ", "loads": "loaded: "}


def forces_in(view: State, area: str, owner: str) -> str:
    return "; ".join(
        condition + counted_items(view.rules, pieces)
        for book, condition in _BOOKS.items()
        if (pieces := getattr(view.public, book).get(area, {}).get(owner))
    )


def arsenal_in(view: State, area: str) -> str:
    return counted_items(view.rules, view.public.arsenals.get(area, {}))


def cloud_over(state: State, area: str) -> Literal["nuke", "neutron", ""]:
    if area in state.public.nuked:
        return "nuke"
    return "neutron" if area in state.public.fallout and state.rules.board.is_land(area) else ""


def fallout_in(view: State, area: str) -> str:
    fallout = view.public.fallout[area]
    opens = view.opening_turn(area)
    if fallout.cleaned:
        state = f"cleaned; it lifts in turn {fallout.cleaned + 1}"
    elif fallout.mutants or view.public.turn >= opens:
        state = "held by mutants" if fallout.mutants else "not cleaned"
    else:
        firer = view.rules.name(fallout.firer)
        state = f"open to {firer} in turn {fallout.turn + 1}, and to all in turn {opens}"
    return f"neutron fallout, {state}"


def _treasury_in(view: State, area: str) -> str:
    cash, public = view.rules.start.treasury, view.public
    if not cash or area in public.taken or area in public.nuked:
        return ""
    return f"{money(cash)}, for the first to take it" * view.rules.board.is_land(area)


def area_facts(view: State, area: str) -> list[tuple[str, str]]:
    name = view.rules.name
    owners = {owner for book in _BOOKS for owner in getattr(view.public, book).get(area, {})}
    facts = [("Control", name(view.public.control.get(area, "")))]
    facts += [(name(owner), forces_in(view, area, owner)) for owner in sorted(owners)]
    facts.append(("Treasury", _treasury_in(view, area)))
    if area in view.public.arsenals:
        facts.append(("Arsenal", arsenal_in(view, area)))
    if cloud := cloud_over(view, area):
        facts.append(
            ("Cloud", "Nuclear" if cloud == "nuke" else capitalised(fallout_in(view, area)))
        )
    return [(label, fact) for label, fact in facts if fact]
