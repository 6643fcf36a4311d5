"""Whether an order that was carried out has succeeded."""

from collections.abc import Sequence

from ledger.game import events as ev
from ledger.game.state import State
from ledger.orders import forms

_MAY_MISS = (
    forms.Battle,
    forms.Bomb,
    forms.Launch,
    forms.Duel,
    forms.Envirowar,
    forms.Mission,
    forms.Research,
    forms.Prospect,
)


def has_succeeded(state: State, power: str, order: forms.Order, since: Sequence[ev.Event]) -> bool:
    """`since` is all that has happened since the order began."""
    if not isinstance(order, _MAY_MISS):
        return True
    own = (event for event in since if getattr(event, "power", "") == power)
    if not isinstance(order, forms.Battle):
        return any(map(_is_hit, own))
    declared = next(event for event in own if isinstance(event, ev.AttackDeclared))
    left = state.units(order.target, declared.defender)
    if isinstance(order, forms.Dogfight):
        return not any(state.rules.units[kind].fixed_wing for kind in left)
    return not left


def _is_hit(event: ev.Event) -> bool:
    match event:
        case ev.BombDropped():
            return event.hit
        case ev.DuelFought():
            return event.target in event.losers
        case ev.EnvirowarStruck() | ev.SabotageAttempted():
            return bool(event.destroyed)
        case ev.AssassinationAttempted():
            return event.outcome in ("killed", "both died")
        case ev.CoupAttempted():
            return bool(event.gained)
        case ev.SecretSought() | ev.SearchEnded():
            return bool(event.found)
    return isinstance(event, ev.Detonation | ev.SpaceBlasted)
