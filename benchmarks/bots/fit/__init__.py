"""Fitting the evaluation on self-play."""
