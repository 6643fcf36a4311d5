"""What users install works away from the checkout."""

import os
import subprocess
import sys
import tomllib
from zipfile import ZipFile

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from tests.support import ROOT, require, unavailable


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


def test_an_install_from_the_repository_would_lack_no_file(wheel):
    git = require("git")
    if not (ROOT / ".git").exists():
        unavailable("this copy is not a git checkout")
    listing = [git, "ls-files", "--cached", "--others", "--exclude-standard"]
    not_ignored = subprocess.check_output(listing, cwd=ROOT, encoding="utf-8").splitlines()
    with ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert "cli.py" in shipped
    sources = {name.replace("projections/disputes/pages/", "docs/") for name in shipped}
    assert "docs/rules/base.md" in sources
    assert sources - set(not_ignored) == set()


def test_an_editable_install_is_never_compiled(tmp_path, monkeypatch):
    monkeypatch.setenv("SUPREMACY_COMPILE", "1")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("It began to compile."))
    (builder,) = WheelBuilder(str(ROOT)).get_build_hooks(str(tmp_path)).values()
    builder.initialize("editable", data := {})
    assert data == {}


def test_a_wheel_is_pure_if_compiling_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("SUPREMACY_COMPILE", "1")
    monkeypatch.setattr(subprocess, "run", lambda words, cwd: subprocess.CompletedProcess(words, 1))
    (built,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    assert built.endswith("py3-none-any.whl")


def test_an_installed_copy_plays_the_demo(wheel, tmp_path):
    site = tmp_path / "site"
    # The project alone: its dependencies are this environment's.
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", site, wheel], check=True)
    program = (
        "import sys, cli, ledger, migrations, projections;"
        "assert all(sys.argv[1] in m.__file__ for m in (cli, ledger, migrations, projections));"
        "cli.main(['demo', '--turns', '2', '--players', '2', '--out', 'shown'])"
    )
    played = subprocess.run(
        [sys.executable, "-c", program, site],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(site)},
        capture_output=True,
        encoding="utf-8",
    )
    assert played.returncode == 0, played.stderr
    assert "Standings" in played.stdout
    assert {path.suffix for path in (tmp_path / "shown").iterdir()} == {".html", ".png", ".jsonl"}
    assert any(site.glob("*/supremacy*"))


@pytest.mark.parametrize(
    ("python", "system", "machine", "has_wheel"),
    [
        ("3.11", "win32", "AMD64", True),
        ("3.14", "darwin", "arm64", True),
        ("3.15", "linux", "x86_64", True),
        ("3.15", "linux", "aarch64", False),
        ("3.15", "darwin", "x86_64", False),
        ("3.16", "linux", "x86_64", False),
    ],
)
def test_the_beacons_library_is_required_only_where_it_has_a_wheel(
    python, system, machine, has_wheel
):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    (library,) = (Requirement(text) for text in project["dependencies"] if "arkworks" in text)
    place = {"python_version": python, "sys_platform": system, "platform_machine": machine}
    assert library.marker.evaluate(place) == has_wheel
