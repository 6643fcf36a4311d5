"""A game of one person against bots."""

from itertools import count

from ledger.engine.new_game import BOT
from ledger.game.rulebook import load_rules
from ledger.orders import find_power
from ledger.service.commands import Ledger
from ledger.util.errors import LedgerError

_STEM = "solo"


def latest_solo_game(ledger: Ledger) -> str:
    """The newest of the games that `start_solo_game` has named, if it is not over."""
    taken = {game.casefold() for game in ledger.games()}
    latest = ""
    for name in map(_name, count(1)):
        if name not in taken:
            break
        latest = name
    return latest if latest and not ledger.status(latest).ending else ""


def start_solo_game(
    ledger: Ledger,
    name: str,
    *,
    power: str,
    players: int,
    level: str,
    turns: int,
    expansions: str | None,
    rules: str | None,
) -> str:
    ruleset = load_rules(expansions or "all", rules)
    power = find_power(power, ruleset)
    rivals = [other for other in ruleset.powers if other != power and ruleset.board.homes(other)]
    if not 1 <= players - 1 <= len(rivals):
        raise LedgerError(f"A game has from 2 to {len(rivals) + 1} powers, not {players}.")
    taken = {game.casefold() for game in ledger.games()}
    name = name or next(name for name in map(_name, count(1)) if name not in taken)
    seats = {power: None} | dict.fromkeys(rivals[: players - 1], f"{BOT}:{level}")
    ledger.create_game(name, seats, expansions=expansions, rules=rules, turns=turns)
    return name


def only_person(ledger: Ledger, game: str) -> str:
    people = ledger.state(game).people()
    if len(people) != 1 or people[0] not in ledger.own_seats(game):
        raise LedgerError(
            f"{game} is not a game of one person against bots. Run `supremacy serve`, and get"
            f" its links with `supremacy links {game}`."
        )
    return people[0]


def _name(number: int) -> str:
    return _STEM if number == 1 else f"{_STEM}-{number}"
