"""A job in a module of its own, so that each new worker has little to import."""

import os
import signal
import time

from ledger.util.errors import NotFound


def work(process, what):
    match what:
        case "refuse":
            raise NotFound("No such thing.")
        case "fail":
            raise KeyError("se" + "cret")
        case "die":
            os.kill(process, signal.SIGTERM)
    return process, time.monotonic()
