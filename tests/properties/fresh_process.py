"""Work that the tests hand to a fresh process, with another order of hashing."""

import json
import os
import subprocess
import sys
from hashlib import sha256

import msgspec

from ledger import Ledger
from tests.games import SIX
from tests.properties.setups import MIXED_SETUPS, sample_game
from tests.support import ROOT

TURNS = 3


def fingerprint(state):
    return sha256(json.dumps(msgspec.to_builtins(state), sort_keys=True).encode()).hexdigest()


def read_states(database, moments):
    with Ledger.open(database) as ledger:
        return [fingerprint(ledger.store.state(game, seq)) for game, seq in moments]


def replay_samples():
    """The very bytes of the events, in which even the order of a table's keys counts."""
    return [sha256(msgspec.json.encode(sample_game(s).events)).hexdigest() for s in MIXED_SETUPS]


def play_stored(database, seed):
    with Ledger.open(database) as ledger:
        ledger.create_game(
            "demo", dict.fromkeys(SIX, "bot:easy"), seed=seed, turns=TURNS, rules="printed"
        )
        for _ in range(TURNS):
            ledger.advance("demo")
        return ledger.store.head("demo")[1].hex()


def read_and_play(database, moments, new_database):
    return read_states(database, moments), replay_samples(), play_stored(new_database, 7)


def answer_and_advance(database, game, power, text):
    with Ledger.open(database) as ledger:
        accepted = ledger.file_orders(game, text, power=power).accepted
        ledger.advance(game)
        return accepted


def in_a_fresh_process(function, *arguments):
    hash_seed = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    finished = subprocess.run(
        [sys.executable, "-m", __name__, function.__name__],
        input=json.dumps(arguments),
        cwd=ROOT,
        env=os.environ | {"PYTHONHASHSEED": hash_seed},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return json.loads(finished.stdout)


if __name__ == "__main__":
    json.dump(globals()[sys.argv[1]](*json.load(sys.stdin)), sys.stdout)
