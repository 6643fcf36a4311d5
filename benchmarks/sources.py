"""Other copies of the program to measure: an older commit, and a compiled build."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def older_commit(folder: Path, commit: str) -> Path:
    source = folder / commit
    try:
        for words in (["clone", "-qn", ROOT, source], ["-C", source, "checkout", "-q", commit]):
            subprocess.run(["git", *map(str, words)], check=True)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"This needs git, and a clone that has the commit {commit}.")
    return source


def install_compiled(site: Path) -> Path:
    """As a user would install it."""
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", str(site)]
    subprocess.run([*pip, ROOT], env={**os.environ, "SUPREMACY_COMPILE": "1"}, check=True)
    return site


def is_compiled(site: Path) -> bool:
    return any(site.glob("ledger/compiled__mypyc.*"))
