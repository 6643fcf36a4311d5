"""Beside its rule, its events and the bots, a verb is named in few files."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import ledger
from ledger.orders.verbs import VERB_OF, VERBS

ROOT = Path(ledger.__file__).parent.parent
MOST_FILES = 6
RULES_EVENTS_AND_BOTS = ("ledger/rules/", "ledger/game/", "ledger/bots/")
DISPATCH = "ledger/rules/stages.py"  # It lists the rules, and so is no verb's own.
WORD_OF_CLASS = {kind.__name__: verb.word for kind, verb in VERB_OF.items()}
# Elsewhere a string that spells a verb is a kind of arrow, card or event, or a word of a sentence.
HANDLE_ORDERS = ("/orders/", "/engine/", "/teaching/", "/letters/", "/static/game/")


def verbs_named(path):
    """By an order's class, or by a string that is the verb's word."""
    source, words = path.read_text(encoding="utf-8"), set()
    if any(folder in f"/{path.relative_to(ROOT).as_posix()}" for folder in HANDLE_ORDERS):
        words.update(re.findall(r'"(\w+)"', re.sub(r"(?s)__all__ = .*", "", source)))
    words.discard("default")  # As a string, it is the value that clears a standing order.
    if path.suffix == ".js":
        words.discard("press")  # The name of a tab and of a route.
    if path.suffix == ".py" and "forms" in source:
        for node in ast.walk(ast.parse(source)):
            match node:
                case ast.ImportFrom(module="ledger.orders.forms"):
                    words |= {WORD_OF_CLASS.get(alias.name) for alias in node.names}
                case ast.Attribute(value=ast.Name(id="forms")):
                    words.add(WORD_OF_CLASS.get(node.attr))
    return words & VERBS.keys()


def test_no_verb_is_named_in_more_than_six_files():
    files = defaultdict(lambda: {"ledger/orders/forms.py"})
    for path in (*ROOT.glob("ledger/**/*.[pj][ys]"), *ROOT.glob("projections/**/*.[pj][ys]")):
        name = path.relative_to(ROOT).as_posix()
        if name == DISPATCH or not (name.startswith(RULES_EVENTS_AND_BOTS) or "/vendor/" in name):
            for word in verbs_named(path):
                files[word].add(name)
    assert files.keys() == VERBS.keys()
    assert {word: names for word, names in files.items() if len(names) > MOST_FILES} == {}
