"""Verifying a game without trusting its host, from a store or from an export."""

from ledger.audit.findings import Audit, Finding
from ledger.audit.sources import audit_export, audit_file, audit_game, names_a_file

__all__ = ["Audit", "Finding", "audit_export", "audit_file", "audit_game", "names_a_file"]
