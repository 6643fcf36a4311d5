"""Orders a second, from text to events, beside the `diplomacy` package.

Both sides first play their games to write the orders down. Only playing those again is timed.
"""

from collections import Counter
from functools import partial
from importlib import import_module
from random import Random
from typing import Any, NamedTuple

import msgspec

from benchmarks.games import BOTS, NAME
from benchmarks.report import Row
from benchmarks.timing import cpu_seconds, medians
from ledger import bots
from ledger.crypto.dice import derive
from ledger.crypto.keys import Secrets
from ledger.engine import rounds
from ledger.engine.filing import file_packet
from ledger.engine.new_game import validate_setup
from ledger.game.events import OrderLapsed
from ledger.game.state import State
from ledger.orders import vocabulary
from ledger.service.reading.queries import utc_now

SEEDS = range(1, 7)
TURNS = 12
REPEATS = 5
PEER_PHASES = 36

_NOW = utc_now()

Phases = list[dict[str, list[str]]]


class _Script(NamedTuple):
    secret: bytes
    start: State
    packets: list[dict[str, str]]
    verbs: Counter[str]
    lapses: int


def against_diplomacy() -> tuple[list[Row], str]:
    """The rows, and a note of the mix of orders."""
    scripts = [_write_script(seed, TURNS) for seed in SEEDS]
    phases = [_write_phases(seed) for seed in SEEDS]
    times = [_time_both(script, peers) for script, peers in zip(scripts, phases, strict=True)]
    ours, theirs = map(sum, zip(*times, strict=True))
    verbs = sum((script.verbs for script in scripts), Counter[str]())
    del verbs["pass"]
    peer_orders = sum(len(orders) for game in phases for phase in game for orders in phase.values())
    standing = verbs["standing"]
    counts = {
        "Adjudication": (verbs.total(), 1),
        "Adjudication, standing orders timed but not counted": (verbs.total() - standing, 2),
    }
    rows = [
        Row(what, count / ours, "`diplomacy`", peer_orders / theirs, "orders/s", at_least=target)
        for what, (count, target) in counts.items()
    ]
    return rows, (
        f"Adjudication takes {verbs.total():,} orders: {_shares(verbs)}. Of these, "
        f"{sum(script.lapses for script in scripts):,} lapse in whole or in part. "
        f"`diplomacy` takes {peer_orders:,}."
    )


def _time_both(script: _Script, phases: Phases) -> list[float]:
    return medians(
        REPEATS,
        lambda: cpu_seconds(partial(_play, script, _with_empty_parse_cache(script.start))),
        lambda: cpu_seconds(partial(_play_peer, phases, _peer_game())),
    )


def _shares(verbs: Counter[str]) -> str:
    total = verbs.total()
    common = {verb: count for verb, count in verbs.most_common() if count >= total / 50}
    common["others"] = total - sum(common.values())
    return ", ".join(f"{verb} {count / total:.0%}" for verb, count in common.items())


def _write_script(seed: int, turns: int) -> _Script:
    secrets = Secrets.from_seed(seed)
    setup = validate_setup(NAME, BOTS, now=_NOW, rules="printed", turns=turns, seeded=True)
    state = rounds.create(NAME, setup.terms, setup.rules, secrets, _NOW, bots=setup.bots).state
    start, packets, lapses = state.copy(), [], 0
    verbs: Counter[str] = Counter()
    while not state.public.ending:
        texts = {}
        for power in state.waiting_for():
            rng = derive(secrets.private_key, f"bot {power} {state.public.turn}")
            texts[power] = bots.write_packet(state.view(power), power, rng, level="easy")
            if packet := file_packet(state, secrets.dice, power, texts[power], _NOW).packet:
                verbs.update(_verb(line.text) for line in packet.lines)
        packets.append(texts)
        state, events, _ = rounds.resolve(state, secrets.dice, _NOW)
        lapses += len({(e.power, e.line) for e in events if isinstance(e, OrderLapsed)})
    return _Script(secrets.dice, start, packets, verbs, lapses)


def _verb(text: str) -> str:
    return (text.partition(":")[2] if text.startswith("if ") else text).split()[0]


def _with_empty_parse_cache(state: State) -> State:
    """Each side keeps its map and names from run to run, but no order that it has read."""
    vocabulary(state).forget_lines()
    return state.copy()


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
    game, rng = _peer_game(), Random(seed)
    phases: Phases = []
    while len(phases) < PEER_PHASES and not game.is_game_done:
        legal = game.get_all_possible_orders()
        phase = {
            power: [rng.choice(sorted(legal[place])) for place in places if legal[place]]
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


if __name__ == "__main__":  # For `benchmarks.speed`, which runs it on each build.
    print(msgspec.json.encode(against_diplomacy()).decode())
