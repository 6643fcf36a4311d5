"""Writing a game out, as one viewer may see it."""

import os
from pathlib import Path
from typing import BinaryIO

from ledger.exports import format
from ledger.exports.format import Header, Link
from ledger.exports.records import stored_link
from ledger.game.state import REFEREE
from ledger.service.access import seats
from ledger.service.people import directory
from ledger.service.reading.queries import LedgerReader
from ledger.service.reading.sight import Sight
from ledger.service.reading.viewers import WIDEST_VIEW
from ledger.store import chain, codec
from ledger.store.mapper import read_event
from ledger.store.office.game_secrets import secrets_in
from ledger.store.store import Store
from ledger.util.atomic_files import AS_UMASK_ALLOWS, OWNER_ONLY, whole_file
from ledger.util.errors import LedgerError, StoreError


def write_export(
    ledger: LedgerReader, game: str, stream: BinaryIO, viewer: str = WIDEST_VIEW
) -> Header:
    """Stream an export. The header that comes back has `secrets` if the stream got them."""
    header, sight = _header(ledger, game, viewer)
    _write(ledger, header, sight, stream)
    return header


def export_game(
    ledger: LedgerReader,
    game: str,
    path: str | Path,
    viewer: str = WIDEST_VIEW,
    *,
    replace: bool = False,
) -> Header:
    """Write an export to a new file or, with `replace`, over an earlier export."""
    (header, sight), target = _header(ledger, game, viewer), Path(path)
    mode = OWNER_ONLY if header.view == REFEREE else AS_UMASK_ALLOWS
    try:
        if os.path.lexists(target) and not _is_replaceable(target):
            raise LedgerError(f"{path} already exists and is no export. Choose another name.")
        with whole_file(target, mode, replace=replace) as stream:
            _write(ledger, header, sight, stream)
    except FileExistsError:
        raise LedgerError(f"{path} already exists. Choose a new name, or use --force.") from None
    except OSError as error:
        raise LedgerError(f"Cannot write {path}: {error.strerror}.") from None
    return header


def _header(ledger: LedgerReader, game: str, viewer: str) -> tuple[Header, Sight]:
    store = ledger.store
    with store.reading():
        game = store.find_game(game)
        if viewer == REFEREE and (host := ledger.confined_to(game)):
            raise LedgerError(
                f"You play {host} in {game}, and a full export holds every secret.",
                at_terminal=f"Use --as {host}, or first tell the players with"
                f" `supremacy unseal {game} --reason TEXT`.",
            )
        sight, length = ledger.sight_for_file(game, viewer), store.head(game)[0]
        secrets = None
        if sight.viewer == REFEREE and not sight.is_over:
            dice, private_key = seats.secrets_of(store, game)
            seated, others = _seats(store, game), secrets_in(store, game)
            secrets = format.GameSecrets(dice.hex(), private_key.hex(), seated, others)
        note = ledger.checkpoint(game)
    is_partial = sight.is_over and sight.viewer != REFEREE
    version = format.PARTIAL_VERSION if is_partial else format.VERSION
    return Header(format.FORMAT, version, game, sight.viewer, length, note, secrets), sight


def _seats(store: Store, game: str) -> dict[str, format.Seat]:
    people, former = directory.seated_in(store, game), seats.former_players(store, game)
    names = directory.with_ids(store, (each.person for each in former if each.person))

    def seat(power: str, player: seats.Player) -> format.Seat:
        person = people.get(power)
        return format.Seat(
            player.address,
            player.key_version,
            (person and person.name) or None,
            unconfirmed=bool(player.address and person and not person.address_confirmed),
            former=tuple(
                format.FormerPlayer(
                    each.until, names[each.person].name or None if each.person else None
                )
                for each in former
                if each.power == power
            ),
        )

    return {power: seat(power, who) for power, who in sorted(seats.players(store, game).items())}


def _write(ledger: LedgerReader, header: Header, sight: Sight, stream: BinaryIO) -> None:
    stream.write(format.header_line(header))
    head = chain.GENESIS
    for record in ledger.store.records(header.game, upto=header.events):
        inner = record.inner
        if inner is None and record.audience is not None:
            inner = chain.inner_hash(record.salt or b"", record.audience, record.data)
        leaf = chain.public_leaf(record.data) if inner is None else chain.secret_leaf(inner)
        # A damaged audience column must not hand a secret to the wrong viewer.
        if (head := chain.link(head, leaf)) != record.head:
            raise StoreError(
                f"Event e{record.seq} of {header.game} does not match its hash."
                f" Run `supremacy audit {header.game}`."
            )
        link = stored_link(record)
        if inner is not None and link.data and sight.viewer != REFEREE:
            event = read_event(header.game, record.seq, record.type, record.data)
            if (shown := sight.shown(event)) is not event:
                copy = b"" if shown is None else codec.encode(shown)
                link = Link(record.seq, record.head, copy, inner=inner)
        stream.write(format.event_line(link))


def _is_replaceable(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(64)
    return not start or start.startswith(f'{{"format":"{format.FORMAT}"'.encode())
