"""What one game shows about the rules that it was played under."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ledger.bots.tournament.game import Game
from ledger.game import events as ev
from ledger.game.accounts import NEUTRALS
from ledger.game.state import State
from ledger.rules.valuation import leaders

EARLY_TURN = 4
SHEETS = ("helicopters", "air-units", "apcs", "neutron", "unconventional")


class Outcome(NamedTuple):
    entrants: dict[str, str]
    """By power."""
    winners: tuple[str, ...]
    worth: dict[str, int]
    early_leaders: tuple[str, ...]
    winter: bool
    """The last cloud landed, even if the rules then spared everyone but its firer."""
    sheets: frozenset[str]
    """Those that a winner used."""
    attacks: int
    """By one power on another."""
    missiles: int
    eliminated: int
    nukes: int
    """Of the missiles."""
    clouds: int
    sale_prices: tuple[int, int]
    """The lowest and the highest."""

    def won_by(self, entrant: str) -> bool:
        return any(self.entrants[power] == entrant for power in self.winners)


def play(game: Game) -> Outcome:
    early: list[str] = []

    def note_leaders(state: State, events: Sequence[ev.Event]) -> None:
        if any(isinstance(e, ev.TurnEnded) and e.turn == EARLY_TURN for e in events):
            early.extend(leaders(state))

    state, events = game.play(note_leaders).state, game.events
    ending = state.public.ending
    assert ending
    prices = [e.price for e in events if isinstance(e, ev.ResourceSold)] or [
        state.rules.market.start
    ]
    shots = [shot for e in events if isinstance(e, ev.MissilesLaunched) for shot in e.shots]
    attacks = [e for e in events if isinstance(e, ev.AttackDeclared | ev.RaidFlown)]
    return Outcome(
        entrants={power: entrant.name for power, entrant in game.seats.items()},
        winners=ending.winners,
        worth=ending.worth,
        early_leaders=tuple(early),
        winter=len(state.public.nuked) >= state.rules.strategic.winter_clouds,
        sheets=frozenset(
            sheet
            for event in events
            if getattr(event, "power", "") in ending.winners
            for sheet in _sheets_used(state, event)
        ),
        attacks=sum(e.defender not in ("", *NEUTRALS) for e in attacks),
        missiles=len(shots),
        eliminated=len(state.terms.players) - len(state.playing()),
        nukes=sum(not state.rules.weapons[shot.missile].neutron for shot in shots),
        clouds=len(state.public.nuked),
        sale_prices=(min(prices), max(prices)),
    )


def _sheets_used(state: State, event: ev.Event) -> Iterable[str]:
    """To use a sheet is to build or attack with its vehicle or weapon, or to play its cards."""
    if isinstance(event, ev.MissionDeclared | ev.SpecialWeaponUsed):
        return ["unconventional"]
    if isinstance(event, ev.WeaponsBuilt):
        return [state.rules.weapons[kind].expansion for kind in event.weapons]
    if isinstance(event, ev.UnitsBuilt | ev.AttackDeclared | ev.RaidFlown):
        units = (state.rules.units[kind] for kind in event.units)
        return [unit.expansion for unit in units if unit.branch == "vehicle"]
    return []
