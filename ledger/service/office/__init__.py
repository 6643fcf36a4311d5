"""Work outside the ledger: the outbox, what became of its letters, memos and wake-up times."""
