"""Bots: each sees only its own view and the public events, and files an ordinary text packet."""

from ledger.bots.evaluation import win_chances
from ledger.bots.filing import file_due_packets
from ledger.bots.levels import Suggestion, suggest, write_packet
from ledger.bots.lookahead import chances_after_turn
from ledger.bots.public_record import PublicRecord

__all__ = [
    "PublicRecord",
    "Suggestion",
    "chances_after_turn",
    "file_due_packets",
    "suggest",
    "win_chances",
    "write_packet",
]
