"""All that bears on one dispute, and what a ruling on it would do."""
