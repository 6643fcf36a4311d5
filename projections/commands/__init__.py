"""Click commands, by topic."""
