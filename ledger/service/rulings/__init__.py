"""The game master's corrections. Each is appended as a public event, and none rewrites an event."""

from ledger.service.rulings.commands import rewind, rule
from ledger.service.rulings.forks import Fork, fork
from ledger.service.rulings.previews import preview_rewind, preview_ruling
from ledger.service.rulings.recorder import Outcome

__all__ = ["Fork", "Outcome", "fork", "preview_rewind", "preview_ruling", "rewind", "rule"]
