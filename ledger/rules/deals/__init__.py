"""Deals between powers: offering, making and paying them. A breach is in `forces/pacts.py`."""
