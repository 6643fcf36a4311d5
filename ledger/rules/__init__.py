"""Deciding: from state, orders and dice to events. No I/O, clock or randomness."""
