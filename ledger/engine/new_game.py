"""Checking what a game master asks of a new game, before anything is written."""

import re
from collections.abc import Collection, Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, NamedTuple

from msgspec.structs import replace

from ledger.crypto.beacon import QUICKNET, require_library
from ledger.engine.absences import checked_allowance
from ledger.engine.seating import PERSON, Entrant, read_entrant, seat_powers
from ledger.game.events import DrawnSeat
from ledger.game.presets import on_printed
from ledger.game.rulebook import Overrides, amend, load_rules, read_overrides
from ledger.game.ruleset import Ruleset
from ledger.game.state import DEFAULT_ALLOWANCE, Beacon, Pace, State, Terms
from ledger.orders import find_power
from ledger.positions.reading import read_file, state_of
from ledger.util.conversion import convert, merge
from ledger.util.deadlines import next_deadline
from ledger.util.errors import LedgerError
from ledger.util.phrases import either

BOT = "bot"
LEVELS = ("easy", "normal", "hard")
DEFAULT_LEVEL = "normal"
Dice = Literal["sealed", "table", "beacon"]
Players = Mapping[str, str | None] | Iterable[str]
"""Powers, each perhaps with its player: a name, an address or both, `bot` or `bot:LEVEL`."""


class GameSetup(NamedTuple):
    name: str
    terms: Terms
    rules: Ruleset
    addresses: dict[str, str | None]
    levels: Mapping[str, str] = {}
    """The level of each power that a bot plays."""
    position: State | None = None
    draw: tuple[DrawnSeat, ...] = ()
    entrants: Mapping[str, Entrant] = {}
    """Whom the game master has named, by power."""

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(self.levels)


def bot_level(player: str | None) -> str:
    """The level that `bot` or `bot:LEVEL` names. Empty for any other player."""
    word, colon, level = "".join((player or "").lower().split()).partition(":")
    if word != BOT:
        return ""
    if colon and level not in LEVELS:
        raise LedgerError(f"'{level:.40}' is not a bot's level. Choose {either(LEVELS)}.")
    return level or DEFAULT_LEVEL


def check_name(name: str) -> str:
    """It must be one word of a packet's header, and safe as a file's name."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,39}", name):
        raise LedgerError(
            f"'{name:.60}' cannot name a game: use up to 40 letters, digits, - and _."
        )
    return name


def validate_setup(
    name: str,
    players: Players = (),
    *,
    now: datetime,
    expansions: str | Iterable[str] | None = None,
    rules: Overrides = None,
    position: Mapping[str, Any] | str | Path | None = None,
    pace: Pace = "turn",
    deadline: str = "",
    turns: int = 12,
    dice: Dice = "sealed",
    seeded: bool = False,
    beacon: Beacon | None = None,
    play_as: str | None = None,
    by_link: bool = False,
    allowance: int = DEFAULT_ALLOWANCE,
) -> GameSetup:
    """With `by_link`, people get their seats from a web page, and so need no address."""
    check_name(name)
    written = read_file(position) if isinstance(position, str | Path) else position
    given = written or {}
    if expansions is None:
        expansions = given.get("expansions", "all")
        if not isinstance(expansions, str):
            expansions = convert(expansions, list[str], "expansions")
    ruleset = _rules_of(expansions, given, rules)
    names = list(players) or convert(given.get("players", []), list[str], "players")
    powers = seat_powers(names, ruleset)
    if not 1 <= turns <= 10_000:
        raise LedgerError(f"The turn limit must be from 1 to 10,000, not {turns}.")
    if deadline:
        next_deadline(deadline, now)
    asked = {"players": powers, "pace": pace, "dice": dice, "turn_limit": turns}
    asked["allowance"] = checked_allowance(allowance)
    terms = convert(asked | {"deadline": deadline, "seeded": seeded}, Terms)
    seats = {
        power: players.get(name) if isinstance(players, Mapping) else None
        for power, name in zip(powers, names, strict=True)
    }
    levels = {power: level for power in powers if (level := bot_level(seats[power]))}
    named = {p: who for p, who in seats.items() if who and who.lower() != PERSON}
    entrants = {p: read_entrant(who) for p, who in named.items() if p not in levels}
    addresses = {p: entrants.get(p, Entrant()).address or None for p in powers}
    if pace == "action":
        check_action_pace(terms, levels, play_as)
    if dice == "beacon":
        require_library()
        terms = replace(terms, beacon=beacon or QUICKNET)
    if play_as is not None:
        unreachable = [p for p in powers if not (by_link or p in entrants or p in levels)]
        terms = replace(terms, host=_host(play_as, ruleset, terms, levels, unreachable))
    start = None if written is None else _starting_state(written, ruleset, terms)
    return GameSetup(name, terms, ruleset, addresses, levels, start, entrants=entrants)


def check_action_pace(terms: Terms, bots: Collection[str], host: str | None = None) -> None:
    unfit = {
        "bots, which only file packets": bots,
        "a deadline, since nobody files": terms.deadline,
        "beacon dice, which take a minute for each roll": terms.dice == "beacon",
        "a host who plays in secret, since the recorder sees every line": host,
    }
    for what in filter(unfit.get, unfit):
        raise LedgerError(f"A game at the action pace cannot have {what}.")


def _host(
    name: str, rules: Ruleset, terms: Terms, bots: Collection[str], unreachable: Iterable[str]
) -> str:
    host = find_power(name, rules)
    if host not in terms.players or host in bots:
        raise LedgerError(f"To play {rules.name(host)} yourself, seat it with `--player {host}`.")
    if terms.dice == "table":
        raise LedgerError("A host who plays cannot also draw the referee's cards at a table.")
    if other := next((power for power in unreachable if power != host), None):
        raise needs_address(rules, other)
    return host


def needs_address(rules: Ruleset, power: str) -> LedgerError:
    return LedgerError(
        f"A host who plays never sees the key of {rules.name(power)}, so it must go by mail."
        f" Write `--player {power}=ADDRESS`."
    )


def _rules_of(
    expansions: str | Iterable[str], position: Mapping[str, Any], asked: Overrides
) -> Ruleset:
    """What the game master asks for now overrides the rules that a position carries."""
    written = position.get("rules") or {}
    carried = {"preset": written} if isinstance(written, str) else written
    carried = convert(carried, dict[str, Any], "rules")
    if "event" in position:  # It is from a game, whose rules every release writes in this way.
        rules = load_rules(expansions, on_printed(carried))
        return amend(rules, read_overrides(asked)) if asked else rules
    return load_rules(expansions, merge(carried, read_overrides(asked)) if carried else asked)


def _starting_state(written: Mapping[str, Any], rules: Ruleset, terms: Terms) -> State:
    state = state_of(written, rules, terms)
    first_turn = state.public.turn + (state.public.stage == 7)
    if first_turn > terms.turn_limit:
        raise LedgerError(f"The position starts at turn {first_turn}, after the turn limit.")
    if len(state.playing()) < 2:
        raise LedgerError("The position has fewer than 2 powers still playing.")
    return state
