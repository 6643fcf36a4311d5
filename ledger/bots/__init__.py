"""Bots: each sees only its own view, and files an ordinary text packet."""

from ledger.game.state import State


def write_packet(view: State, power: str, whim: bytes) -> str:
    """A packet for the open round. The same view and whim give the same text."""
    return "pass"
