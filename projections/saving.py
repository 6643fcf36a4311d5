"""Writing a picture or a page to the file that a user named."""

from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from ledger.game.errors import LedgerError


def suffix_of(path: str | Path, *allowed: str) -> str:
    """Insisting on the ending also keeps a slip of the hand from overwriting the store."""
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise LedgerError(f"Cannot write {path}: its name must end in {' or '.join(allowed)}.")
    return suffix


def save(path: str | Path, data: bytes) -> None:
    """All of it or nothing: a failure leaves an earlier file as it was."""
    draft = Path(path).with_name(f".{uuid4().hex}.part")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise LedgerError(f"Cannot write {path}: {error.strerror}.") from None
