"""The action pace: the same rules, fed one line at a time in the sequence of a real table."""
