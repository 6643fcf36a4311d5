"""The order of the tests, so that costly set-up is done once and all workers finish together.

xdist deals each worker an equal stretch of the list, and an idle worker takes tests from the end
of another's. So each stretch starts with one group of slow tests, and ends with quick ones.
"""

from itertools import islice

from tests.browsers import browser_of

_MAP_AND_REPLAY = ("tests/projections/replay/", "tests/projections/maps/test_board_map.py")
_WITH_PROCESSES = (
    "tests/faults/",
    "tests/frontends/mail/test_whole_game.py",
    "tests/frontends/web/test_serving.py",
    "tests/properties/",
    "tests/test_packaging.py",
)


def in_order(items, workers):
    replay, seat, with_processes, quick = [], [], [], []
    for item in items:
        if browser_of(item) == "firefox" or item.nodeid.startswith(_MAP_AND_REPLAY):
            replay.append(item)
        elif browser_of(item):
            seat.append(item)
        else:
            (with_processes if item.nodeid.startswith(_WITH_PROCESSES) else quick).append(item)
    replay.sort(key=browser_of, reverse=True)  # One browser is open at a time.

    groups, rest, ordered = (replay, seat, with_processes), iter(quick), []
    for worker in range(workers):
        for group in groups[worker::workers]:
            ordered += group
        end = len(items) * (worker + 1) // workers
        ordered += islice(rest, max(end - len(ordered), 0))
    return [*ordered, *rest]
