"""A game at the action pace, in memory: entering a line, and writing one out."""
