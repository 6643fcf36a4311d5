"""The lines of an export: a header, then one link of the chain a line."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Annotated, BinaryIO, NamedTuple, TypeVar

import msgspec
from msgspec import Meta, Raw, Struct

from ledger.util.errors import LedgerError, NotFound

FORMAT = "supremacy-ledger"
VERSION = 1
PARTIAL_VERSION = 2
"""A finished game without what is private, which a reader of version 1 would take for a forgery."""
MAX_LINE = 4_000_000

T = TypeVar("T")
Hex = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
Name = Annotated[str, Meta(pattern=r"\A[\w-]{1,40}\Z")]
Number = Annotated[int, Meta(ge=0, lt=2**31 - 1)]


class BadLine(LedgerError):
    def __init__(self, number: int, fault: str) -> None:
        super().__init__(f"Line {number} of the export {fault}.")
        self.number, self.fault = number, fault


class FormerPlayer(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    until: Number
    name: str | None = None


class Seat(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    address: str | None
    key_version: Number
    name: str | None = None
    unconfirmed: bool = False
    """The address was typed in a lobby, so it does not say who they are."""
    former: Annotated[tuple[FormerPlayer, ...], Meta(max_length=1000)] = ()


class GameSecrets(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What another host needs to play a live game on."""

    dice_secret: Hex
    private_key: Hex
    seats: dict[str, Seat]
    others: dict[str, str] = {}


class _Versioned(Struct, frozen=True):
    format: str
    version: int


class Header(_Versioned, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    game: Name
    view: Name
    events: Number
    checkpoint: str
    secrets: GameSecrets | None = None


class Link(NamedTuple):
    """One event with the chain's head after it.

    A withheld one has `inner`. Its `data`, if any, is a redacted copy, which is not chained.
    """

    seq: int
    head: bytes
    data: bytes = b""
    salt: bytes | None = None
    inner: bytes | None = None


class _Line(Struct, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    seq: Number
    head: Hex
    salt: Hex | None = None
    withheld: Hex | None = None
    event: Raw = Raw()
    redacted: Raw = Raw()


_HEADER = msgspec.json.Decoder(Header)
_VERSIONED = msgspec.json.Decoder(_Versioned)
_LINE = msgspec.json.Decoder(_Line)


def header_line(header: Header) -> bytes:
    return msgspec.json.encode(header) + b"\n"


def event_line(link: Link) -> bytes:
    start = f'{{"seq":{link.seq},"head":"{link.head.hex()}",'
    if link.inner is not None:
        copy = b',"redacted":' + link.data if link.data else b""
        return f'{start}"withheld":"{link.inner.hex()}"'.encode() + copy + b"}\n"
    salt = "" if link.salt is None else f'"salt":"{link.salt.hex()}",'
    return f'{start}{salt}"event":'.encode() + link.data + b"}\n"


class Export:
    """An open file, whose links can be read any number of times, and must not change."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.header = _read_header(self._next_line(1).removeprefix(codecs.BOM_UTF8))
        self._start = file.tell()
        self._digest = b""

    def links(self) -> Iterator[Link]:
        self._file.seek(self._start)
        lines = sha256()
        for number in count(2):
            if not (line := self._next_line(number)):
                break
            lines.update(line)
            if number - 1 <= self.header.events:
                yield _read_link(number, line)
            elif line.strip():  # A blank line that an editor added is no sign of cheating.
                raise BadLine(number, f"is more than the header's {self.header.events} events")
        self._digest = self._digest or lines.digest()
        if self._digest != lines.digest():
            raise LedgerError("The file changed while it was being read.")

    def _next_line(self, number: int) -> bytes:
        line = self._file.readline(MAX_LINE + 1)
        if len(line) > MAX_LINE:
            raise BadLine(number, f"is longer than the limit of {MAX_LINE:,} bytes")
        return line


@contextmanager
def open_export(path: str | Path) -> Iterator[Export]:
    if not Path(path).is_file():
        raise NotFound(f"There is no file at {path}.")
    try:
        file = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise NotFound(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        yield Export(file)


def _read_header(line: bytes) -> Header:
    if line.startswith((b"\x1f\x8b", b"PK\x03\x04")):
        raise BadLine(1, "is compressed. Unpack the file first")
    if line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise BadLine(1, "is in UTF-16. Use the file as it was sent, or save it as UTF-8")
    if FORMAT.encode() not in line or (found := _decode(1, line, _VERSIONED)).format != FORMAT:
        raise BadLine(1, "is not a header that `supremacy export` writes")
    if found.version not in (VERSION, PARTIAL_VERSION):
        known = f"this release reads {VERSION} and {PARTIAL_VERSION}"
        raise BadLine(1, f"gives format version {found.version}, and {known}")
    return _decode(1, line, _HEADER)


def _read_link(number: int, line: bytes) -> Link:
    found = _decode(number, line, _LINE)
    salt, inner = (bytes.fromhex(text) if text else None for text in (found.salt, found.withheld))
    data = bytes(found.event if inner is None else found.redacted)
    link = Link(found.seq, bytes.fromhex(found.head), data, salt, inner)
    # Only one spelling is taken, so that every verifier finds the same bytes to hash.
    if event_line(link)[:-1] != line.rstrip(b"\r\n"):
        raise BadLine(number, "is not laid out as `supremacy export` writes it")
    return link


def _decode(number: int, line: bytes, decoder: "msgspec.json.Decoder[T]") -> T:
    try:
        return decoder.decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        fault = "is damaged" if line.endswith(b"\n") else "is cut short"
        raise BadLine(number, f"{fault} ({ascii(str(error))[1:-1]:.200})") from None
