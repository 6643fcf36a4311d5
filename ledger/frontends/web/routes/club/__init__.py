"""The routes that span games: a person's own page, the organiser's, and the records."""
