"""The commands for a game at a table, and their prompt."""
