"""The page for a game at a table."""
