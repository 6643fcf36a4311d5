"""Playing a round in memory, as it might have gone."""
