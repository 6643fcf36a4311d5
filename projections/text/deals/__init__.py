"""Deals as each viewer sees them: those that are live, their history, and both as text."""
