"""Nothing that can reach a page tells its reader to run a command."""

import ast
import re

from ledger.frontends.mail.transport.connection import USE_OAUTH
from ledger.service.office.deliveries import Addressee, note_failure
from tests.service.games import stop_at_question
from tests.support import ROOT

COMMAND = re.compile(r"\bsupremacy [a-z]|(?<![\w-])--[a-z]{2}|on the command line")
NEVER_ON_A_PAGE = (
    "ledger/frontends/cli/",
    "ledger/frontends/mail/",
    "ledger/frontends/web/app.py",  # The description of the routes, for programs.
    "ledger/frontends/web/server.py",
    "ledger/audit/",
    "ledger/exports/",
    "ledger/store/",  # The page hides the words of a store's error.
    "ledger/engine/new_game.py",
    "ledger/service/access/identity.py",
    "ledger/service/access/links.py",
    "ledger/service/clock/beacon_rounds.py",
    "ledger/service/rulings/forks.py",
    "ledger/service/scheduler.py",
    "ledger/service/starting/demo.py",
    "ledger/service/starting/solo.py",
    "projections/sql_tables.py",
    "projections/table/transcript.py",  # A file for the command line.
    "projections/text/administration.py",
    "projections/text/diff.py",
    "projections/text/tournament.py",
)


def messages(tree):
    """Every string but the docstrings, and the advice that only a terminal shows."""
    for node in ast.iter_child_nodes(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif not (
            (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
            or (isinstance(node, ast.keyword) and node.arg == "at_terminal")
        ):
            yield from messages(node)


def shipped(pattern):
    for package in ("ledger", "projections"):
        for path in (ROOT / package).rglob(pattern):
            if not (name := path.relative_to(ROOT).as_posix()).startswith(NEVER_ON_A_PAGE):
                yield name, path.read_text(encoding="utf-8")


def test_no_message_names_a_command_or_an_option():
    found = [
        (name, text)
        for name, source in shipped("*.py")
        if COMMAND.search(source)
        for text in messages(ast.parse(source))
        if COMMAND.search(text)
    ]
    assert found == []


def test_no_page_names_a_command():
    pages = [*shipped("*.js"), *shipped("*.html")]
    assert [name for name, source in pages if re.search(r"\bsupremacy [a-z]", source)] == []


def test_a_terminal_gets_the_advice_that_a_page_does_not(web, run):
    stop_at_question(web.ledger)
    values = {"ruling": "give usa 5", "reason": "A slip"}
    refusal = web.seat("master").post("master/rule", 400, values=values)["error"]
    assert refusal.endswith("Rule once the stage is over, or first rewind.")
    refused = run("rule", "winter", "give usa 5", "--reason", "A slip", status=1)
    assert "supremacy rewind winter --to 2" in refused.stderr


def test_the_game_masters_page_gives_a_mail_fault_without_its_command(web):
    ann = Addressee("winter", "usa", "ann@example.org")
    note_failure(web.ledger.store, ann, f"Refused. {USE_OAUTH}", web.ledger.clock())
    [problem] = web.seat("master").get("master")["mail_problems"]
    assert problem.endswith("Refused. Tell whoever runs the server.")
