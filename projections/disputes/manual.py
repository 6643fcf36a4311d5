"""The passage of the rules manual that an event's rule names, and where that rule comes from."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ledger.game.rulebook import SOURCES

_PACKAGED = Path(__file__).with_name("pages")
"""Where a wheel has the pages. A checkout has them in docs/."""
_DOCS = Path(__file__).parents[2] / "docs"
_OTHER_PAGES = ("campaign.md", "deals.md")
_HOUSE = "a house rule"
_PRINTED, _REPORTED = SOURCES["S"], SOURCES["P"]
_SOURCES = {
    "base": _REPORTED,
    "strategic": _REPORTED,
    "neutrals": _REPORTED,
    "neutron": _PRINTED,
    "unconventional": _PRINTED,
    "vehicles": f"{_PRINTED}, or for tanks {_REPORTED}",
    "refereeing": "the referee's own, for the running of a game",
}
"""By the first word of a rule's name, or else by its page."""
_NAME = r"`([a-z]+\.[a-z-]+)`"
_DEFINED = rf"{_NAME}(?:\)| \|)"
"""A name closes a bracket in the sentence that states its rule, or heads a table's row."""


class Citation(Struct, frozen=True):
    name: str
    text: list[str]
    """A paragraph, or the steps of a procedure."""
    place: str
    source: str


def citation(rule: str) -> Citation:
    return _citations().get(rule) or Citation(rule, [], "", "")


@cache
def _citations() -> dict[str, Citation]:
    folder = _PACKAGED if _PACKAGED.is_dir() else _DOCS
    pages = [*sorted((folder / "rules").glob("*.md")), *(folder / name for name in _OTHER_PAGES)]
    passages = [each for page in pages for each in _passages(page)]
    found: dict[str, Citation] = {}
    for pattern in (_DEFINED, _NAME):  # A passage that only mentions a rule is the last resort.
        for passage in passages:
            for name in re.findall(pattern, " ".join(passage.own)):
                found.setdefault(name, _cite(name, passage))
    return found


class _Passage(NamedTuple):
    page: str
    headings: list[str]
    own: list[str]
    sequel: list[str] = []
    """The list or table that it introduces."""


def _cite(name: str, passage: _Passage) -> Citation:
    lines = [_plain(line) for line in (*passage.own, *passage.sequel)]
    source = _SOURCES.get(name.partition(".")[0]) or _SOURCES.get(passage.page, _HOUSE)
    if "(H)" in passage.headings[-1] or f"(H, `{name}`)" in " ".join(passage.own):
        source = _HOUSE
    elif source != _HOUSE and "H)" in " ".join(lines):
        source += f", but for what is marked (H), which is {_HOUSE}"
    return Citation(name, lines, ": ".join(passage.headings), f"This rule is {source}.")


def _passages(page: Path) -> Iterator[_Passage]:
    """Each paragraph, bullet, table row or numbered list."""
    blocks, headings = page.read_text(encoding="utf-8").split("\n\n"), [""]
    for block, following in zip(blocks, [*blocks[1:], ""], strict=True):
        if block.startswith("#"):
            title = block.lstrip("# ")
            headings = [title] if block.startswith("# ") else [headings[0], title]
        elif block.startswith(("- ", "| ")):
            yield from (_Passage(page.stem, headings, [item]) for item in _items(block))
        else:
            goes_on = block.endswith(":") or following.startswith("| ")
            yield _Passage(page.stem, headings, _items(block), _items(following) * goes_on)


def _items(block: str) -> list[str]:
    items = re.split(r"\n(?=- |\||\d+\. )", block)
    return [" ".join(item.split()) for item in items if not item.startswith("|--")]


def _plain(markdown: str) -> str:
    text = re.sub(rf" \({_NAME}\)|, {_NAME}(?=\))|^\| {_NAME}[^|]*|\*|^- ", "", markdown)
    return re.sub(r"\[(.*?)\]\(.*?\)", r"\1", text).strip("| ")
