"""Check an export's chain and dice, as docs/format.md specifies them.

    python verify.py GAME.jsonl

It uses only the standard library, and nothing from the referee. It checks no signature, card draw
or rule: `supremacy audit` does.
"""

import hmac
import json
import sys
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

Event = dict[str, Any]
STEP_HEADS = {
    *("StageOpened", "BidsShown", "SearchBegun", "MissionDeclared", "AttackDeclared"),
    *("RaidFlown", "MissilesLaunched", "DuelDeclared", "EnvirowarDeclared"),
}


def check(holds: bool, seq: int, fault: str) -> None:
    if not holds:
        sys.exit(f"e{seq}: {fault}")


def digest(*parts: bytes) -> bytes:
    return sha256(b"".join(parts)).digest()


def mac(key: bytes, text: str) -> bytes:
    return hmac.digest(key, text.encode(), "sha256")


def chained_events(path: Path) -> Iterator[Event]:
    """The events that the file shows, each once its hash is checked."""
    with path.open("rb") as file:
        header, head, seq = json.loads(file.readline()), bytes(32), 0
        for seq, line in enumerate(file, 1):
            row = json.loads(line)
            data = line.rstrip().partition(b'"event":')[2][:-1]
            event = json.loads(data) if data else None
            if event is None:
                leaf = digest(b"\1", bytes.fromhex(row["withheld"]))
            elif "audience" in event:
                audience = ",".join(event["audience"]).encode()
                leaf = digest(b"\1", digest(bytes.fromhex(row["salt"]), audience, b"\0", data))
            else:
                leaf = digest(b"\0", data)
            head = digest(head, leaf)
            check((row["seq"], row["head"]) == (seq, head.hex()), seq, "the chain is broken")
            if event:
                yield event
    signed = header["checkpoint"].split("\n")[1:3]
    check(signed == [str(seq), b64encode(head).decode()], seq, "this is not the checkpoint's head")


def die(seed: bytes, packets: str, step: str, number: int) -> int:
    attempts = (mac(seed, f"{packets}\n{step}\n{number}\n{attempt}") for attempt in count())
    values = (int.from_bytes(attempt, "big") for attempt in attempts)
    return next(value for value in values if value < 2**256 - 2**256 % 6) % 6 + 1


def check_round(
    chance: list[tuple[str, Event]], seeds: dict[str, bytes], commitments: dict[str, str]
) -> int:
    """The number of dice checked. A stream whose seed is still secret is passed over."""
    packets = digest(*(f"{p} {commitments[p]}\n".encode() for p in sorted(commitments))).hex()
    used: Counter[tuple[str, str]] = Counter()
    checked = 0
    for step, event in chance:
        source, faces = event["source"], event.get("dice", [])
        if source in seeds:
            first = used[source, step]
            check(event.get("number", 0) == first, event["seq"], "the numbers have a gap")
            due = [die(seeds[source], packets, step, first + n) for n in range(len(faces))]
            check(faces == due, event["seq"], f"the dice are {faces}, but the seed gives {due}")
            used[source, step] += len(faces) if "dice" in event else 1
            checked += len(faces)
    return checked


def revealed_secret(path: Path) -> bytes | None:
    for event in chained_events(path):
        if event["type"] == "GameCreated":
            promised = event["secret_hash"]
        elif event["type"] == "SecretRevealed":
            secret = bytes.fromhex(event["secret"])
            check(digest(secret).hex() == promised, event["seq"], "this is another secret")
            return secret
    return None


def round_seeds(revealed: Event, opened: Event, secret: bytes | None) -> dict[str, bytes]:
    seeds = {"public": bytes.fromhex(revealed["seed"])}
    is_promised = digest(seeds["public"]).hex() == opened["seed_hash"]
    check(is_promised, revealed["seq"], "this is not the seed that was promised")
    if secret:
        is_derived = seeds["public"] == mac(secret, f"public seed {opened['seq']}")
        check(is_derived, revealed["seq"], "this seed does not come from the secret")
        seeds["hidden"] = mac(secret, f"hidden seed {opened['seq']}")
    return seeds


def verify(path: Path) -> None:
    secret, step, checked = revealed_secret(path), "", 0
    opened: Event = {}
    before_closing: dict[int, tuple[Event, str]] = {}
    chance: list[tuple[str, Event]] = []
    for event in chained_events(path):
        kind, seq = event["type"], event["seq"]
        if kind == "GameCreated":
            at_a_table = event["terms"].get("dice") == "table"
        elif kind in STEP_HEADS:
            moment = f"{event.get('turn', 0)}.{event.get('stage', 0)}"
            step = " ".join(filter(None, [moment, kind, event.get("power"), event.get("target")]))
        elif kind == "RoundOpened":
            opened = event
        elif kind == "RoundClosed":
            before_closing[seq - 1] = opened, step
            commitments, chance = event["commitments"], []
        elif kind == "Rewound":
            opened, step = before_closing.get(event["to"], (opened, step))
        elif kind in ("DiceRolled", "CardDrawn"):
            due = "public" if kind == "DiceRolled" and "audience" not in event else "hidden"
            is_entered = at_a_table and event["source"] == "table"
            check(event["source"] == due or is_entered, seq, "this source is not allowed")
            chance.append((step, event))
        elif kind == "SeedRevealed":
            checked += check_round(chance, round_seeds(event, opened, secret), commitments)
    print(f"The chain is whole, and {checked} dice follow from their seeds.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        verify(Path(sys.argv[1]))
    except (OSError, ValueError, LookupError, TypeError) as error:
        sys.exit(f"This file cannot be read as an export: {error!r}")
