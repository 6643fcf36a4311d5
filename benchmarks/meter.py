"""Run a command, and print its CPU seconds and its peak memory in bytes.

This is a small process of its own because a child's peak starts from its parent's size.
"""

import os
import sys

if __name__ == "__main__" and sys.platform != "win32":
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    unit = 1 if sys.platform == "darwin" else 1024
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit)
    sys.exit(os.waitstatus_to_exitcode(status))
