"""Check an export's chain, beacon values and dice, as docs/format.md specifies them.

    python verify.py GAME.jsonl

It uses nothing from the referee. It needs only the standard library, and for a game with beacon
dice `pip install py-arkworks-bls12381`. It checks no checkpoint's signature, card draw or rule:
`supremacy audit` does.
"""

import hmac
import json
import sys
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

Event = dict[str, Any]
STEP_HEADS = {
    *("StageOpened", "BidsShown", "SearchBegun", "MissionDeclared", "AttackDeclared"),
    *("RaidFlown", "MissilesLaunched", "DuelDeclared", "EnvirowarDeclared"),
}
HASH_TO_CURVE_DOMAIN = b"BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_"
QUICKNET_KEY = (
    "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c"
    "8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb"
    "5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a"
)
QUICKNET = {"public_key": QUICKNET_KEY, "genesis": 1692803367, "period": 3}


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
            # A redacted copy is not chained, and holds nothing that is checked here.
            data = b"" if "withheld" in row else line.rstrip().partition(b'"event":')[2][:-1]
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


def is_signed(public_key: str, number: int, signature: str) -> bool:
    try:
        from py_arkworks_bls12381 import GT, G1Point, G2Point
    except ImportError:
        sys.exit("This game has beacon dice. Run `pip install py-arkworks-bls12381` first.")
    try:
        key = G2Point.from_compressed_bytes(bytes.fromhex(public_key))
        point = G1Point.from_compressed_bytes(bytes.fromhex(signature))
    except ValueError:
        return False
    if key == G2Point.identity() or point.to_compressed_bytes().hex() != signature:
        return False
    message = G1Point.hash_to_curve(digest(number.to_bytes(8, "big")), HASH_TO_CURVE_DOMAIN)
    return GT.pairing(point, G2Point()) == GT.pairing(message, key)


def beacon_value(chain: dict[str, Any], waiting: list[Event], closed: Event) -> str:
    """The signature that a round's dice depend on. `waiting` is its locks and values."""
    kinds = [event["type"] for event in waiting]
    is_in_order = kinds == ["PacketsLocked", "BeaconPublished"]
    check(is_in_order, closed["seq"], "the round needs one lock, and then one value")
    lock, value = waiting
    check(closed["commitments"] == lock["commitments"], closed["seq"], "these were not locked")
    earliest = int(datetime.fromisoformat(lock["locked_at"]).timestamp()) + chain["delay"]
    number = max(0, -((chain["genesis"] - earliest) // chain["period"])) + 1
    for event in waiting:
        check(event["beacon_round"] == number, event["seq"], f"the beacon round due is {number}")
    is_genuine = is_signed(chain["public_key"], number, value["signature"])
    check(is_genuine, value["seq"], "the beacon did not sign this value")
    return str(value["signature"])


def packets_digest(closed: Event, chain: dict[str, Any] | None, waiting: list[Event]) -> str:
    lines = sorted(closed["commitments"].items())
    if chain:
        lines.append(("beacon", beacon_value(chain, waiting, closed)))
    return digest(*(f"{name} {value}\n".encode() for name, value in lines)).hex()


def check_round(chance: list[tuple[str, Event]], seeds: dict[str, bytes], packets: str) -> int:
    """The number of dice checked. A stream whose seed is still secret is passed over."""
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
    waiting: list[Event] = []
    before_closing: dict[int, tuple[Event, str, list[Event]]] = {}
    chance: list[tuple[str, Event]] = []
    for event in chained_events(path):
        kind, seq = event["type"], event["seq"]
        if kind == "GameCreated":
            terms = event["terms"]
            at_a_table = terms.get("dice") == "table"
            chain = terms["beacon"] if terms.get("dice") == "beacon" else None
        elif kind in STEP_HEADS:
            moment = f"{event.get('turn', 0)}.{event.get('stage', 0)}"
            step = " ".join(filter(None, [moment, kind, event.get("power"), event.get("target")]))
        elif kind == "RoundOpened":
            opened, waiting = event, []
        elif kind in ("PacketsLocked", "BeaconPublished"):
            waiting = [*waiting, event]
        elif kind == "RoundClosed":
            before_closing[seq - 1] = opened, step, waiting
            packets, chance = packets_digest(event, chain, waiting), []
            step = step if opened.get("asked") else ""
        elif kind == "RulingMade":
            before_closing[seq - 1] = opened, step, waiting
        elif kind == "Rewound":
            opened, step, waiting = before_closing.get(event["to"], (opened, step, waiting))
        elif kind in ("DiceRolled", "CardDrawn"):
            due = "public" if kind == "DiceRolled" and "audience" not in event else "hidden"
            is_entered = at_a_table and event["source"] == "table"
            check(event["source"] == due or is_entered, seq, "this source is not allowed")
            chance.append((step, event))
        elif kind == "SeedRevealed":
            checked += check_round(chance, round_seeds(event, opened, secret), packets)
    print(f"The chain is whole, and {checked} dice follow from their seeds.")
    if chain:
        name = "drand's quicknet" if QUICKNET.items() <= chain.items() else "NOT drand's quicknet"
        print(f"Each round that was played has a value signed by its beacon, which is {name}.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        verify(Path(sys.argv[1]))
    except (OSError, ValueError, LookupError, TypeError) as error:
        sys.exit(f"This file cannot be read as an export: {error!r}")
