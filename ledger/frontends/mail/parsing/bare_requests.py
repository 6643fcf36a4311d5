"""Requests such as `help` that are typed at the top of a mail, with no packet around them."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from ledger.frontends.mail.parsing.packets import is_end, referee_letter, sections
from ledger.frontends.mail.parsing.quoting import (
    is_greeting,
    is_quoted,
    start_of_earlier_mail,
    unquote,
)
from ledger.frontends.mail.parsing.reading import Incoming
from ledger.frontends.mail.parsing.requests import MOST_REQUESTS, read_request
from ledger.orders.header import Header, looks_like_order

_MOST_LINES = 2_000
_WRAPPED_URL = re.compile(r"^(notify) ?\n(?=<?\w+://)", re.I | re.M)
_ATTRIBUTION_ENDS = (":", "\uff1a")


class BareRequests(NamedTuple):
    lines: tuple[str, ...]
    headers: tuple[Header, ...]
    """Those with a key, wherever they stand. A reply quotes the one in our letter."""
    has_other_text: bool


def find_bare_requests(message: Incoming) -> BareRequests | None:
    """None unless the new text opens with a request, and holds nothing that looks like an order."""
    if message.problem or message.skipped:  # What was not read may hold orders.
        return None
    texts = [body for body in message.bodies if body.kind in ("text", "flowed", "html")]
    texts.sort(key=lambda body: body.kind == "html")
    lines = _WRAPPED_URL.sub(r"\1 ", texts[0].text).split("\n")[:_MOST_LINES] if texts else []
    typed = list(dropwhile(_is_preamble, _typed_lines(lines)))
    asked = list(takewhile(_is_request, typed))
    others = typed[len(asked) :]
    if not asked and _is_request(message.subject) and not message.references:
        asked = [message.subject]
    if not asked or any(map(looks_like_order, others)):
        return None
    headers = [opened.header for *_, opened in sections([unquote(line) for line in lines])]
    keyed = tuple(dict.fromkeys(header for header in headers if header.key))
    return BareRequests(tuple(asked[:MOST_REQUESTS]), keyed, bool(others))


def _typed_lines(lines: list[str]) -> list[str]:
    """What the sender wrote above any signature, less blank lines, headers and `end`."""
    left_out = {*referee_letter(lines)}
    for start, first, _, _ in sections(lines):
        left_out.update(range(start, first))
    new = enumerate(lines[: start_of_earlier_mail(lines)])
    kept = [line.strip() for index, line in new if index not in left_out and not is_quoted(line)]
    return [line for line in takewhile("--".__ne__, kept) if line and not is_end(line)]


def _is_preamble(line: str) -> bool:
    return not _is_request(line) and (is_greeting(line) or line.endswith(_ATTRIBUTION_ENDS))


def _is_request(line: str) -> bool:
    """A dispute's text may be wrapped, so it needs a packet to show where it ends."""
    request = read_request(0, line)
    return request is not None and request.word not in ("check", "dispute")
