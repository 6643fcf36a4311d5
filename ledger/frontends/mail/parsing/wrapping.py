"""Join the lines of a packet that a mail client has wrapped."""

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache, reduce

from msgspec import Struct

from ledger.frontends.mail.parsing.decoding import LIKELY_SOFT_BREAK, SOFT_BREAKS, narrow
from ledger.frontends.mail.parsing.packets import PLACEHOLDER, Packet
from ledger.orders.header import looks_like_order
from ledger.orders.verbs import VERB_OF
from ledger.util.errors import LedgerError

# Clients wrap at 72 to 78 columns as a rule. A line that stops short of the first figure was
# ended by its writer; between the first two, only if what follows makes sense by itself.
_NARROWEST_MARGIN = 60
_USUAL_MARGIN = 70
_WIDEST_MARGIN = 80
_MAX_PIECES = 8

_MESSAGES = "|".join(verb.word for kind, verb in VERB_OF.items() if kind.is_message)
_FREE_TEXT = re.compile(rf"#|\b({_MESSAGES}|dispute)\b[^:#]{{0,160}}:", re.I)
# What a client writes for bold, italics, underlining and code when it makes plain text of HTML.
_EMPHASIS = re.compile(r"(?<![\w*_`/])[*_`/]{1,3}(?=[\w$])|(?<=[\w.,:])[*_`/]{1,3}(?![\w*_`/])")
_EMPHASISED_LINE = re.compile(r"([*_`/]{1,3})(\w.*)\1")
_NOTIFY = re.compile(r"notify\s+\S+://", re.I)
_LINK_TARGET = re.compile(r" ?<(https?|mailto|tel|x-apple-data-detectors):[^<>]*>")
_CODE_FENCE = re.compile(r"\s*```\w*\s*")
_FIRST_WORD = re.compile(r"[\W\d]*([^\W\d]+)")
# Only for suspecting a mistyped order where press or a comment might otherwise swallow it.
_PREFIX = re.compile(r"[\W\d]*(if\b.*:|at stage \d)", re.I)
# Prose often goes on with `pass` or `wait`, and an order has nothing after either.
_VERBS = [
    *{v.word for kind, v in VERB_OF.items() if kind.is_play or v.shown != [v.word]},
    "dispute",
]


class AmbiguousPacket(LedgerError):
    """The packet can be read in two ways, or not as a whole."""


class Rejoined(Struct, frozen=True):
    lines: tuple[str, ...]  # One order or comment each. Unreadable ones are left for the parser.
    warnings: tuple[str, ...]  # For the receipt.


def rejoin(packet: Packet, reads: Callable[[str], bool]) -> Rejoined:
    """The packet's lines as their writer typed them, less the blank ones.

    `reads` says whether a line, with any comment, is one whole order or request in this game.
    """
    if packet.problem:
        raise AmbiguousPacket(packet.problem)
    _refuse_orders_outside(packet.outside, reads)
    joiner = _LineJoiner(packet, cache(reads))
    lines, warnings = [], []
    start = 0
    while start < len(packet.lines):
        if not packet.lines[start].strip() or _CODE_FENCE.fullmatch(packet.lines[start]):
            start += 1
            continue
        order_stop = joiner.end_of_order(start)
        stop = joiner.end_of_free_text(start, order_stop)
        lines.append(_join(packet.lines[start:stop]))
        if not all(
            line.endswith(LIKELY_SOFT_BREAK) for line in packet.lines[order_stop - 1 : stop - 1]
        ):
            more = " ".join(map(str.strip, packet.lines[order_stop:stop]))
            warnings.append(f"`{more}` was read as more of the text on the line before it.")
        start = stop
    for line in lines:
        warnings += _check_comment(line, reads)
    if packet.after_end:
        warnings.append(f"`{packet.after_end[:80]}` follows `end`, and was ignored.")
    return Rejoined(tuple(lines), tuple(warnings))


def _refuse_orders_outside(outside: Sequence[str], reads: Callable[[str], bool]) -> None:
    signed = False
    for line in map(str.strip, outside):
        signed = signed or line == "--"  # Below this, only a whole order is taken for one.
        if len(line) >= 1000 or line.startswith("#"):
            continue
        line = _without_markup(line)
        whole = reads(line)
        if whole or (not signed and looks_like_order(line)):
            raise AmbiguousPacket(
                f"`{line}` looks like an order, but lies outside the packet. "
                "Move it between the `orders` line and `end`, or remove it."
                + " If it is part of your signature, put a line `--` above it."
                * (not whole)
            )


