"""Answering a question about odds: an order in a game's position, or two sides in words."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

from ledger.engine.odds import imagined, sides
from ledger.engine.odds.attack import AttackOdds, whole_attacks
from ledger.engine.odds.dice import ChosenTotals
from ledger.engine.odds.roll import SAY_WHOSE, Odds, of_order, prepare, with_default_secrets
from ledger.engine.odds.strike import StrikeOdds, missile_strike
from ledger.game import events as ev
from ledger.game.ruleset import Ruleset
from ledger.game.state import State
from ledger.orders import OrderError, find_power, forms, parse_order, slots, vocabulary
from ledger.orders.words import check_length
from ledger.rules.table import Lapse, Table
from ledger.rules.war import strategic
from ledger.rules.war.assault import Assault
from ledger.util.errors import LedgerError

E = TypeVar("E", bound=ev.Event)
_AGAINST = re.compile(r"\s(?:against|versus|vs?\.?)\s", re.IGNORECASE)
_ORDER = re.compile(r"(?:([\w .-]{1,40}):)?\s*((?:attack|dogfight|launch)\b.*)", re.I | re.S)
_TOO_LONG = "The whole attack is too long to work out{}. Ask with a smaller `times` or `until`."
_MOST_UNITS = 100
"""A larger imagined force would take too long to play out, so it gets its first roll only."""


@dataclass
class BattleOdds:
    first_roll: Odds
    whole: dict[str, AttackOdds] = field(default_factory=dict)
    """Under `no_counterattack` and, where the defender could make one, `counterattack`."""


def answer(
    rules: Ruleset, text: str, view: State | None = None, power: str = "", moment: str = ""
) -> BattleOdds | StrikeOdds:
    """An order is that of the power before it, as in `usa: attack ...`; else that of `power`; else
    that of the only power that could give it. `moment` describes a view that is only forecast."""
    check_length(text)
    if not (ordered := _ORDER.match(text.lstrip())):
        if len(parts := _AGAINST.split(text)) != 2:
            raise LedgerError(
                "Give two sides, as in `3 armies against 2 armies` or `3 nukes against 1 l-star`, "
                "or an `attack` or `launch` order."
            )
        return _between(rules, *parts)
    if view is None:
        raise LedgerError("An order needs a position.", at_terminal="Name its game with --game.")
    text = ordered[2]
    if ordered[1] and not view.is_playing(power := find_power(ordered[1], view.rules)):
        raise LedgerError(f"{view.rules.name(power)} is not in the game.")
    order = parse_order(text, vocabulary(view))
    if isinstance(order, forms.Launch):
        return _of_launch(view, power, order, moment or f"as at e{view.seq}")
    found = BattleOdds(of_order(view, power, text, moment))
    if isinstance(order, forms.Attack):
        state, assault, _ = prepare(view, power, order)
        _add_whole(found, state, assault, "No other order is played between this attack's rolls.")
    return found


def _between(rules: Ruleset, attacker: str, defender: str) -> BattleOdds | StrikeOdds:
    try:
        missiles = sides.read_weapons(rules, attacker, slots.MISSILE)
    except OrderError:
        if any(kind in attacker.lower() for kind in rules.weapon_kinds("missile")):
            raise
        missiles = {}
    if missiles:
        satellites = sides.read_weapons(rules, defender, slots.SATELLITE)
        state, area = imagined.launch_site(rules, satellites)
        shots = [ev.Shot(kind, area) for kind in Counter(missiles).elements()]
        strike = missile_strike(state, state.terms.players[0], shots)
        strike.targets[0].area = ""
        strike.defenses = {"defender": satellites} if satellites else {}
        strike.assumed = ["All the missiles are aimed at one area, which has no champion."]
        return strike
    found = BattleOdds(sides.between(rules, attacker, defender))
    ours, theirs = sides.read_sides(rules, attacker, defender)
    if max(sum(side.units.values()) for side in (ours, theirs)) <= _MOST_UNITS:
        with suppress(Lapse):  # No board allows such an attack, so only its roll has odds.
            state, assault = imagined.battlefield(rules, ours, theirs)
            _add_whole(found, state, assault, "Neither side runs short of supplies.")
    return found


def _add_whole(found: BattleOdds, state: State, assault: Assault, assumed: str) -> None:
    cases = _cases(state, assault)
    found.whole = whole_attacks(cases, assault)
    if found.whole:
        found.first_roll.assumed.append(assumed)
    if len(found.whole) < len(cases):
        found.first_roll.assumed.append(_TOO_LONG.format(" in full" * bool(found.whole)))


def _cases(state: State, assault: Assault) -> dict[str, State]:
    if assault.defender not in state.playing():
        return {"no_counterattack": state}
    standing, key = state.private[assault.defender].standing, f"counterattack in {assault.target}"
    ordered = standing.get(key) or standing.get("counterattack", "none")
    choices = {
        "no_counterattack": "none",
        "counterattack": "yes" if ordered in ("none", "ask") else ordered,
    }
    cases = {}
    for name, choice in choices.items():
        standing[key] = choice
        cases[name] = state.copy()
    return cases


def _of_launch(view: State, power: str, order: forms.Launch, moment: str) -> StrikeOdds:
    if sum(volley.missiles.count for volley in order.volleys) > sides.MOST_WEAPONS:
        raise LedgerError(f"Odds are worked out for up to {sides.MOST_WEAPONS} missiles.")
    power = power or _only_firer(view, order)
    state = with_default_secrets(view)
    assumed = [f"The board and the satellites are {moment}."]
    try:
        shots = _shots(state, power, order)
    except Lapse as lack:
        _arm_amply(state, power)
        assumed.append(f"The missiles can be fired, though as things stand {lack.reason}.")
        try:
            shots = _shots(state, power, order)
        except Lapse as lapse:
            raise LedgerError(f"This strike cannot be made: {lapse.reason}.") from None
    if any(rival not in view.private for rival in view.rivals(power)):
        assumed.append("Rivals' standing orders are secret, so none is taken to be a champion.")
    strike = missile_strike(state, power, shots)
    strike.assumed = assumed
    return strike


def _only_firer(view: State, order: forms.Launch) -> str:
    victims = {view.holder(volley.area) for volley in order.volleys}
    others = [power for power in view.playing() if power not in victims]
    armed = [p for p in others if all(view.stock(p, v.missiles.kind) for v in order.volleys)]
    if len(armed or others) != 1:
        raise LedgerError(f"Say whose strike it is. {SAY_WHOSE}")
    return (armed or others)[0]


class _Launched(Exception):
    pass


class _UntilLaunch(Table):
    shots: tuple[ev.Shot, ...] = ()

    def emit(self, event: E, rule: str = "") -> E:
        if isinstance(event, ev.MissilesLaunched):
            self.shots = event.shots
            raise _Launched
        return event


def _shots(state: State, power: str, order: forms.Launch) -> tuple[ev.Shot, ...]:
    """Begin the launch, so that the rules check the order and say what flies."""
    table = _UntilLaunch(state, ChosenTotals(), can_ask=False)
    with suppress(_Launched):
        strategic.launch(table, power, order, lambda *_: None)
    return table.shots


def _arm_amply(state: State, power: str) -> None:
    rules, most = state.rules, sides.MOST_WEAPONS
    state.public.stocks[power] |= dict.fromkeys(rules.weapon_kinds("missile"), most)
    if silo := rules.site_for("missile"):
        home = state.public.forces.setdefault(rules.board.homes(power)[0], {})
        home.setdefault(power, {})[silo] = most
