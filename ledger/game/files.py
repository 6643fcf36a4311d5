"""Reading the text files that people write, however their editor saved them."""

import codecs
import sys
import tomllib
from pathlib import Path
from typing import Any

from ledger.game.errors import LedgerError, NotFound

MAX_BYTES = 1_000_000


def decode(data: bytes) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, with any line ends, as text with plain newlines."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif data[1::2].count(0) > len(data) // 4:
        encodings = ["utf-16-le"]
    elif data[::2].count(0) > len(data) // 4:
        encodings = ["utf-16-be"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.replace("\r\n", "\n").replace("\r", "\n")
    raise LedgerError("This is not a text file. Save it as plain text.")


def read_input(path: str) -> str:
    """A file's text, or for `-` that of standard input."""
    if path != "-":
        return read_text(path)
    return _checked(sys.stdin.buffer.read(MAX_BYTES + 1), "The input")


def read_text(path: str | Path) -> str:
    try:
        with Path(path).open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise NotFound(f"Cannot read {path}: {error.strerror}.") from None
    return _checked(data, path)


def _checked(data: bytes, path: str | Path) -> str:
    if len(data) > MAX_BYTES:
        raise LedgerError(f"{path} is larger than the limit of 1 MB.")
    try:
        return decode(data)
    except LedgerError as error:
        raise LedgerError(f"{path}: {error}") from None


def read_toml(path: str | Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise LedgerError(f"{path} is not valid TOML: {error}.") from None