def _check_comment(line: str, reads: Callable[[str], bool]) -> list[str]:
    """An order typed over only part of the template's middle line is lost in a comment."""
    if not line.startswith("#"):
        return []
    if line.startswith(PLACEHOLDER) and (typed := line.removeprefix(PLACEHOLDER).strip(" .")):
        raise AmbiguousPacket(
            f"`{typed}` follows `{PLACEHOLDER}`, which makes it a comment. Delete those words."
        )
    text = line.lstrip("# ")
    if looks_like_order(text) and reads(text):
        return [f"`{line}` is a comment, not an order. To order it, remove the `#`."]
    return []


class _LineJoiner:
    """Decides, at each line break, whether the writer or the client made it."""

    def __init__(self, packet: Packet, reads: Callable[[str], bool]) -> None:
        self._lines = packet.lines
        self._exact = packet.exact
        self._reads = reads
        self._longest = max((len(line) for line in packet.lines if " " in line.strip()), default=0)

    def end_of_order(self, start: int) -> int:
        """The index after the last line of the longest valid order that begins at `start`."""
        stop = None
        for candidate in self._stops(start):
            if stop and self._begins_order(stop):
                if not self._may_be_wrap(stop, _USUAL_MARGIN):
                    break
                if self._reads_between(start, candidate):
                    raise self._ambiguous_break(stop)
            elif self._reads_between(start, candidate):
                stop = candidate
        return stop or start + 1

    def end_of_free_text(self, start: int, stop: int) -> int:
        """Where a comment, press or dispute that is open at `stop` ends."""
        text = _join(self._lines[start:stop])
        opening = _FREE_TEXT.search(text)
        if not opening:
            return stop
        awaited = opening[0] != "#" and opening.end() == len(text)
        while self._continues(stop) and (awaited or self._may_be_wrap(stop, _NARROWEST_MARGIN)):
            if self._lines[stop - 1].endswith(LIKELY_SOFT_BREAK):
                # The client says that it wrapped here, but the space may have been typed.
                if self._begins_order(stop):
                    raise self._ambiguous_break(stop)
            elif self._begins_order(stop) or _resembles_order(self._lines[stop]):
                wrapped_already = stop > start + 1
                if wrapped_already or self._may_be_wrap(stop, _USUAL_MARGIN):
                    raise self._ambiguous_break(stop)
                break
            stop, awaited = stop + 1, False
        return stop

    def _stops(self, start: int) -> range:
        """Possible ends of an order. Free text accepts any continuation, so it ends the search."""
        stop = start + 1
        while (
            stop - start < _MAX_PIECES
            and self._continues(stop)
            and not _FREE_TEXT.search(_join(self._lines[start:stop]))
        ):
            stop += 1
        return range(start + 1, stop + 1)

    def _continues(self, index: int) -> bool:
        if index >= len(self._lines) or _CODE_FENCE.fullmatch(self._lines[index]):
            return False
        return self._lines[index].strip()[:1] not in ("", "#")

    def _reads_between(self, start: int, stop: int) -> bool:
        return self._reads(_join(self._lines[start:stop]))

    def _begins_order(self, index: int) -> bool:
        return any(self._reads_between(index, stop) for stop in self._stops(index))

    def _may_be_wrap(self, index: int, margin: int) -> bool:
        """Whether the line before `index` had no room for the next word."""
        if self._lines[index - 1].endswith(SOFT_BREAKS):
            return True
        if self._exact or self._longest > _WIDEST_MARGIN:
            return False
        needed = len(self._lines[index - 1]) + 1 + len(self._lines[index].split()[0])
        return needed > max(margin, self._longest)

    def _ambiguous_break(self, index: int) -> AmbiguousPacket:
        return AmbiguousPacket(
            f"`{self._lines[index].strip()}` may be an order, or the rest of the line before "
            "it. If it is an order, put a blank line above it. If not, split that line into "
            "short ones, each with its own `#` or `press to`, or attach the packet as a text file."
        )


def _resembles_order(line: str) -> bool:
    if _PREFIX.match(line):
        return True
    word = _FIRST_WORD.match(line)
    return bool(word and get_close_matches(word[1].lower()[:20], _VERBS, n=1, cutoff=0.8))


def _join(pieces: Sequence[str]) -> str:
    def glue(left: str, right: str) -> str:
        tight = right.startswith(",") or (left.endswith("-") and left[-2:-1].isalpha())
        return left + right if tight else f"{left} {right}"

    return _without_markup(reduce(glue, map(str.strip, pieces)))


def _without_markup(line: str) -> str:
    """An order without emphasis, links or full-width forms. Press and comments stay as typed."""
    if emphasised := _EMPHASISED_LINE.fullmatch(line):
        line = emphasised[2]
    if _NOTIFY.match(line):  # A URL has slashes and underscores of its own.
        return line
    narrowed = narrow(line)
    free_text = _FREE_TEXT.search(narrowed)
    split = free_text.end() if free_text else len(line)
    return _EMPHASIS.sub("", _LINK_TARGET.sub("", narrowed[:split])) + line[split:]
