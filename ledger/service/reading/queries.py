"""The application service's queries. They import no rules, so that a lookup starts quickly."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Self, TypeVar

from msgspec.structs import replace
from sqlalchemy import select

from ledger.engine.status import Status, status_of
from ledger.game.events import DeadlineMoved, Event, GameCreated
from ledger.game.state import PUBLIC, REFEREE, State, Terms
from ledger.service.office import notice_targets
from ledger.service.office.memos import Memos
from ledger.service.office.notice_targets import ListedTarget
from ledger.service.office.outbox import Queued, queued
from ledger.service.reading import holds
from ledger.service.reading.moments import When, find_viewer, seq_at
from ledger.service.reading.sight import Sight
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.store import selection
from ledger.store.store import Store
from ledger.store.tables import games
from ledger.util.errors import LedgerError

E = TypeVar("E", bound=Event)
Clock = Callable[[], datetime]
BEACON_TOPIC = "beacon"
"""The memos of a game's relay."""


def utc_now() -> datetime:
    return datetime.now(UTC)


class LedgerReader:
    """Its caller is taken to be the host, who sees only their own view of a game that they play."""

    def __init__(self, store: Store, clock: Clock = utc_now) -> None:
        self.store = store
        self.clock = clock
        self.serves_players = False
        self._terms: dict[str, Terms] = {}

    @classmethod
    def open(
        cls, database: str | Path = "supremacy.db", *, create: bool = True, clock: Clock = utc_now
    ) -> Self:
        """Open a file path or a SQLAlchemy URL."""
        return cls(Store.open(database, create=create), clock)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def for_players(self) -> Self:
        """This ledger without the limits on a host who plays.

        It is for a front end that authenticates each player, and shows them their own view alone.
        """
        unrestricted = copy(self)
        unrestricted.serves_players = True
        return unrestricted

    def games(self) -> list[str]:
        return self.store.games()

    def current_state(self, game: str) -> State:
        """The referee's state now, which the caller must not change."""
        return self.store.state(game)

    def status(self, game: str) -> Status:
        with self.store.reading():
            game = self.store.find_game(game)
            return self.status_from(game, self.store.state(game))

    def status_from(self, game: str, state: State) -> Status:
        """The status that the caller may see, from the referee's present state."""
        host = self.confined_to(game) if state.terms.host else ""
        status = status_of(game, state.view(host or REFEREE))
        if status.beacon:
            problem = Memos(self.store, game, BEACON_TOPIC).recall(f"problem {status.round}") or b""
            status = replace(status, beacon=replace(status.beacon, problem=problem.decode()))
        if not status.ending:
            held = holds.end_of_dispute_hold(self.store, game, state)
            moves = holds.events_of_round(self.store, game, state, DeadlineMoved)
            status = replace(
                status,
                held_until=held.isoformat() if held else "",
                deadline_moved=moves[-1].reason if moves and not status.beacon else "",
            )
        return replace(status, unsealed=self.is_unsealed(game)) if status.host else status

    def state(self, game: str, at: When = None, viewer: str = WIDEST_VIEW) -> State:
        """The game at a moment, as a power, the `public` or the `referee` may see it."""
        with self.store.reading():
            game = self.store.find_game(game)
            state = self.store.state(game, seq_at(self.store, game, at))
            return state.view(self.sight(game, viewer, state).of_play)

    def position(self, game: str, at: When = None, viewer: str = WIDEST_VIEW) -> dict[str, Any]:
        """The same, in the shape that `show --json` prints."""
        from ledger.positions.writing import position_of

        return {"game": self.store.find_game(game)} | position_of(self.state(game, at, viewer))

    def history(
        self,
        game: str,
        upto: When = None,
        viewer: str = WIDEST_VIEW,
        *,
        since: When = None,
        voided: bool = False,
    ) -> Iterator[Event]:
        """The events that a viewer may see, less those that a rewind has voided."""
        with self.store.reading():
            game = self.store.find_game(game)
            after = 0 if since is None else seq_at(self.store, game, since, opening=True) - 1
            last, sight = seq_at(self.store, game, upto), self.sight(game, viewer)
        return sight.events(self.store.history(game, last, after=after, voided=voided))

    def events_for(
        self,
        game: str,
        kind: type[E] | Sequence[type[E]],
        *audiences: tuple[str, ...] | None,
        before: int | None = None,
        last: int | None = None,
    ) -> list[E]:
        """The live events that have exactly one of these audiences, where None is everyone."""
        where = [selection.addressed_to(*audiences)]
        where += [selection.before(before)] if before else []
        return selection.select_events(self.store, game, kind, *where, last=last)

    def sight(self, game: str, viewer: str, state: State | None = None) -> Sight:
        """What a viewer gets. Whatever shows a game's secrets must ask this first.

        Until the game ends, a host who plays is refused any view but their own and the public's.
        After it, they get one of those two in its place. So does the holder of a partial import.
        """
        is_over = bool(self.store.find(game, "SecretRevealed"))
        widest = self._widest_view(game, is_over)
        if viewer is WIDEST_VIEW:
            return Sight(widest, is_over)
        if viewer != REFEREE:
            viewer = find_viewer(state or self.store.state(game, 1), viewer)
        if widest == REFEREE or viewer in (widest, PUBLIC):
            return Sight(viewer, is_over)
        if is_over:
            return Sight(widest if viewer == REFEREE else PUBLIC, is_over)
        raise LedgerError(
            f"You play {widest} in {game}, so you may see it only as {widest} or public until it"
            " ends.",
            at_terminal=f"`supremacy unseal {game} --reason TEXT` opens it, and tells everyone.",
        )

    def sight_for_file(self, game: str, viewer: str) -> Sight:
        """A finished game's files get passed round, so by default they hold nothing private."""
        sight = self.sight(game, viewer)
        return Sight(PUBLIC, is_over=True) if sight.is_over and viewer is WIDEST_VIEW else sight

    def effective_viewer(self, game: str, viewer: str, state: State | None = None) -> str:
        """The viewer of `sight`. Two callers with the same one may be shown the same things."""
        return self.sight(game, viewer, state).viewer

    def _widest_view(self, game: str, is_over: bool) -> str:
        if is_over and (imported := self.store.imported_view(game)):
            return imported
        host = "" if self.serves_players else self.terms(game).host
        return host if host and not self.is_unsealed(game) else REFEREE

    def confined_to(self, game: str) -> str:
        """The power whose view of play is the most that the caller may see. Empty if it is all."""
        if self.serves_players or not (host := self.terms(game).host):
            return ""
        game = self.store.find_game(game)
        return "" if self.is_unsealed(game) or self.store.find(game, "SecretRevealed") else host

    def is_unsealed(self, game: str) -> bool:
        return bool(self.store.find(game, "GameUnsealed"))

    def own_seats(self, game: str) -> tuple[str, ...]:
        """The powers whose keys and links the host may see. Unsealing does not add to them."""
        terms = self.terms(game)
        return (terms.host,) if terms.host else terms.players

    def unsent_mail(self, game: str) -> list[Queued]:
        """Who writes to whom, and about what, is no business of a host who plays."""
        waiting = queued(self.store, game)
        if self.effective_viewer(game, WIDEST_VIEW) == REFEREE:
            return waiting
        stuck = {mail.recipient: replace(mail, subject="") for mail in waiting if mail.error}
        return [stuck[recipient] for recipient in sorted(stuck)]

    def notified(self, game: str) -> list[ListedTarget]:
        """A host who plays is shown no rival's: when one last got a notice can betray press."""
        found = notice_targets.in_game(self.store, game)
        own = (PUBLIC, "master", host) if (host := self.terms(game).host) else ()
        shown = [target for target in found if not own or target.role in own]
        return notice_targets.listed(self.store, shown)

    def terms(self, game: str) -> Terms:
        if game not in self._terms:
            self._terms[game] = self.creation(self.store.find_game(game)).terms
        return self._terms[game]

    def creation(self, game: str) -> GameCreated:
        created = self.store.event(game, 1)
        assert isinstance(created, GameCreated)
        return created

    def checkpoint(self, game: str, upto: int | None = None) -> str:
        """A signed note of the game's length and head.

        A game imported without its key has only the note that came with it: others are empty.
        """
        from ledger.crypto.checkpoints import sign

        private_key = self.store.secrets(game)[1]
        if private_key is not None:
            return sign(private_key, self.creation(game).name, *self.store.head(game, upto))
        if upto is not None and upto < self.store.head(game)[0]:
            return ""
        with self.store.reading() as connection:
            return connection.scalar(select(games.c.checkpoint).filter_by(name=game)) or ""
