"""The manual's examples run, and its links lead somewhere."""

import re
import tomllib

import click
import pytest

import cli
from ledger.engine.cases import try_case
from ledger.game.rulebook import load_rules
from tests.support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def test_the_api_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    [example] = blocks("api.md", "python")
    exec(example, {})
    # Cash 7,660; 8 grain and 8 minerals at 500; 6 oil at 400; 6 companies; 4 armies.
    assert capsys.readouterr().out.splitlines()[-1] == str(7660 + 8000 + 2400 + 600 + 200)


def test_the_example_case_and_rules_files_are_read():
    case, rules, board = map(tomllib.loads, blocks("positions.md", "toml"))
    assert try_case(case).problems == []
    ruleset = load_rules("all", rules)
    assert ruleset.market == load_rules("all", "printed").market
    assert "Egypt" in ruleset.board.links("Middle East")
    assert load_rules("all", board).board.homes("ussr")[0] == "East"
    [unit] = map(tomllib.loads, blocks("rules/vehicles.md", "toml"))
    assert load_rules("all", unit).units["hovercraft"].fuel == "minerals"


def links(page):
    """The file and the anchor of each link into the project."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [(path, to) for path, to in links(page) if to and to not in anchors(path)] == []


def test_the_readme_links_to_every_page():
    readme, _, *manual = PAGES
    assert set(manual) - {path for path, _ in links(readme)} == set()


def test_every_page_that_the_source_names_exists():
    folders = ("ledger", "projections", "benchmarks", "examples")
    sources = [path for name in folders for path in (ROOT / name).rglob("*.py")]
    text = "".join(path.read_text(encoding="utf-8") for path in sources)
    named = set(re.findall(r"docs/[\w/-]+\.md", text))
    assert "docs/format.md" in named
    assert [page for page in named if not (ROOT / page).is_file()] == []


def unknown_words(line):
    """The command or options of a command line that `supremacy` would refuse."""
    command, words = cli.main, line.split()
    while isinstance(command, click.Group) and words and not words[0].startswith("-"):
        name = words.pop(0)
        if name not in command.commands:
            return [name]
        command = command.commands[name]
    options = {"--help", *(o for p in command.params for o in (*p.opts, *p.secondary_opts))}
    return [word for word in re.findall(r"--[a-z-]+", " ".join(words)) if word not in options]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_options_shown_exist(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", "")
    lines = re.findall(r"(?:^|[`/]|[$|] )supremacy ([a-z][^`#\n]*)", text, re.MULTILINE)
    assert [(line, word) for line in lines for word in unknown_words(line)] == []
