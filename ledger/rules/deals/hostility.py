"""Whom an order would be aimed at, so that its author can be warned of breaking a pact."""

from ledger.game.state import State
from ledger.orders import forms
from ledger.rules.war.strategic import struck_in


def victims_of(state: State, power: str, order: forms.Order) -> list[tuple[str, str]]:
    """Whom an order would be aimed at as the board stands, each with the area."""
    match order:
        case forms.Attack(against=named, target=area) | forms.Envirowar(against=named, area=area):
            there = [named] if named else state.rivals_in(area, power) or [state.holder(area)]
            return [(victim, area) for victim in there]
        case forms.Dogfight() | forms.Bomb():
            return [(state.holder(order.target), order.target)]
        case forms.Launch():
            areas = [volley.area for volley in order.volleys]
            return [(victim, area) for area in areas for victim in struck_in(state, power, area)]
        case forms.Move() | forms.Airlift():
            return [(state.public.control.get(order.destination, ""), order.destination)]
        case forms.Duel() | forms.Spy():
            return [(order.rival, "")]
        case forms.Sabotage():
            return [(order.rival, "" if order.other_areas else order.area)]
        case forms.Assassinate():
            return [(state.public.officers[order.officer].power, order.area)]
    return []
