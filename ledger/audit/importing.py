"""Restoring a game from an export: audited first, then written whole or not at all."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import update

from ledger.audit.findings import Audit
from ledger.audit.sources import audit_export
from ledger.engine.new_game import check_name
from ledger.engine.seating import checked_name
from ledger.exports.format import BadLine, Export, Header, open_export
from ledger.exports.records import records_of
from ledger.game.state import REFEREE
from ledger.service.access import seats
from ledger.service.office import schedule
from ledger.service.people import directory, listings
from ledger.service.reading.queries import LedgerReader
from ledger.store import tables
from ledger.store.office.game_secrets import keep_secret
from ledger.store.store import Store
from ledger.util.errors import LedgerError
from ledger.util.mail_syntax import checked_address
from ledger.util.progress import Progress


class Imported(NamedTuple):
    game: str
    audit: Audit

    @property
    def warnings(self) -> list[str]:
        live = f"{self.game} is live. Play only one copy on: two would sign different histories."
        return [] if self.audit.finished else [live]


def import_game(
    ledger: LedgerReader | Callable[[], LedgerReader],
    path: str | Path,
    name: str | None = None,
    progress: Progress | None = None,
) -> Imported:
    """If `ledger` is a function, it is called only once the file has passed its audit."""
    with open_export(path) as export:
        game = check_name(export.header.game if name is None else name)
        audit = _accept(export, progress)
        _restore(ledger() if callable(ledger) else ledger, game, export)
    return Imported(game, audit)


def _accept(export: Export, progress: Progress | None) -> Audit:
    header = export.header
    audit = audit_export(export, progress=progress)
    if audit.finding:
        raise LedgerError(f"The export fails its audit, so nothing was imported.\n{audit.finding}")
    if not audit.ok:
        reasons = "\n".join(audit.not_verified)
        raise LedgerError(f"The export is not verified, so nothing was imported.\n{reasons}")
    if not audit.finished and header.view != REFEREE:
        raise LedgerError(
            f"This export holds only what {header.view} may see, so no game can be restored from"
            " it. It can be audited: run `supremacy audit` on the file."
        )
    if not audit.finished and not header.secrets:
        raise BadLine(1, "lacks the secrets without which a live game cannot be played on")
    for power, seat in header.secrets.seats.items() if header.secrets else ():
        try:
            if seat.address is not None:
                checked_address(seat.address)
        except LedgerError:
            raise BadLine(1, f"gives {power} an address that is not valid") from None
        try:
            for name in filter(None, [seat.name, *(each.name for each in seat.former)]):
                checked_name(name)
        except LedgerError:
            raise BadLine(1, f"gives {power} a name that is not valid") from None
    return audit


def _restore(ledger: LedgerReader, game: str, export: Export) -> None:
    store, header, secrets = ledger.store, export.header, export.header.secrets
    with store.writing() as connection:
        if store.has_game(game):
            raise LedgerError(f"There is already a game called {game}. Use --game NAME.")
        if secrets:
            store.add_game(game, *map(bytes.fromhex, (secrets.dice_secret, secrets.private_key)))
        else:
            store.add_game(game, None, None)
        store.append_records(game, records_of(export.links()))
        _seat_players(store, game, header, ledger.creation(game).terms.players)
        for name, value in secrets.others.items() if secrets else ():
            keep_secret(store, game, name, value)
        row = update(tables.games).filter_by(name=game)
        told = {"mailed": header.events, "noticed": header.events}
        note, view = (None, None) if secrets else (header.checkpoint, header.view)
        connection.execute(row.values(**told, checkpoint=note, imported_view=view))
        store.rebuild_snapshots(game)
        schedule.wake(store, game)
        listings.rebuild(store, game)


def _seat_players(store: Store, game: str, header: Header, powers: tuple[str, ...]) -> None:
    if not header.secrets:
        seats.add_players(store, game, dict.fromkeys(powers, seats.Player(None)))
        return
    for power, seat in header.secrets.seats.items():
        person = _person(store, seat.name, seat.address, confirmed=not seat.unconfirmed)
        seats.add_players(
            store, game, {power: seats.Player(seat.address, seat.key_version, person)}
        )
        left = {each.until: each.name for each in seat.former}
        former = [
            seats.FormerPlayer(power, seq, _person(store, name)) for seq, name in left.items()
        ]
        seats.add_former_players(store, game, former)


def _person(
    store: Store, name: str | None, address: str | None = None, *, confirmed: bool = False
) -> int | None:
    """Only an address can find someone here: a name in another store may be anyone's."""
    name, address = checked_name(name) if name else "", address or ""
    owners = [each for each in directory.at_address(store, address) if each.address_confirmed]
    if confirmed and len(owners) == 1:
        return owners[0].id
    if not (name or address):
        return None
    person = directory.add(store, name, address, confirmed=False)
    return directory.change(store, person, address_confirmed=confirmed and bool(address)).id
