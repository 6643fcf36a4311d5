"""Checkpoints: a game's length and head, signed as a C2SP note (c2sp.org/signed-note)."""

from base64 import b64encode
from hashlib import sha256

from ledger.keys import public_key, signing_key


def origin(created_as: str) -> str:
    """The note's first line and its key's name. It outlasts an import under another name."""
    return f"supremacy-ledger/{created_as}"


def key_id(name: str, key: bytes) -> bytes:
    return sha256(name.encode() + b"\n\x01" + key).digest()[:4]


def sign(private_key: bytes, created_as: str, length: int, head: bytes) -> str:
    name = origin(created_as)
    text = f"{name}\n{length}\n{b64encode(head).decode()}\n"
    signature = key_id(name, public_key(private_key)) + signing_key(private_key).sign(text.encode())
    return f"{text}\n\N{EM DASH} {name} {b64encode(signature).decode()}\n"
