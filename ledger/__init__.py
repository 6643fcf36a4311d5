"""The referee: rules, orders and the event store."""
