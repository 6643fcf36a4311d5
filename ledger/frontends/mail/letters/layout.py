"""One list of blocks as both versions of a mail."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from importlib.resources import files
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined, Template
from msgspec import Struct

from ledger.frontends.mail.letters.compose import Attachment
from ledger.frontends.mail.letters.model import MAP_FILE, Letter
from ledger.frontends.mail.parsing.packets import LETTER_CLOSING, LETTER_OPENING
from projections.text.grids import Block, as_text
from projections.text.paragraphs import paragraph


class Heading(Struct, frozen=True):
    text: str


class Verbatim(Struct, frozen=True):
    """Lines to copy, which are never wrapped."""

    text: str


class Packet(Verbatim, frozen=True):
    """A packet that is ready to send. The HTML version has a button that starts that mail."""


class Link(Struct, frozen=True):
    label: str
    url: str


class Map(Struct, frozen=True):
    seq: int


Part = Block | Heading | Verbatim | Link | Map


def lay_out(
    game: str, title: str, parts: Iterable[Part], attachments: Sequence[Attachment], referee: str
) -> Letter:
    """`referee` is the address that players write to."""
    shown = [part for part in parts if part]
    subject = f"[{game}] {title}" if game else title
    text = as_text([f"{LETTER_OPENING}\n{subject}", *map(_plain, shown), LETTER_CLOSING])
    html = _page().render(
        opening=LETTER_OPENING,
        closing=LETTER_CLOSING,
        game=game,
        title=title,
        parts=[(type(part).__name__, _flowing(part)) for part in shown],
        map_file=MAP_FILE,
        mailto=partial(_mailto, referee, game),
    )
    map_at = next((part.seq for part in shown if isinstance(part, Map)), 0)
    return Letter(subject, text, html, tuple(attachments), map_at)


def _mailto(address: str, game: str, body: str) -> str:
    """RFC 6068 wants CRLF between the body's lines."""
    lines = quote(body.replace("\n", "\r\n"))
    return f"mailto:{quote(address, safe='@')}?subject={quote(f'Orders for {game}')}&body={lines}"


def _plain(part: Part) -> Block:
    match part:
        case Heading():
            return f"{part.text}\n{'=' * len(part.text)}"
        case Verbatim():
            return part.text
        case Link():
            return f"{part.label}:\n{part.url}"
        case Map():
            return f"The map is attached, as {MAP_FILE}."
        case str():
            return "\n".join(map(paragraph, part.split("\n")))
    return part


def _flowing(part: Part) -> Part:
    """A paragraph that was wrapped for plain text should fit the reader's screen instead."""
    if isinstance(part, str) and paragraph(joined := part.replace("\n", " ")) == part:
        return joined
    return part


@cache
def _page() -> Template:
    source = (files(__package__) / "letter.html").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string(source)
