"""The event store. `chain`, `codec` and `voids` need no database library, so this imports none."""
