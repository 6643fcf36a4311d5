"""Notes on what has been done for a game outside its ledger, so that nothing is done twice."""

from datetime import UTC, datetime

from sqlalchemy import bindparam, func, select

from ledger.store.office.mail_tables import memos
from ledger.store.store import Store

_OWN = (memos.c.game == bindparam("game")) & (memos.c.topic == bindparam("topic"))
_RECALL = select(memos.c.result).where(_OWN, memos.c.item == bindparam("item"))
_FORGET = memos.delete().where(_OWN, memos.c.item == bindparam("item"))
_ALL = select(memos.c.item, memos.c.result).where(_OWN)
_COUNT_SINCE = select(func.count()).where(_OWN, memos.c.at > bindparam("since"))
_LATEST = select(func.max(memos.c.at)).where(_OWN)


class Memos:
    """The items noted under one topic. Write only while holding the game's lock."""

    def __init__(self, store: Store, game: str, topic: str) -> None:
        self._store, self._game = store, game
        self._own = {"game": game, "topic": topic}

    def recall(self, item: str) -> bytes | None:
        rows = self._store.rows(_RECALL, **self._own, item=item)
        return next((result for (result,) in rows), None)

    def note(self, item: str, at: datetime, result: bytes = b"") -> bool:
        """Remember an item, and say whether it is new."""
        row = {"item": item, "at": int(at.timestamp()), "result": result}
        with self._store.writing(self._game) as connection:
            if self.recall(item) is not None:
                return False
            connection.execute(memos.insert(), {**self._own, **row})
            return True

    def forget(self, item: str) -> None:
        with self._store.writing(self._game) as connection:
            connection.execute(_FORGET, {**self._own, "item": item})

    def take(self) -> dict[str, bytes]:
        """Forget every item, and return each with its result."""
        found = {item: bytes(result) for item, result in self._store.rows(_ALL, **self._own)}
        for item in found:
            self.forget(item)
        return found

    def count_since(self, moment: datetime) -> int:
        bounds = {**self._own, "since": int(moment.timestamp())}
        with self._store.reading() as connection:
            return connection.scalar(_COUNT_SINCE, bounds) or 0

    def latest(self) -> datetime | None:
        with self._store.reading() as connection:
            at = connection.scalar(_LATEST, self._own)
        return None if at is None else datetime.fromtimestamp(at, UTC)
