"""These tests are quick by default. SUPREMACY_FAULTS=full runs them at full size."""

import os

FULL = os.environ.get("SUPREMACY_FAULTS") == "full"


def size(quick, full):
    return full if FULL else quick
