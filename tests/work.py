"""Work is counted in function calls, since a clock would make a test unrepeatable."""

import cProfile


def count_calls(function, *arguments):
    with cProfile.Profile(subcalls=False) as profile:
        function(*arguments)
    return sum(entry.callcount for entry in profile.getstats())
