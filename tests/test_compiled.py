"""The modules that a wheel may compile mean the same either way. See `make test-compiled`."""

import ast
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import ledger
from tests.support import ROOT

SITE = Path(ledger.__file__).parents[1]


def compiled_sources():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    hook = project["tool"]["hatch"]["build"]["targets"]["wheel"]["hooks"]["custom"]
    assert all(any(ROOT.glob(pattern)) for pattern in hook["modules"] + hook["but"])
    named, left_out = ({p for g in hook[key] for p in ROOT.glob(g)} for key in ("modules", "but"))
    return sorted(named - left_out)


def faults_in(node):
    """What mypyc would get wrong in silence."""
    bases = [ast.unparse(base) for base in node.bases]
    if "Struct" in bases:
        yield "would lose its options: derive it from Record"
    is_native = "mypyc_attr(native_class=False)" not in map(ast.unparse, node.decorator_list)
    if is_native and any(base.endswith("Error") for base in bases):
        yield "would corrupt its base's memory: mark it native_class=False"
    for member in node.body:
        if "cached_property" in map(ast.unparse, getattr(member, "decorator_list", ())):
            yield f"would work out {member.name} each time"


def test_no_compiled_class_needs_what_mypyc_lacks():
    faults = [
        f"{node.name} in {path.name} {fault}"
        for path in compiled_sources()
        if "\nclass " in (source := path.read_text("utf-8"))
        for node in ast.parse(source).body
        if isinstance(node, ast.ClassDef)
        for fault in faults_in(node)
    ]
    assert faults == []


@pytest.mark.skipif(SITE == ROOT, reason="only for `make test-compiled`")
@pytest.mark.parametrize(
    ("level", "rules"), [("normal", "campaign"), ("normal", "printed"), ("easy", "campaign")]
)
def test_a_compiled_build_plays_the_same_games(level, rules):
    def digests(source):
        command = [sys.executable, "-P", ROOT / "benchmarks" / "player.py", level, rules]
        environment = os.environ | {"PYTHONPATH": str(source)}
        return subprocess.check_output(command, input=b"\n" * 3, env=environment).split()[1::2]

    assert any(SITE.glob("ledger/compiled__mypyc.*"))
    assert len(pure := digests(ROOT)) == 3
    assert digests(SITE) == pure
