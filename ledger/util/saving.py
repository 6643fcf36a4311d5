"""Writing a picture, a page or a secret to the file that a user named."""

from pathlib import Path

from ledger.util.atomic_files import AS_UMASK_ALLOWS, whole_file
from ledger.util.errors import LedgerError
from ledger.util.phrases import either


def suffix_of(path: str | Path, *allowed: str) -> str:
    """The path's suffix, which must be allowed. That also stops a typo overwriting a store."""
    suffix = Path(path).suffix.lower()
    if suffix not in allowed:
        raise LedgerError(f"Cannot write {path}: its name must end in {either(allowed)}.")
    return suffix


def save(path: str | Path, data: bytes, mode: int = AS_UMASK_ALLOWS) -> None:
    """All of it or nothing: a failure leaves an earlier file as it was."""
    try:
        with whole_file(Path(path), mode) as file:
            file.write(data)
    except OSError as error:
        raise LedgerError(f"Cannot write {path}: {error.strerror}.") from None
