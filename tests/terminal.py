"""The command line, run in this process."""

from click.testing import CliRunner

import cli


def supremacy(*words, db=None, input=None, status=None):
    """Click's result, with its exit status checked if one is given. A traceback is raised."""
    store = ["--db", str(db)] if db else []
    result = CliRunner().invoke(cli.main, [*store, *map(str, words)], input, catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result
