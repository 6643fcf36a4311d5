"""The vocabulary: the board, the ruleset, events, state and the fold between them."""
