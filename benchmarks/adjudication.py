"""Orders a second, from text to events, beside the `diplomacy` package.

Both sides first play their games to write the orders down. Only playing those again is timed.
"""

from collections import Counter
from functools import partial
from importlib import import_module
from random import Random
from typing import Any, NamedTuple

from benchmarks.games import BOTS, NAME
from benchmarks.report import Row
from benchmarks.timing import cpu_seconds, medians
from ledger import bots, rounds
from ledger.archive import utc_now
from ledger.dice import derive
from ledger.filing import file_packet
from ledger.founding import draw_up
from ledger.game.events import OrderLapsed
from ledger.game.state import State
from ledger.keys import Secrets

SEEDS = range(1, 7)
REPEATS = 7
PEER_PHASES = 36

_NOT_COUNTED = ("pass", "standing")
"""These ask for no act on the board. Reading them is timed all the same."""
_NOW = utc_now()

Phases = list[dict[str, list[str]]]


class _Script(NamedTuple):
    secret: bytes
    start: State
    packets: list[dict[str, str]]
    verbs: Counter[str]
    lapses: int


def against_diplomacy(turns: int) -> tuple[Row, str]:
    """The row, and a note of the mix of orders."""
    scripts = [_write_script(seed, turns) for seed in SEEDS]
    phases = [_write_phases(seed) for seed in SEEDS]
    ours, theirs = medians(
        REPEATS,
        lambda: sum(cpu_seconds(partial(_play, s, s.start.copy())) for s in scripts),
        lambda: sum(cpu_seconds(partial(_play_peer, p, _peer_game())) for p in phases),
    )
    verbs = sum((script.verbs for script in scripts), Counter[str]())
    ignored = sum(verbs.pop(verb, 0) for verb in _NOT_COUNTED)
    peer_orders = sum(len(orders) for game in phases for phase in game for orders in phase.values())
    row = Row(
        *("Adjudication", verbs.total() / ours, "`diplomacy`", peer_orders / theirs, "orders/s"),
        at_least=1,
    )
    return row, (
        f"Adjudication counts {verbs.total():,} orders, against {peer_orders:,} for `diplomacy`: "
        f"{_shares(verbs)}. Of these, {sum(script.lapses for script in scripts):,} lapse in whole "
        f"or in part. Another {ignored:,} `standing` and `pass` lines are timed but not counted."
    )


def _shares(verbs: Counter[str]) -> str:
    total = verbs.total()
    common = {verb: count for verb, count in verbs.most_common() if count >= total / 50}
    common["others"] = total - sum(common.values())
    return ", ".join(f"{verb} {count / total:.0%}" for verb, count in common.items())


def _write_script(seed: int, turns: int) -> _Script:
    secrets = Secrets.from_seed(seed)
    charter = draw_up(NAME, BOTS, now=_NOW, turns=turns, seeded=True)
    state = rounds.create(
        NAME, charter.terms, charter.rules, secrets, _NOW, bots=charter.bots
    ).state
    start, packets, lapses = state.copy(), [], 0
    verbs: Counter[str] = Counter()
    while not state.public.ending:
        texts = {}
        for power in state.waiting_for():
            whim = derive(secrets.private_key, f"bot {power} {state.public.turn}")
            texts[power] = bots.write_packet(state.view(power), power, whim)
            if packet := file_packet(state, secrets.dice, power, texts[power], _NOW).packet:
                verbs.update(_verb(line.text) for line in packet.lines)
        packets.append(texts)
        state, events, _ = rounds.resolve(state, secrets.dice, _NOW)
        lapses += len({(e.power, e.line) for e in events if isinstance(e, OrderLapsed)})
    return _Script(secrets.dice, start, packets, verbs, lapses)


def _verb(text: str) -> str:
    return (text.partition(":")[2] if text.startswith("if ") else text).split()[0]


def _play(script: _Script, state: State) -> None:
    for packets in script.packets:
        for power, text in packets.items():
            if not file_packet(state, script.secret, power, text, _NOW).receipt.accepted:
                raise RuntimeError(f"A packet of {power} was refused:\n{text}")
        state = rounds.resolve(state, script.secret, _NOW).state


def _peer_game() -> Any:
    """On the standard map. The package is untyped, and only `make bench` installs it."""
    return import_module("diplomacy").Game()


def _write_phases(seed: int) -> Phases:
    """A random legal order for everything that can take one."""
    game, chance = _peer_game(), Random(seed)
    phases: Phases = []
    while len(phases) < PEER_PHASES and not game.is_game_done:
        legal = game.get_all_possible_orders()
        phase = {
            power: [chance.choice(sorted(legal[place])) for place in places if legal[place]]
            for power, places in game.get_orderable_locations().items()
        }
        phases.append({power: orders for power, orders in phase.items() if orders})
        _play_peer(phases[-1:], game)
    return phases


def _play_peer(phases: Phases, game: Any) -> None:
    for phase in phases:
        for power, orders in phase.items():
            game.set_orders(power, orders)
        game.process()
