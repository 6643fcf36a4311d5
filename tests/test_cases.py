from pathlib import Path

import pytest

from ledger.cases import try_file

CASES = sorted((Path(__file__).parent / "cases").rglob("*.toml"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case_comes_out_as_the_rules_say(path):
    trial = try_file(path)
    assert trial.expects
    assert trial.problems == []
