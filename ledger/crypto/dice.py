"""Sealed dice: every roll follows from a committed secret and the players' own packets.

docs/format.md specifies all of this for those who would write their own verifier.
"""

import hmac
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from hashlib import sha256
from typing import TYPE_CHECKING, Final, Literal

from ledger.rules.table import Pick, Roll

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.hmac import HMAC

Stream = Literal["public", "hidden"]
_SPAN: Final = 1 << 256


def derive(secret: bytes, label: str) -> bytes:
    return hmac.digest(secret, label.encode(), "sha256")


def digest(data: bytes) -> str:
    return sha256(data).hexdigest()


def round_seed(secret: bytes, stream: Stream, opened_by: int) -> bytes:
    return derive(secret, f"{stream} seed {opened_by}")


def event_salt(secret: bytes, seq: int) -> bytes:
    return derive(secret, f"event salt {seq}")


def packet_salt(secret: bytes, power: str, opened_by: int) -> str:
    return derive(secret, f"packet salt {power} {opened_by}").hex()


def commitment(salt: str, text: str) -> str:
    return digest(bytes.fromhex(salt) + text.encode())


def packets_digest(commitments: Mapping[str, str], beacon_signature: str = "") -> str:
    lines = [f"{power} {commitments[power]}\n" for power in sorted(commitments)]
    if beacon_signature:
        lines.append(f"beacon {beacon_signature}\n")
    return digest("".join(lines).encode())


def uniform(seed: bytes, packets: str, step: str, number: int, size: int) -> int:
    """From 0 to size - 1. The few values that would bias it are rejected."""
    return _uniform(_keyed(seed, packets), step, number, size)


def _keyed(seed: bytes, packets: str) -> "HMAC":
    """The part of the MAC that all of a round's dice share. It copies faster than `hmac`'s."""
    keyed = _new_mac()(seed)
    keyed.update(f"{packets}\n".encode())
    return keyed


@cache
def _new_mac() -> Callable[[bytes], "HMAC"]:
    # Most commands roll no dice, and should not wait for this library to load.
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.hmac import HMAC

    return partial(HMAC, algorithm=hashes.SHA256())


def _uniform(keyed: "HMAC", step: str, number: int, size: int) -> int:
    attempt = 0
    while True:
        mac = keyed.copy()
        mac.update(f"{step}\n{number}\n{attempt}".encode())
        value = int.from_bytes(mac.finalize())
        if value < _SPAN - _SPAN % size:
            return value % size
        attempt += 1


class SealedDice:
    """One round's two streams."""

    def __init__(
        self,
        secret: bytes,
        opened_by: int,
        commitments: Mapping[str, str],
        beacon_signature: str = "",
    ) -> None:
        streams: tuple[Stream, ...] = ("public", "hidden")
        packets = packets_digest(commitments, beacon_signature)
        self._macs = {s: _keyed(round_seed(secret, s, opened_by), packets) for s in streams}
        self._used: dict[tuple[Stream, str], int] = {}

    def roll(self, roller: str, count: int, step: str, hidden: bool) -> Roll:
        stream: Stream = "hidden" if hidden else "public"
        first, faces = self._take(stream, step, count), []
        for number in range(first, first + count):
            faces.append(_uniform(self._macs[stream], step, number, 6) + 1)
        return Roll(tuple(faces), stream, first)

    def pick(self, deck: str, cards: Sequence[str], step: str, hoped: Collection[str]) -> Pick:
        number = self._take("hidden", step, 1)
        card = cards[_uniform(self._macs["hidden"], step, number, len(cards))]
        return Pick(card, "hidden", number)

    def _take(self, stream: Stream, step: str, count: int) -> int:
        """The first of so many unused numbers."""
        first = self._used.get(key := (stream, step), 0)
        self._used[key] = first + count
        return first
