"""Every projection that has tables."""

from contextlib import suppress

from ledger.service.people import listings
from ledger.store.store import Store
from ledger.util.errors import StoreError
from projections.read_models import runner
from projections.read_models.board import BOARD
from projections.read_models.detente import DETENTE
from projections.read_models.officers import OFFICERS
from projections.statistics.projection import STATISTICS

PROJECTIONS: list[runner.Projection] = [BOARD, OFFICERS, DETENTE, STATISTICS]


def catch_up(store: Store, game: str) -> None:
    """Bring a game's tables up to date, for those who read them with SQL."""
    # The command before this is already stored, so must not seem to fail. The next one catches up.
    with suppress(StoreError):
        runner.catch_up(store, store.find_game(game), PROJECTIONS)


def rebuild(store: Store, game: str) -> None:
    """Make a game's snapshots and tables again, from its events alone."""
    with store.writing(game):
        store.rebuild_snapshots(game)
        runner.rebuild(store, game, PROJECTIONS)
        listings.rebuild(store, game)
