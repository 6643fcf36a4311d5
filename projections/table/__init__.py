"""A game that is recorded at a table: how it stands, what each line did, and its transcript."""
