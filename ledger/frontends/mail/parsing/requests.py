"""The lines of a mailed packet that ask the referee for something, rather than give orders."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ledger.frontends.mail.parsing.packets import Packet
from ledger.frontends.mail.parsing.wrapping import AmbiguousPacket, rejoin
from ledger.orders import OrderError, Vocabulary, parse_order
from ledger.orders.words import MAX_LINE_LENGTH, code_of, without_bullet

MOST_REQUESTS = 10
VOTES = ("agree", "object")

_FORMS = {
    **{word: re.compile(rf"{word}()\.?", re.I) for word in ("check", "status", "export", "deals")},
    "costs": re.compile(r"(?:costs?|prices)()[.?]?", re.I),
    "suggest": re.compile(r"suggest(?: a turn| orders)?()[.?]?", re.I),
    "help": re.compile(r"help(?: ([\w -]{1,30}))?[.?!]?", re.I),
    "rules": re.compile(r"rules?(?: ([\w -]{1,30}))?[.?]?", re.I),
    "report": re.compile(r"report(?: (?:turn )?([0-9]{1,6}))?\.?", re.I),
    "odds": re.compile(r"odds\b ?(.*)", re.I),
    "away": re.compile(r"away ((?:until|till|til|for) .+)", re.I),
    "back": re.compile(r"(?:i am |i['\u2019]m )?back()[.!]?", re.I),
    "rematch": re.compile(r"(?:i )?decline (?:the |this )?rematch()[.!]?", re.I),
    "why": re.compile(r"why\b ?(.*)", re.I),
}
_DISPUTE = re.compile(r"dispute e?([0-9]{1,9}) ?: ?(.*)", re.I)
_VOTE = re.compile(r"(?:i )?(agree|object)(?: to| with)?(?: proposal)? e?([0-9]{1,9})[.!]?", re.I)
# A client may repeat a link in brackets. A Matrix room has a `#`, which is no comment here.
_NOTIFY = re.compile(r"notify(?: (off|test|\[URL]|\S+://\S*)(?: [<(\[]\S+)?)?\.?", re.I)
_TURN = re.compile(r"turn \w+ ?[:.]?", re.I)


class Request(NamedTuple):
    line: int
    word: str
    text: str = ""
    event: int = 0
    """The event that a dispute or a vote is about; 0 if it names none."""
    outcome: str = ""
    """What came of one that changes something."""


class Contents(NamedTuple):
    lines: tuple[str, ...]
    """As their writer typed them. The first is the header, less its key, so numbers match."""
    requests: tuple[Request, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def orders(self) -> str:
        """What to file, each line in its own place. Empty where there are only requests."""
        asked = {request.line for request in self.requests}
        kept = ["" if n in asked else line for n, line in enumerate(self.lines[1:], 2)]
        if asked and not any(code_of(line).strip() for line in kept):
            return ""
        return "\n".join([self.lines[0], *kept, "end"])

    def asking(self, word: str) -> list[Request]:
        return [request for request in self.requests if request.word == word]


def read_request(number: int, line: str) -> Request | None:
    whole = " ".join(without_bullet(line).split())
    if whole.lower().startswith("dispute"):
        found = _DISPUTE.fullmatch(whole)
        event, text = (int(found[1]), found[2]) if found else (0, "")
        return Request(number, "dispute", text[:MAX_LINE_LENGTH], event)
    if found := _NOTIFY.fullmatch(whole):
        return Request(number, "notify", found[1] or "")
    code = " ".join(code_of(line).split())
    if found := _VOTE.fullmatch(code.strip("`")):
        return Request(number, found[1].lower(), event=int(found[2]))
    for word, form in _FORMS.items():
        if found := form.fullmatch(code):
            return Request(number, word, (found[1] or "")[:MAX_LINE_LENGTH])
    return None


def without_url(line: str) -> str:
    """A URL for notices is a credential, so no letter repeats it and no queue holds it."""
    request = read_request(0, line)
    return "notify [URL]" if request and request.word == "notify" and "://" in line else line


def unpack(packet: Packet, header: str, words: Vocabulary, clean: Callable[[str], str]) -> Contents:
    """Mend wrapped lines, pass each through `clean`, and pick out the requests."""
    arrived = {line.strip() for line in packet.lines}

    def reads(line: str) -> bool:
        request = read_request(0, line)
        if request is None:
            return _is_order(line, words)
        # Anything may follow `odds` or `why`, so either would swallow a mistyped order under it.
        is_whole = line in arrived or (request.word == "notify" and "://" in request.text)
        return bool(request.event) if request.word == "dispute" else is_whole

    mended = rejoin(replace(packet, outside=tuple(filter(_matters, packet.outside))), reads)
    lines = (header, *map(clean, mended.lines))
    found = (read_request(number, line) for number, line in enumerate(lines[1:], 2))
    requests = tuple(request for request in found if request)
    if len(requests) > MOST_REQUESTS:
        raise AmbiguousPacket(f"A packet holds at most {MOST_REQUESTS} requests.")
    votes = {(request.event, request.word) for request in requests if request.word in VOTES}
    if len(dict(votes)) < len(votes):
        raise AmbiguousPacket("The packet both agrees and objects to one proposal. Keep one line.")
    return Contents(lines, requests, tuple(map(clean, mended.warnings)))


def _matters(outside: str) -> bool:
    """A greeting may well say `Help` or `Turn 3`."""
    request = read_request(0, outside)
    if request and request.word == "away":
        return not request.text.lower().startswith("for")
    return bool(request.event) if request else not _TURN.fullmatch(outside.strip())


def _is_order(line: str, words: Vocabulary) -> bool:
    if _TURN.fullmatch(" ".join(code_of(line).split())):
        return True
    try:
        parse_order(line, words.without_hints)
    except OrderError:
        return False
    return True
