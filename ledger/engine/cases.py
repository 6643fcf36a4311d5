"""Self-contained cases: a position, orders and the dice really rolled, played with no database."""

from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from ledger.crypto.dice import SealedDice
from ledger.engine.deals.offers import pass_on_offers
from ledger.engine.seating import seat_powers
from ledger.game import events as ev
from ledger.game.evolve import begin
from ledger.game.presets import on_printed
from ledger.game.rulebook import load_rules
from ledger.game.ruleset import Ruleset
from ledger.game.state import REFEREE, Line, State, Terms
from ledger.orders import read_packet, vocabulary
from ledger.positions.keys import check_keys, outline
from ledger.positions.reading import need_known, read_file, state_of
from ledger.positions.restating import restate
from ledger.positions.writing import position_of
from ledger.rules.table import Pick, Roll, Table
from ledger.rules.turn import ALL_STAGES, play_stages
from ledger.util.conversion import convert
from ledger.util.errors import LedgerError, suggest

Deck = Literal["resource", "services", "weapons", "fortuna", "company"]


class _CaseFile(Struct):
    players: list[str]
    title: str = ""
    expansions: list[str] | str = "none"
    turns: Annotated[int, Meta(ge=1, le=100)] = 1
    stages: tuple[Annotated[int, Meta(ge=1, le=7)], ...] = ALL_STAGES
    rules: dict[str, Any] | str = {}
    orders: dict[str, str] = {}
    dice: dict[str, list[Annotated[int, Meta(ge=1, le=6)]]] = {}
    draws: dict[Deck, list[str]] = {}
    expect: dict[str, Any] | None = None


@dataclass
class Trial:
    title: str
    state: State
    events: list[ev.Event]
    """From the first order filed."""
    position: dict[str, Any]
    """The final one, with `failed`."""
    expects: bool
    problems: list[str]
    """Dice that were missing or left over, and each expectation that was not met."""


class _ChanceMismatch(Exception):
    """The case's dice or cards do not fit what happens."""


class _GivenChance:
    def __init__(self, case: _CaseFile, rules: Ruleset) -> None:
        self.dice = {roller: deque(dice) for roller, dice in case.dice.items()}
        self._draws: dict[str, deque[str]] = {d: deque(c) for d, c in case.draws.items()}
        self._rules = rules
        self._spare = SealedDice(b"case", 0, {})

    def roll(self, roller: str, count: int, step: str, hidden: bool) -> Roll:
        left = self.dice.get(roller, deque())
        if len(left) < count:
            raise _ChanceMismatch(
                f"dice.{roller}: too few; it must roll {count}, with {len(left)} left."
            )
        return Roll(tuple(left.popleft() for _ in range(count)), "given")

    def pick(self, deck: str, cards: Sequence[str], step: str, hoped: Collection[str]) -> Pick:
        if not self._draws.get(deck):
            return Pick(self._spare.pick(deck, cards, step, hoped).card, "given")
        written = self._draws[deck].popleft()
        if deck == "fortuna":
            written = self._split_off_territory(written)
        for card in cards:
            if card.casefold() == written.casefold():
                return Pick(card, "given")
        hint = suggest(written, cards)
        key = "fortuna" if deck == "territory" else deck
        raise _ChanceMismatch(f"draws.{key}: '{written}' cannot be drawn at this point.{hint}")

    def _split_off_territory(self, written: str) -> str:
        for card in self._rules.fortuna.deck:
            if written.casefold().startswith(card):
                self._draws["territory"] = deque(filter(None, [written[len(card) :].strip()]))
                return card
        return written


def try_file(path: str | Path) -> Trial:
    data = read_file(path)
    try:
        return try_case({"title": Path(path).stem} | data)
    except LedgerError as error:
        raise LedgerError(f"{path}: {error}") from None


def try_case(data: Mapping[str, Any]) -> Trial:
    case = convert(data, _CaseFile)
    changes = {"preset": case.rules} if isinstance(case.rules, str) else case.rules
    rules = load_rules(case.expansions, on_printed(changes))
    terms = Terms(seat_powers(case.players, rules), turn_limit=0)
    start = state_of(data, rules, terms)
    need_known("orders", case.orders, terms.players)
    need_known("dice", case.dice, (*terms.players, REFEREE))
    expect: dict[str, Any] = {"failed": {}} | (case.expect or {})
    allowed = outline(rules, terms.players) | {"failed": dict.fromkeys(terms.players)}
    check_keys(expect, allowed, "expect.")
    expected_failures = convert(expect["failed"], dict[str, list[int]], "expect.failed")
    expect["failed"] = {power: expected_failures.get(power, []) for power in terms.players}

    chance = _GivenChance(case, rules)
    table = Table(begin(ev.GameCreated("case", terms, rules, "", "")), chance, can_ask=False)
    restate(table, start)
    table.events.clear()
    for power, text in case.orders.items():
        _file(table, power, text, expect["failed"][power])
    problems = _play(table, case, chance)
    position = position_of(table.state) | {"failed": _failed(table)}
    if case.expect is not None and not problems:
        problems += _unmet(expect, position)
    return Trial(case.title, table.state, table.events, position, bool(case.expect), problems)


def _file(table: Table, power: str, text: str, may_fail: list[int]) -> None:
    written = [line for line in text.splitlines() if line.strip()]
    if not written:
        return
    reading = read_packet("\n".join(written), vocabulary(table.state), table.turn)
    # Lines that act at once go last, since a condition's `order 2` does not count them.
    ordered = sorted(reading.lines, key=lambda line: not line.order.is_queued)
    lines = tuple(Line(line.number, line.turn, line.text) for line in ordered)
    turns = tuple(sorted({line.turn for line in lines}))
    filed = ev.PacketFiled(power, text, "", turns, lines, audience=(power,))
    pass_on_offers(table, table.emit(filed, "order.packets"))
    for error in reading.errors:
        if error.line not in may_fail:
            raise LedgerError(f"orders.{power}, line {error.line}: {error.message}")
        refused = ev.OrderLapsed(
            power, error.line, written[error.line - 1], error.message, audience=(power,)
        )
        table.emit(refused, "order.packets")


def _play(table: Table, case: _CaseFile, chance: _GivenChance) -> list[str]:
    first_turn, stages = table.turn, sorted(set(case.stages))
    try:
        for turn in range(first_turn, first_turn + case.turns) if stages else ():
            if not table.state.public.ending:
                table.turn, table.stage = turn, 0
                table.state.public.turn = turn  # No round opens it, and conditions ask which it is.
                play_stages(table, stages, ends_turn=True)
    except _ChanceMismatch as error:
        return [str(error)]
    return [
        f"dice.{roller}: {list(left)} left over." for roller, left in chance.dice.items() if left
    ]


def _failed(table: Table) -> dict[str, list[int]]:
    lapses = [event for event in table.events if isinstance(event, ev.OrderLapsed)]
    players = table.state.terms.players
    return {p: sorted({lapse.line for lapse in lapses if lapse.power == p}) for p in players}


def _unmet(expected: Any, found: Any, path: str = "expect") -> Iterator[str]:
    if isinstance(expected, Mapping) and (found is None or isinstance(found, Mapping)):
        for key, value in expected.items():
            yield from _unmet(value, (found or {}).get(key), f"{path}.{key}")
        return
    if isinstance(expected, list) and isinstance(found, list):
        same = sorted(map(repr, expected)) == sorted(map(repr, found))
    else:
        same = expected == found or (found is None and expected in (0, "", []))
    if not same:
        yield f"{path}: expected {expected!r}, found {'nothing' if found is None else repr(found)}."
