"""The rules manual against the engine."""

import ast
import re

import pytest

from ledger.engine.cases import try_file
from ledger.game import events as ev
from ledger.game.rulebook import load_rules, settings
from tests.support import ROOT

TESTS = ROOT / "tests"
PAGES = [*sorted((ROOT / "docs" / "rules").glob("*.md")), ROOT / "docs" / "campaign.md"]
SETTINGS = {setting.key: setting for setting in settings(load_rules("all", "printed"))}
KEYS = {*SETTINGS, *(setting.key for setting in settings(load_rules("all", "campaign")))}


def read(path):
    return path.read_text(encoding="utf-8")


def rule_names():
    """The dotted words in every module that records an event or lapses an order."""
    names = {"ending.conquest", "ending.nuclear-winter"}  # These two are put together at run time.
    for source in map(read, (ROOT / "ledger").rglob("*.py")):
        if re.search(r"\.emit\(|\.record\(|Lapse\(", source):
            words = (str(n.value) for n in ast.walk(ast.parse(source)) if type(n) is ast.Constant)
            names |= {word for word in words if re.fullmatch(r"[a-z]+\.[a-z-]+", word)}
    return names - {"expect.failed"}  # A key of a case file.


RULES = rule_names()


def is_setting(name):
    """A word in capitals stands for any name. A group of settings counts as one."""
    pattern = re.sub("[A-Z]+", "[^.]+", re.escape(name.replace('"', "")))
    return any(re.fullmatch(rf"{pattern}(\..*)?", key) for key in KEYS)


def test_every_rule_that_the_log_can_name_is_in_the_manual():
    manual = "".join(map(read, (ROOT / "docs").rglob("*.md")))
    assert {"neutron.strike", "round.opening"} < RULES
    assert sorted(name for name in RULES if f"`{name}`" not in manual) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_rule_and_setting_named_exists(page):
    named = re.findall(r"`([a-z_]+\.[\w.-]+)[` ]", read(page))
    words = [word for word in named if not word.endswith(".txt") and word not in RULES]
    # The page on the campaign names the neutrals' settings of all pieces at once.
    assert [
        word for word in words if not (is_setting(word) or is_setting(f"units.KIND.{word}"))
    ] == []


def test_the_cases_produce_every_event_of_these_expansions():
    modules = {module.__name__ for module in (ev.strategic, ev.unconventional, ev.fortuna)}
    kinds = {kind.__name__ for kind in ev.Event.__subclasses__() if kind.__module__ in modules}
    for folder in ("strategic", "neutron", "unconventional", "warlords", "fortuna"):
        for path in (TESTS / "cases" / folder).glob("*.toml"):
            kinds -= {event.type for event in try_file(path).events}
    # A case runs no set-up. test_neutrals.py does.
    assert kinds == {"NeutralPlaced", "OfficerCommissioned", "OfficerRated"}
