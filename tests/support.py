"""What tests do when the machine lacks something."""

import os
import shutil

import pytest


def unavailable(reason):
    """Skip on a user's machine, but fail in CI, which must run everything."""
    if os.environ.get("CI"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def require(program):
    """The path of a program that the test needs."""
    return shutil.which(program) or unavailable(f"{program} is not installed")
