"""The game master's corrections. Each is appended in the open, and none rewrites an event."""

from ledger.rulings.actions import replace_player, rule
from ledger.rulings.bench import Outcome
from ledger.rulings.forks import Fork, fork
from ledger.rulings.rewinds import rewind

__all__ = ["Fork", "Outcome", "fork", "replace_player", "rewind", "rule"]
