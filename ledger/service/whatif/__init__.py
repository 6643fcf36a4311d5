"""What would have happened in a past round, and what might in the open one. Neither is stored."""
