"""Deals as a packet is filed: passing offers on, and warning of breaches."""
