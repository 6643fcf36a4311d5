"""New files that hold a store's secrets: for their owner only, and never over another file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from ledger.game.errors import StoreError

OWNER_ONLY = 0o600


@contextmanager
def new_backup(path: Path) -> Iterator[Path]:
    """An empty draft to fill. It takes the name `path` only once it is whole."""
    draft = path.parent / f"{path.name}.{os.urandom(4).hex()}.partial"
    try:
        if os.path.lexists(path):
            raise FileExistsError
        draft.touch(OWNER_ONLY, exist_ok=False)
        try:
            yield draft
            path.touch(OWNER_ONLY, exist_ok=False)  # Another backup may have taken the name.
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except FileExistsError:
        raise StoreError(f"{path} already exists. Give the backup a new name.") from None
    except OSError as error:
        raise StoreError(f"Cannot write the backup {path}: {error.strerror}.") from None


def unused_name(stem: Path, suffix: str) -> Path:
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}{suffix}") for n in count(1))
    return next(name for name in names if not os.path.lexists(name))
