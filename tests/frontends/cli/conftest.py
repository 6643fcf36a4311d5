import json

import pytest

from tests.terminal import supremacy


class Terminal:
    """The command, run in a folder of its own."""

    def __call__(self, *words, input=None, status=0):
        return supremacy(*words, input=input, status=status)

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)

    def file(self, power, text, *options, status=0):
        return self.json("orders", "g", "-", "--power", power, *options, input=text, status=status)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SUPREMACY_DB", raising=False)
    return Terminal()


@pytest.fixture
def keys(run):
    """A base game `g` of two powers, at the start of turn 1."""
    terms = ("--with", "none", "--rules", "printed")
    return run.json("new", "g", "--player", "usa", "--player", "ussr", *terms)["keys"]
