"""The powers and areas that an event concerns, and whether a report can leave it out."""

from functools import cache

from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS, locate
from ledger.game.ruleset import Ruleset
from ledger.game.state import REFEREE

ORDER_OF_PLAY = "the order of play"
ESCAPE = "the saboteur's escape"

_POWER_FIELDS = (
    "power",
    "owner",
    "roller",
    "drawer",
    "partner",
    "defender",
    "victim",
    "raider",
    "loser",
    "captor",
    "previous",
    "conqueror",
    "asked",
    "to",
    "also",
    "powers",
    "missed",
)
_AREA_FIELDS = ("area", "origin", "target", "post", "route", "homes")
_COMPANY_FIELDS = ("company", "companies", "aim", "found")


def is_routine(event: ev.Event) -> bool:
    """Bookkeeping, or something that another event's sentence tells."""
    match event:
        case ev.DiceRolled():
            return event.purpose != ESCAPE
        case ev.Decided():
            return event.by == "default"
        case ev.RoundClosed():
            return not (event.missed or event.forced)
        case ev.PacketsLocked():
            return not event.forced
        case ev.PacketCommitted():
            return not event.by_game_master
        case ev.BidsShown():
            return event.so_far or len(event.powers) > 1  # The order of play names them.
        case ev.DealEnded():
            return event.how == "exchanged"
        case ev.OfficerPosted():
            return not event.post
        case ev.HoldingsChanged():
            return all(transfer.item == "cards" for transfer in event.transfers)
    return event.has(ev.Trait.BOOKKEEPING)


@cache
def _fields_of(kind: type[ev.Event], fields: tuple[str, ...]) -> list[str]:
    return [field for field in fields if hasattr(kind, field)]


def _names(event: ev.Event, fields: tuple[str, ...]) -> set[str]:
    found: set[object] = set()
    for field in _fields_of(type(event), fields):
        value = getattr(event, field)
        if isinstance(value, tuple):
            found.update(value)
        elif isinstance(value, str):
            found.add(value)
    return {name for name in found if isinstance(name, str)}


def _accounts(event: ev.Event) -> list[str]:
    return [account for t in event.transfers for account in (t.source, t.sink)]


def powers_in(event: ev.Event) -> set[str]:
    """The powers that an event names, or whose holdings it changes."""
    found = _names(event, _POWER_FIELDS) | {locate(each).owner for each in _accounts(event)}
    match event:
        case ev.BattleFought():
            found |= {event.attacker.owner, event.defender.owner}
        case ev.DuelDeclared() | ev.DuelFought():
            found.add(event.target)
        case ev.MissionDeclared() if event.aim != "coup":
            found.add(event.target)
        case ev.CompanyDamaged():
            found.add(event.by)
        case ev.SecretsLearned():
            found |= {intel.power for intel in event.intel}
        case ev.GameCreated():
            found |= set(event.terms.players)
        case ev.GameEnded() | ev.ResultAmended():
            found |= set(event.ending.worth)
    return found - {"", "all", REFEREE, *NEUTRALS}


def areas_in(event: ev.Event, rules: Ruleset) -> set[str]:
    """The areas that an event names, or whose pieces or companies it touches."""
    board = rules.board
    found = _names(event, _AREA_FIELDS) | {locate(each).area for each in _accounts(event)}
    if isinstance(event, ev.MissilesLaunched):
        found |= {shot.area for shot in event.shots}
    companies = _names(event, _COMPANY_FIELDS) | {transfer.item for transfer in event.transfers}
    found |= {board.companies[name].area for name in companies if name in board.companies}
    return found & board.areas.keys()
