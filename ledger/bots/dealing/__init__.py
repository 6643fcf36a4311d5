"""Making and answering offers of trades, loans and pacts."""
