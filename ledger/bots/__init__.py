"""Bots: each sees only its own view and the public events, and files an ordinary text packet."""

from ledger.bots.evaluation import win_chances
from ledger.bots.filing import DuePackets, awaited_bots, may_owe_packets, write_due_packets
from ledger.bots.levels import Suggestion, suggest, write_packet
from ledger.bots.lookahead import chances_after_turn
from ledger.bots.public_record import PublicRecord

__all__ = [
    "DuePackets",
    "PublicRecord",
    "Suggestion",
    "awaited_bots",
    "chances_after_turn",
    "may_owe_packets",
    "suggest",
    "win_chances",
    "write_due_packets",
    "write_packet",
]
