"""People, who sit in many games: who they are, and which seats their links open."""
