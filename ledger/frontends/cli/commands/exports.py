"""The `export`, `import` and `audit` commands."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ledger.frontends.cli.app import main
from ledger.frontends.cli.options import (
    answer,
    as_option,
    json_option,
    open_ledger,
    open_reader,
    warn,
)
from ledger.service.reading.viewers import WIDEST_VIEW

if TYPE_CHECKING:
    from ledger.service.reading.queries import LedgerReader


@main.command("export")
@click.argument("game")
@click.option("-o", "--output", required=True, metavar="FILE", help="The file to write.")
@click.option("--force", is_flag=True, help="Replace an earlier export of that name.")
@as_option
@json_option
def export_command(game: str, output: str, force: bool, viewer: str) -> None:
    """Write a game to a file that can be audited or imported.

    The referee's export of a live game holds its secrets. For a player, use --as.
    That of a finished game holds no private press, unless --as says whose to keep.

    \b
    Examples:
      supremacy export winter -o winter.jsonl
      supremacy export winter -o winter-usa.jsonl --as usa
      supremacy export winter -o winter-complete.jsonl --as referee
    """
    from ledger.exports import export_game, format
    from ledger.game.state import REFEREE

    if output in ("-", ""):
        raise click.UsageError("An export goes to a file: give -o a name, such as winter.jsonl.")
    ledger = open_reader()
    header = export_game(ledger, game, output, viewer, replace=force)
    if header.secrets:
        held = "the dice secret, the private key, the addresses and every power's secrets"
        warn(f"{output} holds {held}. Show it to no player.")
    elif header.view == REFEREE:
        held = "all private press, and any mail's Message-ID"
        warn(f"{output} holds {held}. To share it, leave out --as.")
    elif header.version == format.PARTIAL_VERSION:
        click.echo(_left_out(ledger, header.game, header.view), err=True)
    facts = {name: getattr(header, name) for name in ("game", "view", "events", "checkpoint")}
    facts |= {"file": output, "secrets": bool(header.secrets)}
    answer(facts, f"Wrote {header.events:,} events of {header.game} to {output}.")


def _left_out(ledger: "LedgerReader", game: str, view: str) -> str:
    from ledger.game.state import PUBLIC, REFEREE

    if view != PUBLIC:
        return f"Left out: private press and mails' Message-IDs, except {view}'s own."
    widest = ledger.effective_viewer(game, WIDEST_VIEW)
    kept = "them" if widest == REFEREE else f"{widest}'s own"
    how = "" if widest == PUBLIC else f" --as {widest} keeps {kept}."
    return f"Left out: private press and mails' Message-IDs.{how}"


@main.command("import")
@click.argument("file")
@click.option("--game", metavar="NAME", help="Store it under another name.")
@json_option
def import_command(file: str, game: str | None) -> None:
    """Audit an export and restore its game, whole or not at all.

    \b
    Examples:
      supremacy import winter.jsonl
      supremacy import winter.jsonl --game winter-1985 --db postgresql:///club
    """
    from ledger.audit.importing import import_game
    from ledger.frontends.cli.progress import progress_bar

    with progress_bar("Verifying") as progress:
        done = import_game(lambda: open_ledger(create=True), file, game, progress)
    warn(*done.warnings)
    facts = {"game": done.game, "events": done.audit.events, "audit": done.audit}
    answer(facts, f"Imported {done.game}: {done.audit.events:,} events.")


@main.command("audit")
@click.argument("target", metavar="GAME|FILE")
@click.option(
    "--checkpoint",
    "checkpoint_files",
    multiple=True,
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="A receipt, report or mail that you kept. Repeat it for more.",
)
@json_option
def audit_command(target: str, checkpoint_files: tuple[Path, ...]) -> None:
    """Verify a game in the store, or an export. Exits 1 unless it passes.

    \b
    Examples:
      supremacy audit winter
      supremacy audit winter-usa.jsonl --checkpoint turn3.eml --checkpoint receipt.txt
    """
    from functools import partial

    from ledger.audit import audit_file, audit_game, names_a_file
    from ledger.frontends.cli.progress import progress_bar
    from projections.read_models.runner import faults
    from projections.registry import PROJECTIONS

    with progress_bar("Auditing") as progress:
        if names_a_file(target):
            audit = audit_file(target, checkpoint_files, progress=progress)
        else:
            check = partial(faults, projections=PROJECTIONS)
            audit = audit_game(
                open_reader(), target, checkpoint_files, projections=check, progress=progress
            )
    answer(audit, str(audit))
    if not audit.ok:
        raise SystemExit(1)
