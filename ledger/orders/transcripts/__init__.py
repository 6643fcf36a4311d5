"""Transcripts: what happened at a table, a line for each action."""
