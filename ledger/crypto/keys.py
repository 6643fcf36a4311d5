"""A game's two secrets, and the keys that derive from the one that is never revealed."""

import hmac
import secrets
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ledger.crypto.dice import derive
from ledger.game.presets import DATA

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

KEY_WORDS = 4


class Secrets(NamedTuple):
    dice: bytes
    private_key: bytes

    @classmethod
    def fresh(cls) -> "Secrets":
        return cls(secrets.token_bytes(32), secrets.token_bytes(32))

    @classmethod
    def from_seed(cls, seed: int) -> "Secrets":
        return cls(derive(b"dice", str(seed)), derive(b"private key", str(seed)))


def signing_key(private_key: bytes) -> "Ed25519PrivateKey":
    # Imported here, because commands that only read would pay for it too.
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    return Ed25519PrivateKey.from_private_bytes(derive(private_key, "signing key"))


def public_key(private_key: bytes) -> bytes:
    return signing_key(private_key).public_key().public_bytes_raw()


@cache
def _words() -> list[str]:
    """256 of them, one for each byte. Changing the list would change every player's key."""
    return (DATA / "key-words.txt").read_text(encoding="utf-8").split()


@lru_cache(maxsize=1024)  # Each filing looks for all of its game's keys.
def player_key(private_key: bytes, power: str, version: int) -> str:
    chosen = derive(private_key, f"player key {power} {version}")[:KEY_WORDS]
    return "-".join(_words()[byte] for byte in chosen)


def same_key(given: str, key: str) -> bool:
    return hmac.compare_digest(given.casefold().encode(errors="replace"), key.encode())
